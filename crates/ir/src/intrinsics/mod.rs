//! LLVM 22's intrinsics: which there are, their signatures, their names and their attributes.

mod attributes;
mod catalog;
mod declare;
mod labels;
mod mangle;
mod signature;
mod table;

pub use catalog::{Catalog, Lookup};
pub use signature::{Mismatch, Overloads};
pub use table::Intrinsic;
