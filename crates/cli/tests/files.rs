//! Runs each `.ll` and `.test` file under `tests/` with `irpad lit`. With no `PATH`, only the built-in tools can
//! run, and a test that needs any other fails.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let (mut trials, mut folders) = (Vec::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().expect("a folder of tests").map(|entry| entry.unwrap().path()) {
            if path.is_dir() && !path.ends_with("Inputs") && !path.ends_with("node_modules") {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "ll" || extension == "test") {
                let name = path.strip_prefix(&root).unwrap().display().to_string();
                trials.push(Trial::test(name, move || run(path)));
            }
        }
    }
    trials.sort_by(|one, other| one.name().cmp(other.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run(test: PathBuf) -> Result<(), Failed> {
    let mut irpad = Command::new(env!("CARGO_BIN_EXE_irpad"));
    let output = irpad.arg("lit").arg(test).env_remove("PATH").env_remove("FILECHECK_OPTS").output()?;
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let result = log.lines().nth(1).unwrap_or_default();
    if result.starts_with("PASS:") || result.starts_with("XFAIL:") { Ok(()) } else { Err(log.into()) }
}
