//! xz for the Wasm that the first verdict waits for. It is a fifth smaller than gzip, which is all that many static
//! hosts offer. `www/build.ts` calls this, and `www/src/packed.ts` undoes it.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use lzma_rust2::{CheckType, XzOptions, XzWriter};

/// Replaces `FILE` with `FILE.xz`.
pub fn run(file: &Path) -> Result<()> {
    let bytes = fs::read(file)?;
    let mut options = XzOptions::with_preset(9);
    options.set_check_sum_type(CheckType::Crc32);
    // The browser allocates a dictionary of this size, and Wasm has no alignment to take note of.
    options.lzma_options.dict_size = bytes.len().next_power_of_two().try_into()?;
    options.lzma_options.pb = 0;
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(&bytes)?;
    fs::write(file.with_added_extension("xz"), writer.finish()?)?;
    Ok(fs::remove_file(file)?)
}
