//! `irpad validate`: checks that each function of a result refines that of the original.

use std::fmt::Write;
use std::rc::Rc;

use irpad_interp::Outcome;
use irpad_interp::refine::{self, Budget, Counterexample, Side, Verdict};
use irpad_ir::{Module, TypeId};
use irpad_passes::{EVL_OVERRIDE_FLAG, MASK_OVERRIDE_FLAG};
use irpad_source::LineIndex;

use super::{Fallible, count, failure, find_function, load};
use crate::flags::{Args, Command, Flag, Kind};
use crate::ir_file::IrFile;
use crate::{Host, Output, Record};

const PASSES: Flag = Flag::new("passes", Kind::Text, "Make After by running these passes on the one file");
const FUNCTION: Flag = Flag::new("function", Kind::Text, "Check only this function");
const INPUTS: Flag = Flag::new("inputs", Kind::Text, "How many inputs to draw for each function");
const STEPS: Flag = Flag::new("steps", Kind::Text, "How many steps to spend on each function");
/// These go to `opt`.
const TRIPLE: Flag = Flag::new("mtriple", Kind::Text, "As for opt");
const FEATURES: Flag = Flag::new("mattr", Kind::Text, "As for opt");
const EVL_OVERRIDE: Flag = Flag::new(EVL_OVERRIDE_FLAG, Kind::Text, "As for opt");
const MASK_OVERRIDE: Flag = Flag::new(MASK_OVERRIDE_FLAG, Kind::Text, "As for opt");

const COMMAND: Command = Command {
    name: "irpad validate",
    usage: "<before .ll file> [after .ll file]",
    flags: &[PASSES, FUNCTION, INPUTS, STEPS, TRIPLE, FEATURES, EVL_OVERRIDE, MASK_OVERRIDE],
    max_positionals: 2,
    keeps_unknown: false,
};

const FOUND: u8 = 1;
const COULD_NOT_TELL: u8 = 2;

pub fn validate(words: &[String], host: &mut dyn Host) -> Output<Record> {
    // Status 1 must mean a counterexample and nothing else.
    try_validate(words, host)
        .unwrap_or_else(|output| Output { status: COULD_NOT_TELL * output.status.min(1), ..*output })
}

/// A module, with the file that its spans are in.
struct Loaded<'a> {
    file: &'a IrFile,
    module: Rc<Module>,
}

fn try_validate(words: &[String], host: &mut dyn Host) -> Fallible<Output<Record>> {
    let fail = |message: String| failure("validate", message);
    let args = COMMAND.parse(words, host).map_err(Output::from)?;
    let budget = budget(&args).map_err(fail)?;
    let files = read_files(&args, host).map_err(fail)?;
    let flags = |names: &[Flag]| -> Vec<_> {
        names
            .iter()
            .flat_map(|&flag| args.values(flag).map(move |value| format!("-{}={value}", flag.name)))
            .collect()
    };
    let (old, new, mut output) = (&files[0], &files[files.len() - 1], Output::default());
    let before = Loaded { file: old, module: load(old, &flags(&[TRIPLE, FEATURES]), host, &mut Vec::new())? };
    let all_flags = flags(&[TRIPLE, FEATURES, EVL_OVERRIDE, MASK_OVERRIDE, PASSES]);
    let after = Loaded { file: new, module: load(new, &all_flags, host, &mut output.stderr)? };
    let pairs = match args.value(FUNCTION) {
        Some(name) => vec![(
            find_function(&before.module, name).map_err(fail)?,
            find_function(&after.module, name).ok(),
        )],
        None => refine::counterparts(&before.module, &after.module),
    };
    if pairs.is_empty() {
        return Err(fail(format!("{} has no function to check", old.name)));
    }
    let (mut report, mut found, mut unknown) = (String::new(), false, false);
    for (function, namesake) in pairs {
        let old = Side { module: &before.module, function };
        let check = |function| refine::check(old, Side { module: &after.module, function }, budget);
        let verdict = namesake.map_or_else(|| Verdict::Unknown("After does not define it".into()), check);
        let name = before.module.name_text(function.into()).unwrap_or_else(|| "an unnamed function".into());
        _ = writeln!(report, "{name}: {verdict}");
        unknown |= matches!(verdict, Verdict::Unknown(_));
        if let Verdict::Refuted(counterexample) = verdict {
            found = true;
            report += &describe(&counterexample, old, &before, &after);
        }
    }
    output.stdout = report.into_bytes();
    Ok(match (found, unknown) {
        (true, _) => Output { status: FOUND, ..output },
        (_, true) => Output { status: COULD_NOT_TELL, record: Record::GaveUp, ..output },
        _ => output,
    })
}

fn budget(args: &Args) -> Result<Budget, String> {
    let usual = Budget::default();
    Ok(Budget {
        inputs: count(args, INPUTS)?.unwrap_or(usual.inputs),
        steps: count(args, STEPS)?.unwrap_or(usual.steps),
    })
}

fn read_files(args: &Args, host: &mut dyn Host) -> Result<Vec<IrFile>, String> {
    let paths = match (args.value(PASSES), &args.positionals[..]) {
        (Some(_), []) => &["-".to_owned()][..],
        (None, [first, second]) if first == "-" && second == "-" => {
            return Err("only one file can be standard input".into());
        }
        (Some(_), paths @ [_]) | (None, paths @ [_, _]) => paths,
        _ => return Err("give two files, or -passes= and one file".into()),
    };
    paths.iter().map(|path| IrFile::read(host, path)).collect()
}

/// The inputs, as `irpad run` takes them, and what each side does with them.
fn describe(counterexample: &Counterexample, side: Side, before: &Loaded, after: &Loaded) -> String {
    let inputs = counterexample.inputs.show(side.module, side.function);
    let returns = side.module.types.signature(side.module[side.function].value_type).ret != TypeId::VOID;
    let mut text = format!("  inputs: {}\n", inputs.replace('\n', "; "));
    let memories = [&counterexample.before, &counterexample.after]
        .map(|outcome| outcome.buffers.iter().map(|buffer| buffer.show(side.module)).collect::<Vec<_>>());
    for (label, outcome, loaded, buffers) in [
        ("Before", &counterexample.before, before, &memories[0]),
        ("After", &counterexample.after, after, &memories[1]),
    ] {
        let mut parts = vec![ending(outcome, loaded, returns)];
        let differing =
            buffers.iter().enumerate().filter(|&(index, _)| memories[0].get(index) != memories[1].get(index));
        parts.extend(
            differing
                .filter(|_| counterexample.after.end.is_ok())
                .map(|(index, buffer)| format!("&{index} = {buffer}")),
        );
        _ = writeln!(text, "  {:7} {}", format!("{label}:"), parts.join("; "));
    }
    text
}

fn ending(outcome: &Outcome, loaded: &Loaded, returns: bool) -> String {
    match (&outcome.end, outcome.call_stack.first()) {
        (Ok(result), _) if returns => format!("returns {}", result.show(&loaded.module)),
        (Ok(_), _) => "returns".into(),
        (Err(stop), None) => stop.to_string(),
        (Err(stop), Some(&inst)) => {
            let line = LineIndex::new(&loaded.file.text).position(loaded.module.source_span(inst).start).line;
            format!("{}:{line}: {stop}", loaded.file.name)
        }
    }
}
