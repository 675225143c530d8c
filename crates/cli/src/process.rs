//! This process as a tool's surroundings.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::thread::JoinHandle;

use irpad_ir::Module;
use irpad_tools::{Host, IrSettings, Tool};

use crate::files::{self, Producer};

/// Tools bound their recursion; this leaves those bounds ample room, in a debug build too.
const STACK_BYTES: usize = 64 << 20;

struct Process;

impl Host for Process {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        files::stdin()
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        files::read(path)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        files::replace(Path::new(path), bytes)
    }

    fn stream(&mut self, path: &str, module: &Module) -> Option<io::Result<()>> {
        let producer: Producer = &|sink| irpad_syntax::print_to(module, sink);
        Some(if path == "-" { to_stdout(producer) } else { files::replace_with(Path::new(path), producer) })
    }

    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        std::fs::create_dir_all(path).map_err(files::plain)
    }

    fn stderr_has_colour(&self) -> bool {
        io::stderr().is_terminal() && self.env("TERM").is_some_and(|term| term != "dumb")
    }

    fn run_program(&mut self, argv: &[String], stdin: &[u8]) -> io::Result<irpad_tools::Output<()>> {
        crate::subprocess::run(argv, stdin)
    }

    fn ir_settings(&self) -> IrSettings {
        IrSettings::for_command_line()
    }

    fn env(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }
}

/// Starts a thread on which tools can run.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work)
}

pub fn run_tool(tool: &Tool, args: &[String]) -> u8 {
    let output = (tool.run)(args, &mut Process);
    // There is nowhere left to report a failure to write this.
    _ = io::stderr().write_all(&output.stderr);
    let status = output.status.max(print(&output.stdout));
    // The process is about to end, and freeing a large module piece by piece takes time.
    std::mem::forget(output);
    status
}

/// Writes to standard output and gives an exit status.
pub fn print(bytes: &[u8]) -> u8 {
    let written = to_stdout(&|stdout| stdout.write_all(bytes));
    written.map_or_else(|error| fail(format_args!("cannot write to standard output: {error}")), |()| 0)
}

/// A reader that has gone away is no error.
fn to_stdout(producer: Producer) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match producer(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(files::plain(error)),
        _ => Ok(()),
    }
}

/// Reports an error and gives the exit status for it.
pub fn fail(message: impl Display) -> u8 {
    _ = writeln!(io::stderr(), "irpad: error: {message}");
    1
}

pub fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "irpad: {message}");
}

pub fn warn(message: impl Display) {
    _ = writeln!(io::stderr(), "irpad: warning: {message}");
}
