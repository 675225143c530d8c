use std::io;

use irpad_ir::Module;

use crate::{Difference, IrSettings};

/// All that a tool may ask of its surroundings: a process at the command line, memory in the page.
pub trait Host {
    /// Standard input, to its end.
    fn stdin(&mut self) -> io::Result<Vec<u8>>;
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>>;
    /// Replaces the file whole or not at all.
    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;
    fn env(&self, name: &str) -> Option<String>;

    /// Prints a module to a file, or to standard output for `-`, without holding all of the text. Absent if this host does not.
    fn stream(&mut self, _path: &str, _module: &Module) -> Option<io::Result<()>> {
        None
    }

    /// Whether messages go to a terminal that shows colours.
    fn stderr_has_colour(&self) -> bool {
        false
    }

    /// Whether the host can deal with a [stand-in](crate::stand_in) for bitcode, wherever that goes next.
    fn takes_stand_ins(&self) -> bool {
        false
    }

    /// Whether an answer will do that differs in this way from that of LLVM's tool. A person takes any.
    fn allows(&self, _difference: Difference) -> bool {
        true
    }

    /// The text of real bitcode, if the host has a program that reads it.
    fn disassemble(&mut self, _bitcode: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Runs a program that is not built in, such as a solver.
    fn run_program(&mut self, _argv: &[String], _stdin: &[u8]) -> io::Result<Output<()>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "no other program can be run from here"))
    }

    fn ir_settings(&self) -> IrSettings {
        IrSettings::default()
    }

    /// Makes a folder and its parents, where the host has such a thing as folders.
    fn create_folder(&mut self, _path: &str) -> io::Result<()> {
        Ok(())
    }

    /// A file, or standard input for `-`.
    fn input(&mut self, path: &str) -> io::Result<Vec<u8>> {
        if path == "-" { self.stdin() } else { self.read(path) }
    }
}

/// What a tool printed, and the same result as data.
#[derive(Clone, Debug, Default)]
pub struct Output<Record> {
    pub status: u8,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// What the command asked for and irpad lacks ("pass 'licm'"). The status then says nothing about the input.
    pub unavailable: Option<String>,
    pub record: Record,
}

impl<Record: Default> Output<Record> {
    /// A tool that printed nothing but this line on standard error.
    pub fn failure(status: u8, message: impl std::fmt::Display) -> Self {
        Self { status, stderr: format!("{message}\n").into_bytes(), ..Self::default() }
    }

    /// A tool that was asked for something irpad lacks, such as "flag '--foo'".
    pub fn lacking(tool: &str, what: String) -> Self {
        let failure = Self::failure(1, format_args!("{tool}: {what} is not available in irpad"));
        Self { unavailable: Some(what), ..failure }
    }
}
