//! Guesses for what Before leaves open.
//!
//! After is wrong only if no choice of Before's allows what it does. Solvers are slow with "no choice", so the first
//! question names a few likely ones, such as "the same as After's". If After is never wrong for all of these, it is
//! never wrong.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::refinement::{Fault, Refinement};
use crate::term::{Choice, Question, Role, Side, Substitution, Term, Variable};

/// How many of After's readings of one `undef` are tried in turn for all of Before's.
const MOST_READINGS: usize = 4;
/// How many of After's cases of undefined behaviour are tried on one of Before's.
const MOST_COUNTERPARTS: usize = 6;

type Open<'t> = (Term<'t>, Variable<'t>);

/// Whether After can be wrong, or with `anywhere` false, where both functions are followed to their end.
pub fn question<'t>(refinement: &Refinement<'t>, anywhere: bool) -> Question<'t> {
    let terms = refinement.before.terms;
    let excuses =
        refinement.before.undefined.iter().map(|&condition| with_likely_excuses(condition, refinement));
    let faults = refinement.faults.iter().map(with_likely_readings);
    let formula = is_wrong(refinement, anywhere, terms.any(excuses), terms.any(faults));
    let instances: Vec<_> =
        likely_choices(refinement, formula).iter().map(|choices| formula.substitute(choices)).collect();
    Question::new(terms.all(instances))
}

/// The same question without guesses. Absent if Before leaves nothing open.
pub fn for_all_choices<'t>(refinement: &Refinement<'t>, anywhere: bool) -> Option<(Vec<Term<'t>>, Term<'t>)> {
    let terms = refinement.before.terms;
    let is_excused = terms.any(refinement.before.undefined.iter().copied());
    let body = is_wrong(
        refinement,
        anywhere,
        is_excused,
        terms.any(refinement.faults.iter().map(|fault| fault.condition)),
    );
    let own = terms.open_variables(&[body]).into_iter().filter(|(_, variable)| variable.side == Side::Before);
    Some((own.map(|(term, _)| term).collect::<Vec<_>>(), body)).filter(|(own, _)| !own.is_empty())
}

fn is_wrong<'t>(
    refinement: &Refinement<'t>,
    anywhere: bool,
    is_excused: Term<'t>,
    has_fault: Term<'t>,
) -> Term<'t> {
    let is_unfollowed = is_excused.terms.any(refinement.unfollowed().map(|(condition, _)| condition));
    let is_bad = if anywhere { has_fault | is_unfollowed } else { has_fault & !is_unfollowed };
    is_bad & !is_excused & refinement.facts
}

/// Before's, then After's.
fn split<'t>(roots: &[Term<'t>], wanted: impl Fn(Role) -> bool) -> (Vec<Open<'t>>, Vec<Open<'t>>) {
    let open = roots[0].terms.open_variables(roots).into_iter().filter(|(_, variable)| wanted(variable.role));
    open.partition(|(_, variable)| variable.side == Side::Before)
}

fn readings<'t>(roots: &[Term<'t>]) -> (Vec<Open<'t>>, Vec<Open<'t>>) {
    split(roots, |role| role == Role::Reading)
}

/// For each of `old`, the likes of it in `new`, and how many of `old` came before it with the same likes.
fn counterparts<'t>(old: &[Open<'t>], new: &[Open<'t>]) -> Vec<(Vec<Term<'t>>, usize)> {
    let (mut by_usual, mut by_sort) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    let taken: FxHashSet<_> = old.iter().map(|(_, it)| (it.role, it.usual)).collect();
    for &(term, Variable { role, usual, .. }) in new {
        by_usual.entry((role, usual)).or_default().push(term);
        by_sort
            .entry((role, term.sort()))
            .or_default()
            .extend((!taken.contains(&(role, usual))).then_some(term));
    }
    let mut counts = FxHashMap::default();
    let likes = |&(term, Variable { role, usual, .. }): &Open<'t>| {
        let likes =
            by_usual.get(&(role, usual)).or(by_sort.get(&(role, term.sort()))).cloned().unwrap_or_default();
        let count = counts.entry(likes.first().copied()).or_insert(0);
        *count += 1;
        (likes, *count - 1)
    };
    old.iter().map(likes).collect()
}

/// Each of `old` as its counterpart in order, or with `nth` as that one, or else at its usual value.
fn matched<'t>(old: &[Open<'t>], likes: &[(Vec<Term<'t>>, usize)], nth: Option<usize>) -> Substitution<'t> {
    let pick = |(&(term, variable), (likes, rank)): (&Open<'t>, &(Vec<Term<'t>>, usize))| {
        (term, *likes.get(nth.unwrap_or(*rank) % likes.len().max(1)).unwrap_or(&variable.usual))
    };
    old.iter().zip(likes).map(pick).collect()
}

/// `values`, changed so as to make the compared bits equal.
fn aimed<'t>(mut values: Substitution<'t>, compared: &[(Term<'t>, Term<'t>)]) -> Substitution<'t> {
    let (others, mut done) = (values.clone(), FxHashSet::default());
    for &(old, new) in compared {
        old.aim_at(new, &mut |variable, goal| {
            if let Some(value) = values.get_mut(&variable)
                && done.insert(variable)
            {
                *value = goal.substitute(&others);
            }
        });
    }
    values
}

