use std::io::{self, Read};
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use irpad_ir::intrinsics::Catalog;
use irpad_passes::{CORE_PASSES, PASSES, Pass};

use crate::{Interpreter, KeptRuns};

/// How a host wants IR to be read, and what it can do with it.
#[derive(Clone)]
pub struct IrSettings {
    pub catalog: Catalog,
    /// From a file's bytes to those that the parser reads.
    pub decode: fn(Vec<u8>) -> io::Result<Vec<u8>>,
    /// The longest input, in bytes.
    pub size_limit: usize,
    pub passes: &'static [Pass],
    pub interpreter: Option<Interpreter>,
    /// How many steps `irpad run` takes before it gives up, unless a flag says otherwise.
    pub step_limit: u64,
    /// Whether the tools' records hold what the page shows: the module before `opt`'s passes, and FileCheck's report.
    pub has_full_records: bool,
    /// Where `opt` keeps its results, and looks for them before it runs.
    pub kept_runs: Option<Rc<KeptRuns>>,
}

impl Default for IrSettings {
    fn default() -> Self {
        Self { passes: PASSES, ..Self::minimal() }
    }
}

impl IrSettings {
    /// Refers to no target's table, decoder, interpreter or further pass, which keeps them out of the page's
    /// first download.
    pub fn minimal() -> Self {
        Self {
            catalog: Catalog::default(),
            decode: Ok,
            size_limit: 64 << 20,
            passes: CORE_PASSES,
            interpreter: None,
            step_limit: 20_000_000,
            has_full_records: false,
            kept_runs: None,
        }
    }

    pub fn for_command_line() -> Self {
        Self {
            catalog: Catalog::complete(),
            decode,
            passes: PASSES,
            interpreter: Some(Interpreter::LINKED),
            size_limit: 512 << 20,
            step_limit: 1_000_000_000,
            has_full_records: false,
            kept_runs: None,
        }
    }
}

/// Drops a byte-order mark and, after one for UTF-16, converts the text. All other bytes stay as they are.
fn decode(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    // A copy of a large module would be a twentieth of the run.
    if encoding_rs::Encoding::for_bom(&bytes).is_none() {
        return Ok(bytes);
    }
    let mut text = Vec::with_capacity(bytes.len());
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(&bytes[..])
        .read_to_end(&mut text)?;
    Ok(text)
}
