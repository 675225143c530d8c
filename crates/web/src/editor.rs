//! The Rust side of `www/src/editor.ts`.

use irpad_protocol::report::{Edit, Range};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use yew::Html;

use crate::shortcuts::Command;

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Editor;

    /// Loads hover, completion and the like, from `www/src/editing`.
    #[wasm_bindgen(js_name = assistEditors)]
    pub fn assist_editors(ask: JsValue, test: &Editor, output: &Editor, own_after: &Editor);

    #[wasm_bindgen(constructor)]
    fn construct(label: &str, editable: bool, listener: JsValue, describe: JsValue) -> Editor;
    #[wasm_bindgen(method, getter)]
    fn dom(this: &Editor) -> web_sys::Node;
    #[wasm_bindgen(method)]
    fn bytes(this: &Editor) -> Uint8Array;
    #[wasm_bindgen(method)]
    pub fn length(this: &Editor) -> u32;
    #[wasm_bindgen(method, js_name = lineAt)]
    pub fn line_at(this: &Editor, offset: u32) -> u32;
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    fn edit(this: &Editor, offsets: Vec<u32>, inserts: Vec<String>);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);
    #[wasm_bindgen(method, js_name = markRanges)]
    fn set_ranges(this: &Editor, layer: &str, marks: &[u32], classes: Vec<String>);
    #[wasm_bindgen(method, js_name = markLines)]
    fn set_lines(this: &Editor, layer: &str, marks: &[u32], classes: Vec<String>);
    #[wasm_bindgen(method)]
    pub fn colour(this: &Editor, is_ir: bool, prefixes: Vec<String>);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32);
    #[wasm_bindgen(method, js_name = focusAt)]
    pub fn focus_at(this: &Editor, offset: u32);
    #[wasm_bindgen(method, js_name = selectedLines)]
    fn selection(this: &Editor) -> Vec<u32>;
    #[wasm_bindgen(method, js_name = selectLines)]
    pub fn select_lines(this: &Editor, first: u32, last: u32);
    #[wasm_bindgen(method, js_name = commands)]
    fn listed(this: &Editor) -> Vec<Listed>;

    type Listed;

    #[wasm_bindgen(method, getter)]
    fn title(this: &Listed) -> String;
    #[wasm_bindgen(method, getter)]
    fn key(this: &Listed) -> String;
    #[wasm_bindgen(method)]
    fn run(this: &Listed);
}

/// The layer of line marks that is drawn in the gutter.
pub const SIGNS: &str = "signs";

#[derive(Clone, Copy)]
pub enum EditorEvent {
    /// `wholly` says that another text has taken the place of all of it.
    Edited {
        wholly: bool,
    },
    CursorOnLine(u32),
    Hovered(Option<u32>),
    /// A click or Enter, in an editor that cannot be edited.
    PickedLine(u32),
}

impl Editor {
    /// An editor lives as long as the page. `describe` gives the tooltip for an offset.
    pub fn new(
        label: &str,
        editable: bool,
        listen: impl Fn(EditorEvent) + 'static,
        describe: impl Fn(u32) -> Option<String> + 'static,
    ) -> Self {
        let listener = Closure::<dyn Fn(String, i32)>::new(move |event: String, value: i32| {
            listen(match event.as_str() {
                "edit" => EditorEvent::Edited { wholly: value != 0 },
                "cursor" => EditorEvent::CursorOnLine(value as u32),
                "hover" => EditorEvent::Hovered(value.try_into().ok()),
                _ => EditorEvent::PickedLine(value as u32),
            })
        });
        let describe = Closure::<dyn Fn(u32) -> Option<String>>::new(describe);
        Self::construct(label, editable, listener.into_js_value(), describe.into_js_value())
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.bytes().to_vec()).expect("the browser encodes as UTF-8")
    }

    pub fn html(&self) -> Html {
        Html::VRef(self.dom())
    }

    /// The first and the last.
    pub fn selected_lines(&self) -> Option<[u32; 2]> {
        self.selection().try_into().ok()
    }

    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let command = |listed: Listed| Command {
            title: listed.title(),
            keys: listed.key(),
            run: (move |()| listed.run()).into(),
        };
        self.listed().into_iter().map(command)
    }

    /// Applies the edits as one undo step.
    pub fn apply(&self, edits: &[Edit]) {
        let offsets = edits.iter().flat_map(|edit| [edit.range.from, edit.range.to]).collect();
        self.edit(offsets, edits.iter().map(|edit| edit.insert.clone()).collect());
    }

    /// Replaces a layer with ranges, each with a CSS class.
    pub fn mark_ranges(&self, layer: &str, marks: impl IntoIterator<Item = (Range, &'static str)>) {
        let mut classes = Classes::default();
        let flat = marks.into_iter().flat_map(|(range, class)| [range.from, range.to, classes.index(class)]);
        self.set_ranges(layer, &flat.collect::<Vec<_>>(), classes.0);
    }

    /// Replaces a layer with lines, each with a CSS class.
    pub fn mark_lines(&self, layer: &str, marks: impl IntoIterator<Item = (u32, &'static str)>) {
        let mut classes = Classes::default();
        let flat = marks.into_iter().flat_map(|(line, class)| [line, classes.index(class)]);
        self.set_lines(layer, &flat.collect::<Vec<_>>(), classes.0);
    }
}

/// Thousands of marks share a few class names, so each name crosses into JavaScript once.
#[derive(Default)]
struct Classes(Vec<String>);

impl Classes {
    fn index(&mut self, class: &str) -> u32 {
        let known = self.0.iter().position(|name| name == class);
        known.unwrap_or_else(|| {
            self.0.push(class.into());
            self.0.len() - 1
        }) as u32
    }
}
