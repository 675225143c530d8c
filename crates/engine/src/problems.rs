//! The errors, warnings and lints of all lines, each once.

use irpad_filecheck::{lint, run_lines};
use irpad_lit as lit;
use irpad_passes::Remedy;
use irpad_protocol::report::{Problem, Severity, Verdict};
use irpad_source::{self as source, ColdSort, Diagnostic, Span};
use irpad_tools::{Optimized, Record};

use crate::line::Line;
use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt, rewrite, unread};

/// The worst come first, and then the earliest.
pub fn problems(test: &Test, untransformed: Option<&str>) -> Result<Vec<Problem>, Missing> {
    let mut problems = Vec::new();
    for (line, &verdict) in test.lines.iter().zip(&test.verdicts) {
        let mut own = of_tools(test, line);
        own.extend(missing_text_flag(test, line).filter(|_| verdict != Verdict::Pass));
        if verdict == Verdict::Error && !own.iter().any(|problem| problem.severity == Severity::Error) {
            problems.extend(of_line(test, line));
        }
        problems.extend(own);
    }
    for (excerpt, diagnostics) in unread::diagnostics(test)? {
        problems.extend(diagnostics.iter().map(|diagnostic| problem(test, diagnostic, Some(excerpt))));
    }
    let lints = lint(test.text.as_bytes(), &run_lines(test.text.as_bytes()));
    let of_test = test.script.errors.iter().chain(&lints);
    problems.extend(of_test.map(|diagnostic| problem(test, diagnostic, Some(Excerpt::WHOLE))));
    problems.extend(untransformed.and_then(|untransformed| holds_untransformed(test, untransformed)));
    problems.cold_sort_by(|a, b| (b.severity, a.place, &a.message).cmp(&(a.severity, b.place, &b.message)));
    problems.dedup();
    Ok(problems)
}

/// What `opt` and FileCheck say about their inputs, unless the line expects them to fail.
fn of_tools(test: &Test, line: &Line) -> Vec<Problem> {
    let mut problems = Vec::new();
    for command in line.result.commands.iter().filter(|command| !command.negated) {
        let Some(Optimized { diagnostics, remarks, .. }) = opt::record(command) else { continue };
        let input = command.input().filter(|_| !diagnostics.is_empty());
        let excerpt = input.and_then(|input| Excerpt::find(&input.bytes, test.text));
        let flags = remarks.iter().find_map(|remark| match &remark.remedy {
            Some(Remedy::Flags(_, flags)) => Some(flags),
            _ => None,
        });
        problems.extend(diagnostics.iter().map(|diagnostic| match flags {
            // An error without a place is about the command line, which these flags mend.
            Some(flags) if diagnostic.span == Span::default() => Problem {
                fix: rewrite::add_flags(test, line, flags).map(|fix| test.places.edit(&fix)),
                ..on_run_line(test, line, diagnostic.clone())
            },
            _ => problem(test, diagnostic, excerpt),
        }));
    }
    for run in line.filechecks.iter().filter(|run| !line.command(run).negated && !run.awaits_directives()) {
        problems.extend(run.report.problems.iter().chain(&run.report.lints).map(|diagnostic| {
            match diagnostic.span == Span::default() {
                true => on_run_line(test, line, diagnostic.clone()),
                false => problem(test, diagnostic, run.excerpt),
            }
        }));
    }
    problems
}

fn missing_text_flag(test: &Test, line: &Line) -> Option<Problem> {
    let fix = line.run.missing_text_flag()?;
    let error =
        Diagnostic::error(Span::default(), "without -S, opt writes bitcode, in which FileCheck finds no IR");
    Some(on_run_line(test, line, error.with_fix(fix.span, fix.replacement)))
}

/// An error that has no better place than the `RUN:` line: a bad flag, a missing file, an open quote.
fn of_line(test: &Test, line: &Line) -> Option<Problem> {
    let (lit::Verdict::Fail(cause) | lit::Verdict::Error(cause)) = &line.result.verdict else { return None };
    let said = line
        .failed_program()
        .or(line.culprit())
        .map(|culprit| String::from_utf8_lossy(&culprit.stderr))
        .unwrap_or_default();
    let message = said.lines().next().unwrap_or(cause);
    test.script
        .errors
        .is_empty()
        .then(|| on_run_line(test, line, Diagnostic::error(Span::default(), message)))
}

fn on_run_line(test: &Test, line: &Line, diagnostic: Diagnostic) -> Problem {
    let excerpt = test.implied_passes.is_none().then_some(Excerpt::WHOLE);
    problem(test, &Diagnostic { span: line.run.span, ..diagnostic }, excerpt)
}

/// Checks that miss everything the selected line's passes did.
fn holds_untransformed(test: &Test, untransformed: &str) -> Option<Problem> {
    let line = test.selected_line();
    let run = line.focus().filter(|_| test.verdicts[test.selected] == Verdict::Pass)?;
    let Record::FileCheck(checked) = &line.command(run).record else { return None };
    let lint = checked.checks.lint_untransformed(untransformed.as_bytes())?;
    // If the passes changed nothing, that is what the test is about.
    let changed = crate::diff::adds_lines(untransformed, &String::from_utf8_lossy(&checked.input));
    changed.then(|| problem(test, &lint, run.excerpt))
}

/// Without an excerpt, the diagnostic is about some other text than the test, and has no place.
fn problem(test: &Test, diagnostic: &Diagnostic, excerpt: Option<Excerpt>) -> Problem {
    let place = |span| Some(test.places.place(excerpt?.span(span)));
    let fix = diagnostic.fix.as_ref().zip(excerpt);
    Problem {
        severity: match diagnostic.severity {
            source::Severity::Remark => Severity::Remark,
            source::Severity::Warning => Severity::Warning,
            source::Severity::Error => Severity::Error,
        },
        place: place(diagnostic.span),
        message: diagnostic.message.clone(),
        notes: diagnostic
            .notes
            .iter()
            .map(|note| (note.span.and_then(place), note.message.clone()))
            .collect(),
        fix: fix.map(|(fix, excerpt)| {
            test.places.edit(&source::Fix { span: excerpt.span(fix.span), ..fix.clone() })
        }),
    }
}
