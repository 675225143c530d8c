//! The Rust side of `www/src/graph/index.ts`, which draws the Graph view and marks divergence in the texts.

use irpad_protocol::message::Query;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::app::Msg;
use crate::editor::Editor;
use crate::workspace::Workspace;

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    #[wasm_bindgen(js_name = graphElement)]
    fn element() -> web_sys::Node;
    #[wasm_bindgen(js_name = showGraph)]
    fn show(
        test: &Editor,
        output: &Editor,
        ask: JsValue,
        look: JsValue,
        revision: u32,
        kind: Option<&str>,
        of: Option<&str>,
    );
    #[wasm_bindgen(js_name = markDivergence)]
    fn mark_divergence(test: &Editor, output: &Editor, ask: JsValue, revision: u32);
}

pub fn body() -> Html {
    Html::VRef(element())
}

/// The marks follow the work whether or not the view is open.
#[hook]
pub fn use_graph(workspace: &Workspace, is_open: bool) {
    let workspace = workspace.clone();
    use_effect_with((workspace.revision, is_open, workspace.view.clone()), move |_| {
        let Workspace { test, output, view, revision, .. } = &workspace;
        if *revision == 0 {
            return;
        }
        let ask = workspace.for_script(Query::Graph);
        mark_divergence(test, output, ask.clone(), *revision);
        if is_open {
            let (old, send) = (view.clone(), workspace.send.clone());
            let look = Closure::<dyn Fn(String, String)>::new(move |kind, function| {
                let mut view = old.clone();
                (view.graph, view.function) = (Some(kind), Some(function));
                send.emit(Msg::Look(view));
            });
            show(
                test,
                output,
                ask,
                look.into_js_value(),
                *revision,
                view.graph.as_deref(),
                view.function.as_deref(),
            );
        }
    });
}
