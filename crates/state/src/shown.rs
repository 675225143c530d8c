//! What is on show. It is one value, and a link holds that value.

use irpad_protocol::editing::EditorId;
use irpad_protocol::message::Query;
use irpad_protocol::permalink::Viewpoint;

use crate::{Effect, Spot, State};

/// The fields are those of [`Work`](irpad_protocol::permalink::Work).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown {
    pub passes: Option<String>,
    pub run: Option<u32>,
    pub view: Viewpoint,
}

/// As an index, it picks its part of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    pub fn editor(self) -> EditorId {
        [EditorId::Test, EditorId::Output][self as usize]
    }

    pub fn pane(self) -> Pane {
        [Pane::Before, Pane::After][self as usize]
    }
}

/// A narrow screen shows one of these at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Lesson,
    Before,
    After,
    Checks,
}

impl Pane {
    pub fn title(self) -> &'static str {
        ["Lesson", "Before", "After", "Checks"][self as usize]
    }

    /// What a link calls it.
    pub fn name(self) -> &'static str {
        ["lesson", "before", "after", "checks"][self as usize]
    }
}

/// Of the bottom panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Problems,
    Lanes,
    Graph,
    Steps,
    Log,
    /// Only while there is a toolchain to compare with.
    Compare,
}

/// What a link calls a folded panel.
const NO_TAB: &str = "none";

impl Tab {
    pub const ALL: [Self; 6] =
        [Self::Problems, Self::Lanes, Self::Graph, Self::Steps, Self::Log, Self::Compare];

    pub fn title(self) -> &'static str {
        ["Problems", "Lanes", "Graph", "Steps", "Log", "Compare"][self as usize]
    }

    /// What a link calls it.
    pub fn name(self) -> &'static str {
        ["problems", "lanes", "graph", "steps", "log", "compare"][self as usize]
    }

    pub(crate) fn name_of(tab: Option<Self>) -> &'static str {
        tab.map_or(NO_TAB, Self::name)
    }
}

/// A dialog or a menu. No link holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Popup {
    Share,
    Palette,
    Tools,
    Examples,
    Lessons,
    Drafts,
    Passes,
    Outline,
    Reduce,
}

impl State {
    pub fn panes(&self) -> &'static [Pane] {
        match self.lesson {
            _ if self.is_printout() => &[Pane::After, Pane::Before],
            Some(_) => &[Pane::Lesson, Pane::Before, Pane::After, Pane::Checks],
            None => &[Pane::Before, Pane::After, Pane::Checks],
        }
    }

    pub fn pane(&self) -> Pane {
        let named = self.panes().iter().find(|pane| Some(pane.name()) == self.shown.view.pane.as_deref());
        named.copied().unwrap_or(self.first_pane())
    }

    /// A failure and its reason come first.
    fn first_pane(&self) -> Pane {
        if self.has_opened_on_failure && self.lesson.is_none() { Pane::Checks } else { self.panes()[0] }
    }

    pub fn tabs(&self) -> &'static [Tab] {
        match self.failures() {
            Some(_) => &[],
            None if self.is_dump() => &[Tab::Lanes, Tab::Graph],
            None => &Tab::ALL[..Tab::ALL.len() - usize::from(self.tools.other.is_none())],
        }
    }

    /// `None` if the panel is folded away.
    pub fn tab(&self) -> Option<Tab> {
        let name = self.shown.view.panel.as_deref();
        let default =
            Some(Tab::Problems).filter(|_| !self.is_embedded && !self.is_printout() && name != Some(NO_TAB));
        self.tabs().iter().copied().find(|tab| Some(tab.name()) == name).or(default)
    }

    pub(crate) fn show_pane(&mut self, pane: Pane) {
        self.shown.view.pane = (pane != self.first_pane()).then(|| pane.name().into());
    }

    pub(crate) fn focus_pane(&mut self, pane: Pane) {
        self.show_pane(pane);
        self.effects.push(Effect::FocusPane(pane));
    }

    /// The user's choice, which a lesson's own tab does not override.
    pub(crate) fn show_tab(&mut self, tab: Option<Tab>) {
        self.shown.view.panel = Some(Tab::name_of(tab).into());
        self.lesson.iter_mut().for_each(|lesson| lesson.chooses_tab = false);
    }

    pub(crate) fn suggest_tab(&mut self, tab: Option<Tab>) {
        if tab != self.tab() {
            self.shown.view.panel = Some(Tab::name_of(tab).into());
        }
    }

    pub(crate) fn reveal_line(&mut self, side: Side, line: u32) {
        self.show_pane(side.pane());
        self.effects.push(Effect::Reveal(side.editor(), Spot::Line(line)));
    }

    pub(crate) fn go_to_function(&mut self, [before, after]: [Option<u32>; 2]) {
        after.into_iter().for_each(|line| self.reveal_line(Side::After, line));
        before.into_iter().for_each(|line| self.put_cursor(Side::Before, Spot::Line(line)));
    }

    pub(crate) fn toggle_terse(&mut self) {
        self.shown.view.terse ^= true;
        self.hidden = None;
        self.scheduler.outdate(&|query| matches!(query, Query::Hidden { .. }));
    }

    pub(crate) fn put_cursor(&mut self, side: Side, spot: Spot) {
        self.show_pane(side.pane());
        self.effects.push(Effect::PutCursor(side.editor(), spot));
    }
}

impl Popup {
    /// Otherwise it is a menu.
    pub fn is_dialog(self) -> bool {
        matches!(self, Self::Share | Self::Palette | Self::Tools | Self::Outline | Self::Reduce)
    }
}
