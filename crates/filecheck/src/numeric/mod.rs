//! The values of `[[#…]]` blocks: integers of any size, and how they are written.

mod expression;
mod format;

pub use expression::{Expression, Fault, Operator, Term};
pub use format::{Format, Notation};
