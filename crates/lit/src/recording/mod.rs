//! Output that was pasted or captured, standing in for commands that irpad cannot run.
//!
//! A recording is what one FileCheck reads, however many commands and temporary files led to it. One that a
//! toolchain made may also be what a pipeline without FileCheck printed, and how it ended.

mod capture;
mod fingerprint;
mod first_form;
mod hash;
mod readable;

pub use capture::capture;
pub use fingerprint::reads_ir;
pub(crate) use fingerprint::{Fingerprints, Step};
use irpad_tools::IrSettings;
use rustc_hash::FxHashSet;

use crate::{LineResult, Script, run_in_memory};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recording {
    /// [`Slot::command`] when it was made.
    pub command: String,
    /// [`Slot::input`] when it was made.
    pub input: String,
    pub output: String,
    /// How the command failed, if it was seen to. Checks that hold do not make up for that.
    pub failure: Option<String>,
    /// The toolchain that ran the command, if the page did.
    pub maker: Option<String>,
    /// Why the output may differ from that of the tool that the command names.
    pub estimate: Option<String>,
}

/// A place where a recording fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// One shell line that prints what belongs here: `llvm-spirv %s -o %t.spv && spirv-dis %t.spv`.
    pub command: String,
    /// The commands in it, as [`CommandResult::text`](crate::CommandResult::text) has them.
    pub sources: Vec<String>,
    /// A fingerprint of all that `command` can read, directives aside. The page, which asks for
    /// [full records](irpad_tools::IrSettings::has_full_records) on each key, gets none where no recording is needed or given.
    pub input: String,
    /// What irpad lacks to run `command` itself.
    pub lacks: Vec<String>,
    pub recorded: Recorded,
}

/// The numbers index the recordings that were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    Nothing,
    Fresh(usize),
    /// Its command or its input has changed since, so it was not used.
    OutOfDate(usize),
}

impl Recorded {
    pub(crate) fn find(
        command: &str,
        recordings: &[Recording],
        mut is_fresh: impl FnMut(&str) -> bool,
    ) -> Self {
        let fresh = recordings.iter().rposition(|r| r.command == command && is_fresh(&r.input));
        let old = || recordings.iter().rposition(|r| r.command == command).map(Self::OutOfDate);
        fresh.map(Self::Fresh).or_else(old).unwrap_or(Self::Nothing)
    }
}

impl Slot {
    /// Whether the line cannot be checked without a recording.
    pub fn is_needed(&self) -> bool {
        !self.lacks.is_empty()
    }

    pub fn is_filled(&self) -> bool {
        matches!(self.recorded, Recorded::Fresh(_))
    }

    /// The recording that fills this slot with `output`.
    pub fn fill(&self, output: String) -> Recording {
        Recording { command: self.command.clone(), input: self.input.clone(), output, ..Recording::default() }
    }
}

/// A recording whose command no line has any more is shown as out of date at the empty slot most like it.
pub(crate) fn adopt_orphans(results: &mut [LineResult], recordings: &[Recording]) {
    let commands = results.iter().flat_map(|line| &line.commands);
    let of_pipelines = Vec::from_iter(commands.filter_map(|it| Some(it.slot.as_ref()?.command.clone())));
    let inputs =
        results.iter_mut().flat_map(|line| &mut line.commands).flat_map(|command| &mut command.inputs);
    let mut slots: Vec<&mut Slot> = inputs.filter_map(|input| input.slot.as_mut()).collect();
    for (index, orphan) in recordings.iter().enumerate() {
        if of_pipelines.contains(&orphan.command) || slots.iter().any(|slot| slot.command == orphan.command) {
            continue;
        }
        let words: FxHashSet<&str> = orphan.command.split(' ').collect();
        let likeness = |slot: &&mut &mut Slot| words.intersection(&slot.command.split(' ').collect()).count();
        let empty = slots.iter_mut().filter(|slot| slot.is_needed() && slot.recorded == Recorded::Nothing);
        if let Some(slot) = empty.rev().max_by_key(likeness) {
            slot.recorded = Recorded::OutOfDate(index);
        }
    }
}

/// The present form of a fingerprint from the first release, if it is one and the recording is fresh in `test`.
/// The old form stays fresh through changes that the present one notices, so store the result in its place.
pub fn migrate_fingerprint(test: &str, recording: &Recording) -> Option<String> {
    if !first_form::is_its_form(&recording.input) {
        return None;
    }
    let recordings = std::slice::from_ref(recording);
    let results = run_in_memory(test, &Script::parse(test), recordings, &IrSettings::minimal());
    let slot = results.iter().flat_map(LineResult::slots).find(|slot| slot.recorded == Recorded::Fresh(0))?;
    Some(slot.input.clone())
}
