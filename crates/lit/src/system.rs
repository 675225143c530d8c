//! What `RUN:` lines need from their surroundings.

use std::collections::BTreeMap;
use std::io;

use irpad_tools::{IrSettings, Record};

use crate::Obstacle;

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

    /// Whether `folder` has this program within reach, to be preferred wherever the built-in one might differ.
    fn has_program(&self, _name: &str, _folder: &str) -> bool {
        false
    }

    /// Whether [`System::run`] has anything to say about a command.
    fn takes(&self, argv: &[String], folder: &str) -> bool {
        self.has_program(&argv[0], folder)
    }

    /// Whether it takes every command that it can, ahead of the built-in tools and of recordings.
    fn goes_first(&self) -> bool {
        false
    }

    /// Whether its programs read a [stand-in](irpad_tools::stand_in) for bitcode.
    fn takes_stand_ins(&self) -> bool {
        false
    }

    /// Whether all that a test can read is on a disk, where its programs find it themselves.
    fn has_disk(&self) -> bool {
        true
    }

    /// Runs a program that is not built in.
    fn run(&mut self, _call: &Call) -> Result<Finished, NotRun> {
        Err(NotRun::Absent)
    }

    /// Why the last [`System::read`] found its file out of reach, if there is more to say than that.
    fn take_obstacle(&mut self) -> Option<Obstacle> {
        None
    }

    /// Why a command may fare otherwise than in a terminal, given that it read the output of this [`Finished::call`].
    fn doubt_of_reader(&self, _call: usize, _argv: &[String], _record: &Record) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The program's name, then its arguments.
    pub argv: &'a [String],
    pub folder: &'a str,
    /// Changes to the environment; `None` removes a variable.
    pub env: &'a BTreeMap<String, Option<String>>,
    pub stdin: &'a [u8],
    /// Whether standard error goes into standard output, in the order written.
    pub joins_streams: bool,
    /// The files and folders that its arguments seem to name for reading, as absolute paths.
    pub named: &'a [String],
}

pub struct Finished {
    /// The file that ran, or who ran it.
    pub program: String,
    pub exit: Exit,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Those that it made or changed, unless it has written them to the disk itself.
    pub files: Vec<(String, Vec<u8>)>,
    /// Why the result may differ from that of the program that was named, in a sentence.
    pub estimate: Option<String>,
    /// A number by which the system knows this run.
    pub call: Option<usize>,
}

pub enum NotRun {
    /// There is no such program.
    Absent,
    Because(Obstacle),
    /// The input is malformed, and this built-in command says how.
    Unreadable(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    /// 0 if it is not known which.
    Signal(i32),
    TimedOut,
    /// A redirection failed, or the program could not be loaded. Standard error says why.
    NotStarted,
}

impl Exit {
    pub const SUCCESS: Self = Self::Status(0);
}
