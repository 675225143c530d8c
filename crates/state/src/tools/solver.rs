//! Z3 in the page. It is fetched on request, and from then on by itself.

use irpad_protocol::jobs::Job;
use irpad_protocol::message::Query;

use crate::{Effect, State, Worker};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Solver {
    #[default]
    Absent,
    /// For the first time, with the percentage that has come.
    Loading(u32),
    /// Why that failed.
    NotLoaded(String),
    Kept,
}

impl Solver {
    pub(super) fn may_be_asked(&self) -> bool {
        matches!(self, Self::Loading(_) | Self::Kept)
    }
}

impl State {
    pub(super) fn load_solver(&mut self) {
        self.start_job(Worker::Solver, String::new(), Query::Job(Job::default()));
        self.set_solver(Solver::Loading(0));
    }

    pub(super) fn give_up_solver(&mut self, cause: Option<String>) {
        self.stop_jobs(Worker::Solver);
        self.set_solver(cause.map_or(Solver::Absent, Solver::NotLoaded));
    }

    fn set_solver(&mut self, solver: Solver) {
        self.tools.solver = solver;
        self.work_changed();
    }

    pub(super) fn on_solver_ready(&mut self) {
        if std::mem::replace(&mut self.tools.solver, Solver::Kept) != Solver::Kept {
            self.effects.push(Effect::RememberDownload(Worker::Solver));
        }
    }
}
