//! The Steps view: the input, then for each pass its rules and its result.
//!
//! No module is kept for a step. One run of the passes lists the steps, and a second prints the two that are asked for.

use std::cell::OnceCell;
use std::ops::Range;

use irpad_ir::Module;
use irpad_lit::{CommandResult, Obstacle, Ran};
use irpad_protocol::reading::{StepRow, Steps, Style};
use irpad_syntax::{Printed, print_with_map};
use irpad_tools::Replay;

use super::compare::Comparison;
use super::history::{History, PassRun};
use super::listing::Listing;
use super::{dumped_steps, excerpt, last_opt, reading, reasons, rules};
use crate::jobs::Jobs;
use crate::places::Excerpt;
use crate::test::Test;

/// The list holds this many steps at a time.
pub(super) const PAGE: usize = 200;

#[derive(Clone, Copy)]
struct Step {
    pass: usize,
    /// Absent for the pass as a whole.
    rule: Option<usize>,
}

/// Of the selected line's last `opt` or, without one, its last `clang`.
pub fn steps(
    test: &Test,
    history: &OnceCell<History>,
    jobs: &Jobs,
    index: usize,
    terse: bool,
) -> Result<Steps, String> {
    let (commands, style) = (&test.selected_line().result.commands, Style { diff: true, terse });
    let last = |programs: &[&str]| commands.iter().rfind(|command| programs.contains(&command.program()));
    let command = last(&["opt"]).or_else(|| last(&["clang", "clang++"]));
    let command = command.ok_or("There are no steps, as this line has no opt or clang.")?;
    if let Some(job) = test.job_of(command) {
        return dumped_steps::steps(jobs, command, job, index, style);
    }
    let (command, replay) = last_opt(test).ok_or_else(|| why_none(test, command))?;
    Ok(replayed(test, (command, replay), history, index, style))
}

fn why_none(test: &Test, command: &CommandResult) -> String {
    let (line, program) = (test.selected_line(), command.program());
    match (&line.provenance.obstacle, &command.ran) {
        _ if line.filechecks.iter().any(|run| line.recording(run).is_some()) || command.is_recorded => {
            format!("There are no steps in a recording. Choose a toolchain that runs this {program}.")
        }
        (Some(Obstacle::Waiting), _) => dumped_steps::WAITING.into(),
        (_, Ran::No(_)) => format!("There are no steps, as this line's {program} has not run."),
        _ => format!("There are no steps, as this line's {program} did not run to its end."),
    }
}

/// The step to show, and the steps that are listed with it.
pub(super) fn page_of(index: usize, last: usize, size: usize) -> (usize, Range<usize>) {
    let index = index.min(last);
    let first = index - index % size;
    (index, first..(first + size).min(last + 1))
}

fn replayed(
    test: &Test,
    (command, replay): (&CommandResult, &Replay),
    history: &OnceCell<History>,
    index: usize,
    style: Style,
) -> Steps {
    let (history, excerpt) = (history.get_or_init(|| History::of(replay)), excerpt(test, command));
    let mut results = vec![0];
    history.passes.iter().for_each(|run| results.push(results[results.len() - 1] + run.rules.len() + 1));
    let step = |index: usize| {
        let pass = results.partition_point(|&result| result < index).checked_sub(1)?;
        Some(Step { pass, rule: (index < results[pass + 1]).then(|| index - results[pass] - 1) })
    };
    let (index, page) = page_of(index, results[history.passes.len()], PAGE);
    let (first, rows) = (page.start, page.map(|index| row(test, excerpt, history, step(index))).collect());
    let (reading, text) = match step(index) {
        None => {
            let text = irpad_syntax::print(&replay.input);
            (reading::plain(&text, style), text)
        }
        Some(step) => {
            let [old, new] = around(replay, step);
            let listings = [&old, &new].map(|printed| Listing::new(&printed.text, &printed.map));
            (
                reading::compared(
                    &Comparison::by_origins(&listings[0], &listings[1], &history.output),
                    style,
                ),
                new.text,
            )
        }
    };
    Steps { index, results, first, rows, text, reading }
}

/// The module just before a step and just after it.
fn around(replay: &Replay, Step { pass, rule }: Step) -> [Printed; 2] {
    let mut module = Module::clone(&replay.input);
    for &stage in &replay.stages[..pass] {
        rules::follow(replay, stage, &mut module, 0..0);
    }
    let start = rule.is_none().then(|| print_with_map(&module));
    let wanted = rule.map_or(0..0, |rule| rule..rule + 2);
    let mut printed =
        start.into_iter().chain(rules::follow(replay, replay.stages[pass], &mut module, wanted).printed);
    // What has not ended with the start of the next rule ends with the pass.
    [(); 2].map(|()| printed.next().unwrap_or_else(|| print_with_map(&module)))
}

fn row(test: &Test, excerpt: Option<Excerpt>, history: &History, step: Option<Step>) -> StepRow {
    let Some(Step { pass, rule }) = step else {
        let detail = if excerpt.is_some() { "" } else { "from an earlier command" };
        return StepRow {
            title: "Input".into(),
            detail: detail.into(),
            why: "The module as opt has read it.".into(),
            is_folded: false,
        };
    };
    let (run, module) = (&history.passes[pass], &history.output);
    let Some(&(call, rule)) = rule.map(|rule| &run.rules[rule]) else {
        return StepRow {
            title: run.name(),
            detail: tally(run),
            why: run.stage.pass.description.into(),
            is_folded: false,
        };
    };
    let name = module.called_intrinsic(call).map_or("call", |callee| callee.name());
    let mut detail = name.trim_start_matches("llvm.").trim_start_matches("experimental.").to_owned();
    if let Some(excerpt) = excerpt {
        detail += &format!(", line {}", test.places.line(excerpt.span(module.source_span(call)).start));
    }
    StepRow { title: rule.into(), detail, why: reasons::of_rule(rule).into(), is_folded: false }
}

fn tally(&PassRun { added, removed, .. }: &PassRun) -> String {
    let noun = |count| if count == 1 { "instruction" } else { "instructions" };
    match (added, removed) {
        (0, 0) => "adds and removes nothing".into(),
        (_, 0) => format!("adds {added} {}", noun(added)),
        (0, _) => format!("removes {removed} {}", noun(removed)),
        _ => format!("adds {added} {}, removes {removed}", noun(added)),
    }
}
