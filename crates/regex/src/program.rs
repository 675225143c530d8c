//! A compiled pattern, and how patterns are joined.

use std::ops::Range;

use crate::Case;
use crate::anchors::Tally;
use crate::byte_set::ByteSet;

/// Jumps are relative, so steps can be copied from one program to another.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// This range of [`Regex::bytes`].
    Text {
        start: u32,
        end: u32,
    },
    /// Between `min` and `max` bytes of one of [`Regex::sets`], the more the better.
    Run {
        set: u32,
        min: u8,
        max: Option<u8>,
    },
    Anchor(Anchor),
    /// Notes the position, under this step's own index.
    Mark,
    /// A `Mark` at an end of a group that a back-reference repeats.
    ReferredMark,
    /// In a copy of a group that a repetition has made: acts as the original's mark, which is this far back.
    CopiedMark(u32),
    BackReference(u8),
    /// Goes on with the next step or, failing that, this far ahead.
    Fork(u32),
    Skip(u32),
    /// Goes back this far, to the `Mark` that starts a loop, if the round took any text; failing that, goes
    /// on.
    Loop(u32),
    /// Starts an element with choices, which ends at the `Gather` this far ahead. All its ends are found
    /// first and then tried longest first, which is how POSIX differs from Perl.
    Longest(u32),
    Gather,
    Fail,
}

