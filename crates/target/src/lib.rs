//! What a triple and its features imply.

mod arch;
mod layout;
mod normalize;
mod old_layout;
mod target;
mod triple;

pub use arch::Arch;
pub use target::{Target, VpSupport};
pub use triple::{ObjectFormat, Triple};
