//! What the page asks its workers for, given what is on show, and where each answer goes.

use std::rc::Rc;

use irpad_protocol::editing::{Consultation, EditorId};
use irpad_protocol::meaning::Refinement;
use irpad_protocol::message::{Answer, Query, Reply};
use irpad_protocol::pasted::Recognised;
use irpad_protocol::permalink::Work;
use irpad_protocol::reading::Style;
use irpad_protocol::toolchain::Tooling;

use crate::scheduler::Answered;
use crate::{Effect, Popup, State, Tab, Toast, Worker};

/// A longer text takes over a frame to hand to a worker, so even its verdict waits for a pause.
const LONG_TEXT: usize = 2_000_000;

impl State {
    /// The verdict comes first, and the views once typing pauses. Nothing that takes the full engine's download may
    /// slow the first verdict, but for a lesson's prose.
    pub(crate) fn ask_what_is_missing(&mut self) {
        if self.awaits_session() {
            self.scheduler.need(Query::Session { known: None });
        }
        self.pasted.query().into_iter().for_each(|query| self.scheduler.need(query));
        if self.is_arriving() || self.bad_link.is_some() {
            return;
        }
        if self.popup == Some(Popup::Reduce) {
            self.scheduler.need(Query::Reduce(self.reduction.clone()));
        }
        if !self.is_typing || self.made.text.len() < LONG_TEXT {
            self.scheduler.need(Query::Report);
        }
        let is_settled = self.results.is_current && !self.is_typing;
        if let Some(lesson) = self.lesson.as_ref().filter(|lesson| is_settled || lesson.report.is_none()) {
            self.scheduler
                .need(Query::Lesson { is_review: lesson.is_source_shown(), start: lesson.start.clone() });
        }
        if is_settled && self.share.is_due {
            self.scheduler.need(Query::Link);
        }
        if self.results.is_current && self.results.failure.is_none() {
            if self.tab() == Some(Tab::Lanes) {
                self.scheduler.need(Query::Lanes);
            }
            if is_settled {
                self.ask_for_views();
            }
        }
    }

    fn ask_for_views(&mut self) {
        let view = &self.shown.view;
        if self.popup == Some(Popup::Share) {
            self.scheduler.need(Query::Sharing { only: self.share.only.clone() });
        }
        if self.shows_steps() {
            self.scheduler.need(Query::Steps { index: self.step(), terse: view.terse });
        }
        match self.tab() {
            Some(Tab::Compare) => self.scheduler.need(Query::Comparison),
            Some(Tab::Graph) => self
                .scheduler
                .need(Query::Graphs { kind: self.graph_kind(), function: view.function.clone() }),
            _ => {}
        }
        if self.has_rewrite() {
            self.scheduler.need(Query::Refinement);
        }
        if !self.is_printout() {
            self.ask_for_marks();
        }
    }

    /// What is drawn on a test and its output.
    fn ask_for_marks(&mut self) {
        let view = &self.shown.view;
        self.scheduler.need(Query::After(Style { diff: view.diff, terse: view.terse }));
        if view.terse {
            self.scheduler.need(Query::Hidden { bytes: self.text_in_editor().len() });
        }
        if self.popup == Some(Popup::Outline) {
            self.scheduler.need(Query::Outline);
        }
        if !self.results.report.view.checks.is_empty() {
            self.scheduler.need(Query::Variables);
        }
        if !self.is_gpu_checked {
            self.is_gpu_checked = true;
            if ["amdgcn", "nvptx"].iter().any(|gpu| self.made.text.contains(gpu)) {
                self.scheduler.need(Query::Divergence);
            } else if self.divergence.iter().any(Option::is_some) {
                self.divergence = Rc::default();
            }
        }
    }

    pub(crate) fn consult(&mut self, ticket: u32, consultation: Consultation) {
        let text = match consultation.editor {
            EditorId::Test => None,
            EditorId::OwnAfter => Some(self.made.after.clone().unwrap_or_default()),
            EditorId::Output | EditorId::Step | EditorId::Compared => {
                Some(self.results.output_text().to_owned())
            }
        };
        self.scheduler.ask_for(Some(ticket), Query::Help { consultation, text });
    }

    pub(crate) fn post_requests(&mut self) {
        for worker in Worker::ALL {
            let Some(query) = self.scheduler.next(worker) else { continue };
            let reads_work = matches!(worker, Worker::Verdicts | Worker::Views | Worker::Meaning);
            let (work, tooling) = match query {
                Query::Link | Query::Sharing { .. } => (self.shared_work(), self.tooling_for(query)),
                Query::Reduce(Some(_)) | Query::Recognised(Some(_)) => {
                    (Work::default(), self.tooling_for(query))
                }
                _ if reads_work => (self.work(), self.tooling_for(query)),
                _ => (Work::default(), Tooling::default()),
            };
            self.scheduler.post(worker, work, tooling);
        }
    }

    /// Whether what a tab of the bottom panel shows is about to be replaced.
    pub fn is_busy(&self, tab: Tab) -> bool {
        let fills_it = |query: &Query| match query {
            Query::Steps { .. } => tab == Tab::Steps,
            Query::Comparison => tab == Tab::Compare,
            Query::Graphs { .. } | Query::Layouts(_) => tab == Tab::Graph,
            _ => false,
        };
        !self.results.is_current
            || self.is_typing
            || self.scheduler.is_pending(&fills_it)
            || self.awaits_job(&fills_it)
    }

