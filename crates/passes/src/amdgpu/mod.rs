//! The last steps before AMDGPU's instruction selection, which tell it what is uniform and how to mask the rest.

mod alias;
mod clobber;
mod control_flow;
mod split;
mod uniform;

pub use control_flow::annotate_control_flow;
use irpad_ir::{InstId, Module};
use irpad_source::{Diagnostic, Span};
use irpad_target::{Arch, Triple};
pub use uniform::annotate_uniform;

use crate::{Context, Remark, Remedy};

/// On a branch that `structurizecfg` left alone.
pub(crate) const STRUCTURIZED_UNIFORM: &[u8] = b"structurizecfg.uniform";

/// Attaches an empty node, which is yet to be merged with its equals.
pub(crate) fn tag(module: &mut Module, inst: InstId, name: &[u8]) {
    let (kind, empty) = (module.metadata.kind(name), module.metadata.add_tuple([], Span::default()));
    module[inst].attachments.set(kind, empty);
}

pub(crate) fn has_tag(module: &Module, inst: InstId, name: &[u8]) -> bool {
    module[inst].attachments.iter().any(|(kind, _)| module.metadata.kind_name(kind) == name)
}

/// LLVM knows these passes only when the triple names their target.
fn require_target(module: &Module, context: &mut Context, pass: &str) -> bool {
    let is_amdgpu = Triple::new(&module.triple).arch() == Some(Arch::AmdGcn);
    if !is_amdgpu {
        let error = Diagnostic::error(Span::default(), format!("{pass} needs an AMDGPU target"));
        context
            .diagnostics
            .push(error.with_note("add -mtriple=amdgcn, or target triple = \"amdgcn-amd-amdhsa\""));
        let remedy = Some(Remedy::Flags("Use AMDGPU", vec!["-mtriple=amdgcn".into()]));
        context.remarks.push(Remark { message: format!("The pass {pass} exists only for AMDGPU."), remedy });
    }
    is_amdgpu
}
