//! A toolchain's results as recordings, for a reader who has only the built-in tools.

use irpad_tools::IrSettings;

use super::{Recording, Slot};
use crate::{CommandResult, LineResult, Memory, Provenance, Ran, Runner, Script};

/// A recorded failure skips commands, which changes the fingerprints of later ones. Each round settles one such.
const MAX_ROUNDS: usize = 16;

/// The maker of what the reader lacks though no program had a part in it: a file beside the test, or an error in the IR.
const BUILT_IN: &str = "irpad";

/// The recordings that give each line of a test what it got in `results`. `old` are those that `results` had; they
/// stay unless a new one has their command.
pub fn capture(
    text: &str,
    script: &Script,
    results: &[&LineResult],
    old: &[Recording],
    ir_settings: &IrSettings,
) -> Vec<Recording> {
    // Without full records, every slot has a fingerprint.
    let ir_settings = IrSettings { has_full_records: false, kept_runs: None, ..ir_settings.clone() };
    let mut all = old.to_vec();
    for _ in 0..MAX_ROUNDS {
        let (mut memory, mut new) = (Memory::new(text, &ir_settings), Vec::new());
        let mut reader = Runner::new(text, script, Memory::paths(), &mut memory, &all);
        reader.has_pipeline_slots = true;
        for (line, real) in script.runs.iter().zip(results) {
            for recording in fill(&reader.run(line), real) {
                add(&mut new, recording);
            }
        }
        let kept = old.iter().filter(|old| new.iter().all(|new| new.command != old.command));
        let next = [Vec::from_iter(kept.cloned()), new].concat();
        if next == std::mem::replace(&mut all, next.clone()) {
            break;
        }
    }
    all
}

/// Two readers may share a slot. It is an estimate if it is one for either.
fn add(recordings: &mut Vec<Recording>, new: Recording) {
    match recordings.iter_mut().find(|it| (&it.command, &it.input) == (&new.command, &new.input)) {
        Some(known) => known.estimate = known.estimate.take().or(new.estimate),
        None => recordings.push(new),
    }
}

/// Fills the slots of a line as the reader runs it from the line as it really ran.
fn fill(as_read: &LineResult, real: &LineResult) -> Vec<Recording> {
    let (mut recordings, mut unseen) = (Vec::new(), as_read.commands.iter());
    for pipeline in real.commands.split_inclusive(|command| !command.is_piped) {
        for (index, real) in pipeline.iter().enumerate() {
            let Some(command) = unseen.find(|command| command.text == real.text) else { return recordings };
            let mut record = |slot: &Slot, output: &[u8], made: &Provenance, sources: &[CommandResult]| {
                if !matches!(real.ran, Ran::No(_)) && (made.maker.is_some() || slot.is_needed()) {
                    let mut sources = sources.iter().filter(|it| slot.sources.contains(&it.text));
                    recordings.push(Recording {
                        failure: sources.find_map(|source| source.failure.clone()),
                        maker: Some(made.maker.clone().unwrap_or_else(|| BUILT_IN.into())),
                        estimate: real.provenance.estimate.clone(),
                        ..slot.fill(String::from_utf8_lossy(output).into())
                    });
                }
            };
            for (input, real) in command.inputs.iter().zip(&real.inputs) {
                let is_recorded = real.slot.as_ref().is_some_and(Slot::is_filled);
                if let Some(slot) = input.slot.as_ref().filter(|_| !is_recorded) {
                    record(slot, &real.bytes, &real.provenance, &pipeline[..index]);
                }
            }
            if let Some(slot) = command.slot.as_ref().filter(|_| !real.is_recorded) {
                let is_shown = !real.is_redirected && str::from_utf8(&real.stdout).is_ok();
                record(slot, if is_shown { &real.stdout } else { &[] }, &real.provenance, pipeline);
            }
        }
    }
    recordings
}
