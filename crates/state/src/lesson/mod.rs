//! A lesson: its pane, its task, and the way through the course.
//!
//! While a lesson's source is hidden, the editor holds only the test, so no edit, search or paste can reach the lesson.

mod text;

use std::rc::Rc;

use irpad_protocol::editing::EditorId;
use irpad_protocol::lesson::{InCourse, Lesson, LessonReport, Remark, Task};
use irpad_protocol::message::{Example, Query};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;

use self::text::{Parts, find_start, has_title, with_start};
use crate::address::Awaited;
use crate::work::{Opened, Undo, difference};
use crate::{Effect, Pane, Spot, State, Toast};

#[derive(Clone, Debug)]
pub enum LessonEvent {
    /// By its title.
    Open(String),
    OpenNext,
    /// Opens a lesson to write over.
    Write,
    ToggleHint,
    ShowSolution,
    Reset,
    ToggleSource,
    /// The test as it stands becomes the start.
    DropStart,
}

#[derive(Default)]
pub struct LessonPane {
    pub report: Option<Rc<LessonReport>>,
    /// Absent until the report and the verdict are of one text.
    pub progress: Option<Progress>,
    pub is_hint_shown: bool,
    pub is_solution_shown: bool,
    /// How many bytes at the text's end the editor does not hold.
    hidden_bytes: usize,
    /// The task has been seen unsolved since Solution was last pressed, so solving it is the student's own work.
    may_earn_tick: bool,
    /// The test as it was when the source was opened, while only the test has been edited since. That is an answer.
    pub(crate) start: Option<String>,
    /// Neither the link nor the user has chosen a tab of the bottom panel.
    pub(crate) chooses_tab: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Solved,
    /// With the test's verdict.
    Unsolved(Verdict),
}

impl LessonPane {
    pub fn lesson(&self) -> Option<&Lesson> {
        self.report.as_ref()?.lesson.as_ref()
    }

    pub fn in_course(&self) -> Option<&InCourse> {
        self.lesson()?.in_course.as_ref()
    }

    pub fn is_source_shown(&self) -> bool {
        self.hidden_bytes == 0
    }
}

impl State {
    /// The test, and a lesson's own lines only while those are being written.
    pub fn text_in_editor(&self) -> &str {
        let text = &self.made.text;
        &text[..text.len() - self.lesson.as_ref().map_or(0, |pane| pane.hidden_bytes)]
    }

    /// Whether the open source holds a copy of an earlier test as the task's start.
    pub fn has_copied_start(&self) -> bool {
        !self.is_lesson_hidden()
            && Parts::of(&self.made.text).is_some_and(|parts| find_start(parts.lesson).is_some())
    }

    pub(crate) fn is_lesson_hidden(&self) -> bool {
        self.lesson.as_ref().is_some_and(|pane| !pane.is_source_shown())
    }

    pub(crate) fn on_lesson(&mut self, event: LessonEvent) {
        match event {
            LessonEvent::Open(title) => self.await_lesson(title),
            LessonEvent::OpenNext => self.open_next_lesson(),
            LessonEvent::Write => self.scheduler.ask(Query::Example(Example::Template)),
            LessonEvent::ToggleHint => {
                self.lesson.iter_mut().for_each(|pane| pane.is_hint_shown ^= true);
                self.show_last_slide();
            }
            LessonEvent::ShowSolution => {
                self.replace_test(|task| &task.solved, "The solution is in the test.");
                self.lesson
                    .iter_mut()
                    .for_each(|pane| (pane.is_solution_shown, pane.may_earn_tick) = (true, false));
                self.show_last_slide();
            }
            LessonEvent::Reset => {
                self.replace_test(|task| &task.start, "The test is back at its start.");
                self.lesson.iter_mut().for_each(|pane| pane.is_solution_shown = false);
            }
            LessonEvent::ToggleSource if self.is_lesson_hidden() => self.show_source(),
            LessonEvent::ToggleSource => self.hide_source(),
            LessonEvent::DropStart => self.drop_start(),
        }
    }

    /// For work that has just been opened, before the editor gets its text.
    pub(crate) fn start_lesson(&mut self) {
        let text = &self.made.text;
        self.lesson = has_title(text).then(|| {
            let test =
                Parts::of(text).filter(Parts::ends_with_lesson).map_or(text.len(), |parts| parts.test.len());
            LessonPane {
                hidden_bytes: text.len() - test,
                chooses_tab: self.shown.view.panel.is_none(),
                ..LessonPane::default()
            }
        });
        self.show_first_slide();
    }

