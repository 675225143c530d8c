//! Runs the jobs that the engine wants, keeps their results, and asks the engine again once it has them.

use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use irpad_protocol::jobs::{Content, Finished, JobResult};
use irpad_protocol::message::Query;
use irpad_protocol::report::Report;
use irpad_protocol::toolchain::{Task, Tooling, Wanted};

use crate::{Solver, State, Worker};

#[derive(Default)]
pub(super) struct Jobs {
    results: Vec<Kept>,
    waiting: Vec<Waiting>,
    /// The key that each worker is busy with.
    running: Vec<(Worker, String)>,
}

struct Kept {
    key: String,
    result: Rc<JobResult>,
    /// The kind of query that wanted it last.
    owner: Discriminant<Query>,
    /// Whether it has come since the work changed.
    is_recent: bool,
    is_file: bool,
}

struct Waiting {
    query: Query,
    wanted: Vec<Wanted>,
}

const REPORT: Discriminant<Query> = discriminant(&Query::Report);

fn worker_of(task: &Task) -> Worker {
    match task {
        Task::InPage(_) => Worker::Llvm,
        Task::Served(_) => Worker::Served,
        Task::Explorer(_) => Worker::Explorer,
        Task::Solve(_) => Worker::Solver,
        Task::ReadFile(_) => Worker::Files,
    }
}

fn needs_trust(wanted: &Wanted) -> bool {
    matches!(wanted.task, Task::Served(_) | Task::ReadFile(_))
}

impl Jobs {
    fn has(&self, key: &str) -> bool {
        self.results.iter().any(|kept| kept.key == key)
    }

    pub(super) fn forget_files(&mut self) {
        self.results.retain(|kept| !kept.is_file);
    }

    pub(super) fn forget_failures(&mut self) {
        self.results.retain(|kept| kept.result.is_ok());
    }
}

impl State {
    /// Each keystroke asks for a report, so that brings only its own results along.
    pub(crate) fn tooling_for(&self, query: &Query) -> Tooling {
        let results =
            self.tools.jobs.results.iter().filter(|kept| kept.owner == REPORT || *query != Query::Report);
        Tooling {
            toolchain: self.tools.chosen.clone(),
            other: self.tools.other.clone(),
            has_solver: self.tools.solver.may_be_asked(),
            results: results.map(|kept| (kept.key.clone(), kept.result.clone())).collect(),
        }
    }

    /// Says whether the report waits for jobs that are about to run.
    pub(crate) fn take_jobs_of(&mut self, report: &Report, is_current: bool) -> bool {
        if is_current {
            self.tools.jobs.results.retain(|kept| kept.owner != REPORT || report.used.contains(&kept.key));
            self.on_wants(Query::Report, report.wanted.clone());
        }
        !report.wanted.is_empty() && (self.made.is_trusted || !report.wanted.iter().any(needs_trust))
    }

    pub(crate) fn on_wants(&mut self, query: Query, wanted: Vec<Wanted>) {
        let (jobs, owner) = (&mut self.tools.jobs, discriminant(&query));
        if wanted.is_empty() {
            return;
        }
        // Only a report says what it used. What another query had for an earlier text may be of no use now.
        jobs.results.retain(|kept| kept.owner != owner || kept.is_recent || owner == REPORT);
        for kept in jobs.results.iter_mut().filter(|kept| wanted.iter().any(|wanted| wanted.key == kept.key))
        {
            kept.owner = owner;
        }
        jobs.waiting.retain(|waiting| discriminant(&waiting.query) != owner);
        jobs.waiting.push(Waiting { query, wanted });
    }

    /// What was wanted for the old text no longer is. A job that runs goes on, as the new text may want it too.
    pub(crate) fn outdate_jobs(&mut self) {
        self.tools.jobs.results.iter_mut().for_each(|kept| kept.is_recent = false);
        for Waiting { query, .. } in std::mem::take(&mut self.tools.jobs.waiting) {
            self.scheduler.ask_again(query);
        }
    }

    pub(crate) fn forget_waiting_queries(&mut self, is_meant: &dyn Fn(&Query) -> bool) {
        self.tools.jobs.waiting.retain(|waiting| !is_meant(&waiting.query));
    }

    /// Those that only queries of this kind have wanted.
    pub(crate) fn forget_results_of(&mut self, query: &Query) {
        self.tools.jobs.results.retain(|kept| kept.owner != discriminant(query));
    }

    /// Whether such a query waits for a job.
    pub(crate) fn awaits_job(&self, is_meant: &dyn Fn(&Query) -> bool) -> bool {
        self.tools.jobs.waiting.iter().any(|waiting| is_meant(&waiting.query))
    }

