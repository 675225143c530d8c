//! Decides what each worker is asked next: the newest query of a kind wins.
//!
//! A query waits here without the work, which is added at the moment of asking. So keystrokes that come faster than
//! answers cost nothing. A worker that is stuck, or slow over what no longer matters, is replaced.

use std::collections::VecDeque;
use std::mem::discriminant;

use irpad_protocol::message::{Answer, Query, Reply, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::toolchain::Tooling;

use crate::{Effect, Timer};

/// After this long, an answer that no longer matters is not worth waiting for.
const SLOW_MS: u32 = 1_000;

/// How long to wait after each download that fails, before the failure is shown.
const RETRY_MS: [u32; 3] = [100, 500, 1_500];

/// There are several, so that no kind of work waits for a slower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worker {
    Verdicts,
    Views,
    /// Runs IR.
    Meaning,
    /// Places the parts of a graph. It holds no engine.
    Layout,
    /// These three run the jobs of a toolchain.
    Llvm,
    Served,
    Explorer,
    /// Holds Z3.
    Solver,
    /// Reads and writes the files of `irpad serve`, whose next change `Session` waits for.
    Files,
    Session,
}

impl Worker {
    pub const ALL: [Self; 10] = {
        use Worker::*;
        [Verdicts, Views, Meaning, Layout, Llvm, Served, Explorer, Solver, Files, Session]
    };

    fn of(query: &Query) -> Self {
        match query {
            Query::Report | Query::Fingerprints(_) | Query::Rewrite(_) => Self::Verdicts,
            Query::Lanes | Query::SetCell(_) | Query::Refinement | Query::Reduce(_) => Self::Meaning,
            Query::Layouts(_) => Self::Layout,
            Query::ExplorerTools => Self::Explorer,
            Query::WriteFile(_) => Self::Files,
            Query::Session { .. } => Self::Session,
            _ => Self::Views,
        }
    }

    /// After this long, and a millisecond more for each kilobyte of the request, it counts as stuck.
    fn patience_ms(self) -> u32 {
        match self {
            Self::Verdicts | Self::Views | Self::Meaning | Self::Layout => 10_000,
            Self::Llvm => 30_000,
            Self::Solver => 100_000,
            // The other end has a time limit of its own.
            Self::Served | Self::Explorer | Self::Files | Self::Session => 3_600_000,
        }
    }
}

/// What a change to the work means for a query.
#[derive(PartialEq)]
enum Role {
    /// It is dropped, and whoever still needs it asks again.
    View,
    /// The user asked for it, so it is put again.
    Command,
    /// Nothing.
    Detached,
}

fn role(query: &Query) -> Role {
    use Query::*;
    match query {
        Rewrite(_) | SetCell(_) | Extract(_) => Role::Command,
        Fingerprints(_) | Help { .. } | Layouts(_) | Course | Passes | Example(_) => Role::Detached,
        Report | After(_) | Divergence | Steps { .. } | Graphs { .. } | Lanes | Refinement => Role::View,
        Variables | Comparison | Lesson { .. } | Link | Sharing { .. } => Role::View,
        Hidden { .. } | Outline | Recognised(_) | Reduce(_) => Role::View,
        Job(_) | Session { .. } | ReadFile(_) | WriteFile(_) | ExplorerTools => Role::Detached,
    }
}

fn is_same_kind(one: &Query, other: &Query) -> bool {
    match (one, other) {
        (Query::Rewrite(one), Query::Rewrite(other)) => one == other,
        (Query::SetCell(one), Query::SetCell(other)) => {
            (&one.input, one.index) == (&other.input, other.index)
        }
        (Query::Help { consultation: one, .. }, Query::Help { consultation: other, .. }) => {
            (one.editor, one.is_command) == (other.editor, other.is_command)
                && discriminant(&one.question) == discriminant(&other.question)
        }
        _ => discriminant(one) == discriminant(other),
    }
}

struct Asked {
    query: Query,
    /// Of an editor that waits for the answer.
    ticket: Option<u32>,
    failed_downloads: usize,
}

