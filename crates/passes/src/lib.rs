//! Transformations of IR. A pass is a function from a module to a module; [`PASSES`] names them all.

mod adce;
mod aggregate_select;
mod amdgpu;
pub mod analysis;
mod context;
mod dce;
mod debug;
mod displacement;
mod facts;
mod freeze;
mod frontiers;
mod instnamer;
mod lower_switch;
mod mem2reg;
mod overflow;
mod phi_edits;
mod pipeline;
mod pre_isel;
mod predicate;
mod reductions;
mod registry;
mod scalarize;
mod src_to_tgt;
mod ssa;
mod structurize;
mod target;
mod vp;

pub use context::{Context, Options, Remark, Remedy, Watcher};
pub use pipeline::{Pipeline, PipelineError, Stage};
pub use pre_isel::{EVL_OVERRIDE_FLAG, MASK_OVERRIDE_FLAG, Strategy, Transform};
pub use predicate::{Mask, masks};
pub use registry::{
    CORE_PASSES, DEFAULT_PASS, LISTED_PASSES, Level, PASSES, PRE_ISEL_LOWERING, Pass, SRC_TO_TGT,
};
pub use src_to_tgt::replace_sources;
pub use ssa::SsaUpdater;
pub use target::with_target;
pub use vp::rule;
