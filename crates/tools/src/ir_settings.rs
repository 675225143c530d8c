use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use irpad_ir::intrinsics::Catalog;

use crate::Interpreter;

/// How a host wants IR to be read. The default refers to no target's table, no decoder and no interpreter,
/// which keeps them out of the page's first download.
#[derive(Clone)]
pub struct IrSettings {
    pub catalog: Catalog,
    /// From a file's bytes to those that the parser reads.
    pub decode: fn(Vec<u8>) -> io::Result<Vec<u8>>,
    /// The longest input, in bytes.
    pub size_limit: usize,
    pub interpreter: Option<Interpreter>,
    /// How many steps `irpad run` takes before it gives up, unless a flag says otherwise.
    pub step_limit: u64,
    /// Whether `opt` also prints the module before its passes, for a diff.
    pub prints_input: bool,
}

impl Default for IrSettings {
    fn default() -> Self {
        Self {
            catalog: Catalog::default(),
            decode: Ok,
            size_limit: 64 << 20,
            interpreter: None,
            step_limit: 20_000_000,
            prints_input: false,
        }
    }
}

impl IrSettings {
    pub fn for_command_line() -> Self {
        Self {
            catalog: Catalog::complete(),
            decode,
            interpreter: Some(Interpreter::LINKED),
            size_limit: 512 << 20,
            step_limit: 1_000_000_000,
            prints_input: false,
        }
    }
}

/// Drops a byte-order mark and, after one for UTF-16, converts the text. All other bytes stay as they are.
fn decode(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(bytes.len());
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(&bytes[..])
        .read_to_end(&mut text)?;
    Ok(text)
}
