//! A command's input and output, which Compiler Explorer names itself, and the flags that go on to it.

use irpad_protocol::jobs::Job;

use super::cannot;
use crate::in_page::command_line::flag_of;
use crate::in_page::{Stop, file};

#[derive(PartialEq)]
pub enum Output {
    Stdout,
    File(String),
    Nowhere,
}

pub struct CommandLine {
    pub is_llc: bool,
    /// Absent for standard input.
    pub input: Option<String>,
    pub output: Output,
    /// And not bitcode.
    pub writes_text: bool,
    pub flags: Vec<String>,
}

impl CommandLine {
    pub fn parse(command: &Job) -> Result<Self, Stop> {
        if let Some((name, _)) = command.env.first() {
            return cannot(format!("cannot set the variable {name}"));
        }
        let is_llc = command.argv.first().is_some_and(|program| program == "llc");
        let is_file = |word: &str| word.starts_with("/tests") || file(command, word).is_some();
        let (mut inputs, mut flags) = (Vec::new(), Vec::new());
        let (mut output, mut writes_text, mut is_disabled, mut is_binary) = (None, is_llc, false, false);
        let mut words = command.argv.iter().skip(1).peekable();
        while let Some(word) = words.next() {
            let Some(flag) = flag_of(word) else {
                inputs.push(word);
                continue;
            };
            let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, it)| (name, Some(it)));
            let is_on = !matches!(attached, Some("0" | "false" | "False" | "FALSE"));
            match name {
                "o" => match attached.or_else(|| words.next().map(String::as_str)) {
                    None => return cannot("needs a value for -o"),
                    path => output = path,
                },
                "S" if !is_llc => writes_text = is_on,
                // Beside Compiler Explorer's own `-o`, it would bring a warning.
                "disable-output" if !is_llc => is_disabled = is_on,
                _ => {
                    // Only LLVM knows which flags take a value. A word that is no flag and no file must be one.
                    let is_value = |it: &str| it != "-" && !it.starts_with(['/', '@']) && !is_file(it);
                    let apart =
                        words.next_if(|it| attached.is_none() && flag_of(it).is_none() && is_value(it));
                    let value = attached.or(apart.map(String::as_str)).unwrap_or_default();
                    if value.split([',', '=']).any(is_file) {
                        return cannot(format!("has no place for the file of -{name}"));
                    }
                    is_binary |=
                        matches!((name, value), ("filetype", "obj") | ("thinlto-bc" | "module-summary", _));
                    flags.extend([word].into_iter().chain(apart).cloned());
                }
            }
        }
        if inputs.len() > 1 || inputs.iter().any(|path| path.starts_with('@')) {
            return cannot("takes one input, and no other file");
        }
        let input = inputs.pop().filter(|path| *path != "-").cloned();
        let output = match (output, &input) {
            _ if is_disabled => Output::Nowhere,
            (Some("/dev/null"), _) => Output::Nowhere,
            // As `GetOutputStream` in llc.cpp.
            (None, Some(path)) if is_llc => {
                let stem = [".ll", ".bc", ".mir"].iter().find_map(|suffix| path.strip_suffix(suffix));
                Output::File(format!("{}.s", stem.unwrap_or(path)))
            }
            (None | Some("-" | "/dev/stdout"), _) => Output::Stdout,
            (Some(path), _) => Output::File(path.into()),
        };
        if is_binary && output != Output::Nowhere {
            return cannot("gives back only text");
        }
        Ok(Self { is_llc, input, output, writes_text, flags })
    }

    pub fn input_name(&self) -> &str {
        self.input.as_deref().unwrap_or("<stdin>")
    }
}
