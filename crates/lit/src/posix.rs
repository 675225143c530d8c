//! `RUN:` lines as commands for the user's own shell.

use crate::Paths;
use crate::shell::{self, Command, Redirect, ShellError, When, Word, quote};
use crate::written::program_index;

/// These stand for the test's folder and the temporary one while a word is quoted. No command can hold them.
const TEST_FOLDER: char = '\u{1}';
const SCRATCH: char = '\u{2}';

/// Each would change the user's shell, or fail when it is run again.
const NEED_OWN_FOLDER: [&str; 3] = ["cd", "export", "mkdir"];

/// Commands to be run in the folder that holds the test.
pub struct PosixScript {
    paths: Paths,
    text: String,
    /// If not, they run in the test's folder, and leave their `%t` files there.
    needs_own_folder: bool,
}

impl PosixScript {
    pub fn new(test_file: &str) -> Self {
        let paths = Paths { test: format!("{TEST_FOLDER}/{test_file}"), scratch: SCRATCH.into() };
        Self { paths, text: String::new(), needs_own_folder: false }
    }

    /// Adds a line in lit's syntax. `opt` is what to call in the place of that program. An error says what cannot
    /// be translated.
    pub fn add(&mut self, line: &str, opt: &str) -> Result<(), String> {
        // A terminal takes such a character for a key.
        if line.contains(|c: char| c.is_control() && c != '\t') {
            return Err("the line holds a control character".into());
        }
        let pipelines = shell::parse(line).map_err(|error| match error {
            ShellError::Malformed(cause) => cause,
            ShellError::Lacking(syntax) => format!("irpad does not know the {syntax}"),
        })?;
        for (index, pipeline) in pipelines.iter().enumerate() {
            self.text += match pipeline.when {
                When::Always if self.text.is_empty() => "",
                When::Always if index == 0 => "\n",
                When::Always => "; ",
                When::OnSuccess => " && ",
                When::OnFailure => " || ",
            };
            let commands = pipeline.commands.iter().map(|command| self.spell(command, opt));
            let commands = commands.collect::<Result<Vec<_>, _>>()?;
            self.text += &commands.join(" | ");
        }
        Ok(())
    }

    /// Like lit, a script that needs a folder of its own starts in an empty one.
    pub fn finish(self) -> String {
        let (in_test_folder, in_scratch) = (format!("{TEST_FOLDER}/"), format!("{SCRATCH}/"));
        if self.needs_own_folder {
            let text = self.text.replace(TEST_FOLDER, "\"$S\"").replace(SCRATCH, "\"$T\"");
            format!("(S=$PWD T=$(mktemp -d) && cd \"$T\" || exit\n{text})")
        } else {
            self.text.replace(&in_test_folder, "").replace(TEST_FOLDER, ".").replace(&in_scratch, "./")
        }
    }

    fn spell(&mut self, command: &Command, opt: &str) -> Result<String, String> {
        let mut words = Vec::new();
        let program = program_index(command).unwrap_or(0);
        for (index, Word { text, has_wildcard, .. }) in command.words.iter().enumerate() {
            self.needs_own_folder |=
                *has_wildcard || (index == program && NEED_OWN_FOLDER.contains(&&**text));
            words.push(match (&**text, text.split_once('=')) {
                ("opt", _) if index == program => opt.into(),
                ("!", _) if index < program => "not".into(),
                // In quotes, the whole would be taken for a program.
                (_, Some((name, value))) if index < program => {
                    format!("{}={}", quote(name), self.word(value, false)?)
                }
                _ => self.word(text, *has_wildcard)?,
            });
        }
        for redirect in &command.redirects {
            let from = |stream: usize| ["", "2"][stream];
            words.push(match redirect {
                Redirect::Input(path) => format!("< {}", self.word(path, false)?),
                Redirect::Output { stream, path, append } => {
                    format!(
                        "{}{} {}",
                        from(*stream),
                        if *append { ">>" } else { ">" },
                        self.word(path, false)?
                    )
                }
                Redirect::Join { stream, with } => format!("{}>&{}", from(*stream), with + 1),
            });
        }
        Ok(words.join(" "))
    }

    /// Quoted anew, so that a POSIX shell expands no more than lit would.
    fn word(&mut self, written: &str, has_wildcard: bool) -> Result<String, String> {
        let unknown = |name| format!("irpad does not know the substitution {name}");
        let text = self.paths.substitute(written).map_err(unknown)?;
        // What is done to all of `%T`, such as removing it, must not be done to the user's folder.
        let temporary_file = self.paths.substitute("%t").map_err(unknown)?;
        self.needs_own_folder |= text.replace(&temporary_file, "").contains(SCRATCH);

        let is_bare = |c: char| c == TEST_FOLDER || c == SCRATCH || (has_wildcard && "*?".contains(c));
        let mut word = String::new();
        for piece in text.split_inclusive(is_bare) {
            let plain = piece.strip_suffix(is_bare).unwrap_or(piece);
            word.extend((!plain.is_empty()).then(|| quote(plain)));
            word += &piece[plain.len()..];
        }
        Ok(if word.is_empty() { quote("") } else { word })
    }
}

#[cfg(test)]
mod tests {
    use super::PosixScript;
    use crate::Script;

    fn translated(test: &str) -> Result<String, String> {
        let mut script = PosixScript::new("a.ll");
        script.add(&Script::parse(test).runs[0].expanded()?, "irpad opt")?;
        Ok(script.finish())
    }

    #[test]
    fn substitutions_are_made_and_every_word_stays_a_word() {
        let test =
            "DEFINE: %{p} = -passes=\"print<loops>\"\nRUN: not opt<%s %{p} 2>&1|x $HOME ~ >%t && y opt ''";
        let expected =
            "not irpad opt '-passes=print<loops>' < a.ll 2>&1 | x '$HOME' '~' > ./a.ll.tmp && y opt ''";
        assert_eq!(translated(test).unwrap(), expected);
        assert_eq!(translated("RUN: x %/s %S %p/b %%s %/t.o").unwrap(), "x a.ll . b %s ./a.ll.tmp.o");
    }

    #[test]
    fn a_wildcard_never_reaches_the_users_files() {
        let expected = "(S=$PWD T=$(mktemp -d) && cd \"$T\" || exit\nrm * \"$T\"'/a.ll.tmp/a b'? '*')";
        assert_eq!(translated("RUN: rm * '%t/a b'? '*'").unwrap(), expected);
    }

    #[test]
    fn what_cannot_be_translated_is_named() {
        assert!(translated("RUN: a $(b)").unwrap_err().contains("'$('"));
        assert!(translated("RUN: a %shlibext").unwrap_err().contains("%shlibext"));
        assert!(translated("RUN: a \u{1}").unwrap_err().contains("control character"));
    }
}
