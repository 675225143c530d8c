//! `llvm-as` and `llvm-dis`: `opt` with no passes and no target, on either side of a stand-in for bitcode.

use super::request::{Destination, Program, Request};
use crate::flags::{Args, Command, Flag, Kind};
use crate::{Host, Output, Record};

const OUTPUT: Flag = Flag::new("o", Kind::Text, "Write to this file");
const NO_OUTPUT: Flag = Flag::new("disable-output", Kind::Switch, "Write nothing");
const NO_VERIFY: Flag = Flag::new("disable-verify", Kind::Switch, "Do not verify the input");
const FORCE: Flag = Flag::new("f", Kind::Switch, "");

pub fn llvm_as(words: &[String], host: &mut dyn Host) -> Output<Record> {
    convert(Program::Assembler, &[OUTPUT, NO_OUTPUT, NO_VERIFY, FORCE], words, host)
}

pub fn llvm_dis(words: &[String], host: &mut dyn Host) -> Output<Record> {
    convert(Program::Disassembler, &[OUTPUT, NO_OUTPUT, FORCE], words, host)
}

fn convert(
    program: Program,
    flags: &'static [Flag],
    words: &[String],
    host: &mut dyn Host,
) -> Output<Record> {
    let name = program.name();
    let command =
        Command { name, usage: "<input file>", flags, max_positionals: usize::MAX, keeps_unknown: true };
    let args = match command.parse(words, host) {
        Ok(args) => args,
        Err(stop) => return Output::from(stop).in_own_words(name, host),
    };
    let input = match (args.unknown.first(), &args.positionals[..]) {
        (Some(flag), _) => return Output::lacking(name, format!("flag '{flag}'")),
        (None, []) => "-",
        (None, [input]) => input,
        (None, _) => return Output::lacking(name, format!("several inputs to {name}")),
    };
    let request = Request {
        program,
        words: args.words.clone(),
        input: input.into(),
        destination: destination(program, input, &args),
        writes_bitcode: program == Program::Assembler,
        verifies: program == Program::Assembler && !args.is_on(NO_VERIFY),
        ..Request::default()
    };
    super::run(&request, host)
}

/// Without `-o`, a file's result goes beside it.
fn destination(program: Program, input: &str, args: &Args) -> Destination {
    let (from, to) = if program == Program::Assembler { (".ll", ".bc") } else { (".bc", ".ll") };
    match args.value(OUTPUT) {
        _ if args.is_on(NO_OUTPUT) => Destination::Nowhere,
        None if input != "-" => {
            Destination::File(format!("{}{to}", input.strip_suffix(from).unwrap_or(input)))
        }
        path => Destination::named(path),
    }
}
