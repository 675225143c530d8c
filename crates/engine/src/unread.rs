//! Reads and verifies the IR that only a command which could not run would have read.

use irpad_language::{Part, parts, written_commands};
use irpad_lit::{Script, WrittenCommand, quote, run_in_memory};
use irpad_source::Diagnostic;
use irpad_tools::flags::undashed;
use irpad_tools::{Optimized, Record};

use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt};

/// What is wrong with each such part of the test.
pub fn diagnostics(test: &Test) -> Result<Vec<(Excerpt, Vec<Diagnostic>)>, Missing> {
    let commands = written_commands(&test.script);
    let mut found = Vec::new();
    for part in parts(test.text, &commands).iter().filter(|part| !was_read(test, part)) {
        let Some(reader) = part.needs_valid_ir(&commands) else { continue };
        let mut record = read(test, part, reader, triple(reader))?;
        // `opt` stops before the verifier at an architecture that LLVM lacks, which the user's tool may have.
        if !has_read(&record) {
            record = read(test, part, reader, Some("unknown"))?;
        }
        found.push((Excerpt::at(part.start), record.diagnostics));
    }
    Ok(found)
}

/// With those of the reader's flags that decide what is valid.
fn read(
    test: &Test,
    part: &Part,
    reader: &WrittenCommand,
    triple: Option<&str>,
) -> Result<Optimized, Missing> {
    let mut line = String::from("RUN: opt -disable-output < %s");
    for (name, value) in [("mtriple", triple), ("data-layout", value(reader, "data-layout"))] {
        line.extend(value.map(|value| format!(" -{name}={}", quote(value).replace('%', "%%"))));
    }
    if reader.args.iter().any(|arg| undashed(arg) == "disable-verify") {
        line += " -disable-verify";
    }
    let results = run_in_memory(text_of(test, part), &Script::parse(&line), &[], test.settings);
    let Some(command) = results.into_iter().flat_map(|line| line.commands).next() else {
        return Ok(Optimized::default());
    };
    opt::require_all(&command, test.settings)?;
    Ok(if let Record::Opt(record) = command.record { *record } else { Optimized::default() })
}

/// `%s` is the whole test, even if it has parts.
fn text_of<'a>(test: &Test<'a>, part: &Part<'a>) -> &'a str {
    if part.name.is_none() { test.text } else { part.text }
}

fn has_read(record: &Optimized) -> bool {
    record.module.is_some() || record.diagnostics.iter().any(Diagnostic::is_error)
}

/// Whether a built-in tool has had its say about the part.
fn was_read(test: &Test, part: &Part) -> bool {
    test.lines.iter().flat_map(|line| &line.result.commands).any(|command| {
        !command.negated
            && opt::record(command).is_some_and(has_read)
            && command.input().is_some_and(|input| *input.bytes == *text_of(test, part).as_bytes())
    })
}

/// The target gives the layout, and with it the address spaces of functions and of the stack. Of the back ends
/// that `llc -march` names, only a few have other ones than 0.
fn triple(command: &WrittenCommand) -> Option<&str> {
    value(command, "mtriple")
        .or(value(command, "march").filter(|name| ["amdgcn", "r600", "avr"].contains(name)))
}

/// Of the last `-flag=value` or `-flag value`.
fn value<'a>(command: &'a WrittenCommand, flag: &str) -> Option<&'a str> {
    command.args.iter().enumerate().rev().find_map(|(index, arg)| match undashed(arg).strip_prefix(flag)? {
        "" => command.args.get(index + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    })
}
