//! The syntax of lit's own shell: words, quotes, redirections, `|`, `&&`, `||` and `;`.

use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Without its quotes.
    pub text: String,
    pub range: Range<usize>,
    /// Whether a `*` or `?` stands outside quotes.
    pub has_wildcard: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Redirect {
    Input(String),
    /// `stream` is 0 for standard output and 1 for standard error.
    Output {
        stream: usize,
        path: String,
        append: bool,
    },
    Join {
        stream: usize,
        with: usize,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Never empty.
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    pub range: Range<usize>,
    /// A redirection of a stream that lit's shell cannot redirect, such as `1>`.
    pub refused_redirect: Option<String>,
}

/// When a pipeline runs, given how the one before it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    OnSuccess,
    OnFailure,
}

#[derive(Clone, Debug)]
pub struct Pipeline {
    pub when: When,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ShellError {
    Malformed(String),
    /// Something that a full shell has, by name.
    Lacking(String),
}

fn lacking(syntax: &str) -> ShellError {
    ShellError::Lacking(format!("shell syntax '{syntax}'"))
}

pub fn parse(line: &str) -> Result<Vec<Pipeline>, ShellError> {
    let mut parser = Parser { line, at: 0 };
    let (mut pipelines, mut when) = (Vec::new(), When::Always);
    while !parser.rest().is_empty() || when != When::Always {
        let mut commands = vec![parser.command()?];
        while !parser.rest().starts_with("||") && parser.eat("|") {
            commands.push(parser.command()?);
        }
        pipelines.push(Pipeline { when, commands });
        when = match () {
            () if parser.eat("&&") => When::OnSuccess,
            () if parser.eat("||") => When::OnFailure,
            () if parser.eat("&") => return Err(lacking("&")),
            () => When::Always,
        };
        if when == When::Always && parser.eat(";") && parser.rest().is_empty() {
            return Err(parser.expected("a command"));
        }
    }
    Ok(pipelines)
}

struct Parser<'a> {
    line: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    /// What is left, after white space.
    fn rest(&mut self) -> &'a str {
        let rest = self.line[self.at..].trim_start_matches([' ', '\t', '\r']);
        self.at = self.line.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn expected(&mut self, what: &str) -> ShellError {
        ShellError::Malformed(match self.rest().chars().next() {
            Some(found) => format!("expected {what} before '{found}'"),
            None => format!("expected {what} at the end of the line"),
        })
    }

    fn command(&mut self) -> Result<Command, ShellError> {
        self.rest();
        let mut command = Command { range: self.at..self.at, ..Command::default() };
        loop {
            if !self.redirect(&mut command)? {
                let Some(word) = self.word()? else { break };
                command.words.push(word);
            }
            command.range.end = self.at;
        }
        match command.words.first().map(|word| &self.line[word.range.clone()]) {
            None => Err(self.expected("a command")),
            Some(keyword @ ("for" | "if" | "while" | "case" | "{" | "[[")) => Err(lacking(keyword)),
            Some(word) if word.starts_with('(') => Err(lacking("(")),
            Some(_) => Ok(command),
        }
    }

    /// What lit's `processRedirects` takes.
    fn redirect(&mut self, command: &mut Command) -> Result<bool, ShellError> {
        let (rest, start) = (self.rest(), self.at);
        let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = &rest[..rest.len() - after_number.len()];
        if let Some(syntax) = ["<<", "<(", "<&", ">("].iter().find(|it| after_number.starts_with(**it)) {
            return Err(lacking(syntax));
        }
        let operators = [">>", ">&", ">", "<"].into_iter().chain(number.is_empty().then_some("&>"));
        let Some(operator) = operators.into_iter().find(|it| after_number.starts_with(it)) else {
            return Ok(false);
        };
        self.at += number.len() + operator.len();
        let (path, redirects) = (self.file()?, &mut command.redirects);
        let append = operator == ">>";
        match (number, operator) {
            ("", "<") => redirects.push(Redirect::Input(path)),
            ("" | "2", ">" | ">>") => {
                redirects.push(Redirect::Output { stream: usize::from(number == "2"), path, append });
            }
            // Even `>&2` names a file.
            ("", _) => redirects.extend([
                Redirect::Output { stream: 0, path, append },
                Redirect::Join { stream: 1, with: 0 },
            ]),
            ("2", ">&") if path == "1" => redirects.push(Redirect::Join { stream: 1, with: 0 }),
            ("2", ">&") if path == "2" => {}
            _ => command.refused_redirect = Some(self.line[start..self.at].into()),
        }
        Ok(true)
    }

