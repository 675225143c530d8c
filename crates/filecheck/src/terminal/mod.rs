//! What LLVM's FileCheck writes on standard error, byte for byte.

mod dump;
mod excerpt;
mod fuzzy;
mod messages;
mod paint;

pub use dump::{DumpFilter, dump_help};
use excerpt::{Level, Source};
use messages::Messages;
use paint::Painter;

use crate::canonical::{canonical, canonical_with_origins};
use crate::checks::Problem;
use crate::run::{Status, run};
use crate::search::Searcher;
use crate::{Checks, Report};

/// The flags that decide what is printed, and never a verdict.
#[derive(Clone, Copy, Debug)]
pub struct Presentation<'a> {
    pub check_name: &'a str,
    pub input_name: &'a str,
    pub verbosity: Verbosity,
    pub dump: Dump,
    pub dump_filter: DumpFilter,
    /// How many lines to show around those that pass the filter.
    pub dump_context: u32,
    pub has_colour: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Failures,
    /// `-v`
    Matches,
    /// `-vv`
    Everything,
}

/// When the annotated input is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dump {
    Always,
    OnFailure,
    Never,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::GaveUp | Self::Malformed => 2,
        }
    }
}

impl Checks {
    /// What FileCheck says before it reads its input, and its exit status if it stops there.
    pub fn complaints(&self, has_colour: bool) -> (Vec<u8>, Option<u8>) {
        let (mut out, sources) = (Painter::new(has_colour), self.sources());
        let first = self.errors.first();
        // Every `-D` is looked at, but nothing after a bad one.
        let is_define = |problem: &Problem| problem.directive.is_none() && problem.is_spaced;
        let is_shown = |(index, problem): &(usize, &Problem)| {
            *index == 0
                || first.is_some_and(|first| match first.directive {
                    Some(_) => problem.directive == first.directive,
                    None => is_define(problem),
                })
        };
        let tolerated = self.tolerated.iter().filter(|_| !first.is_some_and(is_define));
        for problem in
            tolerated.chain(self.errors.iter().enumerate().take_while(is_shown).map(|(_, problem)| problem))
        {
            match problem.span {
                Some(span) => Source::holding(&sources, span).point(
                    &mut out,
                    span.start as usize,
                    Level::Error,
                    &problem.message,
                ),
                None => out.write(&problem.message),
            }
            if problem.is_spaced || problem.span.is_none() {
                out.write("\n");
            }
        }
        (out.into_bytes(), first.map(|problem| problem.status))
    }

    /// Runs the checks, and gives what FileCheck says after its [`complaints`](Self::complaints).
    pub fn check(&self, input: &[u8], presentation: Presentation) -> (Status, Vec<u8>) {
        if !self.errors.is_empty() {
            return (Status::Malformed, Vec::new());
        }
        let input = canonical(input, self.options.strict_whitespace);
        let mut messages = Messages::new(self, &input, presentation);
        let status = run(Searcher::new(self, &input), &mut messages);
        (status, messages.finish(status))
    }

    /// [`Self::report`], and the messages of [`Self::check`], from one run.
    pub fn check_and_report(&self, input: &[u8], presentation: Presentation) -> (Report, Vec<u8>) {
        let (input, origins) = canonical_with_origins(input, self.options.strict_whitespace);
        let mut messages = Messages::new(self, &input, presentation);
        let report = self.report_on(Some(&input), origins, Some(&mut messages));
        let said = if self.errors.is_empty() { messages.finish(report.status) } else { Vec::new() };
        (report, said)
    }

    fn sources(&self) -> Vec<Source<'_>> {
        let buffers = self.buffers.iter();
        buffers
            .map(|buffer| Source::new(&buffer.name, &self.text[buffer.range.clone()], buffer.range.start))
            .collect()
    }
}
