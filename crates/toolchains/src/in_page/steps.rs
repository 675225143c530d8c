//! The module after each pass that changed it, from LLVM's own `-print-changed`.

use irpad_protocol::jobs::Job;
use irpad_tools::IrSettings;

use super::{Attempt, Results, cannot, run_program, text};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    /// The module before the first pass. Empty if no pass ran.
    pub start: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// As LLVM's dumps name it: `InstCombinePass`.
    pub pass: String,
    /// What it ran on, in LLVM's words: `[module]`, `f`, `(f, g)` or `loop %body in function f`.
    pub unit: String,
    /// The whole module after it.
    pub module: String,
}

const FLAGS: [&str; 2] = ["-print-changed", "-print-module-scope"];

pub fn list(command: &Job, settings: &IrSettings, finished: Results) -> Attempt<Steps> {
    let mut command = command.clone();
    if command.argv.first().is_some_and(|program| program == "opt") {
        command.argv.retain(|word| !word.trim_start_matches('-').starts_with("print-changed"));
        command.argv.extend(FLAGS.into_iter().chain(["-disable-output"]).map(String::from));
    } else {
        command.argv.extend(FLAGS.into_iter().flat_map(|flag| ["-mllvm", flag]).map(String::from));
    }
    let (result, doubt) = run_program(&command, settings, finished)?;
    if result.status != Some(0) {
        return cannot("ran no pass, as the input has an error");
    }
    Ok((parse(&text(&result.stderr)), doubt))
}

fn parse(dumps: &str) -> Steps {
    let mut steps = Steps::default();
    for dump in format!("\n{dumps}").split("\n*** IR ").skip(1) {
        let Some((title, rest)) = dump.split_once(" ***\n") else { continue };
        let Some(module) = module_in(rest) else { continue };
        match title.strip_prefix("Dump After ").and_then(|title| title.split_once(" on ")) {
            Some((pass, unit)) => steps.steps.push(Step { pass: pass.into(), unit: unit.into(), module }),
            None => steps.start = module,
        }
    }
    steps
}

/// What a printer among the passes says follows a dump with no mark between, so this keeps what looks like IR.
fn module_in(dump: &str) -> Option<String> {
    const OPENINGS: [&str; 9] = [
        "source_filename",
        "target ",
        "module asm",
        "declare ",
        "attributes #",
        "uselistorder",
        "; ",
        "define ",
        "}",
    ];
    let mut is_in_function = false;
    let lines = dump[dump.find("; ModuleID = ")?..].lines().take_while(|line| {
        is_in_function = line.starts_with("define ") || is_in_function && *line != "}";
        let is_entity =
            line.starts_with(['%', '@', '$', '!']) || OPENINGS.iter().any(|it| line.starts_with(it));
        is_in_function || line.is_empty() || is_entity
    });
    Some(format!("{}\n", lines.collect::<Vec<_>>().join("\n").trim_end()))
}
