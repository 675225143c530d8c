//! Has irpad's `opt` read a text as another command would.

use irpad_lit::{CommandResult, Script, quote, run_in_memory};
use irpad_tools::flags::undashed;
use irpad_tools::{IrSettings, Optimized, Record};

/// `words` are as a `RUN:` line has them, with `%s` for the text.
pub fn opt(text: &str, words: &str, flags: &[String], settings: &IrSettings) -> Option<CommandResult> {
    let mut line = format!("RUN: opt {words}");
    line.extend(flags.iter().map(|flag| format!(" {}", quote(flag).replace('%', "%%"))));
    run_in_memory(text, &Script::parse(&line), &[], settings)
        .into_iter()
        .flat_map(|line| line.commands)
        .next()
}

pub fn record(command: CommandResult) -> Optimized {
    if let Record::Opt(record) = command.record { *record } else { Optimized::default() }
}

/// Those of a command's flags that decide what is valid, perhaps with another triple.
pub fn flags(args: &[String], other_triple: Option<&str>) -> Vec<String> {
    let values = [("mtriple", other_triple.or(triple(args))), ("data-layout", value(args, "data-layout"))];
    let given = values.into_iter().filter_map(|(name, value)| Some(format!("-{name}={}", value?)));
    given.chain(args.iter().filter(|arg| undashed(arg) == "disable-verify").take(1).cloned()).collect()
}

/// The target gives the layout, and with it the address spaces of functions and of the stack. Of the back ends
/// that `llc -march` names, only a few have other ones than 0.
fn triple(args: &[String]) -> Option<&str> {
    value(args, "mtriple").or(value(args, "march").filter(|name| ["amdgcn", "r600", "avr"].contains(name)))
}

/// Of the last `-flag=value` or `-flag value`.
fn value<'a>(args: &'a [String], flag: &str) -> Option<&'a str> {
    args.iter().enumerate().rev().find_map(|(index, arg)| match undashed(arg).strip_prefix(flag)? {
        "" => args.get(index + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    })
}
