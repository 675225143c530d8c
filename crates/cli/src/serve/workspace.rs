//! The temporary folder of one job, and the translation between the page's paths and the disk's.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::LazyLock;
use std::{fs, io};

use irpad_lit::Memory;
use irpad_protocol::jobs::Content;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::open_file::TestFile;

/// What `%S` stands for in the page, and what `%S/../Inputs` comes to.
pub const TESTS: &str = "/tests";
pub const SHARED_INPUTS: &str = "/Inputs";

/// As much as the page's memory holds of a test.
const MAX_MADE_BYTES: u64 = 256 << 20;

/// A folder's name is this and some random letters. Bitcode remembers the folder of the job that made it, so the output
/// of one job may name that of another.
static NAME_START: LazyLock<String> = LazyLock::new(|| format!("irpad-job-{}-", std::process::id()));
const RANDOM_LETTERS: usize = 8;

/// The rest of `path`, if it is `folder` or lies in it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub struct Workspace<'a> {
    _folder: TempDir,
    /// Stands for the page's `/`.
    root: String,
    open_file: Option<&'a TestFile>,
    /// The job's own files, by the page's paths.
    given: HashMap<&'a str, Vec<u8>>,
    /// Each path into the real folder that the program was given, with the page's.
    real_paths: Vec<(String, String)>,
}

impl<'a> Workspace<'a> {
    pub fn new(open_file: Option<&'a TestFile>) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(&*NAME_START).rand_bytes(RANDOM_LETTERS).tempdir()?;
        let root = as_text(folder.path());
        let workspace =
            Self { _folder: folder, root, open_file, given: HashMap::new(), real_paths: Vec::new() };
        workspace.add_folder(&Memory::paths().scratch)?;
        Ok(workspace)
    }

    /// Gives its path on disk.
    pub fn add_folder(&self, path: &str) -> io::Result<String> {
        let inside = self.inside(path)?;
        fs::create_dir_all(&inside)?;
        Ok(inside)
    }

    pub fn add_file(&mut self, path: &'a str, bytes: Vec<u8>) -> io::Result<()> {
        let inside = self.inside(path)?;
        fs::create_dir_all(Path::new(&inside).with_file_name(""))?;
        fs::write(inside, &bytes)?;
        self.given.insert(path, bytes);
        Ok(())
    }

    fn inside(&self, path: &str) -> io::Result<String> {
        let is_known = below(TESTS, path).or(below(SHARED_INPUTS, path)).is_some();
        if !is_known || path.split(['/', '\\']).any(|part| part == "..") {
            return Err(io::Error::other(format!("{path} is outside the test's folder; use %t")));
        }
        Ok(format!("{}{path}", self.root))
    }

    /// Whether a path is one of the open file's folder, and not of the job's own.
    pub fn is_real(&self, path: &str) -> bool {
        let is_own = self.given.contains_key(path) || below(&Memory::paths().scratch, path).is_some();
        self.open_file.is_some() && !is_own
    }

    /// An argument with its paths as they are on disk, as in `/tests/a`, `-I/tests` and `--files=/tests/a,/tests/b`.
    pub fn for_the_disk(&mut self, word: &str) -> String {
        let is_in_path = |letter: char| letter.is_alphanumeric() || "/._-+".contains(letter);
        let mut translated = String::new();
        for piece in word.split_inclusive(|letter| !is_in_path(letter)) {
            let (body, separator) =
                piece.split_at(piece.trim_end_matches(|letter| !is_in_path(letter)).len());
            let (flag, path) = body.split_at(body.find('/').filter(|_| body.starts_with('-')).unwrap_or(0));
            translated.extend([flag, &self.locate(path), separator]);
        }
        translated
    }

    fn locate(&mut self, path: &str) -> String {
        if below(TESTS, path).is_none() {
            return path.into();
        }
        match self.open_file.filter(|_| self.is_real(path)).and_then(|file| file.locate(path)) {
            Some(real) => {
                self.real_paths.push((as_text(&real), path.into()));
                self.real_paths.sort_by_key(|(real, _)| Reverse(real.len()));
                as_text(&real)
            }
            None => format!("{}{path}", self.root),
        }
    }

    /// What the program wrote, with the page's paths. Bytes that are no text stay, as their offsets must.
    pub fn for_the_page(&self, bytes: &[u8]) -> Content {
        let Ok(text) = str::from_utf8(bytes) else { return Content::new(bytes) };
        let mut pieces = text.split(&self.root[..self.root.len() - RANDOM_LETTERS]);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        text.extend(pieces.map(|piece| piece.get(RANDOM_LETTERS..).unwrap_or(piece)));
        Content::Text(self.real_paths.iter().fold(text, |text, (real, path)| text.replace(real, path)))
    }

    /// The files that are new or have changed.
    pub fn made_files(&self) -> io::Result<Vec<(String, Content)>> {
        let (mut made, mut size) = (Vec::new(), 0);
        for entry in WalkDir::new(&self.root).sort_by_file_name() {
            let entry = entry?;
            if !entry.file_type().is_file() {
                continue;
            }
            size += entry.metadata()?.len();
            if size > MAX_MADE_BYTES {
                return Err(io::Error::other(format!(
                    "a test's files may hold at most {} MiB",
                    MAX_MADE_BYTES >> 20
                )));
            }
            let (path, bytes) = (as_text(entry.path()).split_off(self.root.len()), fs::read(entry.path())?);
            if self.given.get(path.as_str()) != Some(&bytes) {
                made.push((path, self.for_the_page(&bytes)));
            }
        }
        Ok(made)
    }
}

fn as_text(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
