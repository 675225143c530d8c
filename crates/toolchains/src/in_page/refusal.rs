//! Clang's complaint about a module, as `opt` would make it of the user's text.

use irpad_source::{Diagnostic, LineIndex, Span};

use super::command_line::CommandLine;
use super::source::Source;
use super::target::Target;
use super::{Stop, cannot};

pub fn in_words_of_opt(
    complaint: &str,
    input: &[u8],
    source: &Source,
    target: &Target,
    line: &CommandLine,
) -> Result<String, Stop> {
    let of_verifier = complaint.strip_prefix("error: invalid LLVM IR input: ");
    if let Some(faults) = of_verifier.and_then(|rest| rest.strip_suffix("\n1 error generated.\n")) {
        if line.disables_verify {
            return cannot("cannot run passes on a module that the verifier refuses");
        }
        let path = line.input.as_deref().unwrap_or("-");
        return Ok(format!("{faults}opt: {path}: error: input module is broken!\n"));
    }
    let message = first_error(complaint);
    match offset_in_body(complaint, source, target).and_then(|offset| source.offset_in(input, offset)) {
        Some(offset) => {
            let diagnostic = Diagnostic::error(Span::at(offset), message);
            Ok(format!("opt: {}", diagnostic.render(line.input_name(), &LineIndex::new(input))))
        }
        None => cannot(format!("cannot read this module: {message}")),
    }
}

pub fn first_error(messages: &str) -> &str {
    let cause = messages.split_once("error: ").map_or(messages, |(_, cause)| cause);
    cause.lines().next().unwrap_or("no cause was given")
}

fn offset_in_body(complaint: &str, source: &Source, target: &Target) -> Option<usize> {
    let (place, _) = complaint.split_once(": error: ")?;
    let mut numbers = place.rsplit(':').map(|number| number.parse::<usize>().ok()?.checked_sub(1));
    let (column, line) = (numbers.next()??, numbers.next()??);
    let lines_before = line.checked_sub(target.for_clang.lines().lines().count())?;
    let lines = source.body.split_inclusive(|&byte| byte == b'\n');
    Some(lines.take(lines_before).map(<[u8]>::len).sum::<usize>() + column)
}