    /// Whether the verdict waits for a toolchain.
    pub fn is_running_jobs(&self) -> bool {
        !self.results.is_current && (self.results.awaits_jobs || self.tools.download.is_some())
    }

    pub(super) fn awaits_agreement(&self) -> bool {
        !self.made.is_trusted
            && self.tools.jobs.waiting.iter().flat_map(|waiting| &waiting.wanted).any(needs_trust)
    }

    /// Each worker runs the first job that is wanted of it.
    pub(crate) fn run_jobs(&mut self) {
        let jobs = &mut self.tools.jobs;
        let (done, waiting): (Vec<_>, Vec<_>) = std::mem::take(&mut jobs.waiting)
            .into_iter()
            .partition(|waiting| waiting.wanted.iter().all(|wanted| jobs.has(&wanted.key)));
        jobs.waiting = waiting;
        done.into_iter().for_each(|done| self.scheduler.ask_again(done.query));

        for worker in [Worker::Llvm, Worker::Served, Worker::Explorer, Worker::Solver, Worker::Files] {
            let jobs = &self.tools.jobs;
            let all_wanted = || jobs.waiting.iter().flat_map(|waiting| &waiting.wanted);
            let is_busy = |(busy, key): &(Worker, String)| {
                *busy == worker && (key.is_empty() || all_wanted().any(|wanted| wanted.key == *key))
            };
            // Compiler Explorer limits how often it is asked.
            if jobs.running.iter().any(is_busy) || (worker == Worker::Explorer && self.is_typing) {
                continue;
            }
            let may_run = |wanted: &&Wanted| self.made.is_trusted || !needs_trust(wanted);
            let next = all_wanted()
                .filter(may_run)
                .find(|wanted| worker_of(&wanted.task) == worker && !jobs.has(&wanted.key));
            if let Some(Wanted { key, task }) = next.cloned() {
                let query = match task {
                    Task::InPage(job) | Task::Served(job) | Task::Explorer(job) | Task::Solve(job) => {
                        Query::Job(job)
                    }
                    Task::ReadFile(path) => Query::ReadFile(path),
                };
                self.start_job(worker, key, query);
            }
        }
    }

    /// A job without a key only has its worker get ready.
    pub(super) fn start_job(&mut self, worker: Worker, key: String, query: Query) {
        self.tools.jobs.running.retain(|(busy, _)| *busy != worker);
        self.tools.jobs.running.push((worker, key));
        self.scheduler.ask_of(worker, query);
    }

    pub(super) fn stop_jobs(&mut self, worker: Worker) {
        if self.tools.jobs.running.iter().any(|(busy, _)| *busy == worker) {
            self.tools.jobs.running.retain(|(busy, _)| *busy != worker);
            self.scheduler.cancel(worker);
        }
    }

    pub(crate) fn on_file_read(&mut self, content: Result<Option<Content>, String>) {
        let finished = |content: Option<Content>| Finished {
            status: Some(i32::from(content.is_none())),
            stdout: content.unwrap_or_default(),
            ..Finished::default()
        };
        self.on_job_done(Worker::Files, content.map(finished));
    }

    /// The worker is stuck, lost, or could not be downloaded.
    pub(crate) fn on_job_failed(&mut self, worker: Worker, cause: String) {
        match worker {
            Worker::Llvm if !self.tools.is_llvm_kept => return self.give_up_llvm(Some(cause)),
            Worker::Llvm => self.tools.download = None,
            Worker::Solver if self.tools.solver != Solver::Kept => return self.give_up_solver(Some(cause)),
            _ => {}
        }
        self.keep_result(worker, Err(cause));
    }

    pub(crate) fn on_job_done(&mut self, worker: Worker, result: JobResult) {
        match worker {
            Worker::Llvm => self.on_llvm_ready(),
            Worker::Solver => self.on_solver_ready(),
            _ => {}
        }
        self.keep_result(worker, result);
    }

    fn keep_result(&mut self, worker: Worker, result: JobResult) {
        let jobs = &mut self.tools.jobs;
        let Some(at) = jobs.running.iter().position(|(busy, _)| *busy == worker) else { return };
        let (_, key) = jobs.running.remove(at);
        let askers =
            jobs.waiting.iter().filter(|waiting| waiting.wanted.iter().any(|wanted| wanted.key == key));
        let owners: Vec<_> = askers.map(|waiting| discriminant(&waiting.query)).collect();
        let owner = owners.first().filter(|_| !owners.contains(&REPORT)).map_or(REPORT, |owner| *owner);
        jobs.results.push(Kept {
            key,
            result: Rc::new(result),
            owner,
            is_recent: true,
            is_file: worker == Worker::Files,
        });
    }
}
