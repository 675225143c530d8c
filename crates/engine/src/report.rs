//! All that the page shows after a keystroke, put together.

use std::collections::BTreeMap;
use std::rc::Rc;

use irpad_lit::Slot;
use irpad_protocol::report::{Directive, Report, Run, Verdict};
use irpad_source::ColdSort;

use crate::test::Test;
use crate::{Missing, checks, problems, recordings, view};

pub fn report(test: &Test) -> Result<Report, Missing> {
    let untransformed = test.untransformed()?;
    let untransformed = untransformed.as_deref().map(String::as_str);
    Ok(Report {
        runs: (0..test.lines.len()).map(|index| summary(test, index)).collect(),
        selected: test.selected as u32,
        view: Rc::new(view::view(test, untransformed)),
        problems: problems::problems(test, untransformed)?,
        directives: directives(test),
        prefixes: prefixes(test),
        recordings: test.lines.iter().flat_map(|line| line.result.slots()).map(recordings::state).collect(),
        implied_passes: test.implied_passes.clone(),
        wanted: test.ledger.wanted.clone(),
        used: test.ledger.used.iter().map(|(key, _)| key.clone()).collect(),
        printout: None,
    })
}

fn summary(test: &Test, index: usize) -> Run {
    let (line, verdict) = (&test.lines[index], test.verdicts[index]);
    let reason = line.estimate().filter(|_| verdict == Verdict::Estimate);
    let is_implied = test.implied_passes.is_some();
    Run {
        line: (!is_implied).then_some(line.run.line),
        last_line: if is_implied { 0 } else { test.places.lines(line.run.span).last },
        command: line.run.text.split_whitespace().collect::<Vec<_>>().join(" "),
        label: if is_implied { "No RUN line".into() } else { line.label() },
        verdict,
        recorded: line.result.slots().any(Slot::is_filled),
        maker: line.maker().cloned(),
        estimate: reason.map(|reason| (test.plain_verdicts[index], reason.clone())),
        needs_llvm: test.needs_llvm[index],
    }
}

/// Among equal results, the selected run's is given, and else the earliest.
fn directives(test: &Test) -> Vec<Directive> {
    let mut worst = BTreeMap::new();
    for index in
        [test.selected].into_iter().chain((0..test.lines.len()).filter(|&index| index != test.selected))
    {
        for run in &test.lines[index].filechecks {
            // Under `not`, a directive is meant to fail.
            let counts = index == test.selected || !test.lines[index].command(run).negated;
            let Some(excerpt) = run.excerpt.filter(|_| counts) else { continue };
            for report in &run.report.directives {
                let Some(span) = report.span else { continue };
                let line = test.places.line(excerpt.span(span).start);
                let new = Directive { line, status: checks::status(report), run: index as u32 };
                let old = worst.entry(line).or_insert(new);
                if new.status > old.status {
                    *old = new;
                }
            }
        }
    }
    worst.into_values().collect()
}

fn prefixes(test: &Test) -> Vec<String> {
    let runs = test.lines.iter().flat_map(|line| &line.filechecks);
    let mut prefixes: Vec<_> = runs.flat_map(|run| run.prefixes.iter().cloned()).collect();
    prefixes.cold_sort();
    prefixes.dedup();
    prefixes
}
