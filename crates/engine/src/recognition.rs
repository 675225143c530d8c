//! What a pasted text or an opened file is.

use irpad_lit::Obstacle;
use irpad_protocol::MAX_TEXT_BYTES;
use irpad_protocol::jobs::Content;
use irpad_protocol::message::Answer;
use irpad_protocol::pasted::{Interpretation, Recognised};
use irpad_protocol::permalink::Work;
use irpad_tools::IrSettings;

use crate::jobs::Jobs;

pub fn of_text(text: &str, settings: &IrSettings) -> Recognised {
    irpad_readers::read(text, &settings.catalog)
        .map_or(Recognised::Nothing, |reading| Recognised::As(Box::new(reading)))
}

/// For a file that is too large for a test, or is not UTF-8. Only a log or a dump may lose such a byte.
pub fn of_file(content: &Content, jobs: &Jobs, settings: &IrSettings) -> Answer {
    let bytes = content.to_bytes().unwrap_or_default();
    if irpad_readers::is_bitcode(&bytes) {
        return of_bitcode(&bytes, jobs);
    }
    let fits = |work: &Work| work.is_printout && work.text.len() <= MAX_TEXT_BYTES;
    Answer::Recognised(match of_text(&irpad_source::lossy_text(&bytes), settings) {
        Recognised::As(reading) if reading.work.as_ref().is_some_and(fits) => Recognised::As(reading),
        _ => Recognised::Nothing,
    })
}

fn of_bitcode(bitcode: &[u8], jobs: &Jobs) -> Answer {
    let (note, work) = match jobs.disassemble(bitcode) {
        None => return Answer::Recognised(Recognised::Bitcode),
        Some(Err(Obstacle::Waiting)) => return Answer::Wants(jobs.ledger().wanted),
        Some(Err(Obstacle::Cannot(cause) | Obstacle::GaveUp(cause))) => {
            (format!("The bitcode was not read: {}.", cause.trim_end_matches('.')), None)
        }
        Some(Ok((text, maker))) => {
            (format!("Turned the bitcode into text, with {maker}."), Some(Work::new(text)))
        }
    };
    Answer::Recognised(Recognised::As(Box::new(Interpretation { note, work })))
}
