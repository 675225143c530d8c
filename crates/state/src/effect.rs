//! All that the state asks of the browser, drawing aside.

use std::rc::Rc;

use irpad_protocol::drafts::Save;
use irpad_protocol::editing::{EditorId, Help};
use irpad_protocol::place::{Edit, Lines};

use crate::{Address, Pane, Worker};

#[derive(Debug)]
pub enum Effect {
    /// Sends an encoded request, to a new worker if there is none.
    Post(Worker, String),
    /// Nothing more may be heard from it.
    EndWorker(Worker),
    /// `None` if the question was dropped. An error says why the engine stopped.
    Help {
        ticket: u32,
        help: Option<Result<Help, String>>,
    },
    /// After this many milliseconds, and in place of the same timer's earlier start.
    StartTimer(Timer, u32),
    StopTimer(Timer),

    /// Storage does these three in their order. It answers the first two with a [`DraftsEvent`](crate::DraftsEvent).
    ListDrafts,
    Save(Rc<Save>),
    DeleteDraft(String),
    /// Writes a save at once to where the next page finds it, and then drops the one that it replaces.
    /// If that fails, the user must be asked to stay.
    Rescue {
        key: String,
        save: Rc<Save>,
        replaces: Option<String>,
    },
    DropRescued(String),
    /// With the lesson's title.
    RememberSolved(String),
    /// LLVM has been downloaded, and may from now on load by itself.
    RememberDownload(Worker),

    /// Begins an empty history entry.
    PushAddress,
    SetAddress(Address),

    /// Starts over with another text, and without a history.
    OpenText(EditorId, String),
    /// One step of the editor's history or, if it is not undoable, none.
    Edit {
        editor: EditorId,
        edits: Vec<Edit>,
        is_undoable: bool,
    },
    Undo(EditorId),
    Redo(EditorId),
    /// These four wait until the state has been drawn, as their pane may not be in sight before.
    SelectLines(EditorId, Lines),
    Reveal(EditorId, Spot),
    PutCursor(EditorId, Spot),
    FocusPane(Pane),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timer {
    /// Runs out when typing pauses.
    Typing,
    /// Runs out when the link is worth making again.
    Link,
    Toast,
    Watchdog(Worker),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Line(u32),
    Offset(u32),
}
