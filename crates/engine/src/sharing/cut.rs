//! Cuts a test down to one function, what it refers to, and their checks.

use std::collections::{BTreeMap, BTreeSet};

use irpad_language::{Outline, TopLevel, top_level};
use irpad_protocol::permalink::{Viewpoint, Work};
use irpad_protocol::report::Status;

use crate::Missing;
use crate::test::Test;

/// Each round drops all the loose checks that fail, which may make others fail.
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Dropped,
    /// A check of globals, attributes or metadata. It stays unless the cut makes it fail.
    Loose,
}

pub fn functions(text: &str) -> Vec<String> {
    let items = top_level(&Outline::new(text));
    items.iter().filter(|item| item.is_definition).filter_map(|item| item.name.map(String::from)).collect()
}

pub fn cut(work: &Work, whole: &Test, function: &str) -> Result<Work, Missing> {
    let lines: Vec<_> = work.text.lines().collect();
    let checks: BTreeMap<_, _> =
        whole.directives().iter().map(|check| (check.line as usize - 1, check.status)).collect();
    let mut fates = fates(whole, &lines, &checks, function);
    let (run, idle_prefixes) = keep_runs(whole, &lines, &checks, &mut fates);
    let mut cut = Work {
        run,
        passes: work.passes.clone(),
        lanes: work.lanes.clone().filter(|lanes| function.get(1..) == Some(&lanes.function)),
        view: Viewpoint { lines: None, step: None, ..work.view.clone() },
        ..Work::default()
    };
    for _ in 0..MAX_ROUNDS {
        let kept = kept_lines(&lines, &fates);
        cut.text = kept.iter().flat_map(|&index| [lines[index], "\n"]).collect();
        // FileCheck refuses a prefix without a directive. This is how LLVM's scripts content it.
        cut.text.extend(idle_prefixes.iter().map(|prefix| format!("; {prefix}: {{{{.*}}}}\n")));
        let mut is_settled = true;
        for check in Test::run(&cut, whole.settings)?.directives() {
            let Some(&index) = kept.get(check.line as usize - 1) else { continue };
            let fails = |status| status >= Status::WouldFail;
            if fates[index] == Fate::Loose && fails(check.status) && !fails(checks[&index]) {
                (fates[index], is_settled) = (Fate::Dropped, false);
            }
        }
        if is_settled {
            break;
        }
    }
    Ok(cut)
}

/// A comment goes with the item below it, unless a `LABEL` above it in the same gap names a function.
fn fates(whole: &Test, lines: &[&str], checks: &BTreeMap<usize, Status>, function: &str) -> Vec<Fate> {
    let items = top_level(&Outline::new(whole.text));
    let needed = needed(&items, function);
    let fate_of = |index: usize| if needed.contains(&index) { Fate::Kept } else { Fate::Dropped };
    let definitions = items.iter().enumerate().filter(|(_, item)| item.is_definition);
    let by_name: BTreeMap<_, _> =
        definitions.filter_map(|(index, item)| Some((item.name?[1..].trim_matches('"'), index))).collect();

    let mut fates = Vec::new();
    for next in 0..=items.len() {
        let item = items.get(next);
        let mut labelled = None;
        let place = item.map(|item| whole.places.lines(item.span));
        let (start, end) =
            place.map_or((lines.len(), lines.len()), |at| (at.first as usize - 1, at.last as usize));
        for (index, line) in lines.iter().enumerate().take(start).skip(fates.len()) {
            let is_check = checks.contains_key(&index);
            if let Some((_, pattern)) = line.split_once("-LABEL:").filter(|_| is_check) {
                let mut words = pattern.split(|c: char| !c.is_ascii_alphanumeric() && !"-$._".contains(c));
                labelled = words.find_map(|word| by_name.get(word).copied()).or(labelled);
            }
            fates.push(match (labelled, item) {
                _ if line.starts_with(";--- ") => Fate::Kept,
                (Some(owner), _) if is_check => fate_of(owner),
                (_, Some(item)) if item.is_definition => fate_of(next),
                _ if is_check => Fate::Loose,
                _ if item.is_some() => fate_of(next),
                _ => Fate::Dropped,
            });
        }
        fates.resize(end, fate_of(next));
    }
    fates
}

