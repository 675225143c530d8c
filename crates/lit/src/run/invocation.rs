//! A command made ready to run: substituted, with `not` and `env` taken off and its redirections worked out.

use std::collections::BTreeMap;

use super::Halt;
use super::files::{Files, NULL_DEVICE};
use crate::shell::{Command, Redirect};
use crate::{CommandResult, Exit, Ran};

pub const STDOUT: usize = 0;
pub const STDERR: usize = 1;

/// The commands that lit carries out itself, with no process.
const IN_SHELL: [&str; 9] = [":", "cd", "export", "mkdir", "popd", "pushd", "rm", "ulimit", "umask"];

/// Where a command stands in its line.
#[derive(Clone, Copy)]
pub struct Position {
    pub follows_pipe: bool,
    pub is_piped: bool,
    /// Whether a `||` or a `;` further on lets the line pass though the command's pipeline fails.
    pub is_forgiven: bool,
}

/// Where a stream goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sink {
    /// The next command, or the log after the last.
    Pipe,
    Log,
    File {
        path: String,
        append: bool,
    },
}

pub struct Invocation {
    pub text: String,
    /// Never empty.
    pub argv: Vec<String>,
    pub env: BTreeMap<String, Option<String>>,
    pub stdin: Option<String>,
    /// For standard output and standard error.
    pub sinks: [Sink; 2],
    pub is_piped: bool,
    pub is_in_pipeline: bool,
    /// Whether the line can pass if the program fails.
    pub may_fail: bool,
    pub has_env: bool,
    pub has_wildcard: bool,
    negations: usize,
    pub should_crash: bool,
}

impl Invocation {
    pub fn new(
        command: &Command,
        line: &str,
        position: Position,
        env: &BTreeMap<String, Option<String>>,
        files: &mut Files,
    ) -> Result<Self, Halt> {
        if let Some(redirect) = &command.refused_redirect {
            return Err(Halt::Refused(format!("lit's shell has no redirection '{redirect}'")));
        }
        let paths = files.paths.clone();
        let substitute = |word: &str| {
            paths.substitute(word).map_err(|name| Halt::Lacking(format!("substitution '{name}'")))
        };
        let mut this = Self {
            text: tidy(command, line),
            argv: Vec::new(),
            env: env.clone(),
            stdin: None,
            sinks: [Sink::Pipe, Sink::Log],
            is_piped: position.is_piped,
            is_in_pipeline: position.is_piped || position.follows_pipe,
            may_fail: position.is_forgiven,
            has_env: false,
            has_wildcard: command.words.iter().any(|word| word.has_wildcard),
            negations: 0,
            should_crash: false,
        };
        for word in &command.words {
            let text = substitute(&word.text)?;
            this.argv.extend(if word.has_wildcard { files.expand(&text) } else { vec![text] });
        }
        for redirect in &command.redirects {
            match *redirect {
                Redirect::Input(ref path) => this.stdin = Some(one_file(substitute(path)?, files)?),
                Redirect::Join { stream, with } => this.sinks[stream] = this.sinks[with].clone(),
                Redirect::Output { stream, ref path, append } => {
                    this.sinks[stream] = match one_file(substitute(path)?, files)? {
                        path if path == "/dev/stdout" => this.sinks[0].clone(),
                        path if path == "/dev/stderr" => this.sinks[1].clone(),
                        path => Sink::File { path, append },
                    }
                }
            }
        }
        this.take_prefixes()?;
        this.may_fail |= this.is_negated();
        if IN_SHELL.contains(&this.argv[0].as_str()) {
            // lit opens no file for these.
            (this.stdin, this.sinks) = (None, [Sink::Pipe, Sink::Log]);
        }
        Ok(this)
    }

