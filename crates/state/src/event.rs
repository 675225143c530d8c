//! All that can happen to the page.

use irpad_protocol::editing::{Consultation, EditorEvent, EditorId};
use irpad_protocol::message::{Reply, Rewrite};
use irpad_protocol::place::Edit;

use crate::{
    Address, AttachmentEvent, DraftsEvent, GraphEvent, LanesEvent, LessonEvent, Pane, PastedEvent, Popup,
    PresentationEvent, Side, StepChoice, Tab, Timer, Toast, ToolsEvent, Worker,
};

#[derive(Clone, Debug)]
pub enum Event {
    /// The page has loaded, or the history has moved to another entry.
    Arrived(Address),
    /// The page is hidden, and may never run again.
    Leaving,
    Timer(Timer),
    Worker(Worker, Reply),
    Editor(EditorId, EditorEvent),
    /// An editor's question. [`Effect::Help`](crate::Effect::Help) brings the ticket back.
    Consult {
        ticket: u32,
        consultation: Consultation,
    },

    /// Opens a text as new work.
    Open(String),
    /// By its index in [`EXAMPLES`](crate::examples::EXAMPLES).
    OpenExample(usize),
    OpenPassExample(String),
    Rewrite(Rewrite),
    TypePasses(String),
    Fix(Edit),
    /// From outside an editor, which has keys of its own.
    Undo,
    Redo,
    /// Asks again what a stopped engine did not answer.
    Retry,
    /// Opens the smallest test so far.
    StopReduction,

    SelectRun(u32),
    SelectCheck(usize),
    SelectStep(StepChoice),
    /// Puts the cursor at an offset of the test.
    GoTo(u32),
    /// With its first line in Before and in After.
    GoToFunction([Option<u32>; 2]),
    RevealLine(Side, u32),
    ShowPane(Pane),
    FocusPane(Pane),
    /// `None` folds the bottom panel away.
    ShowTab(Option<Tab>),
    ToggleDiff,
    ToggleTerse,
    ShowPopup(Option<Popup>),
    /// Has Share cut the test down to a function, or offer all of it.
    ShareOnly(Option<String>),
    Say(Toast),

    Attachment(AttachmentEvent),
    Drafts(DraftsEvent),
    Graph(GraphEvent),
    Lanes(LanesEvent),
    Lesson(LessonEvent),
    Pasted(PastedEvent),
    Presentation(PresentationEvent),
    Tools(ToolsEvent),
}
