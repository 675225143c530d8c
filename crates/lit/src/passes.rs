//! Reading and rewriting the `-passes=` of a `RUN:` line, for the page's pass picker.

use std::ops::Range;

use irpad_source::{Fix, Span};
use irpad_tools::flags::undashed;

use crate::shell::{self, quote};
use crate::{RunLine, Script};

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
        let Place { range, .. } = self.place_of_passes()?;
        let end = self.offset_in_test(range.end - 1) + 1;
        let (start, space) =
            if range.is_empty() { (end, " ") } else { (self.offset_in_test(range.start), "") };
        Some(Fix { span: Span::new(start, end), replacement: format!("{space}{}", passes_flag(passes)) })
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
                    None if flag == "expandvp" => ("pre-isel-intrinsic-lowering", word),
                    _ => return None,
                };
                Some(Place { passes: Some(passes.into()), range: word.range.start..last.range.end })
            });
        named.or(Some(Place { passes: None, range: words[0].range.end..words[0].range.end }))
    }
}

impl Script {
    /// A new `RUN:` line, with its newline, that runs `passes` and checks the result.
    pub fn new_run_line(passes: &str) -> String {
        format!("; RUN: opt -S {} < %s | FileCheck %s\n", passes_flag(passes))
    }
}

/// A pipeline can come from a link, so it stays one word on one line.
fn passes_flag(passes: &str) -> String {
    format!("-passes={}", quote(&passes.replace(['\r', '\n'], " ").replace('%', "%%")))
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
        for flag in ["-passes=a", "--passes 'f(a)'", "-p a", "\"-passes=a\"", "--expandvp"] {
            let text = format!("; RUN: not opt \\\n; RUN:   {flag} -S | x -p b");
            assert_eq!(
                with_passes(&text, "p<q>").unwrap(),
                "; RUN: not opt \\\n; RUN:   -passes='p<q>' -S | x -p b"
            );
        }
    }

    #[test]
    fn the_flag_is_added_where_there_is_an_opt() {
        assert_eq!(with_passes("; RUN: opt<%s", "a,b").unwrap(), "; RUN: opt -passes=a,b<%s");
        assert_eq!(with_passes("; RUN: llc %s", "a"), None);
    }
}