    pub(crate) fn on_reply(&mut self, worker: Worker, reply: Reply) {
        if let Reply::Progress { done, total } = reply {
            self.on_download_progress(worker, done, total);
        }
        if let Some(answered) = self.scheduler.on_reply(worker, reply) {
            self.on_answer(answered);
        }
    }

    pub(crate) fn on_watchdog(&mut self, worker: Worker) {
        if let Some(answered) = self.scheduler.on_watchdog(worker) {
            self.on_answer(answered);
        }
    }

    fn on_answer(&mut self, Answered { worker, query, ticket, answer, is_current }: Answered) {
        match answer {
            Answer::Report(report) => self.on_report(report, is_current),
            Answer::Fingerprints(successors) => self.on_fingerprints(&successors),
            Answer::Rewrite(rewritten) => self.on_rewritten(&query, rewritten),
            Answer::Help(help) => {
                self.effects.extend(ticket.map(|ticket| Effect::Help { ticket, help: Some(Ok(help)) }))
            }
            Answer::After(after) => self.after = after,
            Answer::Hidden(hidden) => self.hidden = Some(hidden),
            Answer::Outline(outline) => self.outline = Some(outline),
            Answer::Recognised(recognised) => self.on_recognised(recognised),
            Answer::Extract(work) => self.on_extract(work),
            Answer::Reduce(outcome) => self.on_reduction(outcome),
            // While the text has an error, the old marks stay.
            Answer::Divergence(marks) => self.divergence = marks.unwrap_or_else(|| self.divergence.clone()),
            Answer::Steps(steps) => self.on_steps(steps),
            Answer::Graphs(graphs) => self.on_graphs(graphs),
            Answer::Layouts(layouts) => self.on_layouts(Ok(layouts)),
            Answer::Job(result) => self.on_job_done(worker, result),
            Answer::Wants(wanted) => self.on_wants(query, wanted),
            Answer::Variables(variables) => self.variables = variables,
            Answer::Comparison(comparison) => self.comparison = Some(Ok(comparison)),
            Answer::Lanes(lanes) => self.meaning.lanes = Some(lanes),
            Answer::SetCell(inputs) => self.on_cell_set(inputs),
            Answer::Refinement(refinement) => {
                self.on_wants(query, refinement.wanted.clone());
                self.meaning.refinement = Some(refinement);
            }
            Answer::Lesson(report) => self.on_lesson_report(report),
            Answer::Session(session) => self.on_session(session),
            Answer::ReadFile(content) => self.on_file_read(content),
            Answer::WriteFile(written) => self.on_file_written(written),
            Answer::ExplorerTools(tools) => self.tools.explorer = Some(tools),
            Answer::Course(chapters) => self.course = chapters.into(),
            Answer::Passes(passes) => self.passes = passes.into(),
            Answer::Example(work) => self.on_example(&query, *work),
            Answer::Link(fragment) => self.on_link(fragment),
            Answer::Sharing(sharing) => self.share.offer = Some(Ok(sharing)),
            Answer::Failed(cause) => self.on_failure(worker, &query, ticket, cause),
        }
    }

    fn on_failure(&mut self, worker: Worker, query: &Query, ticket: Option<u32>, cause: String) {
        let sentence = format!("The engine stopped: {cause}.");
        match query {
            Query::Report => self.on_no_report(cause),
            Query::Help { .. } => {
                self.effects.extend(ticket.map(|ticket| Effect::Help { ticket, help: Some(Err(sentence)) }))
            }
            Query::After(_) => self.after = None,
            Query::Divergence => self.divergence = Rc::default(),
            Query::Steps { .. } => self.on_steps(Err(sentence)),
            Query::Graphs { .. } => self.on_graphs(Err(sentence)),
            Query::Layouts(_) => self.on_layouts(Err(format!("This graph could not be laid out: {cause}."))),
            Query::Job(_) | Query::ReadFile(_) => self.on_job_failed(worker, cause),
            Query::Variables | Query::Hidden { .. } => {}
            Query::Outline => self.outline = Some(Rc::default()),
            Query::Recognised(_) => self.on_recognised(Recognised::Nothing),
            Query::Extract(_) => self.on_extract(Err(sentence)),
            Query::Reduce(_) => self.on_reduction(Err(cause)),
            Query::Comparison => self.comparison = Some(Err(sentence)),
            Query::Lanes => self.meaning.lanes = Some(Err(sentence)),
            Query::Refinement => self.meaning.refinement = Some(Refinement::unknown(sentence).into()),
            Query::Lesson { .. } => self.on_no_lesson_report(sentence),
            Query::Session { .. } => self.on_session(Err(cause)),
            Query::WriteFile(_) => self.on_file_written(Err(cause)),
            Query::ExplorerTools => self.tools.explorer = Some(Err(cause)),
            Query::Link => self.on_link(Err(cause)),
            Query::Sharing { .. } => self.share.offer = Some(Err(sentence)),
            // The report, which the same worker is asked for next, says so.
            Query::Fingerprints(_) => {}
            Query::Rewrite(_) | Query::SetCell(_) | Query::Course | Query::Passes | Query::Example(_) => {
                self.say(Toast::problem(sentence))
            }
        }
    }
}
