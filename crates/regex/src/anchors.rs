//! Where LLVM is stricter about anchors than POSIX is.
//!
//! LLVM takes a match only if an automaton accepts it too, and that automaton has two habits:
//!
//! - At each position it passes line anchors first and word anchors after them. If it is small, it passes one
//!   word anchor, and only as many line anchors as the pattern spells out, though `{n}` may have copied them.
//! - It knows no back-references. In the place of one it has the group's pattern again, anchors and all.
//!
//! Few patterns can tell the difference, and only those pay for this second opinion.

use std::ops::Range;

use irpad_source::{Fuel, OutOfFuel};
use rustc_hash::FxHashSet;

use crate::Regex;
use crate::literal::starts_with;
use crate::program::{Anchor, Step};

/// The states that fit in a machine word, less the two at the automaton's ends.
const SMALL_STATES: u32 = 62;
/// What a remembered place costs, in steps. It bounds the memory for them too.
const PLACE_STEPS: u64 = 64;

/// The counts that decide which anchors LLVM passes.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Of LLVM's automaton: one for a byte, a set or an anchor, and two or four for what surrounds them.
    pub states: u32,
    /// The same for the inside of each group.
    pub group_states: Vec<u32>,
    /// As written, before any is copied.
    pub line_starts: u32,
    pub line_ends: u32,
    /// Whether there is a word anchor, or an anchor that a repetition or a back-reference copies.
    pub has_word_or_copied_anchor: bool,
}

impl Tally {
    pub fn add_states(&mut self, states: u32) {
        self.states = self.states.saturating_add(states);
    }

    pub fn open_group(&mut self) {
        self.group_states.push(self.states);
    }

    pub fn close_group(&mut self, index: usize) {
        self.group_states[index] = self.states - self.group_states[index];
        self.add_states(2);
    }

    pub fn add_back_reference(&mut self, index: usize) {
        self.add_states(self.group_states[index].saturating_add(2));
    }

    pub fn add(&mut self, part: &Self) {
        self.add_states(part.states);
        self.group_states.extend_from_slice(&part.group_states);
        self.line_starts += part.line_starts;
        self.line_ends += part.line_ends;
        self.has_word_or_copied_anchor |= part.has_word_or_copied_anchor;
    }

    /// Keeps its memory.
    pub fn clear(&mut self) {
        self.group_states.clear();
        *self = Self { group_states: std::mem::take(&mut self.group_states), ..Self::default() };
    }
}

/// A position in the text, and the anchors that a path has passed since it got there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    at: usize,
    line_anchors: u8,
    has_word_anchor: bool,
}

impl Place {
    fn new(at: usize) -> Self {
        Self { at, line_anchors: 0, has_word_anchor: false }
    }

    fn ahead(self, length: usize) -> Self {
        if length == 0 { self } else { Self::new(self.at + length) }
    }
}

/// A step, and the back-references that led to it, in place of each of which a group's steps are walked again.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    step: usize,
    references: Vec<usize>,
}

impl Regex {
    /// The ends of the matches from `start` that LLVM's automaton accepts.
    pub(crate) fn accepted_ends(
        &self,
        text: &[u8],
        start: usize,
        fuel: &mut Fuel,
    ) -> Result<FxHashSet<usize>, OutOfFuel> {
        let mut work = vec![(State { step: 0, references: Vec::new() }, Place::new(start))];
        let (mut seen, mut run_ends, mut ends) = <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
        while let Some((mut state, place)) = work.pop() {
            fuel.burn(PLACE_STEPS)?;
            if !seen.insert((state.clone(), place)) {
                continue;
            }
            let (step, rest) = (state.step, &text[place.at..]);
            let mut next = step + 1;
            match (self.steps.get(step), state.references.last()) {
                (None, _) => _ = ends.insert(place.at),
                (_, Some(&reference)) if self.copied_by(reference).end == step => {
                    next = reference + 1;
                    state.references.pop();
                }
                (Some(Step::BackReference(_)), _) => {
                    next = self.copied_by(step).start;
                    state.references.push(step);
                }
                _ => {}
            }
            let mut go = |step, place| work.push((State { step, ..state.clone() }, place));
            match self.steps.get(step).copied().unwrap_or(Step::Fail) {
                Step::Text { start, end } if starts_with(rest, self.text(start, end), self.case) => {
                    go(next, place.ahead((end - start) as usize));
                }
                Step::Text { .. } | Step::Fail => {}
                Step::Run { set, min, max } => {
                    let taken = rest.iter().take_while(|&&byte| self.sets[set as usize].contains(byte));
                    let lengths =
                        (0..=max.map_or(usize::MAX, usize::from)).zip([&0].into_iter().chain(taken));
                    for (length, _) in lengths.skip(min.into()) {
                        fuel.burn(PLACE_STEPS)?;
                        // From here on, an earlier run of this step has found the same ends.
                        if max.is_none() && length > 0 && !run_ends.insert((state.clone(), place.at + length))
                        {
                            break;
                        }
                        go(next, place.ahead(length));
                    }
                }
                Step::Anchor(anchor) => {
                    self.pass(anchor, text, place).into_iter().for_each(|it| go(next, it))
                }
                Step::Fork(ahead) => [next, step + ahead as usize].into_iter().for_each(|to| go(to, place)),
                Step::Loop(back) => [next, step - back as usize].into_iter().for_each(|to| go(to, place)),
                Step::Skip(ahead) => go(step + ahead as usize, place),
                _ => go(next, place),
            }
        }
        Ok(ends)
    }

    /// From the mark that opens the group which a step refers to, to the mark that closes it.
    fn copied_by(&self, reference: usize) -> Range<usize> {
        let Step::BackReference(group) = self.steps[reference] else { unreachable!("only these are noted") };
        self.group(group).map_or(0..0, |marks| marks.start.0 as usize..marks.end.0 as usize)
    }

    fn pass(&self, anchor: Anchor, text: &[u8], place: Place) -> Option<Place> {
        let is_small = self.tally.states <= SMALL_STATES;
        let count = |anchor: Anchor, written| if anchor.holds(text, place.at) { written } else { 0 };
        let allowed =
            count(Anchor::LineStart, self.tally.line_starts) + count(Anchor::LineEnd, self.tally.line_ends);
        match anchor {
            _ if !anchor.holds(text, place.at) => None,
            Anchor::WordStart | Anchor::WordEnd if is_small && place.has_word_anchor => None,
            Anchor::WordStart | Anchor::WordEnd => Some(Place { has_word_anchor: true, ..place }),
            _ if place.has_word_anchor || u32::from(place.line_anchors) == allowed => None,
            _ => Some(Place { line_anchors: place.line_anchors + u8::from(is_small), ..place }),
        }
    }
}
