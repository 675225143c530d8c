//! Cuts a test down to one function, what it refers to, and their checks.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use irpad_language::{Check, Outline, checks};
use irpad_lit::{Recorded, Script};
use irpad_protocol::permalink::{Viewpoint, Work};

use super::code::{Code, Piece};
use super::compare::{Comparison, failing_lines};
use super::draft::Draft;
use crate::jobs::Jobs;
use crate::test::Test;
use crate::{Missing, matches};

/// Each round drops the optional checks that the cut breaks, which may break others.
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// One of the function's own.
    Required,
    /// A check of the module, or of a function that this one needs. It stays unless the cut changes its result.
    Optional,
    Dropped,
}

struct Cut<'a> {
    whole: &'a Test<'a>,
    draft: Draft<'a>,
    checks: Vec<(Check, Role)>,
}

/// The inner error says why the function cannot be shared alone.
pub fn cut(
    work: &Work,
    whole: &Test,
    code: &Code,
    function: &str,
    jobs: &Rc<Jobs>,
) -> Result<Result<Work, String>, Missing> {
    let pieces = code.pieces(&[function]);
    if !pieces.iter().any(|piece| piece.name == Some(function)) {
        return Ok(Err(format!("the test does not define {function}")));
    }
    let after = match work.after.as_ref().map(|after| cut_after(after, &pieces, function)).transpose() {
        Ok(after) => after,
        Err(reason) => return Ok(Err(reason)),
    };
    let attachments = Work {
        passes: work.passes.clone(),
        lanes: work.lanes.clone().filter(|lanes| function.get(1..) == Some(&lanes.function)),
        after,
        view: Viewpoint { lines: None, step: None, ..work.view.clone() },
        ..Work::default()
    };
    let mut cut = Cut::new(whole, code, &pieces, function);
    let mut round = 0;
    loop {
        round += 1;
        if let Err(reason) = cut.settle_variables() {
            return Ok(Err(reason));
        }
        let (runs, idle_prefixes) = cut.choose_lines();
        if let Some(reason) = lost_recording(whole, &runs) {
            return Ok(Err(reason));
        }
        let (text, lines) = cut.draft.write(&idle_prefixes);
        let selected =
            runs.iter().position(|&index| index == whole.selected && whole.implied_passes.is_none());
        let work = Work { text, run: selected.map(|index| index as u32), ..attachments.clone() };
        let test = Test::run_with(&work, whole.settings, jobs)?;
        if jobs.is_waiting() || !whole.ledger.wanted.is_empty() {
            return Ok(Err("the RUN lines have not finished".into()));
        }
        let comparison = Comparison { whole, cut: &test, runs: &runs, lines: &lines };
        let changed = comparison.changed_directives();
        let reason = match changed.first_key_value() {
            Some((line, true)) => {
                format!("the check on line {} holds only beside the rest of the test", line + 1)
            }
            Some((line, false)) => {
                format!("the check on line {} fails only beside the rest of the test", line + 1)
            }
            None => match comparison.changed_verdict() {
                Some(reason) => format!("without the rest of the test, {reason}"),
                None => return Ok(Ok(work.clone())),
            },
        };
        if round == MAX_ROUNDS || !cut.drop_optional(&changed, round + 1 == MAX_ROUNDS) {
            return Ok(Err(reason));
        }
    }
}

/// A hand-written After keeps the counterparts of the functions that stay.
fn cut_after(after: &str, before: &[Piece], function: &str) -> Result<String, String> {
    let kept = before.iter().filter(|piece| piece.is_definition && piece.is_needed);
    let pieces =
        Code::new(after, &Script::default()).pieces(&kept.filter_map(|piece| piece.name).collect::<Vec<_>>());
    if !pieces.iter().any(|piece| piece.is_definition && piece.name == Some(function)) {
        return Err(format!("the After that you wrote would be lost, as it does not define {function}"));
    }
    Ok(Draft::new(after, &pieces).write(&BTreeSet::new()).0)
}

/// A recording is of the whole test, so it would be out of date in any cut.
fn lost_recording(whole: &Test, runs: &[usize]) -> Option<String> {
    let mut lines = runs.iter().map(|&index| &whole.lines[index]);
    let line = lines.find(|line| line.result.slots().any(|slot| slot.recorded != Recorded::Nothing))?;
    Some(format!(
        "the recording for line {} is of the whole test, and does not fit a part of it",
        line.run.line
    ))
}

impl<'a> Cut<'a> {
    fn new(whole: &'a Test, code: &Code, pieces: &[Piece], function: &str) -> Self {
        let mut draft = Draft::new(whole.text, pieces);
        for line in code.separators().map(|offset| draft.line_at(offset)).collect::<Vec<_>>() {
            draft.keep_lines(line..=line, true);
        }
        let checks = checks(&Outline::new(whole.text), &matches::matches(whole));
        let roles = roles(&checks, pieces, function, whole, &draft);
        Self { whole, draft, checks: checks.into_iter().zip(roles).collect() }
    }

    /// Drops the optional checks that use a variable whose definition has gone. A required one must not.
    fn settle_variables(&mut self) -> Result<(), String> {
        // Whether a definition is kept, and else the line of the last.
        let mut variables = BTreeMap::<&str, Result<(), usize>>::new();
        for (check, role) in &mut self.checks {
            let line = self.draft.line_at(check.range().start) + 1;
            let mut used = check.uses.iter().filter(|name| !check.defines.contains(name));
            if let Some((name, defined)) = used.find_map(|name| Some((name, variables.get(&**name)?.err()?)))
            {
                if *role == Role::Required {
                    return Err(format!(
                        "the check on line {line} uses {name}, which line {defined} defines for another part of the test"
                    ));
                }
                *role = Role::Dropped;
            }
            for name in &check.defines {
                let is_kept = *role != Role::Dropped || variables.get(&**name) == Some(&Ok(()));
                variables.insert(name, if is_kept { Ok(()) } else { Err(line) });
            }
        }
        Ok(())
    }

