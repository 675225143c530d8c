//! The "Stack dump:" of an LLVM tool that crashed.

use irpad_lit::quote;
use irpad_protocol::pasted::Failure;

use super::{Entry, Unread, build, messages, section};
use crate::text::split_number;

const HEADING: &str = "Stack dump:";

#[derive(Debug, Default)]
pub struct Crash {
    /// The failed assertion or the fatal error, if there is one.
    pub message: Option<String>,
    pub pass: Option<String>,
    /// With its `@`.
    pub function: Option<String>,
    module: Option<String>,
    arguments: String,
}

impl Crash {
    /// `earlier_error` is the last error ahead of these lines.
    pub fn read(lines: &[&str], earlier_error: Option<&str>) -> Option<Self> {
        let heading = lines.iter().position(|line| line.trim_end() == HEADING)?;
        let message = lines[..heading].iter().copied().rfind(|line| build::is_error(line)).or(earlier_error);
        let mut crash = Self { message: message.map(|line| line.trim().into()), ..Self::default() };
        for entry in lines[heading + 1..].iter().map_while(|line| stack_entry(line)) {
            if let Some(arguments) = entry.strip_prefix("Program arguments: ") {
                crash.arguments = arguments.trim().into();
            } else if let Some((pass, unit)) =
                entry.strip_prefix("Running pass ").and_then(|it| it.rsplit_once(" on "))
            {
                crash.enter(pass, unit);
            }
        }
        Some(crash)
    }

    /// The new pass manager writes `function "f"`, and the old one `function '@f'`.
    fn enter(&mut self, pass: &str, unit: &str) {
        let unquoted = |name: &str| name.trim_end_matches('.').trim_matches(['"', '\'']).to_owned();
        self.pass = Some(unquoted(pass));
        if let Some(name) = unit.strip_prefix("module ") {
            self.module = Some(unquoted(name));
        } else if let Some((_, name)) = unit.rsplit_once("function ") {
            self.function = Some(format!("@{}", unquoted(name).trim_start_matches('@')));
        }
    }

    fn place(&self) -> String {
        let pass = self.pass.iter().map(|pass| format!(" in the pass '{pass}'"));
        pass.chain(self.function.iter().map(|function| format!(" on {function}"))).collect()
    }

    pub(super) fn cause(&self) -> String {
        let message = self.message.as_ref().map(|message| format!(": {message}"));
        format!("crashed{}{}", self.place(), message.unwrap_or_default())
    }

    /// The first lines of a test that runs the same command on its own IR.
    pub(super) fn test(&self) -> String {
        let mut words = words(&self.arguments).into_iter();
        let program = words.next().unwrap_or_default();
        let mut command =
            vec![program.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe").into()];
        let (mut reads_file, mut follows_output_flag) = (false, false);
        for word in words.filter(|word| word != "-" || command[0] != "opt").collect::<Vec<_>>() {
            let is_input = Some(&word) == self.module.as_ref()
                || [".ll", ".bc", ".mir"].iter().any(|end| word.ends_with(end));
            command.push(match word.as_str() {
                _ if follows_output_flag => "-".into(),
                _ if is_input && !word.starts_with('-') && !std::mem::replace(&mut reads_file, true) => {
                    "%s".into()
                }
                _ => quote(&word.replace('%', "%%")),
            });
            follows_output_flag = word == "-o";
        }
        let has = |flag: &str| command.iter().any(|word: &String| word.trim_start_matches('-') == flag);
        let ending = match command[0].as_str() {
            "opt" if !has("S") && !has("disable-output") => " -S",
            "llc" if reads_file && !has("o") => " -o -",
            _ => "",
        };
        let input = if reads_file { "" } else { " < %s" };
        format!("; RUN: {}{ending}{input}\n; This crashed{}.\n", command.join(" "), self.place())
    }
}

/// Of `1.<tab>Running pass …`.
fn stack_entry(line: &str) -> Option<&str> {
    Some(split_number(line)?.1.strip_prefix('.')?.trim_start())
}

/// LLVM puts an argument in double quotes only if it has a space.
fn words(arguments: &str) -> Vec<String> {
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    for letter in arguments.chars() {
        match letter {
            '"' => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(String::new()),
            _ => words.iter_mut().next_back().into_iter().for_each(|word| word.push(letter)),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

pub(super) fn entry(line: &str, last_error: Option<&str>, unread: &mut Unread) -> Option<Entry> {
    if line.trim_end() != HEADING && !(build::is_error(line) && unread.peek()?.1.starts_with("PLEASE submit"))
    {
        return None;
    }
    let belongs = |line: &str| {
        let is_frame = line.trim_start().strip_prefix('#').and_then(split_number).is_some();
        is_frame
            || stack_entry(line).is_some()
            || line.starts_with("PLEASE submit")
            || line.trim_end() == HEADING
    };
    let lines = [&[line], &section(unread, |line| !belongs(line))[..]].concat();
    let crash = Crash::read(&lines, last_error)?;
    let failure = Failure {
        command: Some(crash.arguments.clone()).filter(|arguments| !arguments.is_empty()),
        cause: crash.cause(),
        messages: messages(&lines),
        run_line: Some(crash.test()),
        ..Failure::default()
    };
    Some(Entry { failure, ..Entry::default() })
}
