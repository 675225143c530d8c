//! Reading and rewriting the `-passes=` of a `RUN:` line, for the page's pass picker.

use std::ops::Range;

use irpad_source::{Fix, Span};
use irpad_tools::flags::undashed;
use irpad_tools::pass_of_flag;

use crate::shell::{self, quote};
use crate::{RunLine, Script};

/// What follows a pipeline that ends in a printer, whose text goes to standard error.
const SHOW_PRINTED: &str = " -disable-output 2>&1";

/// Where a line names its passes, or would.
struct Place {
    passes: Option<String>,
    range: Range<usize>,
}

impl RunLine {
    /// The pipeline of the line's first `opt`.
    pub fn passes(&self) -> Option<String> {
        self.place_of_passes()?.passes
    }

    /// The edit that makes the line's first `opt` run `passes`; none if the line does not spell out an `opt`.
    pub fn set_passes(&self, passes: &str) -> Option<Fix> {
        let Place { mut range, .. } = self.place_of_passes()?;
        if self.text[range.end..].starts_with(SHOW_PRINTED) && !range.is_empty() {
            range.end += SHOW_PRINTED.len();
        }
        let is_redirected = self.text[range.end..].contains("2>&1");
        let end = self.offset_in_test(range.end - 1) + 1;
        let (start, space) =
            if range.is_empty() { (end, " ") } else { (self.offset_in_test(range.start), "") };
        Some(Fix {
            span: Span::new(start, end),
            replacement: format!("{space}{}", passes_flag(passes, is_redirected)),
        })
    }

    fn place_of_passes(&self) -> Option<Place> {
        let mut commands = shell::parse(&self.text).ok()?.into_iter().flat_map(|pipeline| pipeline.commands);
        let words = commands.find_map(|mut command| {
            let program = command.words.iter().position(|word| word.text == "opt")?;
            Some(command.words.split_off(program))
        })?;
        let named =
            words.iter().enumerate().filter(|(_, word)| word.text.starts_with('-')).find_map(|(at, word)| {
                let flag = undashed(&word.text);
                let (passes, last) = match flag.split_once('=') {
                    Some(("passes" | "p", passes)) => (passes, word),
                    None if flag == "passes" || flag == "p" => {
                        words.get(at + 1).map(|next| (&*next.text, next))?
                    }
                    _ => {
                        let names: Vec<_> =
                            words[at..].iter().map_while(|word| pass_of_flag(&word.text)).collect();
                        let last = &words[at + names.len().checked_sub(1)?];
                        return Some(Place {
                            passes: Some(names.join(",")),
                            range: word.range.start..last.range.end,
                        });
                    }
                };
                Some(Place { passes: Some(passes.into()), range: word.range.start..last.range.end })
            });
        named.or(Some(Place { passes: None, range: words[0].range.end..words[0].range.end }))
    }
}

impl Script {
    /// A new `RUN:` line, with its newline, that runs `passes` and checks the result.
    pub fn new_run_line(passes: &str) -> String {
        format!("; RUN: opt -S {} < %s | FileCheck %s\n", passes_flag(passes, false))
    }
}

/// A pipeline can come from a link, so it stays one word on one line.
fn passes_flag(passes: &str, is_redirected: bool) -> String {
    let prints = passes.rsplit([',', '(']).next().is_some_and(|last| last.starts_with("print<"));
    let rest = if prints && !is_redirected { SHOW_PRINTED } else { "" };
    format!("-passes={}{rest}", quote(&passes.replace(['\r', '\n'], " ").replace('%', "%%")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_passes(text: &str, passes: &str) -> Option<String> {
        let fix = Script::parse(text).runs[0].set_passes(passes)?;
        let mut text = text.to_owned();
        text.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(Script::parse(&text).runs[0].passes().unwrap(), passes);
        Some(text)
    }

    #[test]
    fn every_spelling_is_replaced_in_place() {
        for flag in [
            "-passes=a",
            "--passes 'f(a)'",
            "-p a",
            "\"-passes=a\"",
            "--expandvp",
            "-verify --structurizecfg",
        ] {
            let text = format!("; RUN: not opt \\\n; RUN:   {flag} -S | x -p b");
            assert_eq!(
                with_passes(&text, "p<q>").unwrap(),
                "; RUN: not opt \\\n; RUN:   -passes='p<q>' -S | x -p b"
            );
        }
    }

    #[test]
    fn a_printers_text_takes_the_place_of_the_module() {
        let plain = "; RUN: opt -S -passes=a < %s | FileCheck %s";
        let printing = with_passes(plain, "print<loops>").unwrap();
        assert_eq!(printing, "; RUN: opt -S -passes='print<loops>' -disable-output 2>&1 < %s | FileCheck %s");
        assert_eq!(with_passes(&printing, "a").unwrap(), plain);
    }

    #[test]
    fn the_flag_is_added_where_there_is_an_opt() {
        assert_eq!(with_passes("; RUN: opt<%s", "a,b").unwrap(), "; RUN: opt -passes=a,b<%s");
        assert_eq!(with_passes("; RUN: llc %s", "a"), None);
    }
}
