//! The page's LLVM, in one Node process that all tests share.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use irpad_protocol::jobs::{Content, Job, JobResult};
use irpad_toolchains::in_page::{self, Outcome};
use irpad_tools::IrSettings;

static NODE: LazyLock<Mutex<(Child, BufReader<ChildStdout>)>> = LazyLock::new(|| {
    let mut node = Command::new("node");
    // Optimising LLVM's code in the background costs more than these short jobs gain.
    node.args(["--liftoff-only", "--import=tsx", "crates/toolchains/tests/in_page/driver.ts"]);
    node.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let mut child = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Node.js is needed");
    let results = BufReader::new(child.stdout.take().unwrap());
    Mutex::new((child, results))
});

pub fn run_job(job: &Job) -> JobResult {
    let (child, results) = &mut *NODE.lock().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "{}", serde_json::to_string(job).unwrap()).unwrap();
    let mut line = String::new();
    results.read_line(&mut line).unwrap();
    serde_json::from_str(&line).expect("the driver has stopped: has `npm ci` been run?")
}

pub fn run(command: &Job) -> Outcome {
    in_page::run(command, &IrSettings::for_command_line(), &mut |job| Some(run_job(&job)))
}

pub fn text(content: &Content) -> String {
    String::from_utf8_lossy(&content.to_bytes().unwrap()).into_owned()
}