/// The function, what concerns the whole module, and all that those mention.
fn needed(items: &[TopLevel], function: &str) -> BTreeSet<usize> {
    let by_name: BTreeMap<_, _> =
        items.iter().enumerate().filter_map(|(index, item)| Some((item.name?, index))).collect();
    let mut waiting: Vec<_> =
        (0..items.len()).filter(|&index| items[index].name.is_none_or(|name| name == function)).collect();
    let mut needed = BTreeSet::new();
    while let Some(index) = waiting.pop() {
        if needed.insert(index) {
            let TopLevel { name, mentions, .. } = &items[index];
            // A bare `comdat` means the one that has the global's name.
            let comdat = name.and_then(|name| name.strip_prefix('@')).map(|name| format!("${name}"));
            waiting.extend(
                mentions.iter().copied().chain(comdat.as_deref()).filter_map(|name| by_name.get(name)),
            );
        }
    }
    needed
}

/// Keeps the head of the test and each `RUN:` line that still has a directive. Gives the selected line's new
/// number, and the prefixes of the kept lines that have none.
fn keep_runs(
    whole: &Test,
    lines: &[&str],
    checks: &BTreeMap<usize, Status>,
    fates: &mut [Fate],
) -> (Option<u32>, BTreeSet<String>) {
    if whole.implied_passes.is_some() {
        return (None, BTreeSet::new());
    }
    let used = used_prefixes(whole, fates);
    let first = whole.lines[0].run.line as usize - 1;
    let comments = lines[first..].iter().take_while(|line| line.trim_start().starts_with(';'));
    let head = first + comments.zip(first..).take_while(|(_, index)| !checks.contains_key(index)).count();
    if lines[..first].iter().all(|line| line.trim().is_empty() || line.trim_start().starts_with(';')) {
        (0..head).filter(|index| !checks.contains_key(index)).for_each(|index| fates[index] = Fate::Kept);
    }

    let (mut selected, mut count, mut idle) = (None, 0, BTreeSet::new());
    for (index, line) in whole.lines.iter().enumerate() {
        let prefixes = || line.filechecks.iter().flat_map(|run| &run.prefixes);
        let stays = line.filechecks.is_empty() || prefixes().any(|prefix| used.contains(prefix.as_str()));
        let place = whole.places.lines(line.run.span);
        fates[place.first as usize - 1..place.last as usize].fill(if stays {
            Fate::Kept
        } else {
            Fate::Dropped
        });
        if stays {
            selected = selected.or((index == whole.selected).then_some(count));
            count += 1;
            idle.extend(prefixes().filter(|prefix| !used.contains(prefix.as_str())).cloned());
        }
    }
    (selected, idle)
}

/// Those that still have a directive.
fn used_prefixes<'a>(whole: &'a Test, fates: &[Fate]) -> BTreeSet<&'a str> {
    let mut used = BTreeSet::new();
    for run in whole.lines.iter().flat_map(|line| &line.filechecks) {
        for directive in &run.report.directives {
            let line = run
                .excerpt
                .zip(directive.span)
                .map(|(excerpt, span)| whole.places.line(excerpt.span(span).start));
            if line.is_none_or(|line| fates[line as usize - 1] != Fate::Dropped) {
                let prefixes = run.prefixes.iter().filter(|prefix| directive.name.starts_with(*prefix));
                used.extend(prefixes.map(String::as_str).max_by_key(|prefix| prefix.len()));
            }
        }
    }
    used
}

/// With one blank line wherever the test had some between two kept lines.
fn kept_lines(lines: &[&str], fates: &[Fate]) -> Vec<usize> {
    let (mut kept, mut blank) = (Vec::new(), None);
    for (index, line) in lines.iter().enumerate() {
        if line.trim().is_empty() {
            blank = Some(index).filter(|_| !kept.is_empty());
        } else if fates[index] != Fate::Dropped {
            kept.extend(blank.take().into_iter().chain([index]));
        }
    }
    kept
}
