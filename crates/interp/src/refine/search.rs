//! Draws inputs, then goes through all of them if there are few.

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::coverage::GapKind;
use super::pair::{Allowance, Judgement, Pair};
use super::shrink::shrink;
use super::{Budget, Counterexample, Side, Tally, Verdict, undef};
use crate::inputs::generate::{Enumeration, Generator};
use crate::program::code::Callee;
use crate::program::vscale_range;
use crate::{Inputs, Stop};

/// Two `i8`s, with poison, are within this.
const MOST_ENUMERATED: u64 = 70_000;
/// How many inputs may need what is not supported before the search gives up.
const MOST_UNKNOWN: u64 = 32;

struct Search<'a, 'm> {
    /// One for each `vscale`, the least first.
    pairs: &'a [Pair<'m>],
    allowance: Allowance,
    tally: Tally,
    /// Hashes of the inputs in the tally, so that none counts twice.
    seen: FxHashSet<u64>,
    /// Whether every input so far was settled, whatever After chooses.
    certain: bool,
    /// Why an input could not be judged, and how many could not.
    unknown: Option<(String, u64)>,
    /// Why Before did not finish, on the first input where it did not.
    obstacle: Option<Stop>,
}

/// Inputs, and why they are a counterexample.
type Found = (Inputs, String);

pub fn search(before: Side, after: Side, budget: Budget) -> Result<Verdict, String> {
    let pairs = load(before, after)?;
    let first = &pairs[0];
    first.obstacle().map_or(Ok(()), Err)?;
    let all = Enumeration::new(&first.survey, MOST_ENUMERATED);
    // With few inputs, drawing more only varies the choices.
    let has_surroundings = first.survey.calls_out || !first.survey.variables.is_empty();
    let draws = all
        .as_ref()
        .filter(|_| !has_surroundings)
        .map_or(budget.inputs, |all| budget.inputs.min((6 * all.count).saturating_pow(pairs.len() as u32)));
    let per_run = budget.steps / if first.survey.parameters.is_empty() { 2 } else { 200 };
    let allowance = Allowance { left: budget.steps, per_run };
    let mut search = Search {
        pairs: &pairs,
        allowance,
        tally: Tally::default(),
        seen: FxHashSet::default(),
        certain: true,
        unknown: None,
        obstacle: None,
    };
    let (mut found, mut complete) = (search.draw(draws), false);
    if let Some(all) =
        all.filter(|_| pairs.len() == 1 && !has_surroundings && found.is_none() && search.unknown.is_none())
    {
        (found, complete) = search.enumerate(&all);
    }
    match found {
        Some((inputs, reason)) => Ok(Verdict::Refuted(refute(
            &pairs,
            inputs,
            reason,
            Allowance { left: budget.steps / 4, per_run },
        ))),
        None if let Some(promise) = first.new_promise() => Err(promise),
        None => search
            .conclude(complete && is_closed(first) && undef::follows_from_definite_inputs(before, after)),
    }
}

/// Shrinks inputs that are a counterexample.
pub(super) fn refute(
    pairs: &[Pair],
    inputs: Inputs,
    reason: String,
    mut allowance: Allowance,
) -> Box<Counterexample> {
    let (pair, inputs, reason) = shrink(pairs, inputs, reason, &mut allowance);
    pair.counterexample(inputs, reason, &allowance)
}

fn load<'m>(before: Side<'m>, after: Side<'m>) -> Result<Vec<Pair<'m>>, String> {
    let range = vscale_range(before.module, before.function);
    let mut pairs = vec![Pair::load(before, after, *range.start())?];
    if pairs[0].before.scalable || pairs[0].after.scalable {
        let greater = [2, 4]
            .map(|factor| range.start().saturating_mul(factor))
            .into_iter()
            .filter(|vscale| range.contains(vscale));
        pairs.extend(greater.filter_map(|vscale| Pair::load(before, after, vscale).ok()));
    }
    Ok(pairs)
}

/// Whether the arguments are all that the two functions depend on, and their results all that they show.
fn is_closed(pair: &Pair) -> bool {
    let [old, new] = &pair.gaps;
    new.is_empty()
        && old.iter().all(|gap| gap.kind != GapKind::Surroundings)
        && [&pair.before, &pair.after].iter().all(|program| {
            let module = program.module;
            let result = module.types.signature(module[program.routines[0].function].value_type).ret;
            !program.scalable
                && !module.types.contains(result, |part| module.types.is_pointer_or_vector(part))
                && program
                    .addresses
                    .keys()
                    .all(|&id| module[id].as_variable().is_none_or(|variable| variable.constant))
                && program.externals.is_empty()
                && program.callee_of.iter().all(|(&id, &callee)| {
                    matches!(program.callees[callee as usize], Callee::Routine(_))
                        || module.function(id).intrinsic.is_some()
                })
        })
}

