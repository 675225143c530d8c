//! A system with no disk and no programs, which is all that a browser has.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};

use irpad_tools::IrSettings;

use crate::paths::is_within;
use crate::{LineResult, Paths, Recording, Runner, Script, System, recording};

/// Lines that copy a file onto its own end would otherwise double it until memory ran out.
const MAX_STORED_BYTES: usize = 256 << 20;

/// Runs every `RUN:` line with the built-in tools, going on past failures and whatever `REQUIRES:` says.
/// There is one result for each of `script.runs`.
pub fn run_in_memory(
    text: &str,
    script: &Script,
    recordings: &[Recording],
    ir_settings: &IrSettings,
) -> Vec<LineResult> {
    let mut memory = Memory::new(text, ir_settings);
    let mut runner = Runner::new(text, script, Memory::paths(), &mut memory, recordings);
    let mut results: Vec<_> = script.runs.iter().map(|line| runner.run(line)).collect();
    recording::adopt_orphans(&mut results, recordings);
    results
}

pub struct Memory {
    files: BTreeMap<String, Vec<u8>>,
    stored_bytes: usize,
    folders: BTreeSet<String>,
    ir_settings: IrSettings,
}

impl Memory {
    /// What `%s` stands for.
    pub const TEST: &str = "/tests/test.ll";
    const SCRATCH: &str = "/tests/Output";

    pub fn new(text: &str, ir_settings: &IrSettings) -> Self {
        Self {
            files: [(Self::TEST.into(), text.into())].into(),
            stored_bytes: text.len(),
            folders: ["/tests".into(), Self::SCRATCH.into()].into(),
            ir_settings: ir_settings.clone(),
        }
    }

    pub fn paths() -> Paths {
        Paths { test: Self::TEST.into(), scratch: Self::SCRATCH.into() }
    }

    /// No line needs a back end to be built in: one that needs `llc` says so itself.
    pub fn has_feature(feature: &str) -> bool {
        feature.ends_with("-registered-target")
    }
}

fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "No such file or directory")
}

impl System for Memory {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let absent =
            || if is_within(path, Self::SCRATCH) { not_found() } else { ErrorKind::Unsupported.into() };
        self.files.get(path).cloned().ok_or_else(absent)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        if self.folders.contains(path) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "Is a directory"));
        }
        let total = self.stored_bytes - self.files.get(path).map_or(0, Vec::len) + bytes.len();
        if total > MAX_STORED_BYTES {
            let message = format!("a test's files may hold at most {} MiB", MAX_STORED_BYTES >> 20);
            return Err(io::Error::new(ErrorKind::StorageFull, message));
        }
        self.files.insert(path.into(), bytes.into());
        self.stored_bytes = total;
        Ok(())
    }

    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        let parents = path.match_indices('/').skip(1).map(|(at, _)| &path[..at]);
        for folder in parents.chain([path]) {
            if self.files.contains_key(folder) {
                return Err(io::Error::new(ErrorKind::AlreadyExists, "File exists"));
            }
            self.folders.insert(folder.into());
        }
        Ok(())
    }

    fn check_folder(&mut self, path: &str) -> io::Result<()> {
        if self.folders.contains(path) || !is_within(path, Self::SCRATCH) { Ok(()) } else { Err(not_found()) }
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        let removed = self.files.extract_if(.., |file, _| is_within(file, path)).count()
            + self.folders.extract_if(.., |folder| is_within(folder, path)).count();
        self.stored_bytes = self.files.values().map(Vec::len).sum();
        if removed == 0 { Err(not_found()) } else { Ok(()) }
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let paths = self.files.keys().chain(&self.folders);
        let inside = paths.filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/')?.split('/').next());
        let names: BTreeSet<String> = inside.map(String::from).collect();
        if names.is_empty() && !self.folders.contains(folder) {
            Err(not_found())
        } else {
            Ok(Vec::from_iter(names))
        }
    }

    fn ir_settings(&self) -> IrSettings {
        self.ir_settings.clone()
    }

    fn has_feature(&self, feature: &str) -> bool {
        Self::has_feature(feature)
    }
}
