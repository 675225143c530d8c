//! A request's toolchain, as lit sees it. A result that the request has brought is used, and any other is wanted.
//!
//! `command` makes a job of a command. `in_page` and `served` put it to their toolchains.
//! Only the full engine makes a [`Jobs`], so none of this is in the first download.

mod command;
mod in_page;
mod served;

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use irpad_lit::{self as lit, Call, Disk, Exit, NotRun, Obstacle};
use irpad_protocol::jobs::{Content, Finished, Job, JobResult};
use irpad_protocol::message::Answer;
use irpad_protocol::toolchain::{Task, Toolchain, Wanted};
use irpad_toolchains::explorer;
use irpad_toolchains::in_page::{self as llvm, Outcome};
use irpad_tools::{IrSettings, Record};

use crate::test::Test;

pub type Known = (String, Rc<JobResult>);

pub struct Jobs {
    pub toolchain: Toolchain,
    results: Vec<Known>,
    settings: IrSettings,
    ledger: RefCell<Ledger>,
}

/// What has been asked of a toolchain.
#[derive(Clone, Default)]
pub struct Ledger {
    pub wanted: Vec<Wanted>,
    pub used: Vec<Known>,
    /// The commands that have a result. `lit::Finished::call` indexes them.
    pub commands: Vec<Job>,
    /// Of the first of them that is not exact.
    pub estimate: Option<String>,
}

pub struct Done {
    pub finished: Finished,
    /// Short enough for a tag.
    pub maker: String,
    /// Why the result may differ from that of the tool that the command names, in a sentence.
    pub estimate: Option<String>,
}

impl Ledger {
    /// Whether the same questions would get the same answers from these results.
    pub fn agrees_with(&self, results: &[Known]) -> bool {
        self.used.iter().all(|used| results.contains(used))
            && !self.wanted.iter().any(|wanted| results.iter().any(|(key, _)| *key == wanted.key))
    }
}

impl Jobs {
    pub fn new(toolchain: &Toolchain, results: &[Known], settings: &IrSettings) -> Rc<Self> {
        let (toolchain, settings) = (toolchain.clone(), settings.clone());
        Rc::new(Self { toolchain, results: results.into(), settings, ledger: RefCell::default() })
    }

    pub fn ledger(&self) -> Ledger {
        self.ledger.borrow().clone()
    }

    pub fn is_waiting(&self) -> bool {
        !self.ledger.borrow().wanted.is_empty()
    }

    /// The answer of a query that waits for more than the report on `test` does.
    pub fn wants(&self, test: &Test) -> Option<Answer> {
        let mut wanted = self.ledger.borrow().wanted.clone();
        wanted.retain(|wanted| test.ledger.wanted.iter().all(|own| own.key != wanted.key));
        (!wanted.is_empty()).then_some(Answer::Wants(wanted))
    }

    /// If the request has not brought it, the task is now wanted.
    pub fn result(&self, task: Task) -> Option<JobResult> {
        let (key, ledger) = (self.key(&task), &mut *self.ledger.borrow_mut());
        let known = self.results.iter().find(|(known, _)| *known == key);
        match known {
            Some(known) if ledger.used.iter().all(|(used, _)| *used != key) => {
                ledger.used.push(known.clone())
            }
            None if ledger.wanted.iter().all(|wanted| wanted.key != key) => {
                ledger.wanted.push(Wanted { key, task })
            }
            _ => {}
        }
        known.map(|(_, result)| JobResult::clone(result))
    }

    /// A job for Compiler Explorer names its version itself. Keys are never stored, so the hash need not be fixed.
    fn key(&self, task: &Task) -> String {
        let mut hasher = DefaultHasher::new();
        task.hash(&mut hasher);
        if let (Toolchain::Served(tools), Task::Served(_)) = (&self.toolchain, task) {
            (&tools.folder, &tools.stamp).hash(&mut hasher);
        }
        format!("{:016x}", hasher.finish())
    }

    /// Runs a whole command, which may take several tasks.
    pub fn run_job(&self, job: &Job) -> Result<Done, Obstacle> {
        let lacking = || Obstacle::Cannot(format!("{} has no {}.", self.toolchain.title(), job.argv[0]));
        match &self.toolchain {
            Toolchain::BuiltIn => Err(lacking()),
            Toolchain::BuiltInThenLlvm | Toolchain::Llvm => {
                self.follow(llvm::MAKER.into(), Task::InPage, &|results| {
                    llvm::run(job, &self.settings, results)
                })
            }
            Toolchain::Served(tools) => served::run(self, tools, job),
            Toolchain::Explorer(tools) => {
                let tool = tools.iter().find(|tool| tool.program == job.argv[0]).ok_or_else(lacking)?;
                self.follow(explorer::maker(tool), Task::Explorer, &|results| {
                    explorer::run(job, tool, results)
                })
            }
        }
    }

