//! Reads and verifies the IR that only a command which could not run would have read.

use irpad_language::{Part, parts, written_commands};
use irpad_lit::{Script, WrittenCommand, quote, run_in_memory};
use irpad_source::Diagnostic;
use irpad_tools::Record;
use irpad_tools::flags::undashed;

use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt};

/// What is wrong with each such part of the test.
pub fn diagnostics(test: &Test) -> Result<Vec<(Excerpt, Vec<Diagnostic>)>, Missing> {
    let commands = written_commands(&test.script);
    let mut found = Vec::new();
    for part in parts(test.text, &commands).iter().filter(|part| !was_read(test, part)) {
        let Some(reader) = part.needs_valid_ir(&commands) else { continue };
        let script = Script::parse(&format!("RUN: opt -disable-output{} < %s", reading_flags(reader)));
        let text = if part.name.is_none() { test.text } else { part.text };
        for command in
            run_in_memory(text, &script, &[], test.settings).into_iter().flat_map(|line| line.commands)
        {
            opt::require_all(&command, test.settings)?;
            if let Record::Opt(record) = command.record {
                found.push((Excerpt::at(part.start), record.diagnostics));
            }
        }
    }
    Ok(found)
}

/// Whether a built-in tool has had its say about the part.
fn was_read(test: &Test, part: &Part) -> bool {
    test.lines.iter().flat_map(|line| &line.result.commands).any(|command| {
        let has_read =
            |record: &irpad_tools::Optimized| record.module.is_some() || !record.diagnostics.is_empty();
        !command.negated
            && opt::record(command).is_some_and(has_read)
            && command.input().is_some_and(|input| *input.bytes == *part.text.as_bytes())
    })
}

/// Those of a command's flags that decide what is valid. The target gives the layout, and with it address spaces.
fn reading_flags(command: &WrittenCommand) -> String {
    let value = |name: &str| {
        let mut args = command.args.iter().map(|arg| undashed(arg)).enumerate().rev();
        args.find_map(|(index, arg)| match arg.strip_prefix(name)? {
            "" => command.args.get(index + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        })
    };
    // `llc -march` names a back end, which mostly has the name of its architecture.
    let triple =
        value("mtriple").or(value("march").map(|name| if name == "x86-64" { "x86_64" } else { name }));
    let triple = triple.map(|triple| if triple == "x86" { "i386" } else { triple });
    let mut flags = String::new();
    for (name, value) in [("mtriple", triple), ("data-layout", value("data-layout"))] {
        flags.extend(value.map(|value| format!(" -{name}={}", quote(value).replace('%', "%%"))));
    }
    if command.args.iter().any(|arg| undashed(arg) == "disable-verify") {
        flags += " -disable-verify";
    }
    flags
}