impl Search<'_, '_> {
    /// A counterexample without poison says more, so one with poison stands only if no other turns up.
    fn draw(&mut self, draws: u64) -> Option<Found> {
        let (mut random, mut fallback) = (Rng::with_seed(1), None);
        for draw in 0..draws as usize {
            if self.allowance.left == 0
                || self.unknown.as_ref().is_some_and(|unknown| unknown.1 > MOST_UNKNOWN)
            {
                break;
            }
            let (pair, round) = (&self.pairs[draw % self.pairs.len()], draw / self.pairs.len());
            let with_poison = fallback.is_none() && round > 8 && random.u8(..4) == 0;
            let inputs = Generator { survey: &pair.survey, random: &mut random, round, with_poison }
                .inputs(pair.vscale);
            match self.try_with_buffers(pair, inputs, &mut random) {
                Some(found) if with_poison => fallback = Some(found),
                Some(found) => return Some(found),
                None => {}
            }
        }
        fallback
    }

    /// Buffers are cut to what Before uses, or less, so that an access past that has nowhere to go.
    fn try_with_buffers(&mut self, pair: &Pair, roomy: Inputs, random: &mut Rng) -> Option<Found> {
        if let Some(mut tight) = pair.tighten(&roomy, &mut self.allowance) {
            for buffer in tight.buffers.iter_mut().filter(|buffer| !buffer.values.is_empty()) {
                if random.u8(..8) == 0 {
                    buffer.values.truncate(random.u32(..buffer.values.len() as u32) as usize);
                }
            }
            let judgement = pair.judge(&tight, &mut self.allowance);
            if !matches!(judgement, Judgement::Undefined(_)) {
                return self.count_once(tight, judgement);
            }
        }
        let judgement = pair.judge(&roomy, &mut self.allowance);
        self.count_once(roomy, judgement)
    }

    fn count_once(&mut self, inputs: Inputs, judgement: Judgement) -> Option<Found> {
        let mut hasher = DefaultHasher::new();
        (inputs.vscale, &inputs.arguments, &inputs.buffers, &inputs.variables, &inputs.results)
            .hash(&mut hasher);
        let earlier = self.tally;
        let reason = self.count(judgement);
        // Another seed may show agreement where the first did not.
        if !self.seen.insert(hasher.finish()) && earlier.agreed != 0 {
            self.tally = earlier;
        }
        reason.map(|reason| (inputs, reason))
    }

    /// With whether it got through them all. If so, the tally is of these alone.
    fn enumerate(&mut self, all: &Enumeration) -> (Option<Found>, bool) {
        let (drawn, pair) = (std::mem::take(&mut self.tally), &self.pairs[0]);
        for index in 0..all.count {
            if self.allowance.left == 0 && index > 0 {
                self.tally = if self.tally.agreed > drawn.agreed { self.tally } else { drawn };
                return (None, false);
            }
            let inputs = all.inputs(index, pair.vscale);
            let judgement = pair.judge(&inputs, &mut self.allowance);
            if let Some(reason) = self.count(judgement) {
                return (Some((inputs, reason)), false);
            }
        }
        (None, true)
    }

    /// Gives the reason if the input is a counterexample.
    fn count(&mut self, judgement: Judgement) -> Option<String> {
        self.certain &= matches!(judgement, Judgement::Agrees { certain: true } | Judgement::Undefined(_));
        match judgement {
            Judgement::Differs(reason) => return Some(reason),
            Judgement::Agrees { .. } => self.tally.agreed += 1,
            Judgement::Open(_) => self.tally.open += 1,
            Judgement::Undefined(stop) => {
                self.tally.undefined += 1;
                self.obstacle.get_or_insert(stop);
            }
            Judgement::Unfinished(stop) => {
                self.tally.unfinished += 1;
                self.obstacle.get_or_insert(stop);
            }
            Judgement::Unknown(reason) => self.unknown.get_or_insert((reason, 0)).1 += 1,
        }
        None
    }

    fn conclude(self, complete: bool) -> Result<Verdict, String> {
        let Tally { agreed, open, undefined, .. } = self.tally;
        match (self.unknown, self.obstacle) {
            (Some((reason, _)), _) => Err(reason),
            _ if complete && self.certain => Ok(Verdict::Proved { inputs: agreed + undefined, undefined }),
            _ if agreed != 0 => Ok(Verdict::NoCounterexample(self.tally)),
            _ if open != 0 => {
                Err("the two differ on every input tried, where Before's result is not determined".into())
            }
            (_, Some(stop)) => Err(format!("Before finishes on no input tried; {stop}")),
            (_, None) => Err("the budget allows no input".into()),
        }
    }
}
