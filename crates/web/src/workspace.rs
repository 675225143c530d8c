//! What a view that stands on its own is given, and how it asks the engine.

use std::rc::Rc;

use irpad_protocol::message::{Answer, Query};
use irpad_protocol::permalink::Viewpoint;
use irpad_protocol::report::Report;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::app::{Msg, Sender};
use crate::assistant::Question;
use crate::editor::Editor;

#[derive(Clone)]
pub struct Workspace {
    pub test: Editor,
    pub output: Editor,
    pub report: Rc<Report>,
    /// Counts up each time that the work has changed, its report has come and typing has paused.
    pub revision: u32,
    /// What the link remembers of the views.
    pub view: Viewpoint,
    pub send: Sender,
}

/// Comparing two reports would take as long as drawing one.
impl PartialEq for Workspace {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.report, &other.report) && self.revision == other.revision && self.view == other.view
    }
}

impl Workspace {
    pub fn ask(&self, topic: &str, query: Query, reply: impl Fn(Option<Answer>) + 'static) {
        self.send.emit(Msg::Consult(Question { topic: topic.into(), query, reply: reply.into() }));
    }

    /// A handler that changes the viewpoint.
    pub fn look<Event>(&self, change: impl Fn(&mut Viewpoint, Event) + 'static) -> Callback<Event> {
        let (view, send) = (self.view.clone(), self.send.clone());
        Callback::from(move |event| {
            let mut view = view.clone();
            change(&mut view, event);
            send.emit(Msg::Look(view));
        })
    }

    /// An `Ask`, as `www/src/ask.ts` describes it. `wrap` makes a query of a script's JSON.
    pub fn for_script(&self, wrap: fn(String) -> Query) -> JsValue {
        let workspace = self.clone();
        let ask = move |topic: String, json: String| {
            Promise::new(&mut |resolve, reject| {
                workspace.ask(&topic, wrap(json.clone()), move |answer| {
                    _ = match answer {
                        Some(Answer::Json(json)) => resolve.call1(&JsValue::NULL, &json.into()),
                        Some(Answer::Failed(cause)) => {
                            reject.call1(&JsValue::NULL, &JsError::new(&cause).into())
                        }
                        _ => resolve.call0(&JsValue::NULL),
                    };
                })
            })
        };
        Closure::<dyn Fn(String, String) -> Promise>::new(ask).into_js_value()
    }
}

/// The latest answer to a query, which is asked again for each revision.
#[hook]
pub fn use_answer(workspace: &Workspace, topic: &'static str, query: Query) -> Option<Rc<Answer>> {
    let latest = use_state(|| None);
    let (asker, setter) = (workspace.clone(), latest.setter());
    use_effect_with((workspace.revision, query), move |(_, query)| {
        asker.ask(topic, query.clone(), move |answer| {
            answer.into_iter().for_each(|answer| setter.set(Some(Rc::new(answer))))
        })
    });
    (*latest).clone()
}
