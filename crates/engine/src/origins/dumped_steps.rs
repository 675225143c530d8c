//! The Steps view for LLVM's dumps: a pasted one, or that of a command which a toolchain ran.
//!
//! Such a command runs once more, with the flags that make LLVM print them. Only the step on show is compared.

use irpad_lit::{CommandResult, Obstacle};
use irpad_protocol::jobs::Job;
use irpad_protocol::reading::{Reading, StepRow, Steps, Style};
use irpad_protocol::toolchain::Toolchain;
use irpad_readers::dump::{Dump, Form, Pieces, Step};

use super::reading;
use super::steps::{PAGE, page_of};
use crate::jobs::Jobs;

pub const WAITING: &str = "The steps come when this line has run.";

/// The last makes a loop's dump show its function.
const FLAGS: [&str; 3] = ["-print-changed", "-print-before-changed", "-print-loop-func-scope"];

/// Most passes of a pasted dump are folded, so its list holds more.
const FOLDED_PAGE: usize = 10 * PAGE;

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
    let has_failed = done.finished.status != Some(0);
    let Some(mut dump) = Dump::with_result(&log, &output).filter(|dump| dump.start.is_some()) else {
        return Err(match log.lines().next().filter(|_| has_failed) {
            Some(message) => format!("There are no steps, as {} failed: {message}", done.maker),
            None => {
                format!("There are no steps, as {} reported no pass of the new pass manager.", done.maker)
            }
        });
    };
    dump.steps.retain(|step| !step.is_unchanged);
    let mut steps = listed(&dump, index, PAGE, style);
    let why = &mut steps.rows[steps.index - steps.first].why;
    *why += &format!(" Run by {}.", done.maker);
    if steps.index == dump.steps.len() && has_failed {
        *why += " The command failed after this step.";
    } else if dump.steps.is_empty() {
        *why += " No pass changed it.";
    }
    why.extend(done.estimate.iter().flat_map(|reason| [" This is an estimate. ", reason]));
    Ok(steps)
}

pub fn steps_of_dump(dump: &Dump, index: usize, style: Style) -> Steps {
    listed(dump, index, FOLDED_PAGE, style)
}

/// The flags come last, where they override the command's own.
fn with_dumps(mut job: Job) -> Job {
    let flags = FLAGS.into_iter();
    match job.argv[0].as_str() {
        "opt" => job.argv.extend(flags.chain(["-disable-output"]).map(String::from)),
        _ => job.argv.extend(flags.flat_map(|flag| ["-mllvm", flag]).map(String::from)),
    }
    Job { joins_streams: false, ..job }
}

/// Step 0 is the input. Only the selected row says what is shown.
fn listed(dump: &Dump, index: usize, page: usize, style: Style) -> Steps {
    let step = |index: usize| Some(&dump.steps[index.checked_sub(1)?]);
    let (index, page) = page_of(index, dump.steps.len(), page);
    let (text, reading, why) = step(index).map_or_else(|| input(dump, style), |step| shown(step, style));
    let row = |at: usize| StepRow {
        title: step(at).map_or("Input".into(), |step| step.passes.join(", ")),
        detail: step(at).map(|step| step.unit.to_string()).unwrap_or_default(),
        why: if at == index { why.into() } else { String::new() },
        is_folded: step(at).is_some_and(|step| step.is_unchanged),
    };
    let last = dump.steps.len();
    let results = (0..=last).filter(|&at| at == last || step(at).is_none_or(|step| !step.is_unchanged));
    Steps {
        index,
        results: results.collect(),
        first: page.start,
        rows: page.map(row).collect(),
        text,
        reading,
    }
}

fn input(dump: &Dump, style: Style) -> (String, Reading, &'static str) {
    let first = dump.steps.first().and_then(|step| step.before.as_ref()).map(Pieces::text);
    let (text, why) = match (dump.start, first) {
        (Some(module), _) => (module.into(), "The module as the first pass finds it."),
        (None, Some(text)) => (text, "What the first pass finds."),
        (None, None) => (String::new(), "The dump starts after the first pass."),
    };
    let reading = reading::plain(&text, style);
    (text, reading, why)
}

fn shown(step: &Step, style: Style) -> (String, Reading, &'static str) {
    let [before, after] = [&step.before, &step.after].map(|side| side.as_ref().map(Pieces::text));
    let why = match (&before, &after) {
        _ if step.is_unchanged => "This pass changed nothing.",
        (None, None) => "LLVM printed no IR for this step.",
        (_, None) => "LLVM printed no IR after this step, so this is what it started from.",
        (None, _) => "The dump has no earlier version to compare this with.",
        _ if step.is_loss() => "The function once the loop has been deleted or replaced.",
        _ if step.includes_loop_passes => "The changes include those of the loop passes just before.",
        _ if step.has_borrowed_side() => "The changes from one dump of this code to the next.",
        _ if step.form == Form::Module => "The module after this pass.",
        _ => "What this pass worked on, without the rest of the module.",
    };
    let reading = match (&before, &after) {
        (Some(old), Some(new)) => reading::between(old, new, style),
        _ => reading::plain(after.as_ref().or(before.as_ref()).map_or("", String::as_str), style),
    };
    (after.or(before).unwrap_or_default(), reading, why)
}
