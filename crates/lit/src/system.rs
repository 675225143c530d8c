//! What `RUN:` lines need from their surroundings.

use std::collections::BTreeMap;
use std::io;

use irpad_tools::IrSettings;

/// Files, programs and features. Paths are absolute.
pub trait System {
    /// [`io::ErrorKind::Unsupported`] means that the file may well exist, but out of reach.
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>>;
    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;
    /// Makes a folder and its parents.
    fn create_folder(&mut self, path: &str) -> io::Result<()>;
    /// Removes a file, or a folder with all that is in it.
    fn remove(&mut self, path: &str) -> io::Result<()>;
    /// The names in a folder.
    fn list(&mut self, folder: &str) -> io::Result<Vec<String>>;
    /// Fails if there is known to be no such folder.
    fn check_folder(&mut self, path: &str) -> io::Result<()>;

    /// Whether a feature of a `REQUIRES:` or an `%if` holds. It may contain a `{{regex}}`.
    fn has_feature(&self, feature: &str) -> bool;

    fn ir_settings(&self) -> IrSettings {
        IrSettings::default()
    }

    fn env(&self, _name: &str) -> Option<String> {
        None
    }

    /// Whether [`System::run`] should get this program even though it is built in.
    fn replaces(&self, _program: &str) -> bool {
        false
    }

    /// Whether [`System::run`] would find this program from `folder`.
    fn has_program(&self, _name: &str, _folder: &str) -> bool {
        false
    }

    /// Runs a program that is not built in. None if there is no such program.
    fn run(&mut self, _call: &Call) -> Option<Finished> {
        None
    }
}

pub struct Call<'a> {
    /// The program's name, then its arguments.
    pub argv: &'a [String],
    pub folder: &'a str,
    /// Changes to the environment; `None` removes a variable.
    pub env: &'a BTreeMap<String, Option<String>>,
    pub stdin: &'a [u8],
    /// Whether standard error goes into standard output, in the order written.
    pub joins_streams: bool,
}

pub struct Finished {
    /// The file that ran.
    pub program: String,
    pub exit: Exit,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    TimedOut,
    /// A redirection failed, or the program could not be loaded. Standard error says why.
    NotStarted,
}

impl Exit {
    pub const SUCCESS: Self = Self::Status(0);
}
