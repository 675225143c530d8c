//! Tries inputs that were found in some other way than by the search.

use super::pair::{Allowance, Judgement, Pair};
use super::{Budget, Counterexample};
use crate::Inputs;

/// How many seeds are tried for After's choices.
const SEEDS: u64 = 64;
/// How many differences are reported that Before may yet allow.
const MOST_OPEN: usize = 6;

pub enum Replay {
    Refutes(Box<Counterexample>),
    /// The two runs differ, but Before has more choices than the interpreter can rule out.
    Differs(Box<Counterexample>),
}

impl Pair<'_> {
    /// Empty if no run shows a difference.
    pub fn replay(&self, inputs: Inputs, budget: Budget) -> Vec<Replay> {
        let mut allowance = Allowance { left: budget.steps, per_run: budget.steps / 8 };
        let mut open: Vec<Box<Counterexample>> = Vec::new();
        for seed in 0..SEEDS {
            let inputs = Inputs { seed, ..inputs.clone() };
            match self.judge(&inputs, &mut allowance) {
                Judgement::Differs(reason) => {
                    allowance.left = budget.steps / 4;
                    return vec![Replay::Refutes(super::search::refute(
                        std::slice::from_ref(self),
                        inputs,
                        reason,
                        allowance,
                    ))];
                }
                Judgement::Open(reason) if open.len() < MOST_OPEN => {
                    let found = self.counterexample(
                        inputs,
                        format!("{reason}; no other choice of Before's allows it"),
                        &allowance,
                    );
                    let is_alike = |known: &Counterexample| {
                        (&known.after.end, &known.after.calls) == (&found.after.end, &found.after.calls)
                    };
                    if !open.iter().any(|known| is_alike(known)) {
                        open.push(found);
                    }
                }
                Judgement::Agrees { certain: false } | Judgement::Open(_) if allowance.left != 0 => {}
                _ => break,
            }
        }
        open.into_iter().map(Replay::Differs).collect()
    }
}
