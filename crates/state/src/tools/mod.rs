//! Which toolchain runs what irpad lacks, and whether it may.
//!
//! No link chooses a toolchain. A text leaves the page only for one that the user picked for that text, and runs on
//! their own tools only if it is their own or they have agreed.

mod file;
mod jobs;
mod solver;

use std::rc::Rc;

use irpad_protocol::jobs::Job;
use irpad_protocol::message::Query;
use irpad_protocol::served::{ExplorerTool, Session};
use irpad_protocol::toolchain::Toolchain;

pub use self::file::FileStatus;
use self::jobs::Jobs;
pub use self::solver::Solver;
use crate::{Effect, Setup, State, Tab, Worker};

#[derive(Clone, Debug)]
pub enum ToolsEvent {
    LoadLlvm,
    CancelLlvm,
    LoadSolver,
    CancelSolver,
    Choose(Toolchain),
    CompareWith(Option<Toolchain>),
    /// This is the page's first contact with Compiler Explorer.
    ListExplorer,
    /// Lets the open text's commands run on the user's own tools.
    Agree,
    OpenFile,
    WriteFile,
    /// These two settle a conflict with the file on disk. The other version becomes a draft.
    TakeDiskVersion,
    KeepOwnVersion,
}

#[derive(Default)]
pub struct Tools {
    pub chosen: Toolchain,
    /// The one that it is compared with.
    pub other: Option<Toolchain>,
    /// LLVM has been downloaded once, and so loads by itself.
    pub is_llvm_kept: bool,
    /// How many bytes of LLVM have come, of how many.
    pub download: Option<(u32, u32)>,
    /// Why LLVM's first download failed.
    pub download_failure: Option<String>,
    pub solver: Solver,
    /// Whether `irpad serve --tools` opened the page.
    pub is_served: bool,
    pub session: Option<Rc<Session>>,
    /// Why the server no longer answers.
    pub lost_session: Option<String>,
    pub explorer: Option<Result<Vec<ExplorerTool>, String>>,
    /// The text that is on its way to the file.
    writing: Option<String>,
    jobs: Jobs,
}

impl Tools {
    pub(crate) fn new(Setup { is_served, is_llvm_kept, is_solver_kept, .. }: Setup) -> Self {
        let solver = if is_solver_kept { Solver::Kept } else { Solver::Absent };
        let mut tools = Self { is_served, is_llvm_kept, solver, ..Self::default() };
        tools.chosen = tools.usual();
        tools
    }

    /// What runs a text unless the user picks another.
    fn usual(&self) -> Toolchain {
        self.session
            .as_ref()
            .map_or_else(|| self.in_page(), |session| Toolchain::Served(session.tools.clone()))
    }

    fn in_page(&self) -> Toolchain {
        if self.is_llvm_kept { Toolchain::BuiltInThenLlvm } else { Toolchain::BuiltIn }
    }

    /// All that the user can pick now.
    pub fn choices(&self) -> Vec<Toolchain> {
        let is_loading = self.chosen == Toolchain::BuiltInThenLlvm;
        let mut choices =
            vec![if is_loading { self.chosen.clone() } else { self.in_page() }, Toolchain::Llvm];
        choices.extend(self.session.iter().map(|session| Toolchain::Served(session.tools.clone())));
        let listed = self.explorer.iter().flatten().flatten();
        for tool in listed.clone() {
            let of_its_version = Toolchain::Explorer(
                listed.clone().filter(|other| other.version == tool.version).cloned().collect(),
            );
            if !choices.contains(&of_its_version) {
                choices.push(of_its_version);
            }
        }
        choices
    }

    fn both(&mut self) -> impl Iterator<Item = &mut Toolchain> {
        std::iter::once(&mut self.chosen).chain(&mut self.other)
    }
}

