//! A test's log, laid out as lit's is, so that tools which read one can read the other.

use std::fmt::Write;

use irpad_lit::{CommandResult, Exit, LineResult, Ran, RunLine, Verdict, quote};

/// How much of one stream is shown.
const MAX_SHOWN_BYTES: usize = 64 << 10;

pub fn framed(lines: &str, exit_code: i32) -> String {
    format!("Exit Code: {exit_code}\n\nCommand Output (stdout):\n--\n{lines}\n--\n\n")
}

pub fn exit_code(result: &LineResult) -> i32 {
    match result.commands.iter().rfind(|command| command.failure.is_some()).map(|command| command.exit) {
        Some(Exit::Status(status)) if status != 0 => status,
        Some(Exit::Signal(signal)) => -signal,
        _ => 1,
    }
}

pub fn line(line: &RunLine, result: &LineResult) -> String {
    let mut log = format!("# RUN: at line {}\n{}\n", line.line, line.text);
    result.commands.iter().for_each(|command| write_command(&mut log, command));
    let is_told = |message| result.commands.iter().any(|command| command.failure.as_ref() == Some(message));
    if let Verdict::Error(message) | Verdict::Fail(message) = &result.verdict
        && !is_told(message)
    {
        _ = writeln!(log, "# error: {message}");
    }
    log
}

fn write_command(log: &mut String, command: &CommandResult) {
    let words: Vec<String> = command.argv.iter().map(|word| quote(word)).collect();
    let ran = match &command.ran {
        Ran::BuiltIn => "the built-in one",
        Ran::Program(path) => path,
        Ran::No(lacks) => {
            _ = writeln!(log, "# not run: {}\n# note: needs {}", words.join(" "), lacks.join(", "));
            return;
        }
    };
    _ = writeln!(log, "# executed command: {}{}", if command.negated { "not " } else { "" }, words.join(" "));
    if command.exit != Exit::NotStarted {
        _ = writeln!(log, "# note: ran {ran}");
    }
    if !command.is_redirected {
        write_stream(log, "stdout", &command.stdout);
    }
    write_stream(log, "stderr", &command.stderr);
    if let Some(failure) = &command.failure {
        _ = writeln!(log, "# error: {failure}");
    }
}

fn write_stream(log: &mut String, name: &str, bytes: &[u8]) {
    if bytes.is_empty() {
        return;
    }
    _ = writeln!(log, "# .---command {name}------------");
    for line in String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SHOWN_BYTES)]).lines() {
        _ = writeln!(log, "# | {line}");
    }
    *log += if bytes.len() > MAX_SHOWN_BYTES {
        "# `---data was truncated--------\n"
    } else {
        "# `-----------------------------\n"
    };
}
