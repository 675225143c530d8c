//! Lists the files of the playground for `irpad serve`. Without the feature `site` there are none.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Names a site that is built already, as a path from the top of the checkout.
const READY_MADE: &str = "IRPAD_SITE";
const NOT_SOURCES: [&str; 4] = [".git", "dist", "node_modules", "target"];
/// What Cargo tells a build script about the host's build, or a user meant for that build alone.
const NOT_INHERITED: [&str; 8] = [
    "CARGO_BUILD_TARGET",
    "CARGO_CFG_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_FEATURE_",
    "CARGO_MAKEFLAGS",
    "RUSTC",
    "RUSTDOC",
    "RUSTFLAGS",
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Err(error) = write_table() {
        eprintln!("cannot build the playground into irpad: {error}");
        std::process::exit(1);
    }
}

fn write_table() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut rows = String::new();
    if cfg!(feature = "site") {
        let site = site(&out)?;
        for file in files_in(&site, &[])? {
            let address = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            writeln!(rows, "({address:?}, include_bytes!({:?})),", site.join(file))?;
        }
    }
    Ok(fs::write(out.join("site.rs"), format!("&[{rows}]"))?)
}

fn site(out: &Path) -> Result<PathBuf> {
    let root =
        Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).ok_or("this crate is not in crates/")?;
    println!("cargo::rerun-if-env-changed={READY_MADE}");
    let site = match env::var_os(READY_MADE) {
        Some(path) => {
            watch(&root.join(&path));
            root.join(path)
        }
        None => build(root, &out.join("checkout"))?,
    };
    if site.join("index.html").is_file() {
        Ok(site)
    } else {
        Err(format!("{site:?} has no index.html").into())
    }
}

/// Builds in a copy, since the checkout may be Cargo's own, shared or read-only, and its target folder is locked.
fn build(root: &Path, copy: &Path) -> Result<PathBuf> {
    if copy.exists() {
        fs::remove_dir_all(copy)?;
    }
    for file in files_in(root, &NOT_SOURCES)? {
        watch(&root.join(&file));
        fs::create_dir_all(copy.join(&file).with_file_name(""))?;
        // Unlike `fs::copy`, this leaves the copy writable.
        fs::write(copy.join(&file), fs::read(root.join(&file))?)?;
    }
    let mut cargo = Command::new(env::var("CARGO")?);
    for (name, _) in env::vars_os() {
        if NOT_INHERITED.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    // A target folder from the user's settings would be the locked one again.
    let target = copy.with_file_name("target");
    cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
    // Cargo reads a build script's standard output as instructions.
    let status = cargo.args(["xtask", "dist"]).current_dir(copy).stdout(io::stderr()).status()?;
    if status.success() {
        Ok(copy.join("dist"))
    } else {
        Err("`cargo xtask dist` failed, as shown above".into())
    }
}

/// The sorted paths from `top` of all files below it, but for what is `skipped` or a target folder.
fn files_in(top: &Path, skipped: &[&str]) -> Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = pending.pop() {
        for entry in top.join(&folder).read_dir()? {
            let path = folder.join(entry?.file_name());
            if skipped.iter().any(|name| path == Path::new(name))
                || top.join(&path).join("CACHEDIR.TAG").exists()
            {
                continue;
            }
            if top.join(&path).is_dir() { pending.push(path) } else { files.push(path) }
        }
    }
    files.sort();
    Ok(files)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
