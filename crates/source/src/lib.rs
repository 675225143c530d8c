//! Places in a text, what is said about them, and the budget that bounds work on them.

mod diagnostic;
mod fuel;
mod line_index;
mod sort;
mod span;
mod spelling;

pub use diagnostic::{Diagnostic, Fix, Note, Severity};
pub use fuel::{Fuel, OutOfFuel};
pub use line_index::{LineIndex, Position};
pub use sort::ColdSort;
pub use span::Span;
pub use spelling::nearest;
