//! The log of a build or a test run: what failed, where, and why.

mod build;
mod crash;
mod filecheck;
mod lit;
mod recording;

use std::ops::Range;

use irpad_protocol::pasted::{Failure, Interpretation};
use irpad_protocol::permalink::Work;
use rustc_hash::FxHashMap;

pub use self::crash::Crash;
use self::filecheck::Checked;
use crate::text::{counted, lines, split_number};

/// Of a longer log only the failures are kept, so that it fits in a link.
const MAX_WHOLE_BYTES: usize = 500_000;

/// Of what a command printed.
const MAX_MESSAGE_LINES: usize = 40;

pub struct Log {
    entries: Vec<Entry>,
    /// Whether lit reported on any test.
    has_results: bool,
}

#[derive(Default)]
struct Entry {
    failure: Failure,
    /// Where the log tells of it: the heading of its step, and its own lines.
    ranges: [Range<usize>; 2],
    /// The line of the test that has the failed `RUN:`.
    run_line: Option<usize>,
    checked: Option<Checked>,
    /// How a command ahead of FileCheck failed.
    earlier_failure: Option<String>,
}

/// The lines that a reader has yet to look at.
type Unread<'a> = std::iter::Peekable<Box<dyn Iterator<Item = (Range<usize>, &'a str)> + 'a>>;

impl Log {
    /// `text` has no colours or time stamps. `None` if it is no log.
    pub fn read(text: &str) -> Option<Self> {
        let mut reader = Reader::default();
        let mut unread: Unread = (Box::new(lines(text)) as Box<dyn Iterator<Item = _>>).peekable();
        while let Some((range, line)) = unread.next() {
            if let Some(step) = step_of(line) {
                reader.start_step(step, range, line);
                continue;
            }
            reader.has_results |= lit::is_result(line);
            let found = lit::entry(line, &mut unread)
                .or_else(|| build::entry(line, reader.last_error, &mut unread))
                .or_else(|| filecheck::entry(line, &mut unread))
                .or_else(|| crash::entry(line, reader.last_error, &mut unread));
            match found {
                Some(entry) => {
                    reader.add(entry, range.start..unread.peek().map_or(text.len(), |next| next.0.start))
                }
                None if build::is_error(line) => reader.last_error = Some(line),
                None => {}
            }
        }
        reader.finish()
    }

    pub fn failures(&self) -> impl ExactSizeIterator<Item = &Failure> {
        self.entries.iter().map(|entry| &entry.failure)
    }

    pub(crate) fn has_tests(&self) -> bool {
        self.failures().any(|failure| failure.test.is_some())
    }

    /// Such as "2 tests failed".
    pub fn summary(&self) -> String {
        let tests = self.failures().filter(|failure| failure.test.is_some()).count();
        let crashes =
            self.failures().filter(|failure| failure.test.is_none() && failure.run_line.is_some()).count();
        let checks = self
            .entries
            .iter()
            .filter(|entry| entry.failure.test.is_none() && entry.checked.is_some())
            .count();
        let others = self.entries.len().saturating_sub(tests + crashes + checks);
        let counts = [
            (tests, "test", "failed"),
            (crashes, "command", "crashed"),
            (checks + others, "command", "failed"),
        ];
        let parts = counts.iter().filter(|(count, ..)| *count > 0);
        let parts =
            Vec::from_iter(parts.map(|(count, noun, verb)| format!("{} {verb}", counted(*count, noun))));
        match parts.join(", ") {
            none if none.is_empty() => "no test failed".into(),
            all if others == self.entries.len() && !self.has_results => all + ", and no test ran",
            all => all,
        }
    }

    pub(crate) fn interpretation(&self, text: &str) -> Interpretation {
        let as_printout = |note, text: String| Interpretation {
            note,
            work: Some(Work { is_printout: true, ..Work::new(text) }),
        };
        let note = format!("Read as a log: {}.", self.summary());
        if text.len() <= MAX_WHOLE_BYTES || self.entries.is_empty() {
            return as_printout(note, text.into());
        }
        let mut ranges = Vec::from_iter(self.entries.iter().flat_map(|entry| entry.ranges.clone()));
        ranges.sort_by_key(|range| range.start);
        ranges.dedup();
        // The summary says whether any test ran, which the failures alone may not show.
        let result = lines(text).find(|(_, line)| lit::is_result(line) && !self.has_tests());
        let kept = String::from_iter(
            ranges.into_iter().chain(result.map(|(range, _)| range)).map(|range| &text[range]),
        );
        let [some, all] = [&kept, text].map(|text| text.lines().count());
        as_printout(format!("{note} Kept only the failures: {some} of {all} lines."), kept)
    }
}