    fn file(&mut self) -> Result<String, ShellError> {
        self.word()?.map(|word| word.text).ok_or_else(|| self.expected("a file name"))
    }

    fn word(&mut self) -> Result<Option<Word>, ShellError> {
        let (mut chars, start) = (self.rest().chars(), self.at);
        let (mut word, mut quote) = (Word::default(), None);
        while let Some(c) = chars.next() {
            let next = chars.clone().next();
            match (c, quote) {
                _ if quote == Some(c) => quote = None,
                (' ' | '\t' | '\r' | '|' | '&' | ';' | '<' | '>', None) => break,
                ('"' | '\'', None) => quote = Some(c),
                // lit takes a backslash that starts a word as it stands.
                ('\\', None) if self.at == start => word.text.push(c),
                ('\\', None) => word.text.push(chars.next().unwrap_or(c)),
                ('\\', Some('"')) if matches!(next, Some('"' | '\\' | '$')) => word.text.extend(chars.next()),
                ('`', None) => return Err(lacking("`")),
                ('$', None | Some('"')) if next == Some('(') => return Err(lacking("$(")),
                _ => {
                    word.has_wildcard |= quote.is_none() && matches!(c, '*' | '?');
                    word.text.push(c);
                }
            }
            self.at = self.line.len() - chars.as_str().len();
        }
        if let Some(quote) = quote {
            return Err(ShellError::Malformed(format!("the quote {quote} is never closed")));
        }
        Ok((self.at > start).then_some(Word { range: start..self.at, ..word }))
    }
}

/// A word as a shell would read it back.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "%+,-./:=@_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(command: &Command) -> Vec<&str> {
        command.words.iter().map(|word| word.text.as_str()).collect()
    }

    #[test]
    fn quotes_and_backslashes_are_lits() {
        let pipelines = parse(r#"a -p='x<y>'z "\"\d\\\$" a\| \a '' b2>c"#).unwrap();
        assert_eq!(words(&pipelines[0].commands[0]), ["a", "-p=x<y>z", r#""\d\$"#, "a|", r"\a", "", "b2"]);
        assert_eq!(words(&parse(&quote("it's <a>")).unwrap()[0].commands[0]), ["it's <a>"]);
    }

    #[test]
    fn operators_need_no_spaces() {
        let pipelines = parse("<i a 2>&1>>o|b&&c||d;e").unwrap();
        let shape: Vec<_> =
            pipelines.iter().map(|pipeline| (pipeline.when, pipeline.commands.len())).collect();
        assert_eq!(shape, [(When::Always, 2), (When::OnSuccess, 1), (When::OnFailure, 1), (When::Always, 1)]);
        let output = Redirect::Output { stream: 0, path: "o".into(), append: true };
        let redirects = [Redirect::Input("i".into()), Redirect::Join { stream: 1, with: 0 }, output];
        assert_eq!(pipelines[0].commands[0].redirects, redirects);
    }

    #[test]
    fn mistakes_differ_from_syntax_that_is_lacking() {
        for line in ["a |", "a &&", "| a", "a >", "a 'b", "a ;; b", "a;", "a &>> b"] {
            assert!(matches!(parse(line), Err(ShellError::Malformed(_))), "{line}");
        }
        for line in ["a &", "a $(b)", "a `b`", "(a)", "diff <(a) b", "for a in b; do c; done"] {
            assert!(matches!(parse(line), Err(ShellError::Lacking(_))), "{line}");
        }
    }
}
