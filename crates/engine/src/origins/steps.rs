//! The Steps view: the input, then for each pass its rules and its result.
//!
//! No module is kept for a step. One run of the passes lists the steps, and a second prints the two that are asked for.

use std::cell::OnceCell;

use irpad_ir::Module;
use irpad_protocol::reading::{StepRow, Steps, Style};
use irpad_syntax::{Printed, print_with_map};
use irpad_tools::Replay;

use super::compare::Comparison;
use super::history::{History, PassRun};
use super::listing::Listing;
use super::{excerpt, last_opt, reading, reasons, rules};
use crate::places::Excerpt;
use crate::test::Test;

/// The list holds this many steps at a time.
const PAGE: usize = 200;

#[derive(Clone, Copy)]
struct Step {
    pass: usize,
    /// Absent for the pass as a whole.
    rule: Option<usize>,
}

pub fn steps(test: &Test, history: &OnceCell<History>, index: usize, terse: bool) -> Result<Steps, String> {
    let (command, replay) =
        last_opt(test).ok_or("There are no steps, as irpad's opt did not run to its end on this line.")?;
    let (history, excerpt) = (history.get_or_init(|| History::of(replay)), excerpt(test, command));
    let mut results = vec![0];
    history.passes.iter().for_each(|run| results.push(results[results.len() - 1] + run.rules.len() + 1));
    let step = |index: usize| {
        let pass = results.partition_point(|&result| result < index).checked_sub(1)?;
        Some(Step { pass, rule: (index < results[pass + 1]).then(|| index - results[pass] - 1) })
    };
    let last = results[history.passes.len()];
    let index = index.min(last);
    let first = index - index % PAGE;
    let rows = (first..=last).take(PAGE).map(|index| row(test, excerpt, history, step(index))).collect();
    let style = Style { diff: true, terse };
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
    Ok(Steps { index, results, first, rows, text, reading })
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
        };
    };
    let (run, module) = (&history.passes[pass], &history.output);
    let Some(&(call, rule)) = rule.map(|rule| &run.rules[rule]) else {
        return StepRow { title: run.name(), detail: tally(run), why: run.stage.pass.description.into() };
    };
    let name = module.called_intrinsic(call).map_or("call", |callee| callee.name());
    let mut detail = name.trim_start_matches("llvm.").trim_start_matches("experimental.").to_owned();
    if let Some(excerpt) = excerpt {
        detail += &format!(", line {}", test.places.line(excerpt.span(module.source_span(call)).start));
    }
    StepRow { title: rule.into(), detail, why: reasons::of_rule(rule).into() }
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
