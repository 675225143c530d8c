//! Writes a test's checks from what its `opt` lines print, byte for byte as LLVM 21's `update_test_checks.py` does.
//!
//! `runs` gets the outputs, `outputs` finds what each prefix can check, `writer` turns that into check lines with
//! the help of `variables` and `names`, and `layout` puts those in the test.

mod add_check;
mod check_line;
mod globals;
mod layout;
mod names;
mod options;
mod outputs;
mod runs;
mod values;
mod variables;
mod writer;

pub use add_check::{Matched, add_check};

use irpad_tools::IrSettings;

use self::options::Options;
use self::outputs::Outputs;
use crate::{Memory, Paths, Recording, System};

pub struct Updated {
    pub text: String,
    /// Lines that were skipped, and checks that may not hold.
    pub warnings: Vec<String>,
}

/// Where a line needs something that irpad lacks, its recording serves if that is up to date.
pub fn update_checks(
    test: &str,
    paths: Paths,
    system: &mut dyn System,
    recordings: &[Recording],
) -> Result<Updated, String> {
    let lines: Vec<&str> = test.trim_start_matches('\u{feff}').lines().map(str::trim_end).collect();
    let options = Options::of_test(lines.first().unwrap_or(&""))?;
    let mut warnings = Vec::new();
    let runs = runs::run_all(test, &options.tool, paths, system, recordings, &mut warnings)?;
    let outputs = Outputs::collect(&runs, &options, &mut warnings)?;
    let text = layout::rewrite(&lines, options, &outputs, &mut warnings)?;
    Ok(Updated { text, warnings })
}

pub fn update_checks_in_memory(
    test: &str,
    recordings: &[Recording],
    ir_settings: &IrSettings,
) -> Result<Updated, String> {
    update_checks(test, Memory::paths(), &mut Memory::new(test, ir_settings), recordings)
}
