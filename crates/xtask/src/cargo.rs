//! Asking Cargo where things are.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{Run, command};

/// Runs a `cargo build` of one program, and gives the program's path.
pub fn build_program(build: &mut Command) -> Result<PathBuf> {
    let messages = build.arg("--message-format=json-render-diagnostics").read()?;
    let program = |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().rev().find_map(program).context("cargo built no program")
}

pub fn target_folder() -> Result<PathBuf> {
    let metadata = command("cargo").args(["metadata", "--no-deps", "--format-version=1"]).read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    Ok(metadata["target_directory"].as_str().context("cargo names no target folder")?.into())
}

/// This machine's target triple.
pub fn host() -> Result<String> {
    Ok(command("rustc").args(["--print", "host-tuple"]).read()?.trim().into())
}
