//! Which questions to ask, and what their answers add up to.

use irpad_interp::Inputs;
use irpad_interp::decoded::vscale_range;
use irpad_interp::refine::{self, Budget, Counterexample, Pair, Replay, Side};

use crate::encode::Beyond;
use crate::refinement::{Refinement, require_modelled};
use crate::term::{Answer, Question, Terms};
use crate::world::{Scope, World};
use crate::{Result, Solver, Verdict, instances, limits, not_modelled, replay};

pub struct Prover<'a> {
    pub solver: &'a mut dyn Solver,
    pub effort: u64,
    pub budget: Budget,
}

/// What holds at one `vscale`.
enum Finding {
    Proved,
    Refuted(Box<Counterexample>),
    /// The question was too hard.
    OutOfBudget(String),
}

const MOST_UNDEF_ARGUMENTS: usize = 2;
const OUT_OF_BUDGET: &str = "the solver ran out of budget";

impl Prover<'_> {
    pub fn prove(&mut self, before: Side, after: Side) -> Result<Verdict> {
        let range = vscale_range(before.module, before.function);
        let doubled = |vscale: &u32| {
            vscale.checked_mul(2).filter(|next| range.contains(next) && *next <= limits::VSCALE)
        };
        let mut vscales = Vec::new();
        for vscale in std::iter::successors(Some(*range.start()), doubled) {
            let pair = Pair::load(before, after, vscale)?;
            require_modelled(&pair)?;
            let allowed = vscale_range(after.module, after.function);
            if !allowed.contains(range.start()) || !allowed.contains(range.end()) {
                return not_modelled("a narrower 'vscale_range'");
            }
            match self.examine(&pair)? {
                Finding::Refuted(found) => {
                    return Ok(Verdict::Searched { verdict: refine::Verdict::Refuted(found), note: None });
                }
                Finding::Proved if pair.before.scalable || pair.after.scalable => vscales.push(vscale),
                Finding::Proved => break,
                Finding::OutOfBudget(reason) if vscales.is_empty() => return Err(reason),
                Finding::OutOfBudget(_) => break,
            }
        }
        Ok(Verdict::Proved { vscales })
    }

    fn ask<'t>(&mut self, question: &Question<'t>) -> Result<Answer<'t>> {
        question.ask(self.solver, self.effort)
    }

    fn examine(&mut self, pair: &Pair) -> Result<Finding> {
        let terms = Terms::default();
        let world =
            World::new(&terms, &pair.before, &pair.after, Scope { undef: true, writing_calls: true })?;
        let refinement = match Refinement::of(&world, pair) {
            Err(reason) if reason == crate::encode::TOO_LARGE => {
                return Ok(self.refute(pair, false)?.map_or(Finding::OutOfBudget(reason), Finding::Refuted));
            }
            other => other?,
        };
        let proved = || refinement.unchecked_promise(pair).map_or(Ok(Finding::Proved), not_modelled);
        let question = instances::question(&refinement, true);
        match self.ask(&question)? {
            Answer::No => return proved(),
            Answer::OutOfBudget => {
                return Ok(self
                    .refute_with_undef(pair)?
                    .map_or(Finding::OutOfBudget(OUT_OF_BUDGET.into()), Finding::Refuted));
            }
            Answer::Yes(_) => {}
        }
        if let Some(found) = self.refute(pair, false)? {
            return Ok(Finding::Refuted(found));
        }
        if let Some((_, beyond)) = refinement.unfollowed().next()
            && let Answer::No = self.ask(&instances::question(&refinement, false))?
        {
            proved()?;
            return match beyond {
                Beyond::Iterations => Err(format!(
                    "it holds as far as loops and recursion are followed, which is {} rounds",
                    limits::ITERATIONS
                )),
                Beyond::Construct(name) => not_modelled(name),
            };
        }
        let mut is_settled = true;
        if let for_all @ Some(_) = instances::for_all_choices(&refinement, true) {
            match self.ask(&Question { for_all, ..question })? {
                Answer::No => return proved(),
                Answer::OutOfBudget => is_settled = false,
                Answer::Yes(_) => {}
            }
            if let Some(found) = self.refute(pair, true)? {
                return Ok(Finding::Refuted(found));
            }
        }
        Err(if is_settled { "the solver finds a difference that no run confirms" } else { OUT_OF_BUDGET }
            .into())
    }

    /// Looks for a difference in surroundings that the interpreter can set up, `thoroughly` also with `undef`.
    fn refute(&mut self, pair: &Pair, thoroughly: bool) -> Result<Option<Box<Counterexample>>> {
        let terms = Terms::default();
        let world =
            World::new(&terms, &pair.before, &pair.after, Scope { undef: thoroughly, writing_calls: false })?;
        let refinement = Refinement::of(&world, pair)?;
        let mut question = instances::question(&refinement, false);
        question.for_all = instances::for_all_choices(&refinement, false).filter(|_| thoroughly);
        let reader = replay::Reader::new(&refinement, pair, &mut question);
        // A difference is mostly found soon, and to show that there is none is of no use here.
        let effort = if thoroughly { self.effort } else { self.effort.div_ceil(4) };
        let Answer::Yes(values) = question.ask(self.solver, effort)? else { return Ok(None) };
        self.confirm(pair, reader.inputs(&values))
    }

    /// For when the question about all inputs is too hard. One about a single input seldom is.
    fn refute_with_undef(&mut self, pair: &Pair) -> Result<Option<Box<Counterexample>>> {
        let mut outcomes =
            pair.inputs_with_undef().take(MOST_UNDEF_ARGUMENTS).map(|inputs| self.confirm(pair, inputs));
        outcomes.find_map(Result::transpose).transpose()
    }

    fn confirm(&mut self, pair: &Pair, inputs: Inputs) -> Result<Option<Box<Counterexample>>> {
        for replay in pair.replay(inputs, self.budget) {
            match replay {
                Replay::Refutes(found) => return Ok(Some(found)),
                Replay::Differs(found) if replay::rules_out(pair, &found, self.solver, self.effort)? => {
                    return Ok(Some(found));
                }
                Replay::Differs(_) => {}
            }
        }
        Ok(None)
    }
}
