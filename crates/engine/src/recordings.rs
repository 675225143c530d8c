//! What became of the work's recordings.

use irpad_lit::{Recorded, Slot};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::RecordingState;

pub fn state(slot: &Slot) -> RecordingState {
    match slot.recorded {
        Recorded::Nothing => RecordingState::Missing,
        Recorded::Fresh(index) => RecordingState::Current(index as u32),
        Recorded::OutOfDate(index) => RecordingState::OutOfDate(index as u32),
    }
}

/// Each fingerprint of an earlier release that has a successor, with that successor. None has one yet.
pub fn fingerprints(_stored: &Work) -> Vec<(String, String)> {
    Vec::new()
}
