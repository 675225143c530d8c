//! Does what the page does: runs the jobs that the engine wants, and asks again.

use std::rc::Rc;

use irpad_engine::Engine;
use irpad_protocol::jobs::{Content, Finished, Job, JobResult};
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::{Report, Verdict};
use irpad_protocol::served::{ExplorerTool, Tools};
use irpad_protocol::toolchain::{Task, Toolchain, Tooling, Wanted};

pub const FUNCTION: &str = "define i8 @f(i8 %a) {\n  ret i8 %a\n}\n";
pub const BITCODE: &[u8] = b"BC\xc0\xde real ";

pub struct Page {
    engine: Engine,
    pub tooling: Tooling,
    /// Every task that has been done.
    pub done: Vec<Task>,
}

pub fn served(stamp: &str) -> Toolchain {
    Toolchain::Served(Tools {
        folder: "build/bin".into(),
        programs: ["FileCheck", "cat", "judge", "llc", "llvm-as", "llvm-dis", "opt", "shout"]
            .map(String::from)
            .into(),
        stamp: stamp.into(),
        versions: vec![("opt".into(), "22.1.8".into())],
    })
}

pub fn explorer() -> Toolchain {
    Toolchain::Explorer(vec![ExplorerTool {
        program: "llc".into(),
        version: "21.1.0".into(),
        id: "llc2110".into(),
    }])
}

/// Each line of `lines` is a comment.
pub fn test(lines: &str) -> Work {
    Work::new(lines.lines().map(|line| format!("; {}\n", line.trim())).collect::<String>() + FUNCTION)
}

pub fn verdicts(report: &Report) -> Vec<Verdict> {
    report.runs.iter().map(|run| run.verdict).collect()
}

impl Page {
    pub fn new(toolchain: Toolchain) -> Self {
        Self {
            engine: Engine::full(),
            tooling: Tooling { toolchain, ..Tooling::default() },
            done: Vec::new(),
        }
    }

    pub fn ask_once(&mut self, work: &Work, query: Query) -> Answer {
        self.engine.answer(&Request { work: work.clone(), query, tooling: self.tooling.clone() }).unwrap()
    }

    pub fn first_report(&mut self, work: &Work) -> Rc<Report> {
        let Answer::Report(report) = self.ask_once(work, Query::Report) else { panic!("no report") };
        report
    }

    pub fn report(&mut self, work: &Work) -> Rc<Report> {
        loop {
            match self.first_report(work) {
                report if report.wanted.is_empty() => return report,
                report => self.run(&report.wanted),
            }
        }
    }

    pub fn ask(&mut self, work: &Work, query: Query) -> Answer {
        self.report(work);
        loop {
            match self.ask_once(work, query.clone()) {
                Answer::Wants(wanted) => self.run(&wanted),
                answer => return answer,
            }
        }
    }

    fn run(&mut self, wanted: &[Wanted]) {
        for Wanted { key, task } in wanted {
            assert!(self.tooling.results.iter().all(|(known, _)| known != key), "wanted twice: {task:?}");
            self.tooling.results.push((key.clone(), Rc::new(result(task))));
            self.done.push(task.clone());
        }
    }
}

fn ended(status: i32, stdout: &[u8], stderr: String) -> JobResult {
    let (stdout, stderr) = (Content::new(stdout), Content::Text(stderr));
    Ok(Finished { status: Some(status), stdout, stderr, files: Vec::new() })
}

fn result(task: &Task) -> JobResult {
    match task {
        Task::ReadFile(path) if path == "/tests/Inputs/word" => ended(0, b"beside\n", String::new()),
        Task::ReadFile(_) => ended(1, b"", String::new()),
        Task::Served(job) => program(job),
        Task::Explorer(_) => Ok(Finished {
            files: vec![("out".into(), Content::Text("f:\n ret\n".into()))],
            ..ended(0, b"", String::new())?
        }),
        Task::Solve(_) => Err("there is no solver".into()),
        Task::InPage(job) => deliver(job, FUNCTION.as_bytes()),
    }
}

fn program(job: &Job) -> JobResult {
    let has = |flag: &str| job.argv.iter().any(|word| word == flag);
    let named = job.argv.windows(2).filter(|pair| pair[0] != "-o");
    let file = named.filter_map(|pair| job.files.iter().find(|(path, _)| *path == pair[1])).next_back();
    let input = file.map_or(&job.stdin, |(_, content)| content).to_bytes().unwrap();
    let text = String::from_utf8_lossy(input.strip_prefix(BITCODE).unwrap_or(&input)).into_owned();
    match job.argv[0].as_str() {
        _ if has("-hang") => Err("it ran out of time".into()),
        _ if has("-crash") => Ok(Finished::default()),
        _ if has("-complain") => {
            let line = 1 + text.lines().position(|line| line.contains("ret i8")).unwrap();
            ended(1, b"", format!("<stdin>:{line}:3: error: no\n"))
        }
        "llvm-as" => deliver(job, &[BITCODE, &input].concat()),
        "llc" if input.starts_with(b"BC") && !input.starts_with(BITCODE) => {
            ended(1, b"", "no bitcode\n".into())
        }
        "llc" => deliver(job, b"f:\n\tret\n"),
        "opt" => deliver(job, text.replace("ret i8 %a", "  ret i8 0").as_bytes()),
        "llvm-dis" => deliver(job, text.as_bytes()),
        "shout" => deliver(job, text.to_uppercase().as_bytes()),
        "judge" => ended(i32::from(!text.contains("ret")), b"", String::new()),
        other => panic!("{other} is built in"),
    }
}

fn deliver(job: &Job, output: &[u8]) -> JobResult {
    match job.argv.windows(2).find(|pair| pair[0] == "-o" && pair[1] != "-") {
        Some(pair) => Ok(Finished {
            files: vec![(pair[1].clone(), Content::new(output))],
            ..ended(0, b"", String::new())?
        }),
        None => ended(0, output, String::new()),
    }
}
