//! Places in a text, what is said about them, and the budget that bounds work on them.

mod diagnostic;
mod escapes;
mod fuel;
mod line_index;
mod sort;
mod span;
mod spelling;

pub use diagnostic::{Diagnostic, Fix, Note, Severity};
pub use escapes::without_escapes;
pub use fuel::{Fuel, OutOfFuel};
pub use line_index::{LineIndex, Position};
pub use sort::ColdSort;
pub use span::Span;
pub use spelling::nearest;

/// As `String::from_utf8_lossy`, which takes many times as long even where it changes nothing.
pub fn lossy_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
}
