//! A `RUN:` line's commands as they are written, for those who ask about a test without running it.

use crate::shell::{self, Redirect};
use crate::{Memory, RunLine};

/// Its paths are those of [`Memory`].
#[derive(Debug)]
pub struct WrittenCommand {
    /// Without the `not` and `env` before it.
    pub program: String,
    pub args: Vec<String>,
    /// The file after `<`.
    pub stdin: Option<String>,
    pub expects_failure: bool,
    /// Whether its standard error goes to a pipe or a file, where a later command can read it.
    pub keeps_messages: bool,
}

impl RunLine {
    /// None if the line is malformed. A subshell's commands count as words of the command around them.
    pub fn written_commands(&self) -> Vec<WrittenCommand> {
        let text = self.expanded().unwrap_or_default();
        let pipelines = shell::parse(&text)
            .or_else(|_| shell::parse(&text.replace(['$', '(', ')', '`'], " ")))
            .unwrap_or_default();
        pipelines.iter().flat_map(|pipeline| &pipeline.commands).filter_map(WrittenCommand::new).collect()
    }

    /// The line after `%if`, `DEFINE:` and `%(line)`, with its paths still to be substituted.
    pub fn expanded(&self) -> Result<String, String> {
        self.definitions.expand(&self.numbered, &Memory::has_feature)
    }
}

/// Where the program stands among a command's words: after `not`, `env` and what those take.
pub(crate) fn program_index(command: &shell::Command) -> Option<usize> {
    let word = |index: usize| command.words[index].text.as_str();
    (0..command.words.len()).find(|&index| {
        let is_prefix = matches!(word(index), "not" | "!" | "env") || word(index).starts_with('-');
        !is_prefix && !word(index).contains('=') && (index == 0 || word(index - 1) != "-u")
    })
}

impl WrittenCommand {
    fn new(command: &shell::Command) -> Option<Self> {
        let paths = Memory::paths();
        let substituted = |word: &str| paths.substitute(word).unwrap_or_else(|_| word.into());
        let (prefixes, words) = command.words.split_at(program_index(command)?);
        let mut written = Self {
            program: words[0].text.clone(),
            args: words[1..].iter().map(|word| substituted(&word.text)).collect(),
            stdin: None,
            expects_failure: prefixes.iter().any(|word| word.text == "not" || word.text == "!"),
            keeps_messages: false,
        };
        for redirect in &command.redirects {
            match redirect {
                Redirect::Input(path) => written.stdin = Some(substituted(path)),
                Redirect::Output { stream, path, .. } => {
                    written.keeps_messages |= *stream == 1 && path != "/dev/null";
                }
                Redirect::Join { stream, .. } => written.keeps_messages |= *stream == 1,
            }
        }
        Some(written)
    }
}
