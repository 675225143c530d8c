//! The Steps view for a command that a toolchain ran: the input, then each pass that changed something.
//!
//! The command runs once more, with the flags that make LLVM print its dumps. Only the step on show is compared.

use irpad_lit::{CommandResult, Obstacle};
use irpad_protocol::jobs::Job;
use irpad_protocol::reading::{StepRow, Steps, Style};
use irpad_protocol::toolchain::Toolchain;

use super::dumps::{self, Change, Unit};
use super::reading;
use super::steps::page_of;
use crate::jobs::{Done, Jobs};

pub const WAITING: &str = "The steps come when this line has run.";

/// `job` is `command` as the toolchain got it.
pub fn steps(
    jobs: &Jobs,
    command: &CommandResult,
    job: Job,
    index: usize,
    style: Style,
) -> Result<Steps, String> {
    if matches!(jobs.toolchain, Toolchain::Explorer(_)) {
        return Err("There are no steps with Compiler Explorer, as it cuts long output short.".into());
    }
    let done = jobs.run_job(&with_dumps(job)).map_err(|obstacle| match obstacle {
        Obstacle::Waiting => WAITING.into(),
        Obstacle::Cannot(reason) => format!("There are no steps. {reason}"),
        Obstacle::GaveUp(cause) => format!("There are no steps: {cause}."),
    })?;
    let log = done.finished.stderr.to_bytes().unwrap_or_default();
    let (log, output) = (String::from_utf8_lossy(&log), String::from_utf8_lossy(command.output()));
    let dumps = dumps::read(&log, &output);
    let Some(input) = dumps.start else {
        return Err(match log.lines().next().filter(|_| done.finished.status != Some(0)) {
            Some(message) => format!("There are no steps, as {} failed: {message}", done.maker),
            None => {
                format!("There are no steps, as {} reported no pass of the new pass manager.", done.maker)
            }
        });
    };
    let change = |index: usize| Some(&dumps.changes[index.checked_sub(1)?]);
    let last = dumps.changes.len();
    let (index, page) = page_of(index, last);
    let (text, reading) = match change(index) {
        None => (input, reading::plain(input, style)),
        Some(&Change { before: Some(old), after: Some(new), .. }) => (new, reading::between(old, new, style)),
        Some(Change { before, after, .. }) => {
            let text = after.or(*before).unwrap_or_default();
            (text, reading::plain(text, style))
        }
    };
    let (first, rows) = (page.start, page.map(|index| row(&done, change(index), index == last)).collect());
    Ok(Steps { index, results: (0..=last).collect(), first, rows, text: text.into(), reading })
}

/// The flags come last, where they override the command's own.
fn with_dumps(mut job: Job) -> Job {
    let flags = dumps::FLAGS.into_iter();
    match job.argv[0].as_str() {
        "opt" => job.argv.extend(flags.chain(["-disable-output"]).map(String::from)),
        _ => job.argv.extend(flags.flat_map(|flag| ["-mllvm", flag]).map(String::from)),
    }
    Job { joins_streams: false, ..job }
}

fn row(done: &Done, change: Option<&Change>, is_last: bool) -> StepRow {
    let (title, detail, what) = match change {
        None => ("Input".into(), String::new(), "The module as the first pass finds it."),
        Some(change) => (change.passes.join(", "), unit(change.unit), what_is_shown(change)),
    };
    let mut why = format!("{what} Run by {}.", done.maker);
    if is_last && done.finished.status != Some(0) {
        why += " The command failed after this step.";
    } else if is_last && change.is_none() {
        why += " No pass changed it.";
    }
    why.extend(done.estimate.iter().flat_map(|reason| [" This is an estimate. ", reason]));
    StepRow { title, detail, why }
}

fn unit(unit: Unit) -> String {
    match unit {
        Unit::Module => "the module".into(),
        Unit::Function(name) => format!("@{name}"),
        Unit::Functions(names) => format!("@{}", names.replace(", ", ", @")),
        Unit::Loop { header, function } => format!("loop {header} in @{function}"),
        Unit::LostLoop { function } => format!("a loop in @{function}"),
        Unit::LostFunctions => "a group of functions".into(),
    }
}

fn what_is_shown(change: &Change) -> &'static str {
    match change {
        Change { before: None, after: None, .. } => "LLVM printed no IR for this step.",
        Change { after: None, .. } => "LLVM printed no IR after this step, so this is what it started from.",
        Change { unit: Unit::Module, .. } => "The module after this pass.",
        Change { unit: Unit::LostLoop { .. }, .. } => {
            "The function once the loop has been deleted or replaced."
        }
        _ => "What this pass worked on, without the rest of the module.",
    }
}
