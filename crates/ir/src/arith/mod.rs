//! What each operation makes of one lane. The constant folder and the interpreter both compute with this.

mod float;
mod float_convert;
mod int;
pub mod narrow;

pub use float::{Float, FloatClass};
pub use rustc_apfloat::Round;

/// Why an operation has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Poison,
    /// Undefined behaviour.
    DivisionByZero,
    /// Undefined behaviour: the least signed value over minus one.
    DivisionOverflow,
}

/// `value`, unless a flag's promise is `broken`.
#[inline]
fn unless<T>(broken: bool, value: T) -> Result<T, Fault> {
    if broken { Err(Fault::Poison) } else { Ok(value) }
}
