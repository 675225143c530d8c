//! irpad and LLVM side by side: the same tool, from either.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::llvm::Llvm;
use crate::process::{Run, command};

pub const EXPANDER: &str = "-passes=pre-isel-intrinsic-lowering";

pub struct Contest {
    irpad: PathBuf,
    llvm: Llvm,
}

impl Contest {
    /// Finds LLVM and builds irpad for release.
    pub fn prepare() -> Result<Self> {
        let llvm = Llvm::find()?;
        command("cargo").args(["build", "--release", "--package", "irpad"]).run()?;
        let metadata = command("cargo").args(["metadata", "--no-deps", "--format-version=1"]).read()?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let target = metadata["target_directory"].as_str().context("cargo names no target folder")?;
        Ok(Self { irpad: PathBuf::from(target).join(format!("release/irpad{EXE_SUFFIX}")), llvm })
    }

    /// LLVM's `opt` or `FileCheck`, then irpad's.
    pub fn both(&self, tool: &str) -> [Command; 2] {
        let mut ours = command(&self.irpad);
        ours.arg(tool.to_lowercase());
        [self.llvm.tool(tool), ours]
    }
}
