use std::io;

/// All that a tool may ask of its surroundings: a process at the command line, memory in the page.
pub trait Host {
    /// Standard input, to its end.
    fn stdin(&mut self) -> io::Result<Vec<u8>>;
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>>;
    /// Replaces the file whole or not at all.
    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;
    fn env(&self, name: &str) -> Option<String>;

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
