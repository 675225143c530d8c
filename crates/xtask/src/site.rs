//! Building and serving the playground, both through Trunk.

use std::fs;

use anyhow::{Context, Result};

use crate::process::{Run, command, root};
use crate::toolchain;

pub fn build() -> Result<()> {
    install_packages()?;
    toolchain::trunk("build")?.arg("--release").run()
}

pub fn serve(port: u16) -> Result<()> {
    install_packages()?;
    toolchain::trunk("serve")?.args(["--release", "--port", &port.to_string()]).run()
}

pub fn install_packages() -> Result<()> {
    which::which("npm").ok().context("npm is needed: install Node.js 20 or later")?;
    let modified = |file| fs::metadata(root().join(file)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        command("npm").args(["ci", "--no-audit", "--no-fund"]).run()?;
    }
    Ok(())
}