struct Running {
    asked: Asked,
    phase: Phase,
    relevance: Relevance,
    patience_ms: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Working,
    Slow,
    Downloading,
    /// The worker is gone, as its download failed.
    AwaitingRetry,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Relevance {
    Current,
    /// The work has changed since.
    Outdated,
    Dropped,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Asked>,
    running: Option<Running>,
}

pub(crate) struct Answered {
    pub worker: Worker,
    pub query: Query,
    pub ticket: Option<u32>,
    pub answer: Answer,
    /// Only a report is handed on once the work has overtaken it.
    pub is_current: bool,
}

#[derive(Default)]
pub(crate) struct Scheduler {
    queues: [Queue; Worker::ALL.len()],
    /// The views that have been asked for since the work changed, answered or not.
    needed: Vec<Query>,
    pub effects: Vec<Effect>,
}

impl Scheduler {
    /// Asks for a view, unless that has been done since the work changed.
    pub fn need(&mut self, query: Query) {
        if !self.needed.contains(&query) {
            self.ask(query.clone());
            self.needed.push(query);
        }
    }

    pub fn ask(&mut self, query: Query) {
        self.ask_for(None, query);
    }

    pub fn ask_for(&mut self, ticket: Option<u32>, query: Query) {
        self.drop_all(&|old| is_same_kind(old, &query));
        self.queue(Worker::of(&query)).waiting.push_back(Asked { query, ticket, failed_downloads: 0 });
    }

    /// For a query whose answer was that it wants jobs.
    pub fn ask_again(&mut self, query: Query) {
        match role(&query) {
            Role::View => self.needed.retain(|needed| *needed != query),
            Role::Command | Role::Detached => self.ask(query),
        }
    }

    /// For a job, which several workers could take. It replaces only this worker's last one.
    pub fn ask_of(&mut self, worker: Worker, query: Query) {
        let Queue { waiting, running } = self.queue(worker);
        waiting.retain(|old| !is_same_kind(&old.query, &query));
        if let Some(old) = running.as_mut().filter(|old| is_same_kind(&old.asked.query, &query)) {
            old.relevance = Relevance::Dropped;
        }
        waiting.push_back(Asked { query, ticket: None, failed_downloads: 0 });
    }

    /// Ends a worker, whatever it is doing.
    pub fn cancel(&mut self, worker: Worker) {
        *self.queue(worker) = Queue::default();
        self.effects.extend([Effect::EndWorker(worker), Effect::StopTimer(Timer::Watchdog(worker))]);
    }

    /// Whether such a query waits for its answer.
    pub fn is_pending(&self, is_meant: &dyn Fn(&Query) -> bool) -> bool {
        self.queues.iter().any(|Queue { waiting, running }| {
            let running = running.iter().filter(|running| running.relevance != Relevance::Dropped);
            running.map(|running| &running.asked).chain(waiting).any(|asked| is_meant(&asked.query))
        })
    }

    /// Whether such a view has been answered for the work as it is now.
    pub fn has_answered(&self, is_meant: &dyn Fn(&Query) -> bool) -> bool {
        self.needed.iter().any(is_meant) && !self.is_pending(is_meant)
    }

    /// What these queries read has changed.
    pub fn outdate(&mut self, is_meant: &dyn Fn(&Query) -> bool) {
        let reads = |query: &Query| is_meant(query) && role(query) != Role::Detached;
        self.remove_waiting(&|query| reads(query) && role(query) == Role::View);
        self.demote_running(&reads, Relevance::Outdated);
    }

    pub fn drop_all(&mut self, is_meant: &dyn Fn(&Query) -> bool) {
        self.remove_waiting(is_meant);
        self.demote_running(is_meant, Relevance::Dropped);
    }

    fn remove_waiting(&mut self, is_meant: &dyn Fn(&Query) -> bool) {
        self.needed.retain(|query| !is_meant(query));
        for queue in &mut self.queues {
            let tickets =
                queue.waiting.iter().filter(|asked| is_meant(&asked.query)).filter_map(|asked| asked.ticket);
            self.effects.extend(tickets.map(|ticket| Effect::Help { ticket, help: None }));
            queue.waiting.retain(|asked| !is_meant(&asked.query));
        }
    }

    fn demote_running(&mut self, is_meant: &dyn Fn(&Query) -> bool, relevance: Relevance) {
        for running in self.queues.iter_mut().filter_map(|queue| queue.running.as_mut()) {
            if is_meant(&running.asked.query) && running.relevance < relevance {
                running.relevance = relevance;
                self.effects
                    .extend(running.asked.ticket.take().map(|ticket| Effect::Help { ticket, help: None }));
            }
        }
    }