    fn take_prefixes(&mut self) -> Result<(), Halt> {
        let words: Vec<&str> = self.argv.iter().map(String::as_str).collect();
        let (mut rest, mut in_env) = (&words[..], false);
        loop {
            let length = match *rest {
                [] if in_env => return Err(Halt::Lacking("'env' without a command".into())),
                [] => return Err(Halt::Malformed(format!("expected a command after '{}'", self.text))),
                ["not", "--crash", ..] => {
                    (self.should_crash, in_env) = (true, false);
                    2
                }
                ["not" | "!", ..] => {
                    (self.negations, in_env) = (self.negations + 1, false);
                    1
                }
                ["env", ..] => {
                    (self.has_env, in_env) = (true, true);
                    1
                }
                ["-u", name, ..] if in_env => {
                    self.env.insert(name.into(), None);
                    2
                }
                ["-i", ..] if in_env => return Err(Halt::Lacking("flag '-i' of env".into())),
                [word, ..] => match assignment(word) {
                    Some((name, value)) if in_env => {
                        self.env.insert(name, value);
                        1
                    }
                    Some((name, _)) if !name.contains('/') => {
                        return Err(Halt::Refused(format!(
                            "lit takes '{word}' for a program; write 'env {word}'"
                        )));
                    }
                    _ => break,
                },
            };
            rest = &rest[length..];
        }
        let prefixes = words.len() - rest.len();
        self.argv.drain(..prefixes);
        Ok(())
    }

    pub fn is_negated(&self) -> bool {
        self.negations % 2 == 1
    }

    /// Whether a later command can see what this one prints.
    pub fn output_is_used(&self) -> bool {
        self.is_piped || self.sinks[0] != Sink::Pipe
    }

    /// Whether a later command can read what this one writes to `stream`.
    pub fn is_read(&self, stream: usize) -> bool {
        match &self.sinks[stream] {
            Sink::Pipe => self.is_piped,
            Sink::Log => false,
            Sink::File { path, .. } => path != NULL_DEVICE,
        }
    }

    pub fn redirects_stderr(&self) -> bool {
        self.sinks[STDERR] != Sink::Log
    }

    pub fn runs_in_shell(&self) -> bool {
        IN_SHELL.contains(&self.argv[0].as_str()) || self.argv[0] == "echo" && !self.is_in_pipeline
    }

    /// How the command failed to do as the line expects, if it ran and did.
    pub fn failure(&self, result: &CommandResult) -> Option<String> {
        let program = result.program();
        let negated = self.is_negated();
        match result.exit {
            _ if matches!(result.ran, Ran::No(_)) => None,
            _ if result.record.gave_up() => Some(format!("{program} gave up before reaching a verdict")),
            Exit::NotStarted => {
                Some(format!("cannot run {program}: {}", String::from_utf8_lossy(&result.stderr).trim()))
            }
            Exit::TimedOut => Some(format!("{program} ran out of time")),
            Exit::Signal(_) if self.should_crash && !negated => None,
            Exit::Signal(0) => Some(format!("{program} crashed")),
            Exit::Signal(signal) => Some(format!("{program} crashed with signal {signal}")),
            Exit::Status(_) if self.should_crash => {
                (!negated).then(|| format!("{program} should have crashed"))
            }
            Exit::Status(0) => negated.then(|| format!("{program} succeeded, but 'not' expects it to fail")),
            Exit::Status(status) => (!negated).then(|| format!("{program} exited with status {status}")),
        }
    }
}

fn one_file(pattern: String, files: &mut Files) -> Result<String, Halt> {
    if !pattern.contains(['*', '?']) {
        return Ok(pattern);
    }
    let [path] = <[String; 1]>::try_from(files.expand(&pattern))
        .map_err(|_| Halt::Refused(format!("several files fit '{pattern}', and a redirection takes one")))?;
    Ok(path)
}

/// A command's text with single spaces between its words, so that wrapping a line changes nothing.
fn tidy(command: &Command, line: &str) -> String {
    let text = &line[command.range.clone()];
    let has_quoted_space = command.words.iter().any(|word| word.text.contains(char::is_whitespace));
    if has_quoted_space { text.into() } else { text.split_whitespace().collect::<Vec<_>>().join(" ") }
}

/// `NAME=value` as a change to the environment.
pub fn assignment(word: &str) -> Option<(String, Option<String>)> {
    let (name, value) = word.split_once('=')?;
    Some((name.into(), Some(value.into())))
}
