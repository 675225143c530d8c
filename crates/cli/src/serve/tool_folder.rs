//! The folder of `--tools`.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use irpad_lit::Call;
use irpad_protocol::served::Tools;

use super::watching::fingerprint;
use crate::files::plain;
use crate::{child, programs};

/// Only these are run unasked, since another program may do anything on `--version`.
const MAIN_PROGRAMS: [&str; 4] = ["clang", "llc", "llvm-spirv", "opt"];
const TIME_FOR_VERSION: Duration = Duration::from_secs(10);

pub struct ToolFolder {
    name: String,
    path: PathBuf,
}

/// The programs by name, with the size and the time of each.
pub type Listing = BTreeMap<String, (u64, Option<SystemTime>)>;

impl ToolFolder {
    pub fn open(folder: &Path) -> Result<Self, String> {
        let name = folder.display().to_string();
        let path = folder.read_dir().and_then(|_| std::path::absolute(folder));
        Ok(Self { path: path.map_err(|error| format!("--tools {name}: {}", plain(error)))?, name })
    }

    /// Only a bare name finds a program.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        Path::new(name).file_name().filter(|bare| *bare == name)?;
        programs::foreign(&self.path, name)
    }

    fn entries(&self) -> impl Iterator<Item = PathBuf> {
        self.path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
    }

    /// Empty while the folder is gone.
    pub fn list(&self) -> Listing {
        let program = |path: PathBuf| {
            let name = path.file_name()?.to_str()?.strip_suffix(EXE_SUFFIX)?;
            let metadata = self.find(name)?.metadata().ok()?;
            Some((name.to_owned(), (metadata.len(), metadata.modified().ok())))
        };
        self.entries().filter_map(program).collect()
    }

    /// The folder, and those that its links lead to.
    pub fn places(&self) -> Vec<PathBuf> {
        let target = |path: PathBuf| path.canonicalize().or_else(|_| path.read_link()).ok();
        let folders = self.entries().filter_map(|path| Some(self.path.join(target(path)?.parent()?)));
        folders.chain([self.path.clone()]).collect()
    }

    pub async fn describe(&self, listing: &Listing) -> Tools {
        let mut versions = Vec::new();
        for name in MAIN_PROGRAMS {
            versions.extend(self.version(name).await.map(|version| (name.to_owned(), version)));
        }
        let programs = listing.keys().cloned().collect();
        Tools { folder: self.name.clone(), programs, stamp: fingerprint(listing), versions }
    }

    async fn version(&self, name: &str) -> Option<String> {
        let (argv, folder) = ([name.into(), "--version".into()], tempfile::tempdir().ok()?);
        let folder = folder.path().to_str()?;
        let call =
            Call { argv: &argv, folder, env: &BTreeMap::new(), stdin: b"", joins_streams: true, named: &[] };
        let deadline = Instant::now() + TIME_FOR_VERSION;
        let printed = child::run_async(&self.find(name)?, &call, Some(deadline), 1 << 20).await.stdout;
        let printed = String::from_utf8_lossy(&printed);
        let version = printed.split_once(" version ")?.1.split_whitespace().next()?;
        version.starts_with(|first: char| first.is_ascii_digit()).then(|| version.into())
    }
}
