//! The programs and files that a test in memory gets from outside.

use std::collections::{BTreeMap, BTreeSet};

use irpad_tools::Record;

use crate::{Call, Finished, NotRun, Obstacle};

pub trait Toolchain {
    /// Whether [`Toolchain::run`] has anything to say about a command.
    fn takes(&self, argv: &[String]) -> bool;

    /// Whether it goes ahead of the built-in tools and of recordings.
    fn goes_first(&self) -> bool;

    /// Whether its programs read a [stand-in](irpad_tools::stand_in) for bitcode.
    fn takes_stand_ins(&self) -> bool;

    fn run(&self, call: &Call, disk: &Disk) -> Result<Finished, NotRun>;

    /// A file outside the scratch folder: `None` if all such are out of reach, and `Ok(None)` if it is not there.
    fn read(&self, path: &str) -> Option<Result<Option<Vec<u8>>, Obstacle>>;

    /// See [`System::doubt_of_reader`](crate::System::doubt_of_reader).
    fn doubt_of_reader(&self, call: usize, argv: &[String], record: &Record) -> Option<String>;
}

/// The test, and what its commands have made so far. Paths are absolute.
pub struct Disk {
    pub files: BTreeMap<String, Vec<u8>>,
    pub folders: BTreeSet<String>,
}
