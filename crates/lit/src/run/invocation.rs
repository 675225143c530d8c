//! A command made ready to run: substituted, with `not` and `env` taken off and its redirections worked out.

use std::collections::BTreeMap;

use super::files::Files;
use crate::shell::{Command, Redirect, ShellError};
use crate::{CommandResult, Exit, Ran};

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
    is_piped: bool,
    negations: usize,
    pub should_crash: bool,
}

impl Invocation {
    pub fn new(
        command: &Command,
        line: &str,
        is_piped: bool,
        env: &BTreeMap<String, Option<String>>,
        files: &mut Files,
    ) -> Result<Self, ShellError> {
        let paths = files.paths.clone();
        let substitute = |word: &str| {
            paths.substitute(word).map_err(|name| ShellError::Lacking(format!("substitution '{name}'")))
        };
        let mut this = Self {
            text: tidy(command, line),
            argv: Vec::new(),
            env: env.clone(),
            stdin: None,
            sinks: [Sink::Pipe, Sink::Log],
            is_piped,
            negations: 0,
            should_crash: false,
        };
        for word in &command.words {
            let text = substitute(&word.text)?;
            this.argv.extend(if word.has_wildcard { files.expand(&text) } else { vec![text] });
        }
        for redirect in &command.redirects {
            match *redirect {
                Redirect::Input(ref path) => this.stdin = Some(substitute(path)?),
                Redirect::Join { stream, with } => this.sinks[stream] = this.sinks[with].clone(),
                Redirect::Output { stream, ref path, append } => {
                    this.sinks[stream] = match substitute(path)? {
                        path if path == "/dev/stdout" => this.sinks[0].clone(),
                        path if path == "/dev/stderr" => this.sinks[1].clone(),
                        path => Sink::File { path, append },
                    }
                }
            }
        }
        this.take_prefixes()?;
        Ok(this)
    }

    fn take_prefixes(&mut self) -> Result<(), ShellError> {
        let words: Vec<&str> = self.argv.iter().map(String::as_str).collect();
        let (mut rest, mut in_env) = (&words[..], false);
        loop {
            let length = match *rest {
                [] => return Err(ShellError::Malformed(format!("expected a command after '{}'", self.text))),
                ["not", "--crash", ..] => {
                    self.should_crash = true;
                    2
                }
                ["not" | "!", ..] => {
                    self.negations += 1;
                    1
                }
                ["env", _, ..] => {
                    in_env = true;
                    1
                }
                ["-u", name, ..] if in_env => {
                    self.env.insert(name.into(), None);
                    2
                }
                [flag, ..] if in_env && flag.starts_with('-') => {
                    return Err(ShellError::Lacking(format!("flag '{flag}' of env")));
                }
                [word, ..] => match assignment(word) {
                    Some((name, value)) => {
                        self.env.insert(name, value);
                        1
                    }
                    None => break,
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
            Exit::Signal(signal) => Some(format!("{program} crashed with signal {signal}")),
            Exit::Status(_) if self.should_crash => {
                (!negated).then(|| format!("{program} should have crashed"))
            }
            Exit::Status(0) => negated.then(|| format!("{program} succeeded, but 'not' expects it to fail")),
            Exit::Status(status) => (!negated).then(|| format!("{program} exited with status {status}")),
        }
    }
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
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then(|| (name.into(), Some(value.into())))
}
