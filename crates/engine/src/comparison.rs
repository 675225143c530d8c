//! One test under two toolchains: the verdicts, the directives that fare differently, and the outputs.

use std::collections::BTreeMap;
use std::rc::Rc;

use irpad_lit::Obstacle;
use irpad_protocol::permalink::Work;
use irpad_protocol::reading::{Reading, Style};
use irpad_protocol::report::{Status, Verdict};
use irpad_protocol::toolchain::{Comparison, Disagreement};
use irpad_source::lossy_text;
use irpad_tools::IrSettings;

use crate::jobs::Jobs;
use crate::line::Line;
use crate::test::Test;
use crate::{Missing, checks, origins};

/// `test` is `work` under the chosen toolchain, and `jobs` are the other's.
pub fn comparison(
    test: &Test,
    work: &Work,
    settings: &IrSettings,
    jobs: &Rc<Jobs>,
) -> Result<Comparison, Missing> {
    // A recording would make the other seem to agree where it has run nothing.
    let work = Work { passes: work.passes.clone(), run: Some(test.selected as u32), ..Work::new(&work.text) };
    let other = Test::run_with(&work, settings, jobs)?;
    Ok(Comparison {
        verdicts: test
            .verdicts
            .iter()
            .zip(&other.verdicts)
            .map(|(&chosen, &other)| [chosen, other])
            .collect(),
        directives: disagreements(test, &other),
        output: output(test, &other, &jobs.toolchain.title()),
    })
}

/// Each with its results in the first line where they differ. A line that has no result on one side says nothing.
fn disagreements(test: &Test, other: &Test) -> Vec<Disagreement> {
    let has_result = |verdict| !matches!(verdict, Verdict::Unavailable | Verdict::GaveUp);
    let mut found = BTreeMap::new();
    for index in
        (0..test.lines.len()).filter(|&at| has_result(test.verdicts[at]) && has_result(other.verdicts[at]))
    {
        let sides = [test, other].map(|side| statuses(side, &side.lines[index]));
        for place @ &(_, line) in sides.iter().flat_map(BTreeMap::keys) {
            let statuses =
                sides.each_ref().map(|side| side.get(place).copied().unwrap_or(Status::NotReached));
            if statuses[0] != statuses[1] {
                found.entry(line).or_insert(statuses);
            }
        }
    }
    let text = |line| test.places.line_span(line).map_or(String::new(), |span| test.places.string(span));
    let describe = |(line, statuses)| Disagreement { line, text: text(line).trim().into(), statuses };
    found.into_iter().map(describe).collect()
}

/// By the index of the FileCheck command, and the directive's line in the test.
fn statuses(test: &Test, line: &Line) -> BTreeMap<(usize, u32), Status> {
    let mut statuses = BTreeMap::new();
    for run in &line.filechecks {
        for report in &run.report.directives {
            if let (Some(excerpt), Some(span)) = (run.excerpt, report.span) {
                statuses.insert(
                    (run.command, test.places.line(excerpt.span(span).start)),
                    checks::status(report),
                );
            }
        }
    }
    statuses
}

fn output(test: &Test, other: &Test, title: &str) -> Result<(String, Reading), String> {
    let Some(theirs) = other.output() else {
        return Err(match &other.selected_line().provenance.obstacle {
            Some(Obstacle::Cannot(reason)) => reason.clone(),
            Some(Obstacle::GaveUp(cause)) => format!("{title} has no result: {cause}."),
            _ if other.selected_line().lacks_something() => format!("{title} cannot run this line."),
            _ => format!("With {title}, this line fails before it has any output."),
        });
    };
    let ours = test.output().ok_or("The chosen toolchain has no output for this line to compare with.")?;
    let (ours, theirs) = (lossy_text(ours), lossy_text(theirs));
    let reading = origins::between(&ours, &theirs, Style { diff: true, terse: false });
    Ok((theirs.into(), reading))
}
