//! Writes the table of LLVM's passes. `irpad_toolchains::in_page::passes` reads it.

use std::fmt::Write;
use std::fs;

use anyhow::Result;

use crate::llvm::Llvm;
use crate::process::{Run, root};

const PATH: &str = "crates/toolchains/src/in_page/passes.txt";

pub fn generate() -> Result<()> {
    let listing = Llvm::find()?.tool("opt").arg("-print-passes").read()?;
    let mut table = "! Written by `cargo xtask tables` from LLVM 22's `opt -print-passes`.\n".to_owned();
    let mut heading = String::new();
    for line in listing.lines() {
        let Some(name) = line.strip_prefix("  ") else {
            heading = line.to_lowercase().replace("loopnest", "loop");
            continue;
        };
        let (unit, kind) = heading.split_once(' ').unwrap_or_default();
        match kind {
            "passes:" => writeln!(table, "{unit} {name}")?,
            "passes with params:" => writeln!(table, "{unit} {}<>", without_parameters(name))?,
            "analyses:" => writeln!(table, "{unit} require<{name}>\n{unit} invalidate<{name}>")?,
            _ => {}
        }
    }
    Ok(fs::write(root().join(PATH), table)?)
}

/// A printer's first brackets belong to its name.
fn without_parameters(name: &str) -> &str {
    let skipped = usize::from(name.starts_with("print<"));
    name.match_indices('<').nth(skipped).map_or(name, |(at, _)| &name[..at])
}
