//! Trunk and what it calls, and Z3. A tool on the path is used if it has the right version; any other is installed
//! in the user's cache folder, where a second checkout finds it.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{Run, command, is_installed, root};

const TRUNK: &str = "0.21.14";
const BINARYEN: &str = "121";
const Z3: &str = "5.5.0";
const WASM: &str = "wasm32-unknown-unknown";
/// The oldest Rust that builds irpad and whose Wasm library conda-forge has.
const CONDA_RUST: &str = "1.96.0";

/// A Trunk command that finds all that it needs.
pub fn trunk(subcommand: &str) -> Result<Command> {
    let mut path = SearchPath::current();
    // Prebuilt tools save minutes, and a package mirror is then all the network that is needed.
    let has_conda = is_installed("micromamba");

    path.provide("trunk", TRUNK, |folder| match has_conda {
        true => conda_install(folder, &[format!("trunk={TRUNK}")]),
        false => cargo_install(folder, "trunk", "trunk", TRUNK),
    })?;
    let bindgen = locked_version("wasm-bindgen")?;
    path.provide("wasm-bindgen", &bindgen, |folder| {
        cargo_install(folder, "wasm-bindgen-cli", "wasm-bindgen", &bindgen)
    })?;
    if has_conda {
        path.provide("wasm-opt", BINARYEN, |folder| {
            conda_install(folder, &[format!("binaryen={BINARYEN}")])
        })?;
    }
    if let Err(error) = add_wasm_target() {
        if !has_conda {
            return Err(error.context(format!("Rust's Wasm target is needed: `rustup target add {WASM}`")));
        }
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM}={CONDA_RUST}")];
        path.prepend("rustc", CONDA_RUST, |folder| conda_install(folder, &packages))?;
    }

    let mut trunk = command(path.find("trunk").context("Trunk is not where it was installed")?);
    trunk.arg(subcommand).env("PATH", env::join_paths(&path.0)?).env("IRPAD_XTASK", env::current_exe()?);
    // Otherwise Trunk downloads its own `wasm-opt`.
    if path.has("wasm-opt", BINARYEN) {
        trunk.arg("--offline");
    }
    Ok(trunk)
}

/// The solver's program. Its makers publish it in a Python package.
pub fn z3() -> Result<PathBuf> {
    let mut path = SearchPath::current();
    path.provide("z3", Z3, |folder| {
        let options = ["-m", "pip", "install", "--quiet", "--only-binary=:all:", "--no-deps", "--target"];
        command("python3").args(options).arg(folder).arg(format!("z3-solver=={Z3}")).run()
    })?;
    path.find("z3").context("Z3 is not where it was installed")
}

struct SearchPath(Vec<PathBuf>);

impl SearchPath {
    fn current() -> Self {
        Self(env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect())
    }

    fn find(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, env::join_paths(&self.0).ok(), root()).ok()
    }

    fn has(&self, program: &str, version: &str) -> bool {
        let answer = self.find(program).and_then(|program| command(program).arg("--version").read().ok());
        answer.is_some_and(|text| text.split_whitespace().any(|word| word == version))
    }

    fn provide(&mut self, program: &str, version: &str, install: impl Fn(&Path) -> Result<()>) -> Result<()> {
        if self.has(program, version) { Ok(()) } else { self.prepend(program, version, install) }
    }

    /// Puts the cached copy of a program first, installing it if need be.
    fn prepend(&mut self, program: &str, version: &str, install: impl Fn(&Path) -> Result<()>) -> Result<()> {
        let cache = dirs::cache_dir().context("there is no cache folder: set XDG_CACHE_HOME")?;
        let folder = cache.join("irpad").join(format!("{program}-{version}"));
        self.0.insert(0, folder.join("bin"));
        // Written last, so that an interrupted installation starts again.
        let finished = folder.join("installed");
        if !finished.exists() {
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
            install(&folder).with_context(|| format!("cannot install {program} {version}"))?;
            fs::write(finished, "")?;
        }
        Ok(())
    }
}

fn conda_install(folder: &Path, packages: &[impl AsRef<OsStr>]) -> Result<()> {
    let options =
        ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
    command("micromamba").args(options).arg(folder).args(packages).run()
}

/// Unoptimized, as these tools take far longer to compile than to run.
fn cargo_install(folder: &Path, package: &str, program: &str, version: &str) -> Result<()> {
    let options = ["install", package, "--version", version, "--bin", program, "--debug", "--root"];
    command("cargo").args(options).arg(folder).env("CARGO_PROFILE_DEV_DEBUG", "false").run()
}

fn add_wasm_target() -> Result<()> {
    let library = command("rustc").args(["--print", "target-libdir", "--target", WASM]).read()?;
    if Path::new(library.trim()).exists() {
        Ok(())
    } else {
        command("rustup").args(["target", "add", WASM]).run()
    }
}

fn locked_version(package: &str) -> Result<String> {
    let id = command("cargo").args(["pkgid", package]).read()?;
    Ok(id.trim().rsplit_once('@').with_context(|| format!("no version in `{id}`"))?.1.to_owned())
}
