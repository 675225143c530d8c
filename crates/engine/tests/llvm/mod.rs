//! Real toolchains for the engine: the installed LLVM 22 as served tools, and the page's LLVM under Node.

#[path = "../../../toolchains/tests/in_page/node.rs"]
#[allow(dead_code, reason = "the engine has no use for its shorthands")]
mod node;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::rc::Rc;
use std::sync::LazyLock;
use std::{env, process, thread};

use irpad_engine::Engine;
use irpad_protocol::jobs::{Content, Finished, Job, JobResult};
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::served::Tools;
use irpad_protocol::toolchain::{Task, Toolchain, Tooling, Wanted};

/// Of LLVM 22's programs, if it is installed.
pub static FOLDER: LazyLock<Option<String>> = LazyLock::new(|| {
    let config = env::var("LLVM_CONFIG").unwrap_or("llvm-config-22".into());
    let found = Command::new(config).arg("--bindir").output();
    let found = found.inspect_err(|_| eprintln!("skipped: LLVM 22 is not installed")).ok()?;
    Some(String::from_utf8(found.stdout).unwrap().trim().to_owned())
});

/// Absent unless all that the tests use is installed.
pub fn served() -> Option<Toolchain> {
    let (folder, programs) = (FOLDER.clone()?, ["clang", "llc", "opt"].map(String::from).to_vec());
    let is_whole = programs.iter().all(|program| Path::new(&folder).join(program).exists());
    is_whole
        .then(|| Toolchain::Served(Tools { folder, programs, stamp: String::new(), versions: Vec::new() }))
}

/// Does the jobs that the report wants, and then those of the query, as the page would.
pub fn settled(engine: &mut Engine, work: &Work, query: Query, tooling: &mut Tooling) -> Answer {
    loop {
        let mut ask =
            |query| engine.answer(&Request { work: work.clone(), query, tooling: tooling.clone() }).unwrap();
        let wanted = match ask(Query::Report) {
            Answer::Report(report) if !report.wanted.is_empty() => report.wanted.clone(),
            _ => match ask(query.clone()) {
                Answer::Wants(wanted) => wanted,
                answer => return answer,
            },
        };
        tooling.results.extend(wanted.into_iter().map(|Wanted { key, task }| (key, Rc::new(result(&task)))));
    }
}

fn result(task: &Task) -> JobResult {
    match task {
        Task::Served(job) => Ok(run_installed(job)),
        Task::InPage(job) => node::run_job(job),
        Task::ReadFile(_) => Ok(Finished { status: Some(1), ..Finished::default() }),
        Task::Explorer(_) | Task::Solve(_) => Err("there is no connection".into()),
    }
}

/// For a job that writes no file.
fn run_installed(job: &Job) -> Finished {
    let root = format!("{}/jobs/{}-{:?}", env!("CARGO_TARGET_TMPDIR"), process::id(), thread::current().id());
    let stdin = ("/stdin".into(), job.stdin.clone());
    for (path, content) in job.files.iter().chain([&stdin]) {
        let path = format!("{root}{path}");
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(path, content.to_bytes().unwrap()).unwrap();
    }
    let arguments = job.argv[1..].iter().map(|word| word.strip_prefix('/').unwrap_or(word));
    let mut command = Command::new(format!("{}/{}", FOLDER.as_ref().unwrap(), job.argv[0]));
    command.args(arguments).current_dir(&root).stdin(File::open(format!("{root}/stdin")).unwrap());
    let output = command.output().unwrap();
    fs::remove_dir_all(root).unwrap();
    let (stdout, stderr) = (Content::new(&output.stdout), Content::new(&output.stderr));
    Finished { status: output.status.code(), stdout, stderr, files: Vec::new() }
}
