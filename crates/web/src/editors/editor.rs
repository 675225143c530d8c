//! The Rust side of `www/src/editor.ts`.

use irpad_protocol::editing::EditorEvent;
use irpad_protocol::place::Range;
use irpad_state::Spot;
use wasm_bindgen::prelude::*;
use yew::Html;

use crate::commands::Command;

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Editor;

    #[wasm_bindgen(constructor)]
    fn construct(label: &str, editable: bool, listener: JsValue, hover: JsValue, describe: JsValue)
    -> Editor;
    #[wasm_bindgen(method, getter)]
    fn dom(this: &Editor) -> web_sys::Node;
    #[wasm_bindgen(method, js_name = lineStart)]
    fn line_start(this: &Editor, line: u32) -> u32;
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn edit(this: &Editor, edits: &str, is_undoable: bool);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn redo(this: &Editor);
    #[wasm_bindgen(method, js_name = markRanges)]
    fn set_ranges(this: &Editor, layer: &str, marks: &[u32], classes: Vec<String>);
    #[wasm_bindgen(method, js_name = markLines)]
    fn set_lines(this: &Editor, layer: &str, marks: &[u32], classes: Vec<String>);
    #[wasm_bindgen(method)]
    pub fn colour(this: &Editor, is_ir: bool, prefixes: Vec<String>);
    #[wasm_bindgen(method)]
    fn reveal(this: &Editor, offset: u32);
    #[wasm_bindgen(method, js_name = focusAt)]
    fn focus_at(this: &Editor, offset: u32);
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

impl Editor {
    /// An editor lives as long as the page. `hover` hears of the offset under the pointer, and `describe` gives the
    /// tooltip for an offset.
    pub fn new(
        label: &str,
        is_editable: bool,
        listen: impl Fn(EditorEvent) + 'static,
        hover: impl Fn(Option<u32>) + 'static,
        describe: impl Fn(u32) -> Option<String> + 'static,
    ) -> Self {
        let listener = Closure::<dyn Fn(String)>::new(move |event: String| {
            listen(irpad_protocol::decode(&event).expect("the script is of this build"))
        });
        let hover = Closure::<dyn Fn(i32)>::new(move |offset: i32| hover(offset.try_into().ok()));
        let describe = Closure::<dyn Fn(u32) -> Option<String>>::new(describe);
        Self::construct(
            label,
            is_editable,
            listener.into_js_value(),
            hover.into_js_value(),
            describe.into_js_value(),
        )
    }

    pub fn html(&self) -> Html {
        Html::VRef(self.dom())
    }

    pub fn reveal_spot(&self, spot: Spot) {
        self.reveal(self.offset_of(spot));
    }

    pub fn put_cursor(&self, spot: Spot) {
        self.focus_at(self.offset_of(spot));
    }

    fn offset_of(&self, spot: Spot) -> u32 {
        match spot {
            Spot::Line(line) => self.line_start(line),
            Spot::Offset(offset) => offset,
        }
    }

    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let command = |listed: Listed| Command {
            title: listed.title(),
            keys: listed.key(),
            run: (move |()| listed.run()).into(),
            ..Command::default()
        };
        self.listed().into_iter().map(command)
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
