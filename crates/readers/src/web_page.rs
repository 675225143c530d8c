//! A test or a module that was copied with the web page around it.

use irpad_ir::intrinsics::Catalog;
use irpad_language::{parts, written_commands};
use irpad_lit::Script;
use irpad_protocol::pasted::Interpretation;

use crate::text::{counted, run_lines, split_number, starts_entity};
use crate::{as_test, count_errors};

pub fn read(text: &str, catalog: &Catalog) -> Option<Interpretation> {
    let lines = Vec::from_iter(text.lines());
    let unruled = without_rules(&lines);
    let unnumbered = without_numbers(unruled.as_deref().unwrap_or(&lines));
    let has_columns = unruled.is_some() || unnumbered.is_some();
    let rows = unnumbered.or(unruled).unwrap_or_else(|| lines.clone());
    let is_code = |line: &&str| starts_entity(line) || line.starts_with(';') || line.trim_end() == "}";
    let (first, last) = (rows.iter().position(is_code)?, rows.iter().rposition(is_code)?);
    let around = rows[..first].iter().chain(&rows[last + 1..]).filter(|line| !line.trim().is_empty()).count();
    if around == 0 && !has_columns {
        return None;
    }
    let code = String::from_iter(rows[first..=last].iter().flat_map(|line| [line, "\n"]));
    let is_module =
        rows[first..=last].iter().any(|line| starts_entity(line)) && count_errors(&code, catalog) == 0;
    let is_meant = run_lines(text) == 0 || (run_lines(&code) == run_lines(text) && must_be_module(&code));
    let what = if run_lines(&code) > 0 { "test" } else { "IR" };
    let note = format!(
        "Took the {what} out of the page around it, and left out {}.",
        counted(lines.len() - (last + 1 - first), "line")
    );
    (is_module && is_meant && count_errors(text, catalog) > 0).then(|| as_test(note, code))
}

/// Whether the test's own commands would refuse any other text in it. If not, that text may be what it tests.
fn must_be_module(test: &str) -> bool {
    let script = Script::parse(test);
    let commands = written_commands(&script);
    let expects_failure = script.should_fail(&|_| true);
    matches!(&parts(test, &commands)[..], [whole] if whole.needs_valid_ir(&commands).is_some() && !expects_failure)
}

/// A table's rows come out with a line of `|` between them, and an empty row as one more.
fn without_rules<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let is_rule = |line: &&str| line.trim() == "|";
    if lines.iter().filter(|line| is_rule(line)).count() * 3 < lines.len() {
        return None;
    }
    let rows =
        lines.chunk_by(|one, other| is_rule(one) && is_rule(other)).flat_map(|run| match is_rule(&run[0]) {
            true => vec![""; (run.len() - 1) / 2],
            false => run.to_vec(),
        });
    Some(rows.collect())
}

/// Line numbers that count up from 1, each at the start of its line or on a line of its own.
fn without_numbers<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let (mut rows, mut next) = (Vec::new(), 1);
    for &line in lines {
        match split_number(line.trim_start())
            .filter(|&(number, rest)| number == next && !rest.starts_with(':'))
        {
            Some((_, rest)) => {
                next += 1;
                rows.extend((!rest.is_empty()).then(|| rest.strip_prefix([' ', '\t']).unwrap_or(rest)));
            }
            None => rows.push(line),
        }
    }
    (next > 3).then_some(rows)
}
