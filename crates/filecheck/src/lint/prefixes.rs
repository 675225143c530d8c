//! Which prefixes a test's commands ask for.

use memchr::memmem::Finder;

use crate::Options;
use crate::parse::is_word_byte;

#[derive(Debug, Default)]
pub struct Prefixes {
    pub checks: Vec<String>,
    pub comments: Vec<String>,
    /// False if a prefix comes from a substitution, so that any other word may be one too.
    pub is_complete: bool,
}

/// The text of a test's `RUN:` and `DEFINE:` lines, with continuations joined and nothing substituted.
pub fn run_lines(text: &[u8]) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    let keywords = ["RUN:", "DEFINE:"].map(Finder::new);
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    let lines = ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]);
    for line in lines.take_while(|line| !line.trim_ascii_end().ends_with(b"END.")) {
        let after = |keyword: &Finder| Some(&line[keyword.find(line)? + keyword.needle().len()..]);
        let Some(command) = keywords.iter().find_map(after).map(String::from_utf8_lossy) else { continue };
        match commands.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => last.replace_range(last.len() - 1.., command.trim_end()),
            None => commands.push(command.trim().into()),
        }
    }
    commands
}

impl Prefixes {
    pub fn of(commands: &[impl AsRef<str>]) -> Self {
        let mut prefixes = Self { is_complete: true, ..Self::default() };
        for stage in commands.iter().flat_map(|command| command.as_ref().split(" | ")) {
            let options = options(stage);
            if stage.to_ascii_lowercase().contains("filecheck") || !options.check_prefixes.is_empty() {
                prefixes.add(&options);
            }
        }
        if prefixes.checks.is_empty() {
            prefixes.add(&Options::default());
        }
        prefixes
    }

    fn add(&mut self, options: &Options) {
        for (known, given) in [(&mut self.checks, options.checks()), (&mut self.comments, options.comments())]
        {
            for prefix in given {
                if prefix.is_empty() || !prefix.bytes().all(is_word_byte) {
                    self.is_complete = false;
                } else if !known.iter().any(|other| other == prefix) {
                    known.push(prefix.into());
                }
            }
        }
    }
}

/// Only the prefix flags, read loosely: the command may be a fragment, with lit's substitutions still in it.
fn options(command: &str) -> Options {
    let mut options = Options::default();
    let mut words = command.split([' ', '\t', '=', '"', '\'', '|', ';', ')']).filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        let list = match word.strip_prefix('-').map(|name| name.trim_start_matches('-')) {
            Some("check-prefix" | "check-prefixes") => &mut options.check_prefixes,
            Some("comment-prefixes") => &mut options.comment_prefixes,
            _ => continue,
        };
        list.extend(words.next().unwrap_or_default().split(',').map(String::from));
    }
    options
}
