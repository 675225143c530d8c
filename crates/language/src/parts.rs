//! Which of a test is IR. A test may also be MIR, C or assembly, or hold several files for `split-file`.

use std::ops::Range;

use irpad_lit::{Memory, WrittenCommand};
use irpad_syntax::lexer::{Kind, Lexer};

/// Whatever the text looks like, these read it as IR, or as MIR.
const IR_READERS: [&str; 7] =
    ["opt", "llc", "lli", "llvm-as", "llvm-link", "llvm-extract", "verify-uselistorder"];

/// What these pass on is other than what they read, so it may be valid where that is not.
const REWRITERS: [&str; 12] =
    ["sed", "awk", "tr", "cut", "head", "tail", "grep", "perl", "python", "python3", "cpp", "m4"];

/// These take no interest in what a file means.
const COMPARERS: [&str; 6] = ["FileCheck", "split-file", "diff", "cmp", "wc", "echo"];

/// One of the files that a test holds.
#[derive(Debug)]
pub struct Part<'a> {
    /// `None` for the test itself or, if it has parts, for what stands before them.
    pub name: Option<&'a str>,
    /// Where `text` starts in the test.
    pub start: usize,
    pub text: &'a str,
}

/// The whole text is one part, unless one of its `commands` splits it.
pub fn parts<'a>(text: &'a str, commands: &[WrittenCommand]) -> Vec<Part<'a>> {
    let mut parts = vec![Part { name: None, start: 0, text }];
    if !commands.iter().any(|command| command.program == "split-file") {
        return parts;
    }
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let after_marker = line.strip_prefix("//").or(line.get(1..)).unwrap_or_default();
        if let (Some(name), Some(last)) = (after_marker.strip_prefix("--- "), parts.last_mut()) {
            last.text = &text[last.start..start];
            let start = start + line.len();
            parts.push(Part { name: Some(name.trim()), start, text: &text[start..] });
        }
        start += line.len();
    }
    parts
}

impl Part<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether its first tokens start something that only IR has at its top level.
    pub fn looks_like_ir(&self) -> bool {
        let mut lexer = Lexer::new(self.text.as_bytes());
        let [first, second, third] = [(); 3].map(|()| lexer.next());
        let [word, next, after] =
            [first, second, third].map(|token| &self.text.as_bytes()[token.span.range()]);
        let starts_entity = match first.kind {
            Kind::Global | Kind::GlobalNumber | Kind::Comdat | Kind::MetadataName | Kind::SummaryNumber => {
                next == b"="
            }
            Kind::Local | Kind::LocalNumber => after == b"type",
            Kind::Punct(b'!') => after == b"=",
            _ => match word {
                b"define" | b"declare" | b"attributes" | b"source_filename" => true,
                b"target" => next == b"triple" || next == b"datalayout",
                b"module" => next == b"asm",
                _ => false,
            },
        };
        starts_entity && !self.is_yaml()
    }

    /// MIR is YAML, whose documents start with `---`.
    fn is_yaml(&self) -> bool {
        self.text.lines().any(|line| line.starts_with("---"))
    }

    /// Whether a command is given this file.
    pub fn is_read_by(&self, command: &WrittenCommand) -> bool {
        command.args.iter().chain(&command.stdin).any(|word| self.is_named_by(word))
    }

    fn is_named_by(&self, word: &str) -> bool {
        let before = word.strip_suffix(self.name.unwrap_or(Memory::TEST));
        before.is_some_and(|before| before.is_empty() || before.ends_with(['/', '=']))
    }

    /// The first command that needs it to be valid IR as it stands.
    pub fn needs_valid_ir<'c>(&self, commands: &'c [WrittenCommand]) -> Option<&'c WrittenCommand> {
        let rewrites = |command: &WrittenCommand| REWRITERS.contains(&&*command.program);
        let needs = |command: &&WrittenCommand| match &*command.program {
            _ if command.expects_failure || rewrites(command) => false,
            "llc" if command.args.iter().any(|arg| arg == "mir" || arg.ends_with("-x=mir")) => false,
            program if IR_READERS.contains(&program) => !self.is_yaml(),
            program if COMPARERS.contains(&program) => false,
            "cat" if command.args.len() > 1 => false,
            // The copy may be meant for any of the other commands.
            "cat" | "cp" if commands.iter().any(|other| other.expects_failure || rewrites(other)) => false,
            _ => self.looks_like_ir(),
        };
        commands.iter().filter(|command| self.is_read_by(command)).find(needs)
    }

    /// The first command that can tell how it is laid out: one that reads it as plain text, or whose messages
    /// about it, with their columns and quoted lines, are checked.
    pub(crate) fn sees_layout<'c>(&self, commands: &'c [WrittenCommand]) -> Option<&'c WrittenCommand> {
        let sees = |command: &&WrittenCommand| match &*command.program {
            "FileCheck" => {
                let args = || command.args.iter().map(String::as_str);
                let mut inputs =
                    args().zip(args().skip(1).chain([""])).filter(|(flag, _)| flag.contains("-input-file"));
                command.stdin.as_ref().is_some_and(|path| self.is_named_by(path))
                    || inputs
                        .any(|(flag, next)| self.is_named_by(if flag.contains('=') { flag } else { next }))
            }
            "split-file" | "echo" => false,
            "cat" => true,
            program if REWRITERS.contains(&program) || COMPARERS.contains(&program) => true,
            _ => command.expects_failure && command.keeps_messages,
        };
        commands.iter().filter(|command| self.is_read_by(command)).find(sees)
    }
}

/// Those of all of a test's `RUN:` lines.
pub fn written_commands(script: &irpad_lit::Script) -> Vec<WrittenCommand> {
    script.runs.iter().flat_map(|run| run.written_commands()).collect()
}
