//! Output that was pasted or captured, standing in for commands that irpad cannot run.
//!
//! A recording is what one FileCheck reads, however many commands and temporary files led to it.

use rustc_hash::FxHashSet;

use crate::LineResult;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recording {
    /// [`Slot::command`] when it was made.
    pub command: String,
    /// [`Slot::input`] when it was made.
    pub input: String,
    pub output: String,
    /// How the command failed, if it was seen to. Checks that hold do not make up for that.
    pub failure: Option<String>,
}

/// A place where a recording fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// One shell line that prints what belongs here: `llvm-spirv %s -o %t.spv && spirv-dis %t.spv`.
    pub command: String,
    /// The commands in it, as [`CommandResult::text`](crate::CommandResult::text) has them.
    pub sources: Vec<String>,
    /// A fingerprint of the test, comments aside.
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
    pub(crate) fn find(command: &str, input: &str, recordings: &[Recording]) -> Self {
        let fresh = recordings.iter().rposition(|r| r.command == command && r.input == input);
        let old = || recordings.iter().rposition(|r| r.command == command).map(Self::OutOfDate);
        fresh.map(Self::Fresh).or_else(old).unwrap_or(Self::Nothing)
    }
}

impl Slot {
    /// Whether the line cannot be checked without a recording.
    pub fn is_needed(&self) -> bool {
        !self.lacks.is_empty()
    }

    /// The recording that fills this slot with `output`.
    pub fn fill(&self, output: String) -> Recording {
        Recording { command: self.command.clone(), input: self.input.clone(), output, failure: None }
    }
}

/// A recording whose command no line has any more is shown as out of date at the empty slot most like it.
pub(crate) fn adopt_orphans(results: &mut [LineResult], recordings: &[Recording]) {
    let inputs =
        results.iter_mut().flat_map(|line| &mut line.commands).flat_map(|command| &mut command.inputs);
    let mut slots: Vec<&mut Slot> = inputs.filter_map(|input| input.slot.as_mut()).collect();
    for (index, orphan) in recordings.iter().enumerate() {
        if slots.iter().any(|slot| slot.command == orphan.command) {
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

/// FNV-1a of the test's lines, without comments, blank lines and trailing space. Links store it, so it is fixed.
pub(crate) fn fingerprint(text: &str, comment_marker: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines().map(|line| code(line, comment_marker).trim_end());
    let bytes = lines.filter(|line| !line.is_empty()).flat_map(|line| line.bytes().chain(*b"\n"));
    let hash = bytes
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

/// A line without its comment. In doubt text is kept, which can only make a recording out of date too soon.
fn code<'a>(line: &'a str, marker: &str) -> &'a str {
    let start = line.trim_start();
    let is_comment = match marker {
        // `split-file` reads these.
        _ if line.trim_start_matches([';', '/', '#']).starts_with("--- ") => false,
        "" => start.starts_with("RUN:") || start.starts_with("CHECK"),
        // MIR has both kinds, and `#define` is neither.
        "#" => start == "#" || start.starts_with("# ") || start.starts_with("##") || start.starts_with(';'),
        // Updating the checks also indents the IR anew.
        _ if marker.starts_with(';') => return before_comment(start, ";"),
        _ if marker.starts_with("//") => return before_comment(line, "//"),
        _ => start.starts_with(marker),
    };
    if is_comment { "" } else { line }
}

fn before_comment<'a>(line: &'a str, marker: &str) -> &'a str {
    let mut starts = memchr::memchr_iter(marker.as_bytes()[0], line.as_bytes());
    match starts.find(|&at| line[at..].starts_with(marker)) {
        // After a quote the marker may be part of a string.
        Some(at) if line[..at].matches('"').count().is_multiple_of(2) && !line[..at].contains("\\\"") => {
            &line[..at]
        }
        _ => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_and_line_endings_leave_the_fingerprint_alone() {
        assert_eq!(fingerprint("a", ";"), "089bdc07b544e7b2");
        assert_eq!(fingerprint("\u{feff}; x\r\n\r\na ; y\r\n", ";"), fingerprint("a", ";"));
        assert_eq!(fingerprint("# x\na\n  ; y", "#"), fingerprint("a", "#"));
        for (one, other, marker) in
            [("c\";a\"", "c\";b\"", ";"), (";--- a", ";--- b", ";"), ("mov #1", "mov #2", "#")]
        {
            assert_ne!(fingerprint(one, marker), fingerprint(other, marker));
        }
    }
}