    /// The text of bitcode, and who made it. `None` if the toolchain cannot, or is one to which the file would leave the page.
    pub fn disassemble(&self, bitcode: &[u8]) -> Option<Result<(String, String), Obstacle>> {
        let done = match &self.toolchain {
            Toolchain::BuiltIn | Toolchain::Explorer(_) => return None,
            Toolchain::BuiltInThenLlvm | Toolchain::Llvm => {
                self.follow(llvm::MAKER.into(), Task::InPage, &|results| llvm::disassemble(bitcode, results))
            }
            Toolchain::Served(tools) => {
                let has = |argv: &[&str; 2]| tools.programs.iter().any(|program| program == argv[0]);
                let argv = [["llvm-dis", "-"], ["opt", "-S"]].into_iter().find(has)?.map(String::from).into();
                let job =
                    Job { argv, folder: "/tests".into(), stdin: Content::new(bitcode), ..Job::default() };
                served::run(self, tools, &job)
            }
        };
        Some(done.and_then(|Done { finished, maker, .. }| {
            let text = |content| Ok(String::from_utf8_lossy(&bytes(content)?).into_owned());
            match finished.status {
                Some(0) => Ok((text(&finished.stdout)?, maker)),
                _ => Err(Obstacle::Cannot(
                    text(&finished.stderr)?.lines().next().unwrap_or("the tool failed").into(),
                )),
            }
        }))
    }

    /// Answers the jobs that a recipe of `irpad_toolchains` asks for.
    fn follow(
        &self,
        maker: String,
        task: fn(Job) -> Task,
        recipe: &dyn Fn(llvm::Results) -> Outcome,
    ) -> Result<Done, Obstacle> {
        let mut failure = None;
        let outcome =
            recipe(&mut |job| self.result(task(job)).inspect(|it| failure = it.as_ref().err().cloned()));
        match outcome {
            Outcome::Waiting => Err(Obstacle::Waiting),
            Outcome::Cannot(reason) => Err(failure.map_or(Obstacle::Cannot(reason), Obstacle::GaveUp)),
            Outcome::Done { finished, estimate } => Ok(Done { finished, maker, estimate }),
        }
    }

    fn finished(&self, task: Task) -> Result<Finished, Obstacle> {
        self.result(task).ok_or(Obstacle::Waiting)?.map_err(Obstacle::GaveUp)
    }
}

impl lit::Toolchain for Jobs {
    fn takes(&self, argv: &[String]) -> bool {
        match &self.toolchain {
            Toolchain::BuiltIn => false,
            Toolchain::BuiltInThenLlvm | Toolchain::Llvm => llvm::takes(argv),
            Toolchain::Served(tools) => tools.programs.contains(&argv[0]),
            Toolchain::Explorer(tools) => tools.iter().any(|tool| tool.program == argv[0]),
        }
    }

    fn goes_first(&self) -> bool {
        !matches!(self.toolchain, Toolchain::BuiltIn | Toolchain::BuiltInThenLlvm)
    }

    fn takes_stand_ins(&self) -> bool {
        !matches!(self.toolchain, Toolchain::Served(_))
    }

    fn run(&self, call: &Call, disk: &Disk) -> Result<lit::Finished, NotRun> {
        let job = command::job(call, disk, self);
        if matches!(self.toolchain, Toolchain::BuiltInThenLlvm | Toolchain::Llvm)
            && let Some(reader) = in_page::refusing_reader(&job, &self.settings)
        {
            return Err(NotRun::Unreadable(reader));
        }
        let Done { finished, maker, estimate } = self.run_job(&job).map_err(NotRun::Because)?;
        let bytes = |content: &Content| bytes(content).map_err(NotRun::Because);
        let files = finished.files.iter().map(|(path, content)| Ok((path.clone(), bytes(content)?)));
        let ledger = &mut *self.ledger.borrow_mut();
        ledger.estimate = ledger.estimate.take().or_else(|| estimate.clone());
        ledger.commands.push(job);
        Ok(lit::Finished {
            program: maker,
            exit: finished.status.map_or(Exit::Signal(0), Exit::Status),
            stdout: bytes(&finished.stdout)?,
            stderr: bytes(&finished.stderr)?,
            files: files.collect::<Result<_, _>>()?,
            estimate,
            call: Some(ledger.commands.len() - 1),
        })
    }

    fn read(&self, path: &str) -> Option<Result<Option<Vec<u8>>, Obstacle>> {
        let is_served = matches!(self.toolchain, Toolchain::Served(_));
        let is_near = ["/tests", "/Inputs"].iter().any(|folder| lit::is_within(path, folder));
        (is_served && is_near).then(|| {
            let found = self.finished(Task::ReadFile(path.into()))?;
            (found.status == Some(0)).then(|| bytes(&found.stdout)).transpose()
        })
    }

    fn doubt_of_reader(&self, call: usize, argv: &[String], record: &Record) -> Option<String> {
        let is_tidied = matches!(self.toolchain, Toolchain::Explorer(_));
        is_tidied.then(|| explorer::doubt_of_reader(&self.ledger.borrow().commands[call], argv, record))?
    }
}

fn bytes(content: &Content) -> Result<Vec<u8>, Obstacle> {
    content.to_bytes().ok_or_else(|| Obstacle::GaveUp("the result arrived damaged".into()))
}
