//! Finds the tests in folders.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::{self, plain};

/// Always tests, so that one that has lost its `RUN:` line is noticed.
const TESTS: [&str; 2] = ["ll", "test"];
/// Tests if they have a `RUN:` line.
const OTHERS: [&str; 9] = ["c", "cl", "cpp", "mir", "mlir", "s", "spt", "txt", "yaml"];
const SKIPPED_FOLDERS: [&str; 3] = ["Inputs", "Output", "node_modules"];

pub fn tests(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let (mut tests, mut pending) = (Vec::new(), paths.to_vec());
    while let Some(path) = pending.pop() {
        visit(&path, &mut tests, &mut pending)
            .map_err(|error| format!("{}: {}", path.display(), plain(error)))?;
    }
    tests.sort();
    tests.dedup();
    if tests.is_empty() {
        Err("found no tests: no file there ends in .ll or .test".into())
    } else {
        Ok(tests)
    }
}

fn visit(path: &Path, tests: &mut Vec<PathBuf>, folders: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.metadata()?.is_dir() {
        tests.push(path.into());
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || SKIPPED_FOLDERS.contains(&name.as_str()) {
            continue;
        }
        // A link to a folder is not followed, as it may lead in a circle.
        if entry.file_type()?.is_dir() {
            folders.push(entry.path());
        } else if is_test(&entry.path()) {
            tests.push(entry.path());
        }
    }
    Ok(())
}

fn is_test(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let has_run_line = || files::read(path).is_ok_and(|bytes| bytes.windows(4).any(|word| word == b"RUN:"));
    TESTS.contains(&extension) || (OTHERS.contains(&extension) && has_run_line())
}
