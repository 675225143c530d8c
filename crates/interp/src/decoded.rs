//! Functions as the interpreter decodes them, for an encoder that gives the same operations its own meaning.

pub use crate::memory::{Allocation, Status, state};
pub use crate::ops::Pure;
pub use crate::ops::address::{Address, Index};
pub use crate::ops::float::{FloatOp, NanRule};
pub use crate::ops::integer::IntOp;
pub use crate::ops::lane::{LaneOp, Lanewise};
pub use crate::ops::vector::VectorOp;
pub use crate::program::code::*;
pub use crate::program::intrinsics::float_op;
pub use crate::program::promise::Promise;
pub use crate::program::{Program, global_name, vscale_range};
pub use crate::shape::{Form, Shape};
