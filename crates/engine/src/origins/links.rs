//! From each line of After to the line of Before that it came from, with the reason why it is there.

use irpad_ir::{Module, Value};
use irpad_protocol::place::Lines;
use irpad_protocol::reading::Links;
use irpad_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::Comparison;
use super::history::History;
use super::listing::Listing;
use super::reasons::{self, Likeness, Reason};
use super::structure::continues_instruction;

pub fn by_origins(comparison: &Comparison, history: &History, lines_of: &dyn Fn(Span) -> Lines) -> Links {
    let (mut links, mut indices) =
        (Links { reasons: vec![String::new()], ..Links::default() }, FxHashMap::default());
    let mut index_of = |reason: Reason| {
        *indices.entry(reason).or_insert_with(|| {
            links.reasons.push(reason.text(history));
            links.reasons.len() - 1
        })
    };
    let source = |value| span(history, value).map(lines_of);
    for (index, line) in comparison.new.lines.iter().enumerate() {
        links.from.push(line.value().and_then(source).map_or(0, |lines| lines.first));
        links.why.push(reasons::of_line(comparison, history, index).map_or(0, &mut index_of));
    }
    let mut accounted_for = FxHashSet::from_iter(links.from.iter().copied());
    for (value, _) in comparison.old.values() {
        let Some(Lines { first, last }) = source(value) else { continue };
        links.spans.extend((last > first).then_some((first, last)));
        if let Some(reason) = reasons::of_removal(history, value)
            && accounted_for.insert(first)
        {
            links.removed.push((first, index_of(reason)));
        }
    }
    Links { anchors: longest_rise(&links.from), ..links }
}

/// `mapped` is the comparison's old text with the printer's map of `input`.
pub fn by_structure(
    comparison: &Comparison,
    partners: &[Option<usize>],
    (input, mapped): (&Module, &Listing),
    lines_of: &dyn Fn(Span) -> Lines,
) -> Links {
    let mut links = Links { reasons: reasons::LIKENESSES.map(String::from).into(), ..Links::default() };
    let source = |value: Value| {
        let span = span_in(input, value)?;
        (!(value.as_global().is_some() && is_implicit(input, value, span))).then(|| lines_of(span))
    };
    for (index, line) in comparison.new.lines.iter().enumerate() {
        let from = match links.from.last() {
            Some(&previous) if continues_instruction(line.text) => previous,
            _ => partners[index]
                .and_then(|old| source(mapped.lines[old].value()?))
                .map_or(0, |lines| lines.first),
        };
        links.from.push(from);
        links.why.push(reasons::likeness(comparison, index) as usize);
    }
    let survivors = FxHashSet::from_iter(comparison.source.iter().flatten());
    let mut accounted_for = FxHashSet::from_iter(links.from.iter().copied());
    for (value, line) in mapped.values() {
        let Some(Lines { first, last }) = source(value) else { continue };
        links.spans.extend((last > first).then_some((first, last)));
        if !survivors.contains(&line) && accounted_for.insert(first) {
            links.removed.push((first, Likeness::NoneInAfter as usize));
        }
    }
    Links { anchors: longest_rise(&links.from), ..links }
}

/// Where the text has a value, or what it was made for.
fn span(history: &History, value: Value) -> Option<Span> {
    let span = span_in(&history.output, value)?;
    let is_global = value.as_global().is_some() && !history.made.contains_key(&value);
    (!(is_global && is_implicit(&history.input, value, span))).then_some(span)
}

fn span_in(module: &Module, value: Value) -> Option<Span> {
    let value = match value {
        // A block without a label has no line of its own.
        Value::Block(block) if module[block].span.is_empty() => module[block].function.into(),
        _ => value,
    };
    module.span_of(value).filter(|&span| span != Span::default())
}

/// An intrinsic needs no declaration. It then has the place of a call.
fn is_implicit(module: &Module, global: Value, span: Span) -> bool {
    let mut users = module.uses(global).map(|used| module.source_span(used.user));
    users.any(|user| user.range().contains(&(span.start as usize)))
}

/// As many positions as can be, counted from 1, whose numbers rise and are not 0. Of equal numbers, the first is taken.
fn longest_rise(numbers: &[u32]) -> Vec<usize> {
    let (mut ends, mut previous) = (Vec::<usize>::new(), vec![None; numbers.len()]);
    for (index, &number) in numbers.iter().enumerate().filter(|(_, number)| **number > 0) {
        let Err(length) = ends.binary_search_by_key(&number, |&end| numbers[end]) else { continue };
        previous[index] = ends[..length].last().copied();
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let chain = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut rise: Vec<_> = chain.map(|index| index + 1).collect();
    rise.reverse();
    rise
}

#[cfg(test)]
mod tests {
    #[test]
    fn anchors_skip_what_moved() {
        assert_eq!(super::longest_rise(&[0, 9, 2, 3, 3, 0, 1, 4]), [3, 4, 8]);
    }
}