    /// Whether a text that takes the place of all in the editor is a lesson that arrives, and not one being written.
    pub(crate) fn is_another_lesson(&self, text: &str) -> bool {
        self.lesson.as_ref().is_none_or(|pane| !pane.is_source_shown()) && has_title(text)
    }

    pub(crate) fn before_lesson_edit(&mut self) {
        if self.is_lesson_hidden() {
            let (test, lesson) = self.made.text.split_at(self.text_in_editor().len());
            self.set_hidden_lesson(test.into(), &with_start(lesson, test));
        }
    }

    /// A lesson that is typed line by line keeps its source in sight.
    pub(crate) fn notice_lesson(&mut self, typed_lines: &str, old_text: &str) {
        if let Some(pane) = self.lesson.as_mut().filter(|pane| pane.start.is_some()) {
            let [old, new] =
                [old_text, &self.made.text].map(|text| Parts::of(text).map(|parts| parts.lesson));
            pane.start.take_if(|_| old != new);
        }
        match &self.lesson {
            None if has_title(typed_lines) => {
                self.lesson = Some(LessonPane::default());
                self.show_pane(Pane::Before);
            }
            Some(pane) if pane.is_source_shown() && !has_title(&self.made.text) => {
                (self.lesson, self.made.lesson) = (None, None)
            }
            _ => {}
        }
    }

    /// Takes a new whole text while the lesson is hidden. What was written below the lesson goes above it.
    pub(crate) fn edit_around_lesson(&mut self, text: &str) {
        let old = self.text_in_editor().to_owned();
        match Parts::of(text).map(|parts| parts.gathered()) {
            Some((test, lesson)) => self.set_hidden_lesson(test, &with_start(&lesson, &old)),
            None => self.set_hidden_lesson(text.into(), ""),
        }
        self.update_editor(&old, true);
    }

    fn set_hidden_lesson(&mut self, test: String, lesson: &str) {
        self.made.text = test + lesson;
        self.lesson.iter_mut().for_each(|pane| pane.hidden_bytes = lesson.len());
    }

    /// Gives the place of the first change.
    fn update_editor(&mut self, old: &str, is_undoable: bool) -> Spot {
        let edit = difference(old, self.text_in_editor());
        let spot = Spot::Offset(edit.range.from);
        self.effects.push(Effect::Edit { editor: EditorId::Test, edits: vec![edit], is_undoable });
        spot
    }

    fn replace_test(&mut self, version: fn(&Task) -> &String, message: &str) {
        let task = self.lesson.as_ref().and_then(|pane| pane.lesson()?.task.as_ref());
        let Some(new) = task.map(version).filter(|_| self.is_lesson_hidden()).cloned() else { return };
        let old = self.text_in_editor().to_owned();
        if new.trim_end() == old.trim_end() {
            return;
        }
        // A stranger's solution may hold commands that the user has not seen.
        self.made.is_trusted &= self.made.lesson.is_some();
        let lesson = with_start(&self.made.text[old.len()..], &old);
        self.set_hidden_lesson([new.trim_end(), &old[old.trim_end().len()..]].concat(), &lesson);
        let first_change = self.update_editor(&old, true);
        self.effects.push(Effect::Reveal(EditorId::Test, first_change));
        self.edited(Undo::Text(EditorId::Test));
        self.say(Toast::undoable(message));
    }

    fn show_source(&mut self) {
        let old = self.text_in_editor().to_owned();
        self.lesson.iter_mut().for_each(|pane| pane.start = Some(old.clone()));
        self.set_hidden_lesson(self.made.text.clone(), "");
        let start = self.update_editor(&old, false);
        self.show_pane(Pane::Before);
        self.effects.push(Effect::Reveal(EditorId::Test, start));
    }

    /// A source with a mistake in its markup stays in sight.
    fn hide_source(&mut self) {
        let is_readable = self.lesson.as_ref().is_some_and(|pane| pane.lesson().is_some());
        let Some((test, lesson)) =
            Parts::of(&self.made.text).filter(|_| is_readable).map(|parts| parts.gathered())
        else {
            return self.say(Toast::problem("The source stays open until its markup can be read."));
        };
        let old = self.made.text.clone();
        // A solved task keeps the start that it was solved from.
        let pane = self.lesson.as_mut().map(|pane| (pane.start.take(), pane.progress));
        let lesson = if let Some((Some(start), Some(Progress::Solved))) = pane {
            with_start(&lesson, &start)
        } else {
            lesson
        };
        self.set_hidden_lesson(test, &lesson);
        self.update_editor(&old, false);
        if self.made.text != old {
            self.edited(Undo::Text(EditorId::Test));
        }
    }

