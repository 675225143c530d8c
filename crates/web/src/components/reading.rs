//! The Rust side of `www/src/reading`, which draws After's changes and links, and the Steps view.

use irpad_protocol::message::Query;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::editor::Editor;
use crate::workspace::Workspace;

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    #[wasm_bindgen(js_name = readingPart)]
    fn reading_part(name: &str) -> web_sys::Node;
    #[wasm_bindgen(js_name = readAfter)]
    fn read_after(test: &Editor, output: &Editor, ask: &JsValue, revision: u32, diff: bool, terse: bool);
    #[wasm_bindgen(js_name = showSteps)]
    fn show_steps(ask: &JsValue, revision: u32, step: u32, terse: bool, choose: JsValue);
}

/// An element that the script fills.
pub fn part(name: &str) -> Html {
    Html::VRef(reading_part(name))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    After,
    Steps,
}

/// Tells the script of each revision and viewpoint, and so of nothing while the user types.
#[hook]
pub fn use_reading(workspace: &Workspace, reader: Option<Reader>) {
    let ask = use_memo((), |()| workspace.for_script(Query::Origins));
    let (workspace, reader) = (workspace.clone(), reader.filter(|_| workspace.revision > 0));
    use_effect_with((reader, workspace.revision, workspace.view.clone()), move |&(_, revision, ref view)| {
        let (diff, terse) = (view.diff, view.terse);
        match reader {
            Some(Reader::After) => {
                read_after(&workspace.test, &workspace.output, &ask, revision, diff, terse)
            }
            Some(Reader::Steps) => {
                let choose = workspace.look(|view, step| view.step = Some(step));
                let choose = Closure::<dyn Fn(u32)>::new(move |step| choose.emit(step)).into_js_value();
                show_steps(&ask, revision, view.step.unwrap_or(0), terse, choose);
            }
            None => {}
        }
    });
}
