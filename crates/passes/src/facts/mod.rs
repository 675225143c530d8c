//! What can be proved of values and instructions. Each answer shows in some pass's output, so these prove what
//! LLVM proves, and no more.

pub(crate) mod calls;
pub(crate) mod effects;
pub(crate) mod integers;
mod library;
pub(crate) mod null;
pub(crate) mod poison;
