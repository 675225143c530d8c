//! The order in which directives are tried, and the range that each may search.

use std::ops::Range;

use crate::Kind;
use crate::checks::Piece;
use crate::numeric::Fault;
use crate::search::{Miss, Searcher};

/// An empty match repeats for ever, so a `COUNT` of billions need not be counted out.
const MAX_EMPTY_REPETITIONS: u32 = 1000;

/// How a whole run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    /// A pattern ran out of fuel, so nothing is known from there on.
    GaveUp,
    /// The checks or the flags have an error, and nothing was run.
    Malformed,
}

#[derive(Debug)]
pub enum Outcome {
    Found(Range<usize>),
    /// A `NOT` that holds.
    Absent,
    /// A `DAG`'s match overlaps what the directive `by` has taken; the search goes on.
    Discarded {
        found: Range<usize>,
        taken: Range<usize>,
        by: usize,
    },
    Missing,
    /// A `NOT` that matched.
    Excluded(Range<usize>),
    WrongLine(Range<usize>),
    Invalid(Vec<(Piece, Fault)>),
    GaveUp,
}

#[derive(Debug)]
pub struct Event {
    pub directive: usize,
    pub outcome: Outcome,
    pub searched: Range<usize>,
    /// Which of a `COUNT`'s matches this is, from 1.
    pub repetition: u32,
    /// Whether FileCheck would have stopped before this.
    pub is_provisional: bool,
}

pub trait Observer {
    /// Called for each match before it sets its variables, and so before [`Self::see`].
    fn before_binding(&mut self, _searcher: &Searcher) {}

    fn see(&mut self, event: &Event, searcher: &mut Searcher);

    /// Whether to go on, provisionally, past the failure just seen.
    fn goes_on(&self) -> bool {
        false
    }

    /// What to treat as the match of the directive that just failed.
    fn stand_in(&mut self, _searcher: &mut Searcher) -> Option<Range<usize>> {
        None
    }
}

pub fn run(searcher: Searcher, observer: &mut impl Observer) -> Status {
    let mut run = Run { searcher, observer, status: Status::Passed, is_provisional: false };
    _ = run.blocks();
    run.status
}

struct Run<'a, O> {
    searcher: Searcher<'a>,
    observer: &'a mut O,
    status: Status,
    is_provisional: bool,
}

/// The rest of the block is skipped.
struct Stop;

/// Where the previous match ended.
#[derive(Clone, Copy)]
struct Place {
    at: usize,
    /// False after a failure without a stand-in: there is then no line for the next match to follow.
    is_known: bool,
}

/// A stretch that a `DAG` has matched.
struct Taken {
    range: Range<usize>,
    by: usize,
}

