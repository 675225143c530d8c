//! A [`Report`] as text, for `--explain`.

use std::fmt::Write;

use irpad_source::{Diagnostic, LineIndex, Span};

use crate::{Checks, DirectiveReport, Explanation, Report, Status, Verdict};

/// How much of a long line is shown on each side of the first mark.
const CONTEXT_BYTES: usize = 160;
const MAX_UNCOVERED_RUNS: usize = 20;

impl Checks {
    /// Each failure with its cause, then the lints, then a summary.
    pub fn explain(&self, input: &[u8], lints: &[Diagnostic]) -> String {
        let report = self.report(input);
        let name = &self.buffers[0].name;
        let mut writer = Writer {
            report: &report,
            name,
            checks: LineIndex::new(&self.original),
            input: LineIndex::new(input),
            out: String::new(),
        };
        if report.status != Status::Malformed {
            report.directives.iter().for_each(|directive| writer.failure(directive));
        }
        // FileCheck's own output has the first problem.
        for diagnostic in report.problems.iter().skip(1).chain(lints).chain(&report.lints) {
            writer.diagnostic(diagnostic);
        }
        if report.status != Status::Malformed {
            writer.summary();
        }
        writer.out
    }
}

struct Writer<'a> {
    report: &'a Report,
    name: &'a str,
    checks: LineIndex<'a>,
    input: LineIndex<'a>,
    out: String,
}

impl Writer<'_> {
    fn failure(&mut self, directive: &DirectiveReport) {
        let Some(explanation) = &directive.explanation else { return };
        let place = match directive.span.map(|span| self.checks.position(span.start)) {
            Some(position) => format!("{}:{}:{}", self.name, position.line, position.column),
            None => "command line".into(),
        };
        let result = match directive.verdict {
            Verdict::NotReached => "is not reached, but would fail too (provisional)",
            Verdict::GaveUp => "gave up",
            _ => "fails",
        };
        _ = writeln!(self.out, "\n{place}: {} {result}\n  {}", directive.name, explanation.cause);
        self.excerpts(directive, explanation);
        if let Some(searched) = directive.searched {
            let [start, end] = [searched.start, searched.end].map(|at| self.input.position(at));
            _ = writeln!(
                self.out,
                "  searched the input from {}:{} to {}:{}",
                start.line, start.column, end.line, end.column
            );
        }
        for binding in explanation.bindings.iter().map(|&index| &self.report.bindings[index]) {
            let origin = match (binding.definition, binding.captured) {
                (Some(definition), Some(captured)) => format!(
                    "bound on line {} from input line {}",
                    self.checks.position(definition.start).line,
                    self.input.position(captured.start).line
                ),
                _ => "set by a flag".into(),
            };
            _ = writeln!(self.out, "  {} is `{}`, {origin}", binding.name, binding.value);
        }
    }

    fn excerpts(&mut self, directive: &DirectiveReport, explanation: &Explanation) {
        let differences = explanation.nearest.iter().flat_map(|nearest| &nearest.differences);
        match directive.span {
            Some(span) => {
                let marks: Vec<_> = differences.clone().filter_map(|(_, expected)| *expected).collect();
                self.out += &excerpt("check", &self.checks, span, &marks);
            }
            None => _ = writeln!(self.out, "  pattern: {}", directive.pattern),
        }
        if let Some(nearest) = &explanation.nearest {
            let marks: Vec<_> = differences.map(|(found, _)| *found).collect();
            self.out += &excerpt("nearest", &self.input, nearest.line, &marks);
        }
        if let Some(elsewhere) = explanation.elsewhere {
            self.out += &excerpt("match", &self.input, elsewhere, &[elsewhere]);
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        _ = write!(self.out, "\n{}", diagnostic.render(self.name, &self.checks));
        if let Some(fix) = &diagnostic.fix {
            let line = self.checks.position(fix.span.start).line;
            let (text, start) = (self.checks.line_text(line), self.checks.line_span(line).start as usize);
            let [before, after] =
                [&text[..fix.span.start as usize - start], &text[fix.span.end as usize - start..]]
                    .map(String::from_utf8_lossy);
            _ = writeln!(self.out, "fix: {before}{}{after}", fix.replacement);
        }
    }

    fn summary(&mut self) {
        let directives = &self.report.directives;
        let counts = [
            (Verdict::Matched, "matched"),
            (Verdict::Failed, "failed"),
            (Verdict::GaveUp, "gave up"),
            (Verdict::NotReached, "not reached"),
        ]
        .map(|(verdict, label)| {
            (directives.iter().filter(|directive| directive.verdict == verdict).count(), label)
        });
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, label)| format!("{count} {label}"))
            .collect();
        _ = write!(self.out, "\nDirectives: {}", counts.join(", "));
        match directives.iter().filter(|directive| directive.provisional == Some(Verdict::Matched)).count() {
            0 => self.out += ".\n",
            count => _ = writeln!(self.out, " ({count} of those would match)."),
        }
        let uncovered = &self.report.uncovered;
        let runs = uncovered.iter().take(MAX_UNCOVERED_RUNS).map(|run| {
            let [first, last] = [run.start, run.end].map(|at| self.input.position(at).line);
            if first == last { first.to_string() } else { format!("{first}-{last}") }
        });
        let runs: Vec<_> =
            runs.chain((uncovered.len() > MAX_UNCOVERED_RUNS).then(|| "and more".into())).collect();
        if !runs.is_empty() {
            _ = writeln!(self.out, "Input lines that no directive matches: {}.", runs.join(", "));
        }
    }
}

/// The line that `span` starts on, with carets under `marks`.
fn excerpt(label: &str, index: &LineIndex, span: Span, marks: &[Span]) -> String {
    let line = index.position(span.start).line;
    let (text, start) = (index.line_text(line), index.line_span(line).start as usize);
    let focus = marks.first().unwrap_or(&span).start as usize - start;
    let shown = focus.saturating_sub(CONTEXT_BYTES).min(text.len())..text.len().min(focus + CONTEXT_BYTES);
    let is_marked = |at: usize| {
        marks.iter().any(|mark| mark.range().contains(&(start + at)) || mark.start as usize == start + at)
    };
    // One column for each character, and one past the end for text that is missing there.
    let columns = (shown.start..=shown.end).filter(|&at| text.get(at).is_none_or(|byte| byte & 0xC0 != 0x80));
    let carets: String = columns.map(|at| if is_marked(at) { '^' } else { ' ' }).collect();
    let (gutter, text) =
        (format!("  {label:<7} {line:>5}"), String::from_utf8_lossy(&text[shown]).replace('\t', " "));
    match carets.trim_end() {
        "" => format!("{gutter} | {text}\n"),
        carets => format!("{gutter} | {text}\n{:1$} | {carets}\n", "", gutter.len()),
    }
}
