//! Runs another program. With a deadline, whatever it starts ends with it.

use std::io::{self, PipeReader, Read};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Instant;

use irpad_lit::{Call, Exit, Finished};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::files::plain;
use crate::runtime;

/// A program that prints more on one stream is ended, and its command fails.
const MAX_OUTPUT_BYTES: u64 = 512 << 20;

pub fn run(program: &Path, call: &Call, deadline: Option<Instant>) -> Finished {
    let running = run_async(program, call, deadline, MAX_OUTPUT_BYTES);
    match deadline {
        Some(_) => runtime::block_on(runtime::tidily(running)),
        None => runtime::block_on(running),
    }
}

/// Dropping the future ends the program. With a deadline it is in a process group of its own, which the terminal's
/// Ctrl+C does not reach, so the caller must work [`runtime::tidily`].
pub async fn run_async(
    program: &Path,
    call: &Call<'_>,
    deadline: Option<Instant>,
    max_bytes: u64,
) -> Finished {
    let running = communicate(program, call, deadline.is_some(), max_bytes);
    let result = match deadline {
        Some(deadline) => tokio::time::timeout_at(deadline.into(), running).await,
        None => Ok(running.await),
    };
    let (exit, stdout, stderr) = match result {
        Ok(Ok(output)) => output,
        Ok(Err(error)) => (Exit::NotStarted, Vec::new(), format!("{}\n", plain(error)).into_bytes()),
        Err(_) => (Exit::TimedOut, Vec::new(), Vec::new()),
    };
    Finished {
        program: program.display().to_string(),
        exit,
        stdout,
        stderr,
        files: Vec::new(),
        estimate: None,
        call: None,
    }
}

/// Tokio's own `kill_on_drop` would spare the rest of a group.
struct KilledOnDrop(Box<dyn ChildWrapper>);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        // It fails if all have ended already.
        _ = self.0.start_kill();
    }
}

async fn communicate(
    program: &Path,
    call: &Call<'_>,
    has_own_group: bool,
    max_bytes: u64,
) -> io::Result<(Exit, Vec<u8>, Vec<u8>)> {
    let ((stdout, to_stdout), (stderr, to_stderr)) = (io::pipe()?, io::pipe()?);
    let to_stderr = if call.joins_streams {
        drop(to_stderr);
        to_stdout.try_clone()?
    } else {
        to_stderr
    };
    let mut command = command(program, call);
    command.stdin(Stdio::piped()).stdout(to_stdout).stderr(to_stderr);
    let mut child = spawn(command, has_own_group)?;
    if let Some(mut stdin) = child.0.stdin().take() {
        let input = call.stdin.to_vec();
        // A program need not read all of its input.
        tokio::spawn(async move { _ = stdin.write_all(&input).await });
    }
    let (status, stdout, stderr) =
        tokio::try_join!(child.0.wait(), read(stdout, max_bytes), read(stderr, max_bytes))?;
    Ok((exit(status), stdout, stderr))
}

fn command(program: &Path, call: &Call) -> Command {
    let mut command = Command::new(program);
    // As under lit, a program's messages start with its name as the line has it.
    #[cfg(unix)]
    command.arg0(&call.argv[0]);
    command.args(&call.argv[1..]).current_dir(call.folder);
    for (name, value) in call.env {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}

/// It takes the command, whose ends of the pipes must be closed before they are read.
fn spawn(command: Command, has_own_group: bool) -> io::Result<KilledOnDrop> {
    let mut command = CommandWrap::from(command);
    if has_own_group {
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
    }
    command.spawn().map(KilledOnDrop)
}

async fn read(stream: PipeReader, max_bytes: u64) -> io::Result<Vec<u8>> {
    let read_all = move || {
        let mut bytes = Vec::new();
        if stream.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
            return Err(io::Error::other(format!("it printed more than the limit of {max_bytes} bytes")));
        }
        Ok(bytes)
    };
    tokio::task::spawn_blocking(read_all).await?
}

fn exit(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Exit::Signal(signal);
    }
    Exit::Status(status.code().unwrap_or(1))
}
