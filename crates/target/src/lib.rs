//! What a triple and its features imply.

mod arch;
mod layout;
mod normalize;
mod triple;

pub use arch::Arch;
pub use triple::{ObjectFormat, Triple};
