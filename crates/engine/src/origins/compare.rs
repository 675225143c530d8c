//! Two listings side by side. A line that differs only in the printer's numbers has not changed.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use irpad_ir::{Module, Origin, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{Key, Line, Listing};
use super::tokens::{numbered, tokens};
use crate::diff::counts;

pub struct Comparison<'a> {
    pub old: &'a Listing<'a>,
    pub new: &'a Listing<'a>,
    /// For each new line, the old one that it is, if that has kept its place among the others.
    pub kept: Vec<Option<usize>>,
    /// For each new line, the old one that it is or was made for.
    pub source: Vec<Option<usize>>,
    pub changed: Vec<bool>,
}

/// What a token stands for.
#[derive(PartialEq, Eq, Hash)]
enum Word<'a> {
    Text(&'a str),
    /// The value on this old line, or what was made for it.
    Old(usize),
    New(usize),
    /// Metadata or attributes with such a definition.
    Like(&'a Key),
}

/// What a line is aligned by.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    /// The old line of a pair.
    Paired(usize),
    Key(&'a Key),
}

impl<'a> Comparison<'a> {
    /// `partners` has, for each new line, the old one that it is known to be. The other lines are compared as text.
    pub fn by_structure(old: &'a Listing, new: &'a Listing, partners: &[Option<usize>]) -> Self {
        let kept = align(old, new, partners);
        let source = partners.iter().zip(&kept).map(|(partner, &kept)| partner.or(kept)).collect();
        Self::new(old, new, kept, source)
    }

    /// `module` is the one that `new` prints, or that one at a later time.
    pub fn by_origins(old: &'a Listing, new: &'a Listing, module: &Module) -> Self {
        let (kept, old_lines) = (align(old, new, &[]), FxHashMap::from_iter(old.values()));
        let source = |(line, &kept): (&Line, &Option<usize>)| {
            kept.or_else(|| lineage(module, line.value()?).find_map(|value| old_lines.get(&value).copied()))
        };
        let source = new.lines.iter().zip(&kept).map(source).collect();
        Self::new(old, new, kept, source)
    }

    fn new(old: &'a Listing, new: &'a Listing, kept: Vec<Option<usize>>, source: Vec<Option<usize>>) -> Self {
        let this = Self { old, new, kept, source, changed: Vec::new() };
        let is_changed = |(index, line): (usize, &Line)| match this.kept[index] {
            Some(was) => old.lines[was].text != line.text && !this.has_same_words(was, index),
            None => counts(line.text),
        };
        Self { changed: new.lines.iter().enumerate().map(is_changed).collect(), ..this }
    }

    /// The parts of an old and a new line that the other lacks. Lines with little in common have none.
    pub fn differences(&self, old: usize, new: usize) -> [Vec<Range<usize>>; 2] {
        let diff = diff(self.old_words(old), self.new_words(new));
        let tokens =
            [self.old.lines[old].text, self.new.lines[new].text].map(|text| Vec::from_iter(tokens(text)));
        let shared = tokens[0].len() - diff.count_removals() as usize;
        let mut differences = [Vec::new(), Vec::new()];
        for hunk in diff.hunks().filter(|_| 2 * shared >= tokens[0].len().min(tokens[1].len())) {
            for (side, run) in
                [hunk.before, hunk.after].into_iter().enumerate().filter(|(_, run)| !run.is_empty())
            {
                differences[side]
                    .push(tokens[side][run.start as usize].start..tokens[side][run.end as usize - 1].end);
            }
        }
        differences
    }

    pub fn has_same_words(&self, old: usize, new: usize) -> bool {
        self.old_words(old).eq(self.new_words(new))
    }

    fn old_words(&self, line: usize) -> impl Iterator<Item = Word<'a>> {
        words(self.old, line, Word::Old)
    }

    fn new_words(&self, line: usize) -> impl Iterator<Item = Word<'a>> {
        words(self.new, line, |defined| self.source[defined].map_or(Word::New(defined), Word::Old))
    }
}

/// A value, the instruction that it was made for, and so on back to the text.
pub fn lineage(module: &Module, value: Value) -> impl Iterator<Item = Value> {
    std::iter::successors(Some(value), |value| match module.origin(value.as_inst()?) {
        Origin::Made { from, .. } => Some(from.into()),
        Origin::Source(_) => None,
    })
}

fn words<'a>(
    listing: &'a Listing,
    line: usize,
    value: impl Fn(usize) -> Word<'a>,
) -> impl Iterator<Item = Word<'a>> {
    let line = &listing.lines[line];
    line.words().map(move |word| match listing.definition(line, word) {
        Some(defined) if word.starts_with(['!', '#']) => Word::Like(&listing.lines[defined].key),
        Some(defined) => value(defined),
        // A dump of one function lacks the definitions, and its numbers change from one dump to the next.
        None if line.follows_define() && matches!(numbered(word), Some(('!' | '#', _))) => {
            Word::Text(&word[..1])
        }
        None => Word::Text(word),
    })
}

fn align(old: &Listing, new: &Listing, partners: &[Option<usize>]) -> Vec<Option<usize>> {
    let counted = |listing: &Listing| {
        Vec::from_iter((0..listing.lines.len()).filter(|&index| counts(listing.lines[index].text)))
    };
    let (olds, news) = (counted(old), counted(new));
    let paired = FxHashSet::from_iter(partners.iter().flatten());
    let of_old = |at: &usize| {
        if paired.contains(at) { Identity::Paired(*at) } else { Identity::Key(&old.lines[*at].key) }
    };
    let of_new = |&at: &usize| {
        partners.get(at).copied().flatten().map_or(Identity::Key(&new.lines[at].key), Identity::Paired)
    };
    let diff = diff(olds.iter().map(of_old), news.iter().map(of_new));
    let olds = (0..).zip(olds).filter(|&(index, _)| !diff.is_removed(index));
    let news = (0..).zip(news).filter(|&(index, _)| !diff.is_added(index));
    let mut kept = vec![None; new.lines.len()];
    olds.zip(news).for_each(|((_, old), (_, new))| kept[new] = Some(old));
    kept
}

fn diff<T: Eq + Hash>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> Diff {
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(0) };
    input.update_before(old);
    input.update_after(new);
    Diff::compute(Algorithm::Myers, &input)
}
