//! What became of the work's recordings.

use irpad_lit::{self as lit, Recorded, Slot};
use irpad_protocol::message::Successor;
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::report::{RecordingState, Verdict};

use crate::test::Test;

pub fn state(slot: &Slot) -> RecordingState {
    match slot.recorded {
        Recorded::Nothing => RecordingState::Missing,
        Recorded::Fresh(index) => RecordingState::Current(index as u32),
        Recorded::OutOfDate(index) => RecordingState::OutOfDate(index as u32),
    }
}

pub fn for_lit(Recording { command, input, output, failure, maker, estimate }: &Recording) -> lit::Recording {
    // FileCheck reads both line endings alike, and an editor would show the difference.
    let output = output.replace("\r\n", "\n");
    lit::Recording {
        command: command.clone(),
        input: input.clone(),
        output,
        failure: failure.clone(),
        maker: maker.clone(),
        estimate: estimate.clone(),
    }
}

/// The work that `test` is a run of, with the toolchain's results as recordings.
pub fn with_results(work: &Work, test: &Test) -> Work {
    // Broken IR is an error without any job.
    if test.ledger.used.is_empty() && !test.verdicts.contains(&Verdict::Error) {
        return work.clone();
    }
    let results = Vec::from_iter(test.lines.iter().map(|line| &line.result));
    let all = lit::capture(test.text, &test.script, &results, &test.recordings, test.settings);
    let for_link = |lit::Recording { command, input, output, failure, maker, estimate }| Recording {
        command,
        input,
        output,
        failure,
        maker,
        estimate,
    };
    Work { recordings: all.into_iter().map(for_link).collect(), ..work.clone() }
}

/// For each recording of an earlier release that is up to date.
pub fn fingerprints(stored: &Work) -> Vec<Successor> {
    let successor = |recording: &Recording| {
        let new = lit::migrate_fingerprint(&stored.text, &for_lit(recording))?;
        Some(Successor { command: recording.command.clone(), old: recording.input.clone(), new })
    };
    stored.recordings.iter().filter_map(successor).collect()
}
