//! What `opt`'s record adds to a report.

use irpad_lit::{CommandResult, Ran};
use irpad_passes::{LISTED_PASSES, Remedy};
use irpad_protocol::message::{Pass, PassRunner, Rewrite};
use irpad_protocol::report::{Notice, Severity};
use irpad_toolchains::in_page::{self, Exactness};
use irpad_tools::{Interpreter, IrSettings, Optimized, Record};

use crate::Missing;
use crate::line::{Line, plainly};

/// irpad's own, and then the rest of LLVM's.
pub fn passes() -> Vec<Pass> {
    let own = || LISTED_PASSES.iter().filter(|pass| !pass.description.is_empty());
    let listed = own().map(|pass| Pass {
        name: pass.name.into(),
        summary: pass.description.into(),
        runner: if pass.in_llvm { PassRunner::IrpadAsLlvm } else { PassRunner::IrpadOnly },
    });
    let others = in_page::passes().into_iter().filter(|pass| own().all(|own| own.name != pass.name));
    let others = others.map(|in_page::Pass { name, unit, exactness }| {
        let (runner, remark) = match exactness {
            Exactness::Always => (PassRunner::Llvm, ""),
            Exactness::WithoutTriple => (PassRunner::LlvmEstimate, ", exact on a module without a triple"),
            Exactness::Never => (PassRunner::LlvmEstimate, ""),
        };
        Pass { name: name.into(), summary: format!("A {unit} pass of LLVM{remark}"), runner }
    });
    listed.chain(others).collect()
}

pub fn record(command: &CommandResult) -> Option<&Optimized> {
    if let Record::Opt(record) = &command.record { Some(record) } else { None }
}

/// Fails if the command could have run had the engine had more.
pub fn require_all(command: &CommandResult, settings: &IrSettings) -> Result<(), Missing> {
    if let Some(target) = record(command).and_then(|record| record.missing_tables.first()) {
        return Err(Missing::Table(target));
    }
    let is_small = settings.interpreter.is_none();
    let may_be_extra =
        |lack: &String| lack == Interpreter::NAME || lack.starts_with("pass ") || lack.starts_with("flag ");
    match &command.ran {
        Ran::No(lacks) if is_small && lacks.iter().any(may_be_extra) => Err(Missing::FullEngine),
        _ => Ok(()),
    }
}

pub fn is_ir(output: &[u8]) -> bool {
    let starts = ["; ModuleID", "define ", "declare ", "target triple"];
    output
        .split(|&byte| byte == b'\n')
        .any(|line| starts.iter().any(|start| line.starts_with(start.as_bytes())))
}

pub fn notices(line: &Line) -> Vec<Notice> {
    let mut notices = Vec::new();
    for record in line.result.commands.iter().filter_map(record) {
        notices.extend(record.remarks.iter().map(|remark| Notice {
            severity: Severity::Remark,
            message: remark.message.clone(),
            offer: remark.remedy.as_ref().map(|remedy| match remedy {
                Remedy::Flags(title, flags) => (title.to_string(), Rewrite::AddFlags(flags.clone())),
                Remedy::RemoveOptnone => ("Remove optnone".into(), Rewrite::RemoveOptnone),
            }),
        }));
    }
    notices
}

/// What the line uses that `opt` 22 would refuse. `None` if irpad's `opt` did not run.
pub fn not_in_llvm(line: &Line) -> Option<Vec<String>> {
    let mut records = line
        .result
        .commands
        .iter()
        .filter(|command| command.ran == Ran::BuiltIn && !command.is_recorded)
        .filter_map(record)
        .peekable();
    records.peek()?;
    Some(plainly(&records.flat_map(|record| record.not_in_llvm.clone()).collect::<Vec<_>>()))
}
