//! Checks that test nothing, which FileCheck passes over in silence. A lint never changes a verdict.

mod escapes;
mod prefixes;
mod spelling;

use irpad_source::{ColdSort, Diagnostic, Span};
use prefixes::Prefixes;
pub use prefixes::run_lines;

use crate::canonical::{Origins, canonical, is_utf16};
use crate::parse::{Head, Scanner};
use crate::run::{Event, Observer, run};
use crate::search::Searcher;
use crate::{Checks, Kind, Status};

/// Warnings about a check file, in the order of the text. `commands` are all of its `RUN:` commands, which
/// say what prefixes are in use; without any, that is `CHECK`.
pub fn lint(text: &[u8], commands: &[impl AsRef<str>]) -> Vec<Diagnostic> {
    if is_utf16(text) {
        return vec![Diagnostic::warning(
            Span::at(0),
            "FileCheck finds no directives in UTF-16; write this file as UTF-8",
        )];
    }
    let mut lints = spelling::lint(text, &Prefixes::of(commands));
    lints.cold_sort_by_key(|lint| lint.span);
    lints
}

/// The number and the prefix of each line that is a directive for one of `commands`.
pub fn directive_lines(text: &[u8], commands: &[impl AsRef<str>]) -> Vec<(u32, String)> {
    let Prefixes { checks, comments, .. } = Prefixes::of(commands);
    let [checks, comments] =
        [&checks, &comments].map(|names| Vec::from_iter(names.iter().map(String::as_str)));
    let (mut scanner, mut lines) = (Scanner::new(text, &checks, &comments), Vec::new());
    while let Some(found) = scanner.next_directive() {
        scanner.unread.take_while(|byte| byte != b'\n');
        if let Head::Directive { .. } = found.head {
            lines.push((found.line, checks[found.prefix_index].into()));
        }
    }
    lines
}

impl Checks {
    /// A warning if the checks would pass had the tool under test done nothing. `untransformed` is what it
    /// would print then; it must not have the checks in it, or they would match themselves.
    pub fn lint_untransformed(&self, untransformed: &[u8]) -> Option<Diagnostic> {
        struct Silent;
        impl Observer for Silent {
            fn see(&mut self, _: &Event, _: &mut Searcher) {}
        }
        let strict = self.options.strict_whitespace;
        let first = self
            .directives
            .iter()
            .find(|directive| directive.line.is_some() && directive.kind != Kind::EndOfInput)?;
        let passes = self.errors.is_empty()
            && run(Searcher::new(self, &canonical(untransformed, strict)), &mut Silent) == Status::Passed;
        passes.then(|| {
            let span = Origins::new(&self.original, strict).span(first.span());
            Diagnostic::warning(span, "these checks also pass on the untransformed input").with_note(
                "unless the test is that nothing changes, check something that the pass adds or removes",
            )
        })
    }
}
