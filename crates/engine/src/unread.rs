//! Reads and verifies the IR that only a command which could not run would have read.

use irpad_language::{Part, parts, written_commands};
use irpad_lit::{Exit, WrittenCommand, reads_ir};
use irpad_source::Diagnostic;
use irpad_tools::Optimized;

use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt, reading};

/// What is wrong with each such part of the test.
pub fn diagnostics(test: &Test) -> Result<Vec<(Excerpt, Vec<Diagnostic>)>, Missing> {
    let commands = written_commands(&test.script);
    let mut found = Vec::new();
    for part in parts(test.text, &commands).iter().filter(|part| !was_read(test, part)) {
        let Some(reader) = part.needs_valid_ir(&commands) else { continue };
        let mut record = read(test, part, reader, None)?;
        // `opt` stops before the verifier at an architecture that LLVM lacks, which the user's tool may have.
        if !has_read(&record) {
            record = read(test, part, reader, Some("unknown"))?;
        }
        found.push((Excerpt::at(part.start), record.diagnostics));
    }
    Ok(found)
}

fn read(
    test: &Test,
    part: &Part,
    reader: &WrittenCommand,
    triple: Option<&str>,
) -> Result<Optimized, Missing> {
    let flags = reading::flags(&reader.args, triple);
    let Some(command) = reading::opt(text_of(test, part), "-disable-output < %s", &flags, test.settings)
    else {
        return Ok(Optimized::default());
    };
    opt::require_all(&command, test.settings)?;
    Ok(reading::record(command))
}

/// `%s` is the whole test, even if it has parts.
fn text_of<'a>(test: &Test<'a>, part: &Part<'a>) -> &'a str {
    if part.name.is_none() { test.text } else { part.text }
}

fn has_read(record: &Optimized) -> bool {
    record.module.is_some() || record.diagnostics.iter().any(Diagnostic::is_error)
}

/// Whether a built-in tool has had its say about the part, or a toolchain has accepted it.
fn was_read(test: &Test, part: &Part) -> bool {
    test.lines.iter().flat_map(|line| &line.result.commands).any(|command| {
        let is_accepted =
            command.call.is_some() && command.exit == Exit::SUCCESS && reads_ir(command.program());
        !command.negated
            && (is_accepted || opt::record(command).is_some_and(has_read))
            && command.input().is_some_and(|input| *input.bytes == *text_of(test, part).as_bytes())
    })
}
