//! Finds and runs the programs that irpad does not have built in.

use std::env::consts::EXE_SUFFIX;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use irpad_lit::{Call, Exit, Finished};

use crate::files::plain;

/// A program that prints more on one stream finds it closed, and its command fails.
const MAX_OUTPUT_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub struct Programs {
    /// The folder of `--tools`, whose programs replace built-in ones.
    pub tools: Option<PathBuf>,
    /// Programs that one given file replaces.
    pub named: Vec<(&'static str, PathBuf)>,
    /// Programs that only ever run built in, unless they are `named`.
    pub built_in: &'static [&'static str],
}

impl Programs {
    pub fn with_tools(tools: Option<PathBuf>) -> Result<Self, String> {
        let checked = |folder: PathBuf| {
            let absolute = folder.read_dir().and_then(|_| std::path::absolute(&folder));
            absolute.map_err(|error| format!("--tools {}: {}", folder.display(), plain(error)))
        };
        Ok(Self { tools: tools.map(checked).transpose()?, ..Self::default() })
    }

    pub fn replacement(&self, name: &str) -> Option<PathBuf> {
        let named = self.named.iter().find(|(known, _)| *known == name).map(|(_, path)| path.clone());
        named.or_else(|| foreign(self.tools.as_ref().filter(|_| !self.built_in.contains(&name))?, name))
    }

    /// A name with a slash is a path from `folder`.
    pub fn find(&self, name: &str, folder: &Path) -> Option<PathBuf> {
        let on_path =
            || std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| foreign(&folder, name));
        match name {
            "irpad" => std::env::current_exe().ok(),
            _ if name.contains('/') => Some(folder.join(name))
                .filter(|path| path.metadata().is_ok_and(|it| it.is_file() && is_executable(&it))),
            _ => self.replacement(name).or_else(|| on_path().filter(|_| !self.built_in.contains(&name))),
        }
    }
}

/// The program in `folder`, unless it is irpad under another name, which would lack the same things.
fn foreign(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = std::path::absolute(folder.join(format!("{name}{EXE_SUFFIX}"))).ok()?;
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file() && is_executable(metadata))?;
    let is_link = path.canonicalize().ok()?.file_stem().is_some_and(|stem| stem == "irpad");
    let is_copy =
        std::env::current_exe().and_then(|own| own.metadata()).is_ok_and(|own| own.len() == metadata.len());
    (!is_link && !is_copy).then_some(path)
}

#[cfg(unix)]
fn is_executable(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> bool {
    true
}

pub fn run(program: &Path, call: &Call, deadline: Option<Instant>) -> Finished {
    let (exit, stdout, stderr) = try_run(program, call, deadline)
        .unwrap_or_else(|error| (Exit::NotStarted, Vec::new(), format!("{}\n", plain(error)).into_bytes()));
    Finished { program: program.display().to_string(), exit, stdout, stderr }
}

fn try_run(program: &Path, call: &Call, deadline: Option<Instant>) -> io::Result<(Exit, Vec<u8>, Vec<u8>)> {
    let ((stdout, to_stdout), (stderr, to_stderr)) = (io::pipe()?, io::pipe()?);
    let to_stderr = if call.joins_streams {
        drop(to_stderr);
        to_stdout.try_clone()?
    } else {
        to_stderr
    };
    let mut child =
        command(program, call).stdin(Stdio::piped()).stdout(to_stdout).stderr(to_stderr).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        let input = call.stdin.to_vec();
        // A program need not read all of its input.
        thread::spawn(move || _ = stdin.write_all(&input));
    }
    let readers = [stdout, stderr].map(|stream| {
        thread::spawn(move || {
            let mut bytes = Vec::new();
            match stream.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)? as u64 {
                MAX_OUTPUT_BYTES => Err(io::Error::other(format!(
                    "it printed more than the limit of {MAX_OUTPUT_BYTES} bytes"
                ))),
                _ => Ok(bytes),
            }
        })
    });
    let Some(status) = wait(&mut child, &readers, deadline)? else {
        return Ok((Exit::TimedOut, Vec::new(), Vec::new()));
    };
    let [stdout, stderr] = readers.map(|reader| reader.join().expect("reading does not panic"));
    Ok((exit(status), stdout?, stderr?))
}

fn command(program: &Path, call: &Call) -> Command {
    let mut command = Command::new(program);
    // As under lit, a program's messages start with its name as the line has it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, &call.argv[0]);
    command.args(&call.argv[1..]).current_dir(call.folder);
    for (name, value) in call.env {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}

/// None if the deadline passed, with the program or a child of it still running.
fn wait<T>(
    child: &mut Child,
    readers: &[JoinHandle<T>],
    deadline: Option<Instant>,
) -> io::Result<Option<ExitStatus>> {
    let Some(deadline) = deadline else { return child.wait().map(Some) };
    while Instant::now() < deadline {
        match child.try_wait()? {
            Some(status) if readers.iter().all(JoinHandle::is_finished) => return Ok(Some(status)),
            _ => thread::sleep(Duration::from_millis(2)),
        }
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn exit(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Exit::Signal(signal);
    }
    Exit::Status(status.code().unwrap_or(1))
}