    /// Drops the optional checks on the `changed` lines. If there are none, or time is up, it drops all that may
    /// be in the way: those that define no variable. False if nothing is left to drop.
    fn drop_optional(&mut self, changed: &BTreeMap<usize, bool>, is_last_chance: bool) -> bool {
        let draft = &self.draft;
        let is_changed = |check: &Check| changed.contains_key(&draft.line_at(check.range().start));
        let mut optional: Vec<_> =
            self.checks.iter_mut().filter(|(_, role)| *role == Role::Optional).collect();
        let drops_all = is_last_chance || !optional.iter().any(|(check, _)| is_changed(check));
        // A function's checks lean on each other, and so does a `NEXT` on the check before it.
        let owners: BTreeSet<_> = optional
            .iter()
            .filter(|(check, _)| is_changed(check))
            .filter_map(|(check, _)| check.owner)
            .collect();
        optional.retain(|(check, _)| match check.owner {
            Some(owner) => drops_all || owners.contains(&owner),
            None => is_changed(check) || (drops_all && check.defines.is_empty()),
        });
        optional.iter_mut().for_each(|(_, role)| *role = Role::Dropped);
        !optional.is_empty()
    }

    /// Keeps each `RUN:` line that still has a directive, or needs none. Gives their indices, and those of their
    /// prefixes that have no directive.
    fn choose_lines(&mut self) -> (Vec<usize>, BTreeSet<String>) {
        let Self { whole, draft, checks } = self;
        checks.iter().for_each(|(check, role)| draft.keep_check(check.range().start, *role != Role::Dropped));
        if whole.implied_passes.is_some() {
            return (vec![0], BTreeSet::new());
        }
        draft.keep_head(whole.lines[0].run.line as usize - 1);
        let used = used_prefixes(whole, draft);
        let prefixes = |index: usize| whole.lines[index].filechecks.iter().flat_map(|run| &run.prefixes);
        let is_checked = |index: usize| prefixes(index).any(|prefix| used.contains(prefix.as_str()));
        // A function without checks is still shown by the selected line.
        let stays = |&index: &usize| {
            whole.lines[index].filechecks.is_empty()
                || is_checked(index)
                || (used.is_empty() && index == whole.selected)
        };
        for (index, line) in whole.lines.iter().enumerate() {
            draft.keep_lines(draft.lines_of(&line.run.span.range()), stays(&index));
        }
        let runs: Vec<_> = (0..whole.lines.len()).filter(stays).collect();
        let all = runs.iter().filter(|&&index| is_checked(index)).flat_map(|&index| prefixes(index));
        let idle = all.filter(|prefix| !used.contains(prefix.as_str())).cloned().collect();
        (runs, idle)
    }
}

fn roles(checks: &[Check], pieces: &[Piece], function: &str, whole: &Test, draft: &Draft) -> Vec<Role> {
    let starts = |is_wanted: &dyn Fn(&Piece) -> bool| -> BTreeSet<_> {
        pieces
            .iter()
            .filter(|piece| piece.is_definition && is_wanted(piece))
            .map(|piece| piece.range.start)
            .collect()
    };
    let own = starts(&|piece| piece.name == Some(function));
    let is_own = |check: &Check| check.owner.iter().chain(&check.others).any(|start| own.contains(start));

    // Another function's failure is not this one's.
    let mut helpers = starts(&|piece| piece.is_needed);
    let failing = failing_lines(whole);
    for check in checks.iter().filter(|check| failing.contains(&draft.line_at(check.range().start))) {
        check.owner.map(|owner| helpers.remove(&owner));
    }
    let gone: BTreeSet<_> =
        pieces.iter().filter(|piece| !piece.is_needed).filter_map(|piece| piece.name).collect();
    let names_what_is_gone = |check: &Check| {
        let mut words =
            whole.text[check.range()].split(|c: char| !c.is_ascii_alphanumeric() && !"@-$._".contains(c));
        words.any(|word| word.starts_with('@') && gone.contains(word))
    };

    let has_own = checks.iter().any(is_own);
    let role = |check: &Check| match check.owner {
        _ if is_own(check) => Role::Required,
        // The checks of other things would give a verdict to a function that has none.
        _ if !has_own => Role::Dropped,
        Some(owner) if helpers.contains(&owner) => Role::Optional,
        None if !names_what_is_gone(check) => Role::Optional,
        _ => Role::Dropped,
    };
    checks.iter().map(role).collect()
}

/// Those that still have a directive.
fn used_prefixes<'a>(whole: &'a Test, draft: &Draft) -> BTreeSet<&'a str> {
    let mut used = BTreeSet::new();
    for run in whole.lines.iter().flat_map(|line| &line.filechecks) {
        for directive in &run.report.directives {
            let Some(span) = directive.span else { continue };
            // A check file that is not in the test keeps all its directives.
            let line = run.excerpt.map(|excerpt| draft.line_at(excerpt.span(span).start as usize));
            if line.is_none_or(|line| draft.keeps_check_on(line)) {
                let prefixes = run.prefixes.iter().filter(|prefix| directive.name.starts_with(*prefix));
                used.extend(prefixes.map(String::as_str).max_by_key(|prefix| prefix.len()));
            }
        }
    }
    used
}