impl State {
    pub(crate) fn on_tools(&mut self, event: ToolsEvent) {
        match event {
            ToolsEvent::LoadLlvm => {
                // The download need not wait for the engine to want a job.
                self.start_job(Worker::Llvm, String::new(), Query::Job(Job::default()));
                self.tools.download = Some((0, 0));
                self.choose(Toolchain::BuiltInThenLlvm);
            }
            ToolsEvent::CancelLlvm => self.give_up_llvm(None),
            ToolsEvent::LoadSolver => self.load_solver(),
            ToolsEvent::CancelSolver => self.give_up_solver(None),
            ToolsEvent::Choose(toolchain) => self.choose(toolchain),
            ToolsEvent::CompareWith(other) => {
                let has_other = other.is_some();
                (self.tools.other, self.comparison) = (other, None);
                self.work_changed();
                if has_other {
                    self.show_tab(Some(Tab::Compare));
                }
            }
            ToolsEvent::ListExplorer => {
                self.tools.explorer = Some(Ok(Vec::new()));
                self.scheduler.ask(Query::ExplorerTools);
            }
            ToolsEvent::Agree => {
                self.made.is_trusted = true;
                self.work_changed();
            }
            ToolsEvent::OpenFile | ToolsEvent::TakeDiskVersion => self.open_file_anew(),
            ToolsEvent::WriteFile => self.write_file(),
            ToolsEvent::KeepOwnVersion => self.overwrite_file(),
        }
    }

    fn choose(&mut self, toolchain: Toolchain) {
        (self.tools.chosen, self.tools.download_failure, self.comparison) = (toolchain, None, None);
        self.work_changed();
    }

    /// For work that has just been opened.
    pub(crate) fn start_tools(&mut self) {
        let tools = &mut self.tools;
        if let Toolchain::Explorer(_) = tools.chosen {
            tools.chosen = tools.usual();
        }
        tools.other.take_if(|other| matches!(other, Toolchain::Explorer(_)));
        self.stop_jobs(Worker::Served);
        self.stop_jobs(Worker::Explorer);
        self.follow_file();
        self.tie_to_file();
    }

    /// What the user must see before they agree: each `RUN:` line, and each definition that may change one.
    pub fn commands_to_agree_to(&self) -> Option<Vec<String>> {
        self.awaits_agreement().then(|| {
            let definitions =
                self.made.text.lines().filter_map(|line| Some(line[line.find("DEFINE:")?..].to_owned()));
            definitions.chain(self.results.report.runs.iter().map(|run| run.command.clone())).collect()
        })
    }

    pub(crate) fn on_download_progress(&mut self, worker: Worker, done: u32, total: u32) {
        match (worker, &mut self.tools.solver) {
            (Worker::Llvm, _) => self.tools.download = Some((done, total)),
            (_, Solver::Loading(percent)) => *percent = done / total.div_ceil(100).max(1),
            _ => {}
        }
    }

    fn on_llvm_ready(&mut self) {
        self.tools.download = None;
        if !std::mem::replace(&mut self.tools.is_llvm_kept, true) {
            self.effects.push(Effect::RememberDownload(Worker::Llvm));
        }
    }

    fn give_up_llvm(&mut self, cause: Option<String>) {
        self.stop_jobs(Worker::Llvm);
        let tools = &mut self.tools;
        (tools.download, tools.download_failure, tools.is_llvm_kept) = (None, cause, false);
        if matches!(tools.chosen, Toolchain::Llvm | Toolchain::BuiltInThenLlvm) {
            tools.chosen = tools.usual();
        }
        tools.other.take_if(|other| matches!(other, Toolchain::Llvm | Toolchain::BuiltInThenLlvm));
        self.work_changed();
    }

    pub(crate) fn on_session(&mut self, session: Result<Rc<Session>, String>) {
        let is_first = self.awaits_session();
        match session {
            Ok(session) => {
                self.scheduler.ask(Query::Session { known: Some(session.revision) });
                self.take_session(session, is_first);
            }
            Err(cause) => self.tools.lost_session = Some(cause),
        }
        if is_first {
            self.arrive(self.address.clone());
        }
    }

    pub(crate) fn awaits_session(&self) -> bool {
        self.tools.is_served && self.tools.session.is_none() && self.tools.lost_session.is_none()
    }

    fn take_session(&mut self, session: Rc<Session>, is_first: bool) {
        self.tools.lost_session = None;
        let old = self.tools.session.replace(session.clone());
        if old.as_ref().is_some_and(|old| old.revision == session.revision) {
            return;
        }
        if old.is_none() {
            self.tools.chosen = self.tools.usual();
        }
        for served in self.tools.both().filter(|toolchain| matches!(toolchain, Toolchain::Served(_))) {
            *served = Toolchain::Served(session.tools.clone());
        }
        if !is_first {
            self.tools.jobs.forget_files();
            self.follow_file();
            self.work_changed();
        }
    }

    /// Asks again for all that went wrong.
    pub(crate) fn retry(&mut self) {
        if self.tools.lost_session.is_some() {
            self.scheduler.ask(Query::Session { known: None });
        }
        self.tools.jobs.forget_failures();
        self.work_changed();
    }
}
