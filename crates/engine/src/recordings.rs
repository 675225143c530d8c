//! What became of the work's recordings.

use irpad_lit::{self as lit, Recorded, Slot};
use irpad_protocol::message::Successor;
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::report::RecordingState;

pub fn state(slot: &Slot) -> RecordingState {
    match slot.recorded {
        Recorded::Nothing => RecordingState::Missing,
        Recorded::Fresh(index) => RecordingState::Current(index as u32),
        Recorded::OutOfDate(index) => RecordingState::OutOfDate(index as u32),
    }
}

pub fn for_lit(Recording { command, input, output, failure, .. }: &Recording) -> lit::Recording {
    // FileCheck reads both line endings alike, and an editor would show the difference.
    let output = output.replace("\r\n", "\n");
    lit::Recording { command: command.clone(), input: input.clone(), output, failure: failure.clone() }
}

/// For each recording of an earlier release that is up to date.
pub fn fingerprints(stored: &Work) -> Vec<Successor> {
    let successor = |recording: &Recording| {
        let new = lit::migrate_fingerprint(&stored.text, &for_lit(recording))?;
        Some(Successor { command: recording.command.clone(), old: recording.input.clone(), new })
    };
    stored.recordings.iter().filter_map(successor).collect()
}
