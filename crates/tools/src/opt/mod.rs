//! `opt`: reads a module, verifies it, runs passes and prints it.

mod record;

pub use record::Optimized;
