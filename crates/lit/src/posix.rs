//! A `RUN:` line as a command for the user's own shell.

use crate::shell::{self, Command, Redirect, ShellError, When, quote};
use crate::{Memory, Paths, RunLine};

impl RunLine {
    /// Each word is quoted anew, so that a POSIX shell expands no more than lit would. `opt` is what to call in
    /// the place of that program. An error says what cannot be translated.
    pub fn for_posix_shell(&self, paths: &Paths, opt: &str) -> Result<String, String> {
        let text = self.definitions.expand(&self.numbered, &Memory::has_feature)?;
        let pipelines = shell::parse(&text).map_err(|error| match error {
            ShellError::Malformed(cause) => cause,
            ShellError::Lacking(syntax) => format!("irpad does not know the {syntax}"),
        })?;
        let mut line = String::new();
        for pipeline in pipelines {
            line += match pipeline.when {
                When::Always if line.is_empty() => "",
                When::Always => "; ",
                When::OnSuccess => " && ",
                When::OnFailure => " || ",
            };
            let commands = pipeline.commands.iter().map(|command| spell(command, paths, opt));
            line += &commands.collect::<Result<Vec<_>, _>>()?.join(" | ");
        }
        Ok(line)
    }
}

fn spell(command: &Command, paths: &Paths, opt: &str) -> Result<String, String> {
    let word = |text: &str| {
        let unknown = |name| format!("irpad does not know the substitution {name}");
        paths.substitute(text).map(|text| quote(&text)).map_err(unknown)
    };
    let mut words = command.words.iter().map(|each| word(&each.text)).collect::<Result<Vec<_>, _>>()?;
    if let Some(program) = words.iter_mut().find(|word| *word != "not").filter(|word| *word == "opt") {
        *program = opt.into();
    }
    for redirect in &command.redirects {
        let from = |stream: usize| ["", "2"][stream];
        words.push(match redirect {
            Redirect::Input(path) => format!("< {}", word(path)?),
            Redirect::Output { stream, path, append } => {
                format!("{}{} {}", from(*stream), if *append { ">>" } else { ">" }, word(path)?)
            }
            Redirect::Join { stream, with } => format!("{}>&{}", from(*stream), with + 1),
        });
    }
    Ok(words.join(" "))
}

#[cfg(test)]
mod tests {
    use crate::{Paths, Script};

    fn translated(test: &str) -> Result<String, String> {
        let paths = Paths { test: "a.ll".into(), scratch: ".".into() };
        Script::parse(test).runs[0].for_posix_shell(&paths, "irpad opt")
    }

    #[test]
    fn substitutions_are_made_and_every_word_stays_a_word() {
        let test =
            "DEFINE: %{p} = -passes=\"print<loops>\"\nRUN: not opt<%s %{p} 2>&1|x $HOME ~ &>%t && y opt";
        let expected =
            "not irpad opt '-passes=print<loops>' < a.ll 2>&1 | x '$HOME' '~' > ./a.ll.tmp 2>&1 && y opt";
        assert_eq!(translated(test).unwrap(), expected);
    }

    #[test]
    fn what_cannot_be_translated_is_named() {
        assert!(translated("RUN: a $(b)").unwrap_err().contains("'$('"));
        assert!(translated("RUN: a %shlibext").unwrap_err().contains("%shlibext"));
    }
}
