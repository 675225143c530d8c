//! The release archive for this platform.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::process::{Run, command, root};
use crate::{cargo, site};

/// A site that is built already. The command line's build script reads it too.
const READY_MADE: &str = "IRPAD_SITE";
/// Each shell, and the name under which it looks for irpad's completions.
const COMPLETIONS: [(&str, &str); 4] =
    [("bash", "irpad.bash"), ("fish", "irpad.fish"), ("powershell", "_irpad.ps1"), ("zsh", "_irpad")];

pub fn run() -> Result<()> {
    let site = match std::env::var_os(READY_MADE) {
        Some(path) => root().join(path),
        None => site::build().map(|()| root().join("dist"))?,
    };
    let irpad = cargo::build_program(
        command("cargo")
            .args(["build", "--release", "--package=irpad", "--features=site"])
            .env(READY_MADE, &site),
    )?;
    let name = format!("irpad-{}-{}", env!("CARGO_PKG_VERSION"), cargo::host()?);
    let stage = tempfile::tempdir()?;
    fill(&stage.path().join(&name), &irpad, &site)?;

    let archive = cargo::target_folder()?.join(format!("{name}.tar.gz"));
    let unfinished = archive.with_extension("part");
    command("tar").arg("-czf").arg(&unfinished).arg("-C").arg(stage.path()).arg(&name).run()?;
    fs::rename(unfinished, &archive)?;
    println!("{}", archive.display());
    Ok(())
}

fn fill(top: &Path, irpad: &Path, site: &Path) -> Result<()> {
    let program = |name: &str| PathBuf::from(format!("{name}{EXE_SUFFIX}"));
    let bin = top.join("bin");
    copy(irpad, &bin.join(program("irpad")))?;
    for name in ["opt", "FileCheck"] {
        #[cfg(unix)]
        std::os::unix::fs::symlink(program("irpad"), bin.join(program(name)))?;
        #[cfg(not(unix))]
        fs::hard_link(bin.join(program("irpad")), bin.join(program(name)))?;
    }
    fs::create_dir(top.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        fs::write(top.join("completions").join(file), command(irpad).args(["completions", shell]).read()?)?;
    }
    copy(site, &top.join("site"))?;
    ["LICENSE", "README.md", "docs"].iter().try_for_each(|name| copy(&root().join(name), &top.join(name)))
}

/// Copies a file or a whole folder.
fn copy(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let copy: PathBuf = to.iter().chain(entry.path().strip_prefix(from)?).collect();
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::copy(entry.path(), &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        }
    }
    Ok(())
}
