//! FileCheck's parser, and behind it the matching, the messages, the explanations and the lints.

use irpad_filecheck::{Checks, Dump, DumpFilter, Options, Presentation, Verbosity, lint, run_lines};

/// The checks end at the first NUL, and the input follows. Without one, they are their own input.
/// The first byte also picks the flags.
pub fn fuzz(bytes: &[u8]) {
    let (text, input) = crate::split(bytes, 0).unwrap_or((bytes, bytes));
    let is_on = |bit: u8| bytes.first().is_some_and(|first| (first ^ b';') >> bit & 1 == 1);
    let last_line = String::from_utf8_lossy(text).lines().last().map(String::from);
    let options = Options {
        allow_dag_overlap: is_on(0),
        ignore_case: is_on(1),
        match_full_lines: is_on(2),
        strict_whitespace: is_on(3),
        scope_variables: is_on(4),
        implicit_nots: last_line.iter().filter(|_| is_on(5)).cloned().collect(),
        defines: last_line.iter().filter(|_| is_on(6)).cloned().collect(),
        ..Options::default()
    };
    if options.complaint().is_some() {
        return;
    }
    let checks = Checks::parse("checks", text.into(), options);
    let presentation = Presentation {
        check_name: "checks",
        input_name: "input",
        verbosity: if is_on(7) { Verbosity::Everything } else { Verbosity::Failures },
        dump: Dump::OnFailure,
        dump_filter: DumpFilter::ErrorStarts,
        dump_context: 1,
        has_colour: is_on(7),
    };
    let (_, refusal) = checks.complaints(false);
    let report = checks.report(input);
    if refusal.is_none() {
        assert_eq!(report.status, checks.check(input, presentation).0, "the page and the terminal disagree");
    }
    for found in report.directives.iter().flat_map(|directive| &directive.matches) {
        assert!(found.start <= found.end && found.end as usize <= input.len());
    }
    checks.explain(input, &lint(text, &run_lines(text)));
}
