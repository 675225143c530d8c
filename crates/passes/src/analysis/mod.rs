//! What passes find out about a function without changing it, and LLVM's printers for that.

pub(crate) mod fidelity;
pub(crate) mod loops;
pub(crate) mod print;
mod shared;
pub(crate) mod uniformity;

pub use fidelity::Fidelity;
pub use loops::{Loop, LoopId, Loops};
pub use shared::Analyses;
pub use uniformity::{Divergent, divergent_values};
