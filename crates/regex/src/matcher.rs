//! The longest match from one start: a backtracking search, with its choices on a stack of its own.

use irpad_source::{Fuel, OutOfFuel};

use crate::byte_set::ByteSet;
use crate::literal::{key_byte, starts_with};
use crate::program::{Anchor, Step};
use crate::visited::Visited;
use crate::{Case, Mark, Regex};

/// Nearly every search ends within this many steps, and so never pays for remembering where it has been.
const CAREFREE_STEPS: u64 = 500;
const MAX_CHOICES: usize = 16 << 20;
/// Comparing or skipping this many bytes costs as much as one step.
const BYTES_PER_STEP: usize = 16;
const UNSET: u32 = u32::MAX;

/// The memory of a search, kept for the next one. Texts must be shorter than 4 GB.
#[derive(Debug, Default)]
pub struct Matcher {
    choices: Vec<Choice>,
    marks: Vec<u32>,
    best_marks: Vec<u32>,
    /// The ends found so far for the `Longest` element under way.
    ends: Vec<u32>,
    visited: Visited,
}

impl Matcher {
    /// Where `mark` fell in the last match.
    pub fn position(&self, mark: Mark) -> usize {
        self.best_marks[mark.0 as usize] as usize
    }
}

/// What to do when the present path has ended.
#[derive(Clone, Copy, Debug)]
enum Choice {
    /// Go on with `step` at each position from `last` down to `first`.
    Resume {
        step: u32,
        first: u32,
        last: u32,
    },
    /// Go on with `step` at each of the gathered ends.
    Gathered {
        step: u32,
    },
    Unmark {
        step: u32,
        previous: u32,
        context: u32,
    },
}

/// One pattern on one text.
pub(crate) struct Attempt<'a> {
    memory: &'a mut Matcher,
    regex: &'a Regex,
    text: &'a [u8],
    fuel: &'a mut Fuel,
    /// With less fuel than this left, visits are remembered.
    careful_below: u64,
    start: usize,
}

impl<'a> Attempt<'a> {
    pub fn new(memory: &'a mut Matcher, regex: &'a Regex, text: &'a [u8], fuel: &'a mut Fuel) -> Self {
        memory.marks.clear();
        memory.marks.resize(regex.steps.len(), UNSET);
        memory.choices.clear();
        memory.ends.clear();
        memory.visited.reset(regex.steps.len(), 0);

        let careful_below = fuel.left().saturating_sub(CAREFREE_STEPS);
        Self { memory, regex, text, fuel, careful_below, start: 0 }
    }

    /// Paths are taken in order of preference, so the first to reach an end has the right marks for it.
    pub fn longest_from(&mut self, start: usize) -> Result<Option<usize>, OutOfFuel> {
        self.memory.visited.advance(start);
        self.start = start;
        let (mut path, mut best) = (Some((0, start)), None);
        let mut accepted = None;
        while let Some((step, at)) = path {
            if let Some(end) = self.follow(step, at)?
                && Some(end) > best
            {
                if self.regex.tally.has_word_or_copied_anchor && accepted.is_none() {
                    accepted = Some(self.regex.accepted_ends(self.text, start, self.fuel)?);
                }
                if accepted.as_ref().is_some_and(|ends| !ends.contains(&end)) {
                    path = self.backtrack()?;
                    continue;
                }
                best = Some(end);
                self.memory.best_marks.clone_from(&self.memory.marks);
                if self.text.get(end).is_none_or(|&next| next == b'\n' && !self.regex.spans_lines) {
                    break;
                }
            }
            path = self.backtrack()?;
        }
        if accepted.is_some() && best.is_none() {
            // These paths did not fail, and from a later start their ends may be accepted.
            self.memory.visited.reset(self.regex.steps.len(), start);
        }
        Ok(best)
    }

    /// Takes the preferred way at each choice, to the pattern's end or to a mismatch.
    fn follow(&mut self, mut step: usize, mut at: usize) -> Result<Option<usize>, OutOfFuel> {
        let regex = self.regex;
        while let Some(&current) = regex.steps.get(step) {
            self.fuel.burn(1)?;
            let mut next = step + 1;
            let reached = match current {
                Step::Text { start, end } => self.compare(at, regex.text(start, end), regex.case)?,
                Step::Run { set, min, max } => self.run(step, at, &regex.sets[set as usize], min, max)?,
                // With back-references, LLVM starts no line at the end of the text, but for an empty match.
                Step::Anchor(Anchor::LineStart) if regex.has_back_references && at == self.text.len() => {
                    (at == self.start).then_some(at).filter(|&at| Anchor::LineStart.holds(self.text, at))
                }
                Step::Anchor(anchor) => anchor.holds(self.text, at).then_some(at),
                Step::Mark | Step::ReferredMark => self.mark(step, at)?,
                Step::CopiedMark(back) => self.mark(step - back as usize, at)?,
                Step::BackReference(group) => match self.group_text(group) {
                    Some(taken) => self.compare(at, taken, Case::Exact)?,
                    None => None,
                },
                Step::Fork(ahead) => self.fork(step, at, step + ahead as usize)?,
                Step::Skip(ahead) => {
                    next = step + ahead as usize;
                    Some(at)
                }
                Step::Loop(back) if self.memory.marks[step - back as usize] != at as u32 => {
                    next = step - back as usize;
                    self.fork(step, at, step + 1)?
                }
                Step::Loop(_) => Some(at),
                // Back-references need the marks of each path, so they get Perl's order, as in LLVM.
                Step::Longest(_) | Step::Gather if regex.has_back_references => Some(at),
                Step::Longest(ahead) => {
                    self.offer(Choice::Gathered { step: next as u32 + ahead })?;
                    Some(at)
                }
                Step::Gather => {
                    self.memory.ends.push(at as u32);
                    None
                }
                Step::Fail => None,
            };
            let Some(reached) = reached else { return Ok(None) };
            (step, at) = (next, reached);
        }
        Ok(Some(at))
    }

