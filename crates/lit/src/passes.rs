//! Reading and rewriting the flags of a `RUN:` line's `opt`, for the page's pass picker and fixes.

use std::ops::Range;

use irpad_source::{Fix, Span};
use irpad_tools::flags::undashed;
use irpad_tools::pass_of_flag;

use crate::shell::{self, Redirect, Word, quote};
use crate::{RunLine, Script};

/// What follows a pipeline that ends in a printer, whose text goes to standard error.
const SHOW_PRINTED: &str = " -disable-output 2>&1";

/// The line's first `opt`.
struct Opt {
    /// From the program's name on.
    words: Vec<Word>,
    range: Range<usize>,
    has_redirects: bool,
    feeds_filecheck: bool,
}

/// Says whether a name is that of a pass which irpad lacks.
pub type IsPass<'a> = &'a dyn Fn(&str) -> bool;

impl Opt {
    fn has(&self, flag: &str) -> bool {
        self.words
            .iter()
            .any(|word| word.text.starts_with('-') && undashed(&word.text).split('=').next() == Some(flag))
    }

    /// Each flag that names passes: those passes, and where it is.
    fn named_passes(&self, is_pass: IsPass) -> Vec<(String, Range<usize>)> {
        let named = |(at, word): (usize, &Word)| {
            let flag = undashed(&word.text);
            let (passes, last) = match flag.split_once('=') {
                Some(("passes" | "p", passes)) => (passes.into(), word),
                None if flag == "passes" || flag == "p" => {
                    self.words.get(at + 1).map(|next| (next.text.clone(), next))?
                }
                None if ["O0", "O1", "O2", "O3", "Os", "Oz"].contains(&flag) => {
                    (format!("default<{flag}>"), word)
                }
                _ => (pass_of_flag(&word.text).or(Some(flag).filter(|flag| is_pass(flag)))?.into(), word),
            };
            Some((passes, word.range.start..last.range.end))
        };
        self.words
            .iter()
            .enumerate()
            .filter(|(_, word)| word.text.starts_with('-'))
            .filter_map(named)
            .collect()
    }
}

impl RunLine {
    /// The pipeline of the line's first `opt`.
    pub fn passes(&self) -> Option<String> {
        let named = self.opt()?.named_passes(&|_| false);
        (!named.is_empty()).then(|| Vec::from_iter(named.into_iter().map(|(passes, _)| passes)).join(","))
    }

    /// The edits that make the line's first `opt` run `passes` alone, and print what they make or say. None if the
    /// line does not spell out an `opt`.
    pub fn set_passes(&self, passes: &str, is_pass: IsPass) -> Option<Vec<Fix>> {
        let opt = self.opt()?;
        let mut named = opt.named_passes(is_pass).into_iter().map(|(_, range)| range);
        let after_name = opt.words[0].range.end;
        let place = named.next().unwrap_or(after_name..after_name);
        let mut removed = Vec::from_iter(named);
        let silencer = opt
            .words
            .iter()
            .find(|word| word.text.starts_with('-') && undashed(&word.text) == "disable-output");
        let joiner = self.text[opt.range.clone()]
            .find("2>&1")
            .map(|at| opt.range.start + at)
            .filter(|_| silencer.is_some());
        removed
            .extend(silencer.map(|word| word.range.clone()).into_iter().chain(joiner.map(|at| at..at + 4)));

        let needs_text = !prints(passes) && !opt.has("S") && (opt.feeds_filecheck || silencer.is_some());
        let is_joined = joiner.is_none() && self.text[opt.range].contains("2>&1");
        let flags = [
            if place.is_empty() { " " } else { "" },
            if needs_text { "-S " } else { "" },
            &passes_flag(passes, is_joined),
        ];
        let mut fixes = vec![self.edit(place, flags.concat())];
        for range in removed {
            // The space before it may be on the line above.
            let has_space = self.offset_in_test(range.start - 1) + 1 == self.offset_in_test(range.start);
            fixes.push(self.edit(range.start - usize::from(has_space)..range.end, String::new()));
        }
        fixes.sort_by_key(|fix| fix.span);
        Some(fixes)
    }

