//! Whether After refines Before: on every input, it does only what Before may do.
//!
//! The check runs both. It is a search, not a solver: a counterexample is certain, and its absence is not.

mod aliasing;
mod callees;
mod compare;
pub mod coverage;
mod pair;
mod promises;
mod replay;
mod search;
mod shrink;
mod undef;

use std::fmt;

use irpad_ir::{GlobalId, Linkage, Module};
use rustc_hash::FxHashSet;

pub use self::pair::Pair;
pub use self::replay::Replay;
use crate::program::reachable;
use crate::{Inputs, Outcome};

/// A function with a body.
#[derive(Clone, Copy)]
pub struct Side<'m> {
    pub module: &'m Module,
    pub function: GlobalId,
}

/// How hard to look at one function. The same budget always gives the same verdict.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// How many inputs are drawn. Going through all of them, where there are few, comes on top.
    pub inputs: u64,
    pub steps: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { inputs: 2000, steps: 20_000_000 }
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// Every input was tried. On `undefined` of them, Before has undefined behaviour.
    Proved {
        inputs: u64,
        undefined: u64,
    },
    NoCounterexample(Tally),
    Refuted(Box<Counterexample>),
    /// Why the check could not tell.
    Unknown(String),
}

/// How the inputs fared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// After did what Before does.
    pub agreed: u64,
    /// They differed only in what Before leaves open, such as a fast-math result.
    pub open: u64,
    /// Before has undefined behaviour, which allows anything.
    pub undefined: u64,
    /// The run passed a limit.
    pub unfinished: u64,
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    /// Shrunk. Give them to [`crate::run`] for a trace of either side.
    pub inputs: Inputs,
    /// What After does that Before does not allow.
    pub reason: String,
    pub before: Outcome,
    pub after: Outcome,
}

pub fn check(before: Side, after: Side, budget: Budget) -> Verdict {
    search::search(before, after, budget).unwrap_or_else(Verdict::Unknown)
}

/// The functions of `before` that are worth a check, each with its namesake in `after` if that has a body.
///
/// An internal function that others use is left out: a pass may fit it to its callers, so it is checked
/// through them. So is one that only exists for its callers' sake, and that `after` has dropped.
pub fn counterparts(before: &Module, after: &Module) -> Vec<(GlobalId, Option<GlobalId>)> {
    let public = before.globals().filter(|&id| !before[id].linkage.is_local());
    let used: FxHashSet<_> = reachable(before, public).into_iter().collect();
    let mut unnamed = after.functions().filter(|&id| after.name(id.into()).is_none());
    let pair = |id: GlobalId| {
        let namesake = if before.name(id.into()).is_some() {
            after.global_named(before.name_bytes(id.into()))
        } else {
            unnamed.next()
        };
        let namesake =
            namesake.filter(|&id| after[id].as_function().is_some() && !after[id].is_declaration());
        let linkage = before[id].linkage;
        let droppable = linkage.is_local()
            || matches!(linkage, Linkage::AvailableExternally | Linkage::LinkOnce | Linkage::LinkOnceOdr);
        let skipped = before[id].is_declaration()
            || linkage.is_local() && used.contains(&id)
            || droppable && namesake.is_none();
        (!skipped).then_some((id, namesake))
    };
    before.functions().filter_map(pair).collect()
}

/// One line, such as "no counterexample in 1873 inputs".
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let inputs = |count: u64| format!("{count} input{}", if count == 1 { "" } else { "s" });
        match self {
            Self::Proved { inputs: 1, undefined: 0 } => write!(f, "proved, for its only input"),
            &Self::Proved { inputs: count, undefined } if count == undefined => {
                write!(f, "proved, but only as Before has undefined behaviour on every input")
            }
            &Self::Proved { inputs: count, .. } => write!(f, "proved, for all {}", inputs(count)),
            Self::NoCounterexample(tally) => {
                write!(f, "no counterexample in {}", inputs(tally.agreed + tally.open))?;
                if tally.open != 0 {
                    write!(
                        f,
                        "; on {} the two differ only where Before's result is not determined",
                        tally.open
                    )?;
                }
                if tally.unfinished != 0 {
                    write!(f, "; {} more passed a limit", tally.unfinished)?;
                }
                Ok(())
            }
            Self::Refuted(counterexample) => write!(f, "counterexample: {}", counterexample.reason),
            Self::Unknown(reason) => write!(f, "could not tell: {reason}"),
        }
    }
}
