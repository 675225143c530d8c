//! What `opt` prints, refuses and makes of a file.

use anyhow::Result;

use super::trial::Side::{Irpad, Llvm};
use super::trial::Trial;
use crate::contest::EXPANDER;

/// What the expander is told to do with the EVL and with the operation, besides asking the target.
const VP_MODES: [[&str; 2]; 4] =
    [["Convert", "Convert"], ["Discard", "Convert"], ["Convert", "Legal"], ["Discard", "Legal"]];

type Condition = fn(&Trial, &str) -> bool;

/// Each pass, and which files it is made for.
const PASSES: [(&str, Condition); 10] = [
    ("adce", |_, _| true),
    ("dce", |_, _| true),
    ("instnamer", |_, _| true),
    ("mem2reg", |_, ir| ir.contains(" = alloca ")),
    ("lower-switch", |_, ir| ir.contains("  switch ")),
    ("expand-reductions", |_, ir| ir.contains("@llvm.vector.reduce.")),
    ("scalarize-masked-mem-intrin", |_, ir| ir.contains("@llvm.masked.") || ir.contains(".histogram.")),
    ("structurizecfg", |_, ir| has_plain_branches(ir)),
    ("amdgpu-annotate-uniform", is_for_amdgpu),
    ("si-annotate-control-flow", |trial, ir| is_for_amdgpu(trial, ir) && has_plain_branches(ir)),
];

pub fn printing(trial: &mut Trial) -> Result<()> {
    let ours = trial.opt(Irpad, &[])?;
    if trial.printed.is_some() {
        trial.note("Parse and print", &["opt -S"], ours.output() == trial.printed);
        return Ok(());
    }
    let theirs = trial.opt(Llvm, &[])?;
    if theirs.status == Some(1) {
        let [line, our_line] = [&theirs, &ours].map(|it| it.error_places().first().map(|place| place.0));
        trial.note("Refusals", &["opt -S"], ours.status == Some(1) && (line.is_none() || line == our_line));
    }
    Ok(())
}

pub fn expansion(trial: &mut Trial) -> Result<()> {
    if !trial.printed.as_deref().is_some_and(has_vp_call) {
        return Ok(());
    }
    let overrides = VP_MODES.map(|[evl, mask]| {
        [
            format!("-expandvp-override-evl-transform={evl}"),
            format!("-expandvp-override-mask-transform={mask}"),
        ]
    });
    let forced = overrides.iter().map(|[evl, mask]| vec![EXPANDER, evl, mask]);
    for flags in [vec![EXPANDER]].into_iter().chain(forced) {
        if let Some(theirs) = trial.opt(Llvm, &flags)?.output() {
            trial.note("VP expansion", &flags, trial.opt(Irpad, &flags)?.output() == Some(theirs));
        }
    }
    let flags = ["-passes=expand-vp"];
    let is_complete = match trial.opt(Irpad, &flags)?.output() {
        Some(ir) => !has_vp_call(&ir) && trial.run(Llvm, "opt", &["-S"], ir.as_bytes())?.status == Some(0),
        None => false,
    };
    trial.note("VP expansion by `expand-vp`: valid and complete", &flags, is_complete);
    Ok(())
}

/// A file counts for a pass only if one side or the other changes it.
pub fn passes(trial: &mut Trial) -> Result<()> {
    let Some(printed) = trial.printed.clone().filter(|ir| ir.contains("\ndefine ")) else { return Ok(()) };
    for (pass, _) in PASSES.iter().filter(|(_, suits)| suits(trial, &printed)).collect::<Vec<_>>() {
        let pipeline = format!("-passes={pass}");
        let lacks_target = (pass.starts_with("amdgpu-") || pass.starts_with("si-")) && !has_triple(&printed);
        let target = if lacks_target { &["-mtriple=amdgcn-amd-amdhsa"][..] } else { &[] };
        let flags = [target, &[&pipeline]].concat();
        let Some(theirs) = trial.opt(Llvm, &flags)?.output() else { continue };
        let ours = trial.opt(Irpad, &flags)?.output();
        let before = if lacks_target { trial.opt(Llvm, target)?.stdout } else { printed.clone() };
        if theirs != before || ours.as_ref() != Some(&before) {
            let agreed =
                ours.is_some_and(|ours| with_sorted_predecessors(&ours) == with_sorted_predecessors(&theirs));
            trial.note(&format!("Pass `{pass}`"), &flags, agreed);
        }
    }
    Ok(())
}

fn has_vp_call(ir: &str) -> bool {
    let names_one = |line: &str| line.contains("@llvm.vp.") || line.contains("@llvm.experimental.vp.");
    ir.lines().any(|line| line.starts_with("  ") && line.contains("call ") && names_one(line))
}

/// On any other branch, the output of the passes for structured control flow is meaningless.
fn has_plain_branches(ir: &str) -> bool {
    ir.contains("  br ")
        && ![" switch ", " invoke ", " indirectbr ", " callbr "].iter().any(|word| ir.contains(word))
}

fn has_triple(ir: &str) -> bool {
    ir.contains("\ntarget triple = ")
}

/// Many tests name their target only in a `RUN:` line.
fn is_for_amdgpu(trial: &Trial, ir: &str) -> bool {
    ir.contains("\ntarget triple = \"amdgcn")
        || !has_triple(ir) && String::from_utf8_lossy(&trial.text).contains("amdgcn")
}

/// The order in a `; preds =` comment shows only the order of a pass's edits.
fn with_sorted_predecessors(ir: &str) -> Vec<(&str, Vec<&str>)> {
    let mut lines = Vec::new();
    for line in ir.split('\n') {
        let (code, comment) = line.split_once("; preds = ").unwrap_or((line, ""));
        let mut predecessors: Vec<_> = comment.split(", ").collect();
        predecessors.sort_unstable();
        lines.push((code, predecessors));
    }
    lines
}
