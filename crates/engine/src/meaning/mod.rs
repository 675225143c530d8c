//! The queries that run IR: the Lanes view and the refinement check.

mod controls;
mod entries;
mod execution;
mod lanes;
mod refinement;
mod sides;
mod signs;

pub use lanes::{lanes, set_cell};
pub use refinement::refinement;
pub use sides::{Side, Sides};

/// How many lanes of a value, or elements of a buffer, the Lanes view shows.
const MAX_CELLS: usize = 64;
