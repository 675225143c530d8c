//! A Chromium for the scripts that drive the built site.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::process::{Run, command};
use crate::site;

const SETTING: &str = "IRPAD_CHROMIUM";

/// Builds the site, then runs a script of `package.json` on it.
pub fn run_script(name: &str) -> Result<()> {
    site::build()?;
    let chromium =
        env::var_os(SETTING).map(PathBuf::from).or_else(on_path).map_or_else(install, Ok).with_context(
            || format!("Chromium is needed: run `sudo apt-get install chromium`, or set {SETTING} to one"),
        )?;
    command("npm").args(["run", name]).env(SETTING, chromium).run()
}

fn on_path() -> Option<PathBuf> {
    ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(|name| which::which(name).ok())
}

fn install() -> Result<PathBuf> {
    // Debian's package brings the libraries that a bare system lacks, but only root may install it.
    let is_debian =
        std::fs::read_to_string("/etc/os-release").is_ok_and(|text| text.contains("\nID=debian\n"));
    if is_debian && command("id").arg("-u").read()?.trim() == "0" {
        command("apt-get").arg("update").run()?;
        command("apt-get").args(["install", "--yes", "--no-install-recommends", "chromium"]).run()?;
        return on_path().context("the package has no `chromium`");
    }
    command("npx").args(["playwright", "install", "--no-shell", "chromium"]).run()?;
    let location = "require('@playwright/test').chromium.executablePath()";
    Ok(command("node").args(["--print", location]).read()?.trim().into())
}
