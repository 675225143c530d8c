//! What IR means: an interpreter, traces of its runs, and a check that one function refines another.
//!
//! - [`Inputs::parse`] turns text, which may be empty, into a function's [`Inputs`].
//! - [`run`] runs the function on them, with a [`Trace`] if asked.
//! - [`refine::check`] looks for inputs that tell two functions apart.
//!
//! Every module given to this crate must have passed the verifier.

mod choice;
mod datum;
pub mod decoded;
mod inputs;
mod libc;
pub mod limits;
mod machine;
mod memory;
mod ops;
mod outcome;
mod program;
pub mod refine;
mod shape;
mod stop;
mod trace;

pub use datum::{Datum, Object, Pointer};
pub use inputs::{Buffer, Conduct, Inputs};
pub use outcome::{Outcome, RunOptions, run};
pub use shape::Scalar;
pub use stop::Stop;
pub use trace::{LaneState, MemoryAccess, Step, Trace};