impl Step {
    pub fn is_mark(&self) -> bool {
        matches!(self, Self::Mark | Self::ReferredMark | Self::CopiedMark(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
}

impl Anchor {
    pub fn holds(self, text: &[u8], at: usize) -> bool {
        let (before, after) = (text[..at].last(), text.get(at));
        let is_word =
            |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match self {
            Self::LineStart => matches!(before, None | Some(b'\n')),
            Self::LineEnd => matches!(after, None | Some(b'\n')),
            Self::WordStart => !is_word(before) && is_word(after),
            Self::WordEnd => is_word(before) && !is_word(after),
        }
    }
}

/// A place in a pattern. After a match, [`Matcher::position`](crate::Matcher::position) says where it fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub(crate) u32);

#[derive(Clone, Debug, Default)]
pub struct Regex {
    pub(crate) case: Case,
    pub(crate) steps: Vec<Step>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) sets: Vec<ByteSet>,
    /// The marks around each group, once it is closed.
    pub(crate) groups: Vec<Option<Range<Mark>>>,
    pub(crate) has_back_references: bool,
    /// Whether a match may hold a newline.
    pub(crate) spans_lines: bool,
    pub(crate) tally: Tally,
    /// LLVM joins the texts of patterns, so a bare `{` at the end of one and a digit at the start of the next
    /// open a bound. Nothing closes that, and the whole matches nothing.
    pub(crate) ends_in_brace: bool,
    pub(crate) starts_with_digit: bool,
}

impl Regex {
    /// The pattern that matches the empty text, to push parts onto.
    pub fn empty(case: Case) -> Self {
        Self { case, ..Self::default() }
    }

    /// Makes the pattern empty again and keeps its memory.
    pub fn clear(&mut self) {
        self.steps.clear();
        self.bytes.clear();
        self.sets.clear();
        self.groups.clear();
        self.tally.clear();
        (self.has_back_references, self.spans_lines, self.ends_in_brace) = (false, false, false);
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn group_count(&self) -> usize {
        self.groups.len()
    }

    pub fn push_text(&mut self, text: &[u8]) {
        if text.is_empty() {
            return;
        }
        self.join(text[0].is_ascii_digit());
        self.spans_lines |= memchr::memchr(b'\n', text).is_some();
        self.tally.add_states(text.len() as u32);
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text);
        let end = self.bytes.len() as u32;
        // Every element with choices ends in a `Gather`, so no jump lands between two texts.
        match self.steps.last_mut() {
            Some(Step::Text { end: last_end, .. }) => *last_end = end,
            _ => self.steps.push(Step::Text { start, end }),
        }
    }

    /// Appends `part`. As when pattern texts are joined, its groups are renumbered and its back-references
    /// not.
    pub fn push(&mut self, part: &Regex) {
        self.join(part.starts_with_digit);
        self.ends_in_brace = part.ends_in_brace;
        let (steps, bytes, sets) = (self.steps.len() as u32, self.bytes.len() as u32, self.sets.len() as u32);
        let moved = |group: &Range<Mark>| Mark(group.start.0 + steps)..Mark(group.end.0 + steps);
        self.groups.extend(part.groups.iter().map(|group| group.as_ref().map(moved)));
        self.bytes.extend_from_slice(&part.bytes);
        self.sets.extend_from_slice(&part.sets);
        self.spans_lines |= part.spans_lines;
        self.tally.add(&part.tally);
        for &step in &part.steps {
            match step {
                Step::Text { start, end } => {
                    self.steps.push(Step::Text { start: start + bytes, end: end + bytes })
                }
                Step::Run { set, min, max } => self.steps.push(Step::Run { set: set + sets, min, max }),
                Step::BackReference(group) => self.refer_to(group),
                _ => self.steps.push(step),
            }
        }
    }

    fn join(&mut self, starts_with_digit: bool) {
        if std::mem::take(&mut self.ends_in_brace) && starts_with_digit {
            self.steps.push(Step::Fail);
        }
    }

    pub fn mark(&mut self) -> Mark {
        self.steps.push(Step::Mark);
        Mark(self.steps.len() as u32 - 1)
    }

    /// Appends a group around whatever `fill` appends, and gives the marks at its ends.
    pub fn push_group(&mut self, fill: impl FnOnce(&mut Self)) -> Range<Mark> {
        let (index, start) = (self.groups.len(), self.mark());
        self.groups.push(None);
        self.tally.open_group();
        self.join(false);
        fill(self);
        self.join(false);
        self.tally.close_group(index);
        let marks = start..self.mark();
        self.groups[index] = Some(marks.clone());
        marks
    }

    /// Groups count from 1. A reference to one that is not closed yet matches nothing.
    pub fn push_back_reference(&mut self, group: u8) {
        if self.group(group).is_some() {
            self.tally.add_back_reference(usize::from(group) - 1);
        }
        self.join(false);
        self.refer_to(group);
    }

    pub(crate) fn refer_to(&mut self, group: u8) {
        self.has_back_references = true;
        let Some(marks) = self.group(group) else { return self.steps.push(Step::Fail) };
        let (start, end) = (marks.start.0 as usize, marks.end.0 as usize);
        (self.steps[start], self.steps[end]) = (Step::ReferredMark, Step::ReferredMark);
        self.tally.has_word_or_copied_anchor |=
            self.steps[start..end].iter().any(|step| matches!(step, Step::Anchor(_)));
        self.steps.push(Step::BackReference(group));
    }

    /// The same pattern, with any text in the place of each back-reference.
    pub(crate) fn loosened(&self) -> Self {
        let mut loose = Self { has_back_references: false, ..self.clone() };
        loose.tally.clear();
        let mut any = ByteSet::DOT;
        any.extend(self.spans_lines.then_some(b'\n'));
        loose.sets.push(any);
        for step in &mut loose.steps {
            match step {
                Step::BackReference(_) => {
                    *step = Step::Run { set: self.sets.len() as u32, min: 0, max: None }
                }
                Step::ReferredMark => *step = Step::Mark,
                _ => {}
            }
        }
        loose
    }

    pub(crate) fn group(&self, number: u8) -> Option<Range<Mark>> {
        self.groups.get(usize::from(number).checked_sub(1)?)?.clone()
    }

    pub(crate) fn text(&self, start: u32, end: u32) -> &[u8] {
        &self.bytes[start as usize..end as usize]
    }
}