#[derive(Default)]
struct Reader<'a> {
    entries: Vec<Entry>,
    has_results: bool,
    step: Option<(&'a str, Range<usize>)>,
    /// A failed step stands for itself, if nothing in the log says more.
    failed_step: Option<Entry>,
    last_error: Option<&'a str>,
    /// Buildbot prints a failure again under each step that holds it.
    known: FxHashMap<String, usize>,
}

impl<'a> Reader<'a> {
    fn start_step(&mut self, step: &'a str, range: Range<usize>, line: &str) {
        if let Some((_, cause)) = line.split_once(") failure: ").filter(|_| self.failed_step.is_none()) {
            let failure = Failure { steps: vec![step.into()], cause: cause.into(), ..Failure::default() };
            self.failed_step = Some(Entry { failure, ranges: [0..0, range.clone()], ..Entry::default() });
        }
        (self.step, self.last_error) = (Some((step, range)), None);
    }

    fn add(&mut self, mut entry: Entry, range: Range<usize>) {
        self.last_error = None;
        let Failure { test, command, cause, .. } = &entry.failure;
        if cause.is_empty() && !self.entries.is_empty() {
            return;
        }
        let key = test.clone().unwrap_or_else(|| format!("{command:?}{cause}"));
        let (step, heading) = self.step.clone().unzip();
        entry.ranges = [heading.unwrap_or_default(), range];
        if entry.failure.cause.is_empty() {
            entry.failure.cause = "the log gives no cause".into();
        }
        let index = *self.known.entry(key).or_insert(self.entries.len());
        match self.entries.get_mut(index) {
            None => self.entries.push(entry),
            // lit names a test before it gives the details.
            Some(known)
                if known.failure.command.is_none() && entry.ranges[1].len() > known.ranges[1].len() =>
            {
                entry.failure.steps = std::mem::take(&mut known.failure.steps);
                *known = entry;
            }
            Some(_) => {}
        }
        let steps = &mut self.entries[index].failure.steps;
        steps.extend(step.filter(|&step| steps.last().is_none_or(|last| last != step)).map(String::from));
    }

    fn finish(mut self) -> Option<Log> {
        if self.entries.is_empty() {
            self.entries.extend(self.failed_step);
        }
        (self.has_results || !self.entries.is_empty())
            .then_some(Log { entries: self.entries, has_results: self.has_results })
    }
}

/// The name in the heading of a step: Buildbot's two kinds, GitHub's and Buildkite's.
fn step_of(line: &str) -> Option<&str> {
    if let Some((_, rest)) = line.strip_prefix("Step ").and_then(split_number) {
        return line
            .split_once(") failure")
            .filter(|_| rest.starts_with(" ("))
            .map(|(name, _)| &line[..=name.len()]);
    }
    let annotated = line.strip_prefix("@@@BUILD_STEP ").and_then(|rest| rest.strip_suffix("@@@"));
    let with_emoji = || Some(line.strip_prefix("--- :").or(line.strip_prefix("+++ :"))?.split_once(": ")?.1);
    annotated.or(line.strip_prefix("##[group]")).or(line.strip_prefix("~~~ ")).or_else(with_emoji)
}

/// The first lines of what a command printed.
fn messages(lines: &[&str]) -> String {
    let mut shown = lines[..lines.len().min(MAX_MESSAGE_LINES)].join("\n").trim_end().to_owned();
    if lines.len() > MAX_MESSAGE_LINES {
        shown += &format!("\n(and {})", counted(lines.len() - MAX_MESSAGE_LINES, "more line"));
    }
    shown
}

/// Takes lines up to the first that `ends` the section, or the next step.
fn section<'a>(unread: &mut Unread<'a>, mut ends: impl FnMut(&str) -> bool) -> Vec<&'a str> {
    std::iter::from_fn(|| unread.next_if(|(_, line)| !ends(line) && !line.starts_with("Step ")))
        .map(|(_, line)| line)
        .collect()
}
