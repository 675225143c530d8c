//! The owners of the checks that did not match.

use irpad_filecheck::Kind;
use rustc_hash::FxHashSet;

use super::Check;
use super::headings::Functions;
use crate::directives::Directives;

/// How the lines of a module outside its functions start.
const OF_THE_MODULE: [&str; 7] = ["@", "$", "!", "attributes ", "declare ", "target ", "source_filename"];

/// Where a check stands among the functions.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Inside(usize),
    /// Above the function with this index, if there is one, and below the one before it.
    Above(usize),
}

pub fn place_the_rest(
    checks: &mut [Check],
    has_matched: &[bool],
    functions: &Functions,
    directives: &Directives,
) {
    let patterns: Vec<_> = checks.iter().map(|check| directives.plain_text(&check.directive)).collect();
    let places: Vec<_> = checks.iter().map(|check| place(check, functions)).collect();
    let name = |index: usize| named_by(&checks[index], &patterns[index], places[index], functions);
    let named: Vec<_> = (0..checks.len()).map(name).collect();
    let layout = Layout {
        functions,
        labelled: named.iter().flatten().copied().collect(),
        has_checks_below: places.contains(&Place::Above(functions.extents.len()))
            && !places.contains(&Place::Above(0)),
    };
    // The function that was last named in this place, and the owner of this paragraph's last check.
    let (mut labelled, mut paragraph) = (None, None);
    // All of a paragraph has the same neighbour, which takes a search to find.
    let mut neighbour = None;
    for index in 0..checks.len() {
        let (check, previous) = (&checks[index], index.checked_sub(1).map(|index| &checks[index]));
        if index > 0 && places[index - 1] != places[index] {
            (labelled, paragraph, neighbour) = (None, None, None);
        }
        let gap = previous.map_or("", |previous| &functions.text[previous.range().end..check.range().start]);
        if gap.split_inclusive('\n').skip(1).any(|line| line.trim().is_empty()) {
            (paragraph, neighbour) = (None, None);
        }
        let follows_on = matches!(check.kind(), Some(Kind::Next | Kind::Same | Kind::Empty));
        let owner = match (places[index], previous) {
            _ if has_matched[index] => check.owner,
            _ if named[index].is_some() => named[index],
            (_, Some(previous)) if follows_on => previous.owner,
            (Place::Above(_), _) if is_about_the_module(&patterns[index]) => None,
            _ if paragraph.or(labelled).is_some() => paragraph.or(labelled),
            (Place::Inside(function), _) => Some(functions.extents[function].start),
            (Place::Above(next), _) => *neighbour.get_or_insert_with(|| layout.neighbour(check, next)),
        };
        if check.kind() != Some(Kind::Not) || named[index].is_none() {
            paragraph = owner;
            labelled = named[index].and(owner).or(labelled);
        }
        checks[index].owner = owner;
    }
}

/// The function whose first line a check is written for.
fn named_by(check: &Check, pattern: &str, place: Place, functions: &Functions) -> Option<usize> {
    let named = named_in(check, pattern, functions)?;
    let Place::Inside(index) = place else { return Some(named) };
    let around = &functions.extents[index];
    let mut lines = functions.text[around.clone()].lines();
    // `@f` also fits `@f2`, and a block may have the name of a function.
    if lines.next().is_some_and(|define| define.contains(pattern)) {
        return Some(around.start);
    }
    let is_block = pattern.ends_with(':') && lines.any(|line| line.starts_with(pattern));
    (!is_block).then_some(named)
}

fn named_in(check: &Check, pattern: &str, functions: &Functions) -> Option<usize> {
    let near = &check.range();
    let mentioned = || functions.mentioned_in(pattern, near);
    match check.kind()? {
        _ if pattern.starts_with("define ") => mentioned(),
        Kind::Label if pattern.contains('@') => mentioned().or_else(|| functions.heading(pattern, near)),
        Kind::Label => functions.heading(pattern, near).or_else(|| functions.word_in(pattern, near)),
        Kind::Plain if pattern.starts_with('@') && !pattern.contains(" = ") => mentioned(),
        Kind::Plain => functions.heading(pattern, near),
        _ => None,
    }
}

fn is_about_the_module(pattern: &str) -> bool {
    let value = pattern.split_once("= ").map_or("", |(_, value)| value);
    OF_THE_MODULE.iter().any(|start| pattern.starts_with(start))
        || ["!", "distinct !", "type "].iter().any(|start| value.starts_with(start))
}

fn place(check: &Check, functions: &Functions) -> Place {
    let start = check.range().start;
    let next = functions.extents.partition_point(|extent| extent.end <= start);
    match functions.extents.get(next) {
        Some(extent) if extent.start <= start => Place::Inside(next),
        _ => Place::Above(next),
    }
}

/// The habits of a test's author.
struct Layout<'a> {
    functions: &'a Functions<'a>,
    /// The functions that some check names.
    labelled: FxHashSet<usize>,
    has_checks_below: bool,
}

impl Layout<'_> {
    /// For a check between functions: the one that its comments touch. Failing that it is the one below, unless
    /// the checks of that one start with its name, or the test has its checks below their functions.
    fn neighbour(&self, check: &Check, next: usize) -> Option<usize> {
        let Functions { text, extents, .. } = self.functions;
        let (above, below) = (next.checked_sub(1).map(|index| &extents[index]), extents.get(next));
        let only_comments = |between: &str| {
            between
                .split_inclusive('\n')
                .skip(1)
                .all(|line| line.trim_start().starts_with(';') || !line.ends_with('\n'))
        };
        let touches_above = above.is_some_and(|above| only_comments(&text[above.end..check.range().start]));
        let touches_below = below.is_some_and(|below| only_comments(&text[check.range().end..below.start]));
        let is_about_below = match below {
            None => false,
            _ if touches_above != touches_below => touches_below,
            Some(below) => !self.labelled.contains(&below.start) && !self.has_checks_below,
        };
        (if is_about_below { below } else { above }).map(|extent| extent.start)
    }
}
