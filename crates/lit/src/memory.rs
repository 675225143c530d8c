//! A system with no disk, and no programs but those of a toolchain, which is all that a browser has.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::rc::Rc;

use irpad_tools::{IrSettings, Record};

use crate::paths::is_within;
use crate::{
    Call, Disk, Finished, LineResult, NotRun, Obstacle, Paths, Recording, Runner, Script, System, Toolchain,
    Verdict, recording,
};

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

/// As [`run_in_memory`], with the toolchain's programs too.
pub fn run_with_toolchain(
    text: &str,
    script: &Script,
    recordings: &[Recording],
    ir_settings: &IrSettings,
    toolchain: Rc<dyn Toolchain>,
) -> Vec<LineResult> {
    let mut needs_programs = vec![true; script.runs.len()];
    if !recordings.is_empty() && !toolchain.goes_first() {
        // A recording is found where it is read, which is after the commands that it stands in for.
        let mut memory = Memory::new(text, ir_settings);
        let mut runner = Runner::new(text, script, Memory::paths(), &mut memory, recordings);
        let lines = Vec::from_iter(script.runs.iter().map(|line| {
            let result = runner.run(line);
            (matches!(result.verdict, Verdict::Unavailable(_)), runner.has_effects(&result))
        }));
        let last_lacking = lines.iter().rposition(|&(lacks, _)| lacks);
        for (index, (lacks, has_effects)) in lines.into_iter().enumerate() {
            needs_programs[index] = lacks || has_effects && Some(index) < last_lacking;
        }
    }
    let mut memory = Memory::new(text, ir_settings).with(toolchain);
    let mut runner = Runner::new(text, script, Memory::paths(), &mut memory, recordings);
    let mut results = Vec::new();
    for (line, needs_programs) in script.runs.iter().zip(needs_programs) {
        runner.runs_programs = needs_programs;
        results.push(runner.run(line));
    }
    recording::adopt_orphans(&mut results, recordings);
    results
}

pub struct Memory {
    disk: Disk,
    stored_bytes: usize,
    toolchain: Option<Rc<dyn Toolchain>>,
    obstacle: Option<Obstacle>,
    ir_settings: IrSettings,
}

impl Memory {
    /// What `%s` stands for.
    pub const TEST: &str = "/tests/test.ll";
    pub const SCRATCH: &str = "/tests/Output";

    pub fn new(text: &str, ir_settings: &IrSettings) -> Self {
        Self {
            disk: Disk {
                files: [(Self::TEST.into(), text.into())].into(),
                folders: ["/tests".into(), Self::SCRATCH.into()].into(),
            },
            stored_bytes: text.len(),
            toolchain: None,
            obstacle: None,
            ir_settings: ir_settings.clone(),
        }
    }

    pub fn with(self, toolchain: Rc<dyn Toolchain>) -> Self {
        Self { toolchain: Some(toolchain), ..self }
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
        if let Some(bytes) = self.disk.files.get(path) {
            return Ok(bytes.clone());
        } else if is_within(path, Self::SCRATCH) {
            return Err(not_found());
        }
        match self.toolchain.as_ref().and_then(|toolchain| toolchain.read(path)) {
            Some(Ok(bytes)) => bytes.ok_or_else(not_found),
            out_of_reach => {
                self.obstacle = out_of_reach.and_then(Result::err);
                Err(ErrorKind::Unsupported.into())
            }
        }
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        if self.disk.folders.contains(path) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "Is a directory"));
        }
        let total = self.stored_bytes - self.disk.files.get(path).map_or(0, Vec::len) + bytes.len();
        if total > MAX_STORED_BYTES {
            let message = format!("a test's files may hold at most {} MiB", MAX_STORED_BYTES >> 20);
            return Err(io::Error::new(ErrorKind::StorageFull, message));
        }
        self.disk.files.insert(path.into(), bytes.into());
        self.stored_bytes = total;
        Ok(())
    }

    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        let parents = path.match_indices('/').skip(1).map(|(at, _)| &path[..at]);
        for folder in parents.chain([path]) {
            if self.disk.files.contains_key(folder) {
                return Err(io::Error::new(ErrorKind::AlreadyExists, "File exists"));
            }
            self.disk.folders.insert(folder.into());
        }
        Ok(())
    }

    fn check_folder(&mut self, path: &str) -> io::Result<()> {
        if self.disk.folders.contains(path) || !is_within(path, Self::SCRATCH) {
            Ok(())
        } else {
            Err(not_found())
        }
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        let removed = self.disk.files.extract_if(.., |file, _| is_within(file, path)).count()
            + self.disk.folders.extract_if(.., |folder| is_within(folder, path)).count();
        self.stored_bytes = self.disk.files.values().map(Vec::len).sum();
        if removed == 0 { Err(not_found()) } else { Ok(()) }
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let paths = self.disk.files.keys().chain(&self.disk.folders);
        let inside = paths.filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/')?.split('/').next());
        let names: BTreeSet<String> = inside.map(String::from).collect();
        if names.is_empty() && !self.disk.folders.contains(folder) {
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

    fn takes(&self, argv: &[String], _folder: &str) -> bool {
        self.toolchain.as_ref().is_some_and(|toolchain| toolchain.takes(argv))
    }

    fn goes_first(&self) -> bool {
        self.toolchain.as_ref().is_some_and(|toolchain| toolchain.goes_first())
    }

    fn takes_stand_ins(&self) -> bool {
        self.toolchain.as_ref().is_some_and(|toolchain| toolchain.takes_stand_ins())
    }

    fn has_disk(&self) -> bool {
        false
    }

    fn run(&mut self, call: &Call) -> Result<Finished, NotRun> {
        let toolchain = self.toolchain.as_ref().filter(|toolchain| toolchain.takes(call.argv));
        toolchain.ok_or(NotRun::Absent)?.run(call, &self.disk)
    }

    fn take_obstacle(&mut self) -> Option<Obstacle> {
        self.obstacle.take()
    }

    fn doubt_of_reader(&self, call: usize, argv: &[String], record: &Record) -> Option<String> {
        self.toolchain.as_ref()?.doubt_of_reader(call, argv, record)
    }
}
