//! The installed LLVM 22, which is the reference for tables and benchmarks.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{Run, command};

pub struct Llvm {
    bin: PathBuf,
}

impl Llvm {
    /// Asks `$LLVM_CONFIG`, or else `llvm-config-22` or `llvm-config`.
    pub fn find() -> Result<Self> {
        let names = match env::var_os("LLVM_CONFIG") {
            Some(path) => vec![path],
            None => vec!["llvm-config-22".into(), "llvm-config".into()],
        };
        let is_22 =
            |name: &_| command(name).arg("--version").read().is_ok_and(|text| text.starts_with("22."));
        let config = names.into_iter().find(is_22).context(
            "LLVM 22 is needed: install it (on Debian, `sudo apt-get install llvm-22-dev llvm-22-tools`), \
             or set LLVM_CONFIG to its `llvm-config`",
        )?;
        Ok(Self { bin: command(config).arg("--bindir").read()?.trim().into() })
    }

    pub fn tool(&self, name: &str) -> Command {
        command(self.bin.join(name))
    }

    pub fn include_folder(&self) -> Result<PathBuf> {
        Ok(self.tool("llvm-config").arg("--includedir").read()?.trim().into())
    }
}