    /// The query that a worker is ready for.
    pub fn next(&self, worker: Worker) -> Option<&Query> {
        let Queue { waiting, running } = &self.queues[worker as usize];
        let is_replaceable =
            |running: &Running| running.phase == Phase::Slow && running.relevance != Relevance::Current;
        waiting.front().filter(|_| running.as_ref().is_none_or(is_replaceable)).map(|asked| &asked.query)
    }

    /// Puts the query that [`Self::next`] gave.
    pub fn post(&mut self, worker: Worker, work: Work, tooling: Tooling) {
        let Some(asked) = self.queue(worker).waiting.pop_front() else { return };
        if let Some(slow) = self.queue(worker).running.take() {
            self.effects.push(Effect::EndWorker(worker));
            self.put_again_if_wanted(worker, slow);
        }
        let request = irpad_protocol::encode(&Request { work, query: asked.query.clone(), tooling });
        let patience_ms = worker.patience_ms() + (request.len() / 1000) as u32;
        self.queue(worker).running =
            Some(Running { asked, phase: Phase::Working, relevance: Relevance::Current, patience_ms });
        self.effects.push(Effect::Post(worker, request));
        self.enter(worker, Phase::Working, Some(SLOW_MS));
    }

    pub fn on_reply(&mut self, worker: Worker, reply: Reply) -> Option<Answered> {
        match reply {
            Reply::Answer(answer) => return self.finish(worker, answer),
            Reply::Downloading(true) => self.enter(worker, Phase::Downloading, None),
            Reply::Downloading(false) => self.enter(worker, Phase::Working, Some(SLOW_MS)),
            Reply::Progress { .. } => {}
            Reply::NotDownloaded(cause) => {
                let asked = &mut self.queue(worker).running.as_mut()?.asked;
                let Some(&delay_ms) = RETRY_MS.get(asked.failed_downloads) else {
                    let cause = format!(
                        "it could not be downloaded ({cause}). If the site has been updated, reload the page"
                    );
                    return self.finish(worker, Answer::Failed(cause));
                };
                asked.failed_downloads += 1;
                // A worker remembers an import that failed, so only a new one can try again.
                self.effects.push(Effect::EndWorker(worker));
                self.enter(worker, Phase::AwaitingRetry, Some(delay_ms));
            }
        }
        None
    }

    pub fn on_watchdog(&mut self, worker: Worker) -> Option<Answered> {
        let &Running { phase, patience_ms, .. } = self.queue(worker).running.as_ref()?;
        match phase {
            Phase::Working => self.enter(worker, Phase::Slow, Some(patience_ms - SLOW_MS)),
            Phase::Slow => {
                let cause = format!("it gave no answer in {} seconds", patience_ms / 1000);
                return self.finish(worker, Answer::Failed(cause));
            }
            Phase::AwaitingRetry => {
                let running = self.queue(worker).running.take()?;
                self.put_again_if_wanted(worker, running);
            }
            Phase::Downloading => {}
        }
        None
    }

    fn finish(&mut self, worker: Worker, answer: Answer) -> Option<Answered> {
        self.effects.push(Effect::StopTimer(Timer::Watchdog(worker)));
        if let Answer::Failed(_) = answer {
            self.effects.push(Effect::EndWorker(worker));
        }
        let running = self.queue(worker).running.take()?;
        let is_current = running.relevance == Relevance::Current;
        let is_late_report = running.relevance == Relevance::Outdated && matches!(answer, Answer::Report(_));
        if !is_current && !is_late_report {
            self.put_again_if_wanted(worker, running);
            return None;
        }
        Some(Answered {
            worker,
            query: running.asked.query,
            ticket: running.asked.ticket,
            answer,
            is_current,
        })
    }

    fn put_again_if_wanted(&mut self, worker: Worker, Running { asked, relevance, .. }: Running) {
        let is_wanted = match relevance {
            Relevance::Current => true,
            Relevance::Outdated => role(&asked.query) == Role::Command,
            Relevance::Dropped => false,
        };
        if is_wanted {
            self.queue(worker).waiting.push_front(asked);
        }
    }

    fn enter(&mut self, worker: Worker, phase: Phase, for_ms: Option<u32>) {
        let Some(running) = &mut self.queue(worker).running else { return };
        running.phase = phase;
        let timer = Timer::Watchdog(worker);
        self.effects.push(for_ms.map_or(Effect::StopTimer(timer), |ms| Effect::StartTimer(timer, ms)));
    }

    fn queue(&mut self, worker: Worker) -> &mut Queue {
        &mut self.queues[worker as usize]
    }
}