impl<O: Observer> Run<'_, O> {
    fn kind(&self, directive: usize) -> Kind {
        self.searcher.checks.directives[directive].kind
    }

    fn implicit_nots(&self) -> Range<usize> {
        0..self.searcher.checks.options.implicit_nots.len()
    }

    /// Each label is found first, and ends the block of the directives before it.
    fn blocks(&mut self) -> Result<(), Stop> {
        let (count, end) = (self.searcher.checks.directives.len(), self.searcher.input.len());
        let (mut first, mut start) = (self.implicit_nots().end, 0);
        for label in 0..count {
            if self.kind(label) == Kind::Label
                && let Some(found) = self.expect(label, start..end, 1)?
            {
                self.block(first..label + 1, start..found.end)?;
                (first, start) = (label + 1, found.end);
            }
        }
        self.block(first..count, start..end)
    }

    fn block(&mut self, directives: Range<usize>, range: Range<usize>) -> Result<(), Stop> {
        if self.searcher.checks.options.scope_variables && directives.start > self.implicit_nots().end {
            self.searcher.values.end_scope();
        }
        let was_provisional = self.is_provisional;
        let (mut place, mut first) = (Place { at: range.start, is_known: true }, directives.start);
        for directive in directives {
            if matches!(self.kind(directive), Kind::Dag | Kind::Not) {
                continue;
            }
            match self.step(first..directive, place, range.end) {
                Ok(next) => (place, first) = (next, directive + 1),
                Err(Stop) => break,
            }
        }
        if !was_provisional {
            self.searcher.values.end_trial();
            self.is_provisional = false;
        }
        if self.status == Status::GaveUp { Err(Stop) } else { Ok(()) }
    }

    /// The `DAG`s and `NOT`s in `before`, and the directive that follows them.
    fn step(&mut self, before: Range<usize>, mut place: Place, end: usize) -> Result<Place, Stop> {
        let directive = before.end;
        let mut nots: Vec<usize> = self.implicit_nots().collect();
        let mut rest = before;
        while let Some(first) = rest.next() {
            if self.kind(first) == Kind::Not {
                nots.push(first);
                continue;
            }
            rest.start += rest.clone().take_while(|&next| self.kind(next) == Kind::Dag).count();
            let covered = self.dag_group(first..rest.start, place.at..end)?;
            place = self.advance(place, covered, &std::mem::take(&mut nots))?;
        }
        let found = self.positive(directive, place, end)?;
        self.advance(place, found, &nots)
    }

    /// Moves past a match, if the text on the way is free of `nots`.
    fn advance(&mut self, place: Place, found: Option<Range<usize>>, nots: &[usize]) -> Result<Place, Stop> {
        let Some(found) = found else { return Ok(Place { is_known: false, ..place }) };
        let mut holds = true;
        for &not in nots.iter().filter(|_| place.is_known) {
            holds &= self.exclude(not, place.at..found.start)?;
        }
        if !holds {
            self.recover()?;
        }
        Ok(Place { at: found.end, is_known: true })
    }

    fn positive(&mut self, directive: usize, place: Place, end: usize) -> Result<Option<Range<usize>>, Stop> {
        let kind = self.kind(directive);
        if let Kind::Count(count) = kind {
            return self.counted(directive, count, place.at..end);
        }
        let searched = place.at..end;
        let found = match self.search(directive, searched.clone()) {
            Ok(found) => found,
            Err(outcome) => return self.fail(directive, outcome, searched, 1),
        };
        if let Some(expected) = kind.line_breaks().filter(|_| place.is_known)
            && line_breaks(&self.searcher.input[place.at..found.start]).take(2).count() != expected
        {
            return self.fail(directive, Outcome::WrongLine(found), searched, 1);
        }
        self.tell(directive, Outcome::Found(found.clone()), searched, 1);
        Ok(Some(found))
    }

    fn counted(
        &mut self,
        directive: usize,
        count: u32,
        range: Range<usize>,
    ) -> Result<Option<Range<usize>>, Stop> {
        let mut covered: Option<Range<usize>> = None;
        for repetition in 1..=count {
            let start = covered.as_ref().map_or(range.start, |covered| covered.end);
            let Some(found) = self.expect(directive, start..range.end, repetition)? else { break };
            covered = Some(covered.map_or(found.start, |covered| covered.start)..found.end);
            if found.end == start && repetition >= MAX_EMPTY_REPETITIONS {
                break;
            }
        }
        Ok(covered)
    }

    /// From the group's first match to its last. Each takes the first match that overlaps no earlier one.
    fn dag_group(
        &mut self,
        directives: Range<usize>,
        range: Range<usize>,
    ) -> Result<Option<Range<usize>>, Stop> {
        let mut taken: Vec<Taken> = Vec::new();
        for directive in directives {
            let (mut start, mut next) = (range.start, 0);
            loop {
                let searched = start..range.end;
                let found = match self.search(directive, searched.clone()) {
                    Ok(found) => found,
                    Err(outcome) => {
                        self.fail(directive, outcome, searched, 1)?;
                        break;
                    }
                };
                let is_passed = |earlier: &Taken| earlier.range.end <= found.start;
                // Equal patterns collide with each earlier match in turn, and need no search for it.
                if taken.get(next).is_some_and(is_passed) {
                    next += taken[next..].partition_point(is_passed);
                }
                match taken.get_mut(next).filter(|earlier| earlier.range.start < found.end) {
                    Some(Taken { range: overlapped, by })
                        if !self.searcher.checks.options.allow_dag_overlap =>
                    {
                        (start, next) = (overlapped.end, next + 1);
                        self.tell(
                            directive,
                            Outcome::Discarded { found, taken: overlapped.clone(), by: *by },
                            searched,
                            1,
                        );
                        continue;
                    }
                    _ => taken.insert(next, Taken { range: found.clone(), by: directive }),
                }
                self.tell(directive, Outcome::Found(found), searched, 1);
                break;
            }
        }
        let ranges = taken.into_iter().map(|taken| taken.range);
        Ok(ranges.reduce(|all, range| all.start.min(range.start)..all.end.max(range.end)))
    }

    /// Whether a `NOT` holds.
    fn exclude(&mut self, directive: usize, range: Range<usize>) -> Result<bool, Stop> {
        let outcome = match self.search(directive, range.clone()) {
            Ok(found) => Outcome::Excluded(found),
            Err(Outcome::Missing) => Outcome::Absent,
            Err(other) => other,
        };
        let (holds, gave_up) = (matches!(outcome, Outcome::Absent), matches!(outcome, Outcome::GaveUp));
        self.tell(directive, outcome, range, 1);
        if gave_up { Err(Stop) } else { Ok(holds) }
    }

    /// A match anywhere in `range`, or its stand-in.
    fn expect(
        &mut self,
        directive: usize,
        range: Range<usize>,
        repetition: u32,
    ) -> Result<Option<Range<usize>>, Stop> {
        match self.search(directive, range.clone()) {
            Ok(found) => {
                self.tell(directive, Outcome::Found(found.clone()), range, repetition);
                Ok(Some(found))
            }
            Err(outcome) => self.fail(directive, outcome, range, repetition),
        }
    }

    /// As in FileCheck, even a match that is then refused sets its variables.
    fn search(&mut self, directive: usize, range: Range<usize>) -> Result<Range<usize>, Outcome> {
        let checks = self.searcher.checks;
        let found = self.searcher.find(&checks.directives[directive], range).map_err(|miss| match miss {
            Miss::NotFound => Outcome::Missing,
            Miss::Invalid(faults) => Outcome::Invalid(faults),
            Miss::OutOfFuel => Outcome::GaveUp,
        })?;
        self.observer.before_binding(&self.searcher);
        self.searcher.bind();
        Ok(found)
    }

    fn fail(
        &mut self,
        directive: usize,
        outcome: Outcome,
        searched: Range<usize>,
        repetition: u32,
    ) -> Result<Option<Range<usize>>, Stop> {
        self.tell(directive, outcome, searched, repetition);
        self.recover()?;
        Ok(self.observer.stand_in(&mut self.searcher))
    }

    /// Goes on past a failure if the observer wants that, but so that later blocks cannot tell.
    fn recover(&mut self) -> Result<(), Stop> {
        if !self.observer.goes_on() {
            return Err(Stop);
        }
        self.is_provisional = true;
        self.searcher.values.begin_trial();
        Ok(())
    }

    fn tell(&mut self, directive: usize, outcome: Outcome, searched: Range<usize>, repetition: u32) {
        let is_provisional = self.is_provisional;
        match outcome {
            _ if is_provisional => {}
            Outcome::Found(_) | Outcome::Absent | Outcome::Discarded { .. } => {}
            Outcome::GaveUp => self.status = Status::GaveUp,
            _ => self.status = Status::Failed,
        }
        self.observer
            .see(&Event { directive, outcome, searched, repetition, is_provisional }, &mut self.searcher);
    }
}

/// The end of each line break. A lone CR is one, and so is LF with a CR on either side.
pub fn line_breaks(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        from += memchr::memchr2(b'\n', b'\r', &text[from..])?;
        from += if matches!(text[from..], [b'\n', b'\r', ..] | [b'\r', b'\n', ..]) { 2 } else { 1 };
        Some(from)
    })
}
