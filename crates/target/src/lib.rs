//! What a triple and its features imply.

mod arch;
mod divergence;
mod features;
mod layout;
mod names;
mod normalize;
mod old_layout;
mod target;
mod triple;
mod vectors;

pub use arch::Arch;
pub use divergence::{ATOMIC, Variance, is_scalar_register};
pub use target::{Target, VpSupport};
pub use triple::{ObjectFormat, Triple};
pub use vectors::{Addressing, Element, MaskedAccess};
