//! irpad and LLVM side by side: the same tool, from either.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo;
use crate::llvm::Llvm;
use crate::process::command;

pub const EXPANDER: &str = "-passes=pre-isel-intrinsic-lowering";

pub struct Contest {
    irpad: PathBuf,
    llvm: Llvm,
}

impl Contest {
    /// Finds LLVM and builds irpad for release.
    pub fn prepare() -> Result<Self> {
        let llvm = Llvm::find()?;
        let irpad = cargo::build_program(command("cargo").args(["build", "--release", "--package=irpad"]))?;
        Ok(Self { irpad, llvm })
    }

    /// Finds LLVM, to set beside an irpad that is built already.
    pub fn of(irpad: &Path) -> Result<Self> {
        let irpad = which::which(irpad).with_context(|| irpad.display().to_string())?;
        Ok(Self { irpad: std::path::absolute(irpad)?, llvm: Llvm::find()? })
    }

    pub fn irpad(&self) -> &Path {
        &self.irpad
    }

    pub fn llvm(&self) -> &Llvm {
        &self.llvm
    }

    /// LLVM's `opt` or `FileCheck`, then irpad's.
    pub fn both(&self, tool: &str) -> [Command; 2] {
        let mut ours = command(&self.irpad);
        ours.arg(tool.to_lowercase());
        [self.llvm.tool(tool), ours]
    }
}
