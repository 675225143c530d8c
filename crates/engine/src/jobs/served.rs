//! The user's own tools. Those that read IR get it without comments, so that editing a directive makes no new job.

use irpad_lit::{Obstacle, reads_ir};
use irpad_protocol::jobs::{Content, Finished, Job};
use irpad_protocol::served::Tools;
use irpad_protocol::toolchain::Task;
use irpad_tools::flags::undashed;
use irpad_tools::{Code, IrSettings};

use super::{Done, Jobs, command};
use crate::reading;

/// Their one input is IR, even where irpad cannot read it.
const READ_ONLY_IR: [&str; 3] = ["opt", "llc", "llvm-as"];

pub fn run(jobs: &Jobs, tools: &Tools, job: &Job) -> Result<Done, Obstacle> {
    let mut job = job.clone();
    tell_language(&mut job);
    let (plain, names) = without_comments(&job, &jobs.settings);
    let mut finished = jobs.finished(Task::Served(plain))?;
    // A message that gives a place must give it in the text as it is written.
    if names.iter().any(|name| has_place_in(name, &finished, job.joins_streams)) {
        finished = jobs.finished(Task::Served(job.clone()))?;
    }
    let program = &job.argv[0];
    let version = tools.versions.iter().find(|(name, _)| name == program);
    let maker = version.map_or(format!("your {program}"), |(_, version)| format!("your {program} {version}"));
    Ok(Done { finished, maker, estimate: None })
}

/// `llc` knows MIR by the file's name, and in the page every test is called `test.ll`.
fn tell_language(job: &mut Job) {
    let is_told = job.argv.iter().any(|word| undashed(word).split('=').next() == Some("x"));
    let reads_mir = command::inputs(job).iter().any(|&(path, index)| {
        path == irpad_lit::Memory::TEST && matches!(&job.files[index].1, Content::Text(text) if is_mir(text))
    });
    if job.argv[0] == "llc" && reads_mir && !is_told {
        job.argv.push("-x=mir".into());
    }
}

fn is_mir(text: &str) -> bool {
    text.lines().any(|line| line == "---" || line.starts_with("--- "))
}

/// Also gives what messages call each input that has changed.
fn without_comments(job: &Job, settings: &IrSettings) -> (Job, Vec<String>) {
    let (mut plain, mut names) = (job.clone(), Vec::new());
    let (program, inputs) = (job.argv[0].as_str(), command::inputs(job));
    let count = inputs.len() + usize::from(job.stdin != Content::default());
    let is_surely_ir = count == 1 && READ_ONLY_IR.contains(&program);
    let mut strip = |content: &mut Content, name: &str| {
        let Content::Text(text) = content else { return };
        let is_ir = || {
            let command = reading::opt(text, "-disable-output -disable-verify < %s", &[], settings);
            command.is_some_and(|command| {
                let record = reading::record(command);
                record.module.is_some() || !record.missing_tables.is_empty()
            })
        };
        let code = match is_mir(text) {
            _ if text.is_empty() || !reads_ir(program) => return,
            true if is_surely_ir => plain_mir(text),
            false if is_surely_ir || is_ir() => Content::new(&Code::new(text.as_bytes()).into_bytes()),
            _ => return,
        };
        if std::mem::replace(content, code) != *content {
            names.push(name.rsplit('/').next().unwrap_or(name).into());
        }
    };
    for &(path, index) in &inputs {
        // As the value of a flag, the same file may be read as anything.
        if !job.argv.iter().any(|word| word != path && word.ends_with(path)) {
            strip(&mut plain.files[index].1, path);
        }
    }
    // Beside a file, it may be what the program under `lli` reads.
    if inputs.is_empty() || program != "lli" {
        strip(&mut plain.stdin, "<stdin>");
    }
    (plain, names)
}

fn plain_mir(text: &str) -> Content {
    let is_comment = |line: &&str| line.starts_with('#') || line.trim_start().starts_with(';');
    Content::Text(text.split_inclusive('\n').filter(|line| !is_comment(line)).collect())
}

/// Whether a message has `name:12`.
fn has_place_in(name: &str, finished: &Finished, joins_streams: bool) -> bool {
    let messages = if joins_streams { &finished.stdout } else { &finished.stderr };
    let messages = messages.to_bytes().unwrap_or_default();
    let before_number = format!("{name}:");
    memchr::memmem::find_iter(&messages, &before_number)
        .any(|at| messages.get(at + before_number.len()).is_some_and(u8::is_ascii_digit))
}
