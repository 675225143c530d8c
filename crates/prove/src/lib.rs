//! Whether After refines Before for all inputs, as questions for an SMT solver.
//!
//! [`check`] runs the interpreter's search, and then asks a [`Solver`]. Nothing here does I/O.
//!
//! - `encode` runs each function on terms, in surroundings that the two share (`world`).
//! - `refinement` says when After does something that Before does not allow, and `instances` guesses the choices
//!   with which Before would allow it.
//! - `replay` turns the solver's values into inputs. Only what the interpreter has run is a counterexample.

#![expect(clippy::mutable_key_type, reason = "a term is hashed by its number, which never changes")]

mod encode;
mod instances;
pub mod limits;
mod prover;
mod refinement;
mod replay;
mod term;
mod value;
mod world;

use std::fmt;

use irpad_interp::refine::{self, Budget, Side};

pub use self::replay::allows;

/// Z3, or a program that reads the same scripts.
pub trait Solver {
    /// Gives all that the solver prints for an SMT-LIB script, or why it could not be asked.
    ///
    /// The same functions always lead to the same scripts. A host that cannot wait may thus fail, fetch the answer,
    /// and run the check again.
    fn answer(&mut self, script: &str) -> Result<String>;
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// For all inputs, at each of these values of `vscale`. None if that makes no difference.
    Proved { vscales: Vec<u32> },
    /// What running the two shows, and what the solver has to add.
    Searched { verdict: refine::Verdict, note: Option<String> },
}

/// The error is a reason for the user.
pub type Result<T> = std::result::Result<T, String>;

fn not_modelled<T>(what: impl fmt::Display) -> Result<T> {
    Err(format!("not modelled: {what}"))
}

/// `effort` is Z3's resource limit for each question, such as [`limits::EFFORT`].
pub fn check(before: Side, after: Side, budget: Budget, effort: u64, solver: &mut dyn Solver) -> Verdict {
    complete(refine::check(before, after, budget), before, after, budget, effort, solver)
}

/// [`check`], for a caller that has run the search.
pub fn complete(
    searched: refine::Verdict,
    before: Side,
    after: Side,
    budget: Budget,
    effort: u64,
    solver: &mut dyn Solver,
) -> Verdict {
    match searched {
        verdict @ (refine::Verdict::Proved { .. } | refine::Verdict::Refuted(_)) => Verdict::Searched { verdict, note: None },
        verdict => prove(before, after, budget, effort, solver).unwrap_or_else(|reason| {
            let is_news = !matches!(&verdict, refine::Verdict::Unknown(known) if known.contains(reason.trim_start_matches("not modelled: ")));
            Verdict::Searched { verdict, note: is_news.then_some(reason) }
        }),
    }
}

/// The solver's part of [`check`] alone. `budget` is for replaying a counterexample.
pub fn prove(
    before: Side,
    after: Side,
    budget: Budget,
    effort: u64,
    solver: &mut dyn Solver,
) -> Result<Verdict> {
    prover::Prover { solver, effort, budget }.prove(before, after)
}

/// One line, such as "proved, for all inputs".
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Proved { vscales } => {
                match vscales.iter().map(u32::to_string).collect::<Vec<_>>().split_last() {
                    None => write!(f, "proved, for all inputs"),
                    Some((only, [])) => write!(f, "proved, for all inputs at vscale {only}"),
                    Some((last, others)) => {
                        write!(f, "proved, for all inputs at vscale {} and {last}", others.join(", "))
                    }
                }
            }
            Self::Searched { verdict, note: None } => write!(f, "{verdict}"),
            Self::Searched { verdict, note: Some(note) } => write!(f, "{verdict}; no proof: {note}"),
        }
    }
}