    /// The next path to follow.
    fn backtrack(&mut self) -> Result<Option<(usize, usize)>, OutOfFuel> {
        while let Some(choice) = self.memory.choices.pop() {
            match choice {
                Choice::Unmark { step, previous, context } => {
                    (self.memory.marks[step as usize], self.memory.visited.context) = (previous, context);
                }
                Choice::Gathered { step } => {
                    let Matcher { ends, choices, .. } = &mut *self.memory;
                    ends.sort_unstable();
                    ends.dedup();
                    let runs = ends.chunk_by(|a, b| a + 1 == *b);
                    choices.extend(runs.map(|run| Choice::Resume {
                        step,
                        first: run[0],
                        last: run[run.len() - 1],
                    }));
                    ends.clear();
                }
                Choice::Resume { step, first, last } => {
                    let found = self.last_promising(step as usize, first as usize, last as usize);
                    self.fuel.burn(
                        1 + ((last as usize - found.unwrap_or(first as usize)) / BYTES_PER_STEP) as u64,
                    )?;
                    let Some(at) = found else { continue };
                    if at > first as usize {
                        self.memory.choices.push(Choice::Resume { step, first, last: at as u32 - 1 });
                    }
                    return Ok(Some((step as usize, at)));
                }
            }
        }
        Ok(None)
    }

    /// Where a text follows, only positions that suit its key byte are worth a try.
    fn last_promising(&self, step: usize, first: usize, last: usize) -> Option<usize> {
        match self.regex.steps[step..].iter().take(4).find(|step| !step.is_mark()) {
            Some(&Step::Text { start, end }) if self.regex.case == Case::Exact => {
                let expected = self.regex.text(start, end);
                let last = last.min(self.text.len().checked_sub(expected.len())?);
                let key = key_byte(expected).unwrap_or(0);
                memchr::memrchr(expected[key], self.text.get(first + key..=last + key)?)
                    .map(|found| first + found)
            }
            _ => Some(last),
        }
    }

    fn compare(&mut self, at: usize, expected: &[u8], case: Case) -> Result<Option<usize>, OutOfFuel> {
        self.fuel.burn((expected.len() / BYTES_PER_STEP / 4) as u64)?;
        Ok(starts_with(&self.text[at..], expected, case).then_some(at + expected.len()))
    }

    fn group_text(&self, group: u8) -> Option<&'a [u8]> {
        let marks = self.regex.group(group)?;
        let [start, end] = [marks.start, marks.end].map(|mark| self.memory.marks[mark.0 as usize] as usize);
        self.text.get(start..end)
    }

    /// Gives the end of the run if there is just one. Otherwise its ends become a choice, longest first.
    fn run(
        &mut self,
        step: usize,
        at: usize,
        set: &ByteSet,
        min: u8,
        max: Option<u8>,
    ) -> Result<Option<usize>, OutOfFuel> {
        let up_to =
            |count: u8| at + set.run_length(&self.text[at..self.text.len().min(at + usize::from(count))]);
        let first = at + usize::from(min);
        let last = match max {
            Some(max) => {
                let last = up_to(max);
                if min < max && !self.is_first_visit(step, at)? {
                    return Ok(None);
                }
                last
            }
            // Stopping where an earlier run of this step went on leaves only the ends that are new.
            None if self.remembers() => {
                if up_to(min) < first || !self.is_first_visit(step, first)? {
                    return Ok(None);
                }
                let mut last = first;
                while self.text.get(last).is_some_and(|&byte| set.contains(byte))
                    && self.is_first_visit(step, last + 1)?
                {
                    last += 1;
                }
                last
            }
            None => at + set.run_length(&self.text[at..]),
        };
        self.fuel.burn(((last - at) / 4) as u64)?;
        if last > first {
            self.offer(Choice::Resume { step: step as u32 + 1, first: first as u32, last: last as u32 })?;
        }
        Ok((last == first).then_some(last))
    }

    fn mark(&mut self, step: usize, at: usize) -> Result<Option<usize>, OutOfFuel> {
        let previous = std::mem::replace(&mut self.memory.marks[step], at as u32);
        self.offer(Choice::Unmark { step: step as u32, previous, context: self.memory.visited.context })?;
        if let Step::ReferredMark = self.regex.steps[step] {
            self.memory.visited.enter_new_context();
        }
        Ok(Some(at))
    }

    fn fork(&mut self, step: usize, at: usize, otherwise: usize) -> Result<Option<usize>, OutOfFuel> {
        if !self.is_first_visit(step, at)? {
            return Ok(None);
        }
        self.offer(Choice::Resume { step: otherwise as u32, first: at as u32, last: at as u32 })?;
        Ok(Some(at))
    }

    fn offer(&mut self, choice: Choice) -> Result<(), OutOfFuel> {
        self.memory.choices.push(choice);
        if self.memory.choices.len() > MAX_CHOICES { Err(OutOfFuel) } else { Ok(()) }
    }

    fn remembers(&self) -> bool {
        self.fuel.left() < self.careful_below
    }

    fn is_first_visit(&mut self, step: usize, at: usize) -> Result<bool, OutOfFuel> {
        if self.remembers() { self.memory.visited.insert(step, at, self.fuel) } else { Ok(true) }
    }
}
