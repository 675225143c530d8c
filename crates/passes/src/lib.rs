//! Transformations of IR. A pass is a function from a module to a module; [`PASSES`] names them all.

mod amdgpu;
pub mod analysis;
mod context;
mod pipeline;
mod pre_isel;
mod registry;
mod ssa;
mod structurize;
mod vp;

pub use context::{Context, Options, Remark};
pub use pipeline::{Pipeline, PipelineError};
pub use pre_isel::{EVL_OVERRIDE_FLAG, MASK_OVERRIDE_FLAG, Strategy, Transform};
pub use registry::{DEFAULT_PASS, Level, PASSES, PRE_ISEL_LOWERING, Pass};
pub use ssa::SsaUpdater;
pub use vp::rule;
