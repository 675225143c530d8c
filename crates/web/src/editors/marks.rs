//! Draws a report onto the two editors.

use irpad_protocol::place::Range;
use irpad_protocol::report::{Check, Directive, Report, Severity, Status, Variable, View};
use irpad_state::{Side, State};

use super::editor::{Editor, SIGNS};
use crate::tones::{severity_class, status_class, verdict_class};

/// A searched range longer than this is not shaded: it says little, and has a mark for each line.
const MAX_SHADED_LINES: u32 = 2_000;

pub fn mark_test(test: &Editor, report: &Report) {
    let problems = || report.problems.iter().filter_map(|problem| Some((problem.place?, problem.severity)));
    test.colour(
        report.printout.as_ref().is_none_or(|printout| printout.failures.is_none()),
        report.prefixes.clone(),
    );
    test.mark_ranges("problems", problems().map(|(place, severity)| (place.range, underline(severity))));

    let runs = report.runs.iter().filter_map(|run| Some((run.line?, verdict_class(run.verdict))));
    let directives =
        report.directives.iter().map(|directive| (directive.line, status_class(directive.status)));
    let problems = problems().map(|(place, severity)| (place.line, severity_class(severity)));
    test.mark_lines(SIGNS, runs.chain(directives).chain(problems));

    let failed = |directive: &&Directive| directive.status == Status::Failed;
    test.mark_lines(
        "failed",
        report.directives.iter().filter(failed).map(|failed| (failed.line, "line-failed")),
    );
}

fn underline(severity: Severity) -> &'static str {
    match severity {
        Severity::Remark => "underline-remark",
        Severity::Warning => "underline-warning",
        Severity::Error => "underline-error",
    }
}

pub fn show_output(editor: &Editor, view: &View) {
    let Some(output) = &view.output else { return editor.open("") };
    editor.show(&output.text);
    editor.colour(output.is_ir, Vec::new());
    editor.mark_lines("uncovered", output.uncovered.iter().map(|&line| (line, "line-uncovered")));
    editor.mark_lines(SIGNS, output.uncovered.iter().map(|&line| (line, "is-uncovered")));
}

pub fn mark_check_in_test(test: &Editor, check: Option<&Check>) {
    test.mark_lines("selected", check.and_then(|check| check.line).map(|line| (line, "line-selected")));
    let nearest = check.and_then(|check| check.explanation.as_ref()?.nearest.as_ref());
    test.mark_ranges("differences", differences(nearest.map(|nearest| &nearest.in_test)));
}

pub fn mark_check_in_output(output: &Editor, check: Option<&Check>) {
    let explanation = check.and_then(|check| check.explanation.as_deref());
    let class = if explanation.is_some() { "match-wrong" } else { "match" };
    output.mark_ranges("match", check.and_then(|check| check.found).map(|range| (range, class)));

    let nearest = explanation.and_then(|explanation| explanation.nearest.as_ref());
    output.mark_ranges("differences", differences(nearest.map(|nearest| &nearest.in_output)));
    output.mark_lines("nearest", nearest.map(|nearest| (nearest.line, "line-failed")));

    let searched = explanation.and_then(|explanation| explanation.searched);
    let searched = searched.filter(|lines| lines.last - lines.first < MAX_SHADED_LINES);
    let lines = searched.into_iter().flat_map(|lines| lines.first..=lines.last);
    output.mark_lines("searched", lines.map(|line| (line, "line-searched")));
}

fn differences(ranges: Option<&Vec<Range>>) -> impl Iterator<Item = (Range, &'static str)> {
    ranges.into_iter().flatten().map(|&range| (range, "differs"))
}

fn occurrences(variable: &Variable, side: Side) -> &[Range] {
    match side {
        Side::Before => &variable.in_test,
        Side::After => &variable.in_output,
    }
}

pub fn variable_at(variables: &[Variable], side: Side, offset: u32) -> Option<&Variable> {
    variables.iter().find(|variable| occurrences(variable, side).iter().any(|range| range.contains(offset)))
}

pub fn mark_variable(editor: &Editor, side: Side, variable: Option<&Variable>) {
    let ranges = variable.map_or(&[][..], |variable| occurrences(variable, side));
    let class = |index| if index == 0 { "variable variable-definition" } else { "variable" };
    editor.mark_ranges("variable", ranges.iter().enumerate().map(|(index, &range)| (range, class(index))));
}

/// The tooltip for a place: the problems there, and the value of a variable.
pub fn describe(state: &State, side: Side, offset: u32) -> Option<String> {
    let mut lines = Vec::new();
    for problem in state.results.report.problems.iter().filter(|_| side == Side::Before) {
        if problem.place.is_some_and(|place| (place.range.from..=place.range.to).contains(&offset)) {
            lines.push(problem.message.clone());
            lines.extend(problem.notes.iter().map(|(_, note)| note.clone()));
        }
    }
    lines.extend(
        variable_at(&state.variables, side, offset).map(|found| format!("{} = {}", found.name, found.value)),
    );
    (!lines.is_empty()).then(|| lines.join("\n"))
}