    fn drop_start(&mut self) {
        self.lesson.iter_mut().for_each(|pane| pane.start = None);
        let Some(Parts { test, lesson, below }) = Parts::of(&self.made.text) else { return };
        let Some(start) = find_start(lesson) else { return };
        self.edit_test(vec![difference(&self.made.text, &[test, &lesson[..start], below].concat())]);
    }

    pub(crate) fn on_lesson_report(&mut self, report: Rc<LessonReport>) {
        let Some(pane) = &mut self.lesson else { return };
        let lesson = report.lesson.as_ref();
        self.made.lesson =
            lesson.filter(|lesson| lesson.in_course.is_some()).map(|lesson| lesson.title.clone());
        if let Some(tab) = lesson.and_then(|lesson| lesson.tab.clone()).filter(|_| pane.chooses_tab) {
            self.shown.view.panel = Some(tab);
        }
        let is_broken = lesson.is_none();
        (pane.report, pane.chooses_tab) = (Some(report), false);
        if is_broken && self.is_lesson_hidden() {
            self.show_source();
        }
        self.judge_lesson();
    }

    pub(crate) fn on_no_lesson_report(&mut self, cause: String) {
        let Some(pane) = &mut self.lesson else { return };
        let lesson = pane.lesson().cloned();
        let mistakes = vec![Remark { line: None, message: cause }];
        (pane.report, pane.progress) =
            (Some(Rc::new(LessonReport { lesson, mistakes, ..LessonReport::default() })), None);
    }

    /// Called with each report on the test or the lesson. It waits until both are current.
    pub(crate) fn judge_lesson(&mut self) {
        let is_read = self.scheduler.has_answered(&|query| matches!(query, Query::Lesson { .. }));
        let Some(pane) = self.lesson.as_mut().filter(|_| is_read && self.results.is_current) else { return };
        let Some(report) = &pane.report else { return };
        let verdict =
            if self.results.failure.is_some() { Verdict::Error } else { self.results.report.verdict() };
        let has_task = report.lesson.as_ref().is_some_and(|lesson| lesson.task.is_some());
        let is_solved =
            has_task && verdict == Verdict::Pass && report.objections.is_empty() && !report.is_untouched;
        if is_solved && pane.may_earn_tick {
            self.effects.extend(self.made.lesson.clone().map(Effect::RememberSolved));
        }
        pane.may_earn_tick = !is_solved;
        pane.progress = Some(if is_solved { Progress::Solved } else { Progress::Unsolved(verdict) });
    }

    pub(crate) fn open_next_lesson(&mut self) {
        if let Some(title) = self.lesson.as_ref().and_then(|pane| pane.in_course()?.next.clone()) {
            self.await_lesson(title);
        }
    }

    pub(crate) fn open_previous_lesson(&mut self) {
        if let Some(title) = self.lesson.as_ref().and_then(|pane| pane.in_course()?.previous.clone()) {
            self.await_lesson(title);
        }
    }

    fn await_lesson(&mut self, title: String) {
        self.awaited = Some(Awaited::Lesson(title));
        if self.is_embedded { self.open_awaited() } else { self.list_drafts() }
    }

    /// A presentation that goes back to the lesson before arrives at its end.
    pub(crate) fn open_course_lesson(&mut self, opened: Opened) {
        let previous = self.lesson.as_ref().and_then(|pane| pane.in_course()?.previous.as_ref());
        let goes_back = previous.is_some() && previous == opened.lesson.as_ref();
        self.open_in_new_entry(opened);
        if goes_back {
            self.show_last_slide();
        }
    }

    pub(crate) fn on_example(&mut self, query: &Query, mut work: Work) {
        match query {
            Query::Example(Example::Lesson(title)) => {
                // It can then be downloaded, solved elsewhere and opened again.
                if let Some(Parts { test, lesson, below }) = Parts::of(&work.text) {
                    work.text = [test, &with_start(lesson, test), below].concat();
                }
                self.open_course_lesson(Opened { lesson: Some(title.clone()), ..Opened::own(work) });
                self.lesson.iter_mut().for_each(|pane| pane.may_earn_tick = true);
            }
            Query::Example(Example::Template) => {
                self.open_in_new_entry(Opened::own(work));
                self.show_source();
            }
            _ => self.open_in_new_entry(Opened::own(work)),
        }
    }
}
