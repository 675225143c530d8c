//! The parts of the page that scripts draw: the editors, and the frames of the graphs. They live as long as the page.

mod editor;
pub mod help;
mod marks;
mod painted;

use std::cell::Cell;

use gloo::utils::document;
use irpad_protocol::editing::EditorId;
use irpad_state::{Event, Side};
use web_sys::Element;

pub use self::editor::Editor;
pub use self::painted::Painted;
use crate::store;

thread_local! {
    /// In the order of [`EditorId`].
    static EDITORS: [Editor; 5] = [
        editor(EditorId::Test, "Before"),
        editor(EditorId::Output, "Output"),
        editor(EditorId::OwnAfter, "Your own rewrite"),
        editor(EditorId::Step, "IR at this step"),
        editor(EditorId::Compared, "Output of the other toolchain"),
    ];
    static FRAMES: [Element; 2] = [frame("blocks-before", "Blocks of the test"), frame("blocks-after", "Blocks of the result")];
    static HOVERED: Cell<Option<(Side, u32)>> = Cell::default();
    static IS_VARIABLE_LIT: Cell<bool> = Cell::default();
}

pub fn get(id: EditorId) -> Editor {
    EDITORS.with(|editors| editors[id as usize].clone())
}

pub fn graph_frame(side: Side) -> Element {
    FRAMES.with(|frames| frames[side as usize].clone())
}

fn editor(id: EditorId, label: &str) -> Editor {
    let side = Side::BOTH.into_iter().find(|side| side.editor() == id);
    let describe = move |offset| {
        store::read(|state| marks::describe(state, side?, offset).filter(|_| state.results.is_current))
    };
    let is_editable = matches!(id, EditorId::Test | EditorId::OwnAfter);
    let listen = move |event| store::send(Event::Editor(id, event));
    let editor =
        Editor::new(label, is_editable, listen, move |offset| light_variable(side.zip(offset)), describe);
    editor.colour(true, Vec::new());
    editor
}

fn frame(id: &str, label: &str) -> Element {
    let frame = document().create_element("div").expect("that is an element's name");
    frame.set_id(id);
    frame.set_class_name("frame");
    _ = frame.set_attribute("data-label", label);
    frame
}

/// Lights the variable at a place, in both texts, or none.
fn light_variable(place: Option<(Side, u32)>) {
    HOVERED.set(place);
    store::read(|state| {
        let place = place.filter(|_| state.results.is_current);
        let variable = place.and_then(|(side, offset)| marks::variable_at(&state.variables, side, offset));
        if IS_VARIABLE_LIT.replace(variable.is_some()) || variable.is_some() {
            Side::BOTH.into_iter().for_each(|side| marks::mark_variable(&get(side.editor()), side, variable));
        }
    })
}
