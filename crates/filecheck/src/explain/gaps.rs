//! A `NOT` after a group of `DAG`s searches from the group's last match in the input on, and not from its first.

use std::ops::Range;

use irpad_source::{ColdSort, Fuel};

use crate::Kind;
use crate::search::Searcher;

/// Where the pattern of the `NOT` at `index` occurs between the matches of the group before it. `matches` has each
/// match so far, with its directive, in the order of the directives.
pub fn overlooked(
    index: usize,
    matches: &[(usize, Range<usize>)],
    searcher: &mut Searcher,
    effort: &mut Fuel,
) -> Option<Range<usize>> {
    let directives = &searcher.checks.directives;
    let earlier = directives[..index].iter().enumerate().rev().skip_while(|(_, it)| it.kind == Kind::Not);
    let (first, _) = earlier.take_while(|(_, it)| it.kind == Kind::Dag).last()?;
    let latest = matches.iter().rev().skip_while(|(directive, _)| *directive > index);
    let mut group = Vec::from_iter(
        latest.take_while(|(directive, _)| (first..index).contains(directive)).map(|it| &it.1),
    );
    effort.burn(group.len() as u64).ok()?;
    group.cold_sort_by_key(|found| found.start);
    let mut gaps = group.windows(2).map(|pair| pair[0].end..pair[1].start).filter(|gap| !gap.is_empty());
    gaps.find_map(|gap| {
        effort.burn(gap.len() as u64).ok()?;
        searcher.find_with(&directives[index], gap, effort).ok()
    })
}
