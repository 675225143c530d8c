//! `irpad run`: interprets `@main` as a program, or another function on given inputs.

use std::fmt::Write;

use irpad_interp::{Datum, Inputs, Outcome, RunOptions, Stop};
use irpad_ir::{GlobalId, Module, TypeId};
use irpad_source::Diagnostic;

use super::{Fallible, count, failure, find_function, load};
use crate::flags::{Args, Command, Flag, Kind};
use crate::ir_file::IrFile;
use crate::{Host, Output, Record};

const FUNCTION: Flag = Flag::new("function", Kind::Text, "Run this function, and print its result");
const VSCALE: Flag = Flag::new("vscale", Kind::Number, "The multiple of scalable vectors' lanes (default 2)");
const STEPS: Flag = Flag::new("steps", Kind::Text, "Give up after this many steps");

const COMMAND: Command = Command {
    name: "irpad run",
    usage: "<input .ll file> [arguments]",
    flags: &[FUNCTION, VSCALE, STEPS],
    max_positionals: usize::MAX,
    keeps_unknown: false,
};

/// Statuses from `<sysexits.h>`, and that of a process which `abort` ends.
const UNSUPPORTED: u8 = 69;
const UNDEFINED: u8 = 70;
const PAST_LIMIT: u8 = 75;
const ABORTED: u8 = 134;

/// How many of the calls that led to a stop are shown.
const SHOWN_CALLS: usize = 5;

pub fn run(words: &[String], host: &mut dyn Host) -> Output<Record> {
    try_run(words, host).unwrap_or_else(|output| *output)
}

fn try_run(words: &[String], host: &mut dyn Host) -> Fallible<Output<Record>> {
    let fail = |message: String| failure("run", message);
    let args = COMMAND.parse(&protect_negative_numbers(words), host).map_err(Output::from)?;
    let steps = count(&args, STEPS).map_err(fail)?.unwrap_or(host.ir_settings().step_limit);
    let path = args.positionals.first().map_or("-", String::as_str);
    let (file, mut stderr) = (IrFile::read(host, path).map_err(fail)?, Vec::new());
    let module = load(&file, &[], host, &mut stderr)?;
    let function = find_function(&module, args.value(FUNCTION).unwrap_or("main")).map_err(fail)?;
    let inputs = match inputs(&module, function, &args) {
        Ok(inputs) => inputs,
        Err(stop) => return Ok(stopped(&stop, format!("irpad run: {stop}\n"))),
    };
    let mut stdin = || if path == "-" { Vec::new() } else { host.stdin().unwrap_or_default() };
    let options = RunOptions { stdin: Some(&mut stdin), ..RunOptions::new(steps) };
    let outcome = irpad_interp::run(&module, function, &inputs, options);
    let mut output = match &outcome.end {
        Ok(result) if args.value(FUNCTION).is_some() => Output {
            stdout: describe(&module, function, result, &inputs, &outcome).into_bytes(),
            ..Output::default()
        },
        Ok(Datum::Int(status)) => {
            Output { status: status.resize(8, false).to_u64().unwrap_or(0) as u8, ..Output::default() }
        }
        Ok(flaw @ (Datum::Poison | Datum::Undef)) => {
            let stop = Stop::Undefined(format!("the exit status is {}", flaw.show(&module)));
            stopped(&stop, file.render(&[explain(&module, function, &stop, &outcome)]))
        }
        Ok(_) => Output::default(),
        &Err(Stop::Exit(status)) => Output { status, ..Output::default() },
        Err(stop) => stopped(stop, file.render(&[explain(&module, function, stop, &outcome)])),
    };
    output.stdout.splice(..0, outcome.stdout);
    output.stderr.splice(..0, [stderr, outcome.stderr].concat());
    Ok(output)
}

/// Moves the words from the first negative number on behind `--`, so that they are not taken for flags.
fn protect_negative_numbers(words: &[String]) -> Vec<String> {
    let is_number = |word: &String| word.starts_with('-') && word.parse::<f64>().is_ok();
    let mut words = words.to_vec();
    if let Some(first) = words.iter().take_while(|word| *word != "--").position(is_number) {
        words.insert(first, "--".into());
    }
    words
}

fn inputs(module: &Module, function: GlobalId, args: &Args) -> Result<Inputs, Stop> {
    let vscale = args.numbers(VSCALE).last();
    if args.value(FUNCTION).is_none() {
        let name = ["-".to_owned()];
        return Inputs::for_main(
            module,
            function,
            vscale,
            if args.positionals.is_empty() { &name } else { &args.positionals },
        );
    }
    let entries =
        args.positionals.iter().skip(1).cloned().chain(vscale.map(|vscale| format!("vscale = {vscale}")));
    Inputs::parse(module, function, &entries.collect::<Vec<_>>().join(";"))
}

/// The result, and the buffers that the function changed.
fn describe(
    module: &Module,
    function: GlobalId,
    result: &Datum,
    inputs: &Inputs,
    outcome: &Outcome,
) -> String {
    let returns = module.types.signature(module[function].value_type).ret != TypeId::VOID;
    let mut text = if returns { result.show(module) + "\n" } else { String::new() };
    for (index, (old, new)) in inputs.buffers.iter().zip(&outcome.buffers).enumerate() {
        if old.show(module) != new.show(module) {
            _ = writeln!(text, "&{index} = {}", new.show(module));
        }
    }
    text
}

fn explain(module: &Module, function: GlobalId, stop: &Stop, outcome: &Outcome) -> Diagnostic {
    let mut places = outcome.call_stack.iter().map(|&inst| module.source_span(inst));
    let mut error = Diagnostic::error(places.next().unwrap_or(module[function].span), stop.to_string());
    error = places.take(SHOWN_CALLS).fold(error, |error, call| error.with_note_at(call, "called from here"));
    if *stop == Stop::OutOfFuel {
        error.with_note(format!("--steps sets the limit, which is {}", outcome.steps))
    } else {
        error
    }
}

fn stopped(stop: &Stop, message: String) -> Output<Record> {
    let output = Output { stderr: message.into_bytes(), ..Output::default() };
    match stop {
        &Stop::Exit(status) => Output { status, ..output },
        Stop::Abort => Output { status: ABORTED, ..output },
        Stop::Undefined(_) => Output { status: UNDEFINED, ..output },
        Stop::Unsupported(what) => {
            Output { status: UNSUPPORTED, unavailable: Some(format!("running {what}")), ..output }
        }
        Stop::Limit(_) | Stop::OutOfFuel => Output { status: PAST_LIMIT, record: Record::GaveUp, ..output },
        Stop::BadInput(_) => Output { status: 1, ..output },
    }
}