    /// Puts flags after the line's passes.
    pub fn add_flags(&self, flags: &[String]) -> Option<Fix> {
        let opt = self.opt()?;
        let end = opt.named_passes(&|_| false).last().map_or(opt.words[0].range.end, |(_, range)| range.end);
        Some(self.edit(end..end, format!(" {}", flags.join(" "))))
    }

    /// The edit that adds `-S`, if the line's `opt` gives bitcode to FileCheck.
    pub fn missing_text_flag(&self) -> Option<Fix> {
        let opt = self.opt().filter(|opt| opt.feeds_filecheck && !opt.has_redirects)?;
        let end = opt.words[0].range.end;
        (!["S", "disable-output", "o"].iter().any(|flag| opt.has(flag)))
            .then(|| self.edit(end..end, " -S".into()))
    }

    /// `range` is of the joined line, and does not start it.
    fn edit(&self, range: Range<usize>, replacement: String) -> Fix {
        let end = self.offset_in_test(range.end - 1) + 1;
        Fix {
            span: Span::new(if range.is_empty() { end } else { self.offset_in_test(range.start) }, end),
            replacement,
        }
    }

    fn opt(&self) -> Option<Opt> {
        shell::parse(&self.text).ok()?.iter().find_map(|pipeline| {
            let program = |command: &shell::Command| command.words.iter().position(|word| word.text == "opt");
            let (index, at) =
                pipeline.commands.iter().enumerate().find_map(|(index, it)| Some((index, program(it)?)))?;
            let (command, next) = (&pipeline.commands[index], pipeline.commands.get(index + 1));
            Some(Opt {
                words: command.words[at..].into(),
                range: command.range.clone(),
                has_redirects: command
                    .redirects
                    .iter()
                    .any(|redirect| !matches!(redirect, Redirect::Input(_))),
                feeds_filecheck: next
                    .is_some_and(|next| next.words.iter().any(|word| word.text == "FileCheck")),
            })
        })
    }
}

impl Script {
    /// A new `RUN:` line, with its newline, that runs `passes` and checks the result.
    pub fn new_run_line(passes: &str) -> String {
        format!("; RUN: opt -S {} < %s | FileCheck %s\n", passes_flag(passes, false))
    }
}

fn prints(passes: &str) -> bool {
    passes.rsplit([',', '(']).next().is_some_and(|last| last.starts_with("print<"))
}

/// A pipeline can come from a link, so it stays one word on one line.
fn passes_flag(passes: &str, is_joined: bool) -> String {
    let rest = if prints(passes) && !is_joined { SHOW_PRINTED } else { "" };
    format!("-passes={}{rest}", quote(&passes.replace(['\r', '\n'], " ").replace('%', "%%")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_passes(text: &str, passes: &str) -> Option<String> {
        let fixes = Script::parse(text).runs[0].set_passes(passes, &|name| name == "instcombine")?;
        let mut text = text.to_owned();
        fixes.iter().rev().for_each(|fix| text.replace_range(fix.span.range(), &fix.replacement));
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
            "-O2 -instcombine",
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
    fn a_line_that_printed_no_module_prints_one() {
        let silent = "; RUN: opt -disable-output -passes=verify %s 2>&1 | FileCheck %s";
        assert_eq!(with_passes(silent, "a").unwrap(), "; RUN: opt -S -passes=a %s | FileCheck %s");
    }

    #[test]
    fn the_flag_is_added_where_there_is_an_opt() {
        assert_eq!(with_passes("; RUN: opt<%s", "a,b").unwrap(), "; RUN: opt -passes=a,b<%s");
        assert_eq!(with_passes("; RUN: llc %s", "a"), None);
    }
}
