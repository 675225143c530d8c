//! This computer as the surroundings of `RUN:` lines.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use irpad_lit::{Call, Finished, NotRun, Paths, System};
use irpad_tools::IrSettings;
use tempfile::TempDir;

use crate::child;
use crate::features::Features;
use crate::files::{self, plain};
use crate::programs::Programs;

pub struct Machine<'a> {
    pub programs: &'a Programs,
    pub features: &'a Features,
    /// When a program that is still running is stopped.
    pub deadline: Option<Instant>,
}

/// A test's paths, and the folder for its temporary files, which lasts until it is dropped.
pub fn prepare(test: &Path) -> io::Result<(Paths, TempDir)> {
    let scratch = tempfile::Builder::new().prefix("irpad-").tempdir()?;
    let text = |path: &Path| {
        let absolute = std::path::absolute(path)?.into_os_string().into_string();
        let absolute = absolute.map_err(|_| io::Error::other("its path is not valid UTF-8"))?;
        io::Result::Ok(absolute.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    Ok((Paths { test: text(&in_real_folder(test)?)?, scratch: text(scratch.path())? }, scratch))
}

/// `RUN:` lines resolve `..` as text, which would go astray after a link.
pub fn in_real_folder(test: &Path) -> io::Result<PathBuf> {
    let folder = test.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    Ok(folder.canonicalize()?.join(test.file_name().unwrap_or_default()))
}

impl System for Machine<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        files::read(path)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        files::replace(Path::new(path), bytes)
    }

    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        fs::create_dir_all(path).map_err(plain)
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        let is_folder = fs::symlink_metadata(path).map_err(plain)?.is_dir();
        if is_folder { fs::remove_dir_all(path) } else { fs::remove_file(path) }.map_err(plain)
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(folder).map_err(plain)?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn check_folder(&mut self, path: &str) -> io::Result<()> {
        fs::metadata(Path::new(path).join(".")).map(drop).map_err(plain)
    }

    fn has_feature(&self, feature: &str) -> bool {
        self.features.has(feature, self.programs)
    }

    fn env(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn ir_settings(&self) -> IrSettings {
        IrSettings::for_command_line()
    }

    fn replaces(&self, program: &str) -> bool {
        self.programs.replacement(program).is_some()
    }

    fn has_program(&self, name: &str, folder: &str) -> bool {
        self.programs.find(name, Path::new(folder)).is_some()
    }

    fn run(&mut self, call: &Call) -> Result<Finished, NotRun> {
        let program = self.programs.find(&call.argv[0], Path::new(call.folder)).ok_or(NotRun::Absent)?;
        Ok(child::run(&program, call, self.deadline))
    }
}