fn with_likely_readings<'t>(fault: &Fault<'t>) -> Term<'t> {
    let (old, mut new) = readings(&[fault.condition]);
    if old.is_empty() {
        return fault.condition;
    }
    // What After has frozen is one more reading.
    let frozen = split(&[fault.condition], |role| role == Role::Choice(Choice::Freeze)).1;
    new.extend(frozen.into_iter().map(|(term, choice)| (term, Variable { role: Role::Reading, ..choice })));
    let likes = counterparts(&old, &new);
    let in_order = fault.condition.substitute(&matched(&old, &likes, None));
    if in_order.is_false() {
        return in_order;
    }
    let most = likes.iter().map(|(likes, _)| likes.len()).max().unwrap_or(0).min(MOST_READINGS);
    let mut guesses: Vec<_> = (0..most).map(|nth| matched(&old, &likes, Some(nth))).collect();
    let stays_on_last: Vec<_> =
        likes.iter().map(|(likes, rank)| (likes.clone(), likes.len().saturating_sub(1).min(*rank))).collect();
    guesses.push(matched(&old, &stays_on_last, None));
    // A constant `undef` has no counterpart to go by.
    if old.iter().any(|(_, reading)| reading.usual.as_int().is_some()) {
        let constants =
            |values: Substitution<'t>| values.into_iter().filter(|(term, _)| term.usual().as_int().is_some());
        let with = |changes: Substitution<'t>| {
            matched(&old, &likes, None).into_iter().chain(constants(changes)).collect()
        };
        guesses.push(with(aimed(matched(&old, &likes, None), &fault.compared)));
        guesses.push(with(old.iter().map(|&(term, _)| (term, term.all_ones())).collect()));
        guesses.push(with(old.iter().map(|&(term, _)| (term, term.number(0))).collect()));
    }
    guesses.iter().fold(in_order, |all, guess| all & fault.condition.substitute(guess))
}

/// Undefined behaviour in Before needs only one reading that leads to it.
fn with_likely_excuses<'t>(condition: Term<'t>, refinement: &Refinement<'t>) -> Term<'t> {
    let (old, _) = readings(&[condition]);
    if old.is_empty() {
        return condition;
    }
    let each = |value: fn(Term<'t>) -> Term<'t>| {
        old.iter().map(|&(term, reading)| (term, value(reading.usual))).collect()
    };
    let mut guesses: Vec<Substitution> =
        vec![each(|usual| usual), each(|usual| !usual), each(|usual| usual.number(0))];
    let origins = |open: &[Open<'t>]| open.iter().map(|(_, reading)| reading.usual).collect::<FxHashSet<_>>();
    let own = origins(&old);
    let mut others: Vec<_> = refinement
        .after
        .undefined
        .iter()
        .map(|&other| readings(&[other]).1)
        .filter(|new| !new.is_empty())
        .collect();
    others.sort_by_cached_key(|new| {
        (origins(new).is_disjoint(&own), origins(new).symmetric_difference(&own).count())
    });
    for new in others.iter().take(MOST_COUNTERPARTS) {
        let likes = counterparts(&old, new);
        guesses.extend([None, Some(0), Some(1)].map(|nth| matched(&old, &likes, nth)));
        if origins(new) == own
            && new.len() == old.len()
            && refinement.after.undefined.contains(&condition.substitute(&guesses[guesses.len() - 3]))
        {
            break;
        }
    }
    condition.terms.any(guesses.iter().map(|guess| condition.substitute(guess)))
}

fn likely_choices<'t>(refinement: &Refinement<'t>, formula: Term<'t>) -> Vec<Substitution<'t>> {
    let (old, new) = split(&[formula], |role| role != Role::Reading);
    // A usual value may have earlier choices in it.
    let resolved = |mut values: Substitution<'t>| {
        let mut done = Substitution::default();
        for (term, _) in &old {
            let value = values.remove(term).unwrap_or(*term).substitute(&done);
            done.insert(*term, value);
        }
        done
    };
    let in_order = matched(&old, &counterparts(&old, &new), None);
    let first = resolved(in_order.clone());
    if old.is_empty() || formula.substitute(&first).is_false() {
        return vec![first];
    }
    let compared: Vec<_> = refinement.faults.iter().flat_map(|fault| fault.compared.clone()).collect();
    let mut guesses = vec![];
    for flips_sign in [false, true] {
        let mut values = aimed(in_order.clone(), &compared);
        for &(old, new) in compared.iter().rev() {
            let (nans, _) = split(&[old], |role| role == Role::Choice(Choice::NanBits));
            values.extend(
                nans.into_iter().filter_map(|(nan, _)| Some((nan, like_nan(new, nan.width(), flips_sign)?))),
            );
        }
        guesses.push(values);
    }
    // A `freeze` of a result is what the operation gives on frozen operands.
    let frozen: Substitution =
        refinement.after.frozen.iter().copied().filter(|(operand, _)| operand.as_int().is_none()).collect();
    let freezes = old.iter().filter(|(_, choice)| choice.role == Role::Choice(Choice::Freeze));
    guesses.push(
        in_order
            .clone()
            .into_iter()
            .chain(freezes.map(|&(term, choice)| (term, choice.usual.substitute(&frozen))))
            .collect(),
    );
    std::iter::once(first).chain(guesses.into_iter().map(resolved)).collect()
}

/// The bits of a NaN of this width that converts to `nan`.
fn like_nan(nan: Term, width: u32, flips_sign: bool) -> Option<Term> {
    let payload_bits = |width| {
        [(16, 10), (32, 23), (64, 52), (128, 112)].into_iter().find(|row| row.0 == width).map(|row| row.1)
    };
    let nan = if flips_sign { nan ^ nan.signed_min() } else { nan };
    let (own, wanted): (u32, u32) = (payload_bits(nan.width())?, payload_bits(width)?);
    let kept = own.min(wanted);
    let payload = nan.extract(own - kept, kept).resize(width - 1, false);
    let payload = payload.binary(irpad_ir::BinaryOp::Shl, payload.number((wanted - kept).into()));
    Some(if own == wanted { nan } else { nan.extract(nan.width() - 1, 1).concat(payload) })
}
