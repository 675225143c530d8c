//! The values of `[[#…]]` blocks: integers of any size, and how they are written.

mod expression;
mod format;
mod number;

pub use expression::{Expression, Fault, Operator, Term, Terms};
pub use format::{Format, Notation};
pub use number::{Digits, Number};
