//! Compiler Explorer makes one blank line of several, and spaces of tabs. Whether that matters depends on the reader.

use irpad_filecheck::{DirectiveReport, Kind, Verdict};
use irpad_protocol::jobs::Job;
use irpad_tools::{Checked, Record};

use super::command_line::{CommandLine, Output};

/// They parse their input, or pass it on as it is.
const INDIFFERENT: [&str; 9] = ["cat", "irpad", "llc", "lli", "llvm-as", "llvm-dis", "llvm-mc", "opt", "tee"];

/// Why a later command's result may differ from that in a terminal, in a sentence. It ran as `argv` and left `record`,
/// and what it read came from `command` on Compiler Explorer, through any pipes and files.
pub fn doubt_of_reader(command: &Job, argv: &[String], record: &Record) -> Option<String> {
    // Messages come as they are.
    let line = CommandLine::parse(command).ok().filter(|line| line.output != Output::Nowhere)?;
    let program = argv.first()?;
    let (change, reader) = match record {
        // IR has no tabs.
        Record::FileCheck(checked) if line.is_llc && checked.checks.options().strict_whitespace => {
            ("turns tabs into spaces", "--strict-whitespace".into())
        }
        Record::FileCheck(checked) => ("makes one blank line of several", counter_of_blank_lines(checked)?),
        _ if INDIFFERENT.contains(&program.as_str()) => return None,
        _ => ("changes blank lines and tabs", program.clone()),
    };
    Some(format!("Compiler Explorer {change}, which {reader} can notice."))
}

/// The name of a directive that could fare otherwise with more blank lines.
///
/// One blank line is always left, so a `NEXT` is safe unless some match lies on or across one.
fn counter_of_blank_lines(checked: &Checked) -> Option<String> {
    let input = &checked.input;
    let starts_blank_line = |at: usize| input.get(at) == Some(&b'\n') && (at == 0 || input[at - 1] == b'\n');
    let can_count = |directive: &DirectiveReport| {
        let has_found = directive.verdict == Verdict::Matched && directive.kind != Kind::Not;
        let can_span_lines = ["[:space:]", "[:cntrl:]"].iter().any(|class| directive.pattern.contains(class));
        let mut places = directive.matches.iter().flat_map(|span| span.range().start..=span.range().end);
        places.any(starts_blank_line) || can_span_lines && !has_found
    };
    let report = checked.report();
    let mut reached = report.directives.iter().filter(|it| it.verdict != Verdict::NotReached);
    reached.find(|directive| can_count(directive)).map(|directive| directive.name.clone())
}
