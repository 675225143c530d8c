//! `predicate` and `predicate<vf=N>`: control flow as data. Each block and edge gets a mask that says whether it
//! runs, so that all blocks can run one after the other: once, or for N iterations of a loop at a time.

mod explain;
mod guard;
mod linearize;
mod masking;
mod regions;
mod widen;

pub use explain::{Mask, masks};
use irpad_ir::{BlockId, Constant, ControlFlow, GlobalId, InstId, Module, Op, Origin, TypeId};
use irpad_source::{Diagnostic, Severity, Span};
use rustc_hash::FxHashSet;
pub(crate) use widen::{parse_lanes, widen_loops};

use crate::Context;

pub(crate) fn convert_branches(module: &mut Module, context: &mut Context) {
    let pinned = blocks_with_address(module);
    for function in context.functions_to_optimize(module) {
        remove_unreachable(module, function, &pinned);
        context.analyses.forget(function);
        let (regions, refusals) = regions::find(module, function, &pinned, &mut context.analyses);
        for (branch, obstacle) in refusals {
            context.diagnostics.push(obstacle.remark(
                module,
                "this branch stays",
                module.source_span(branch),
            ));
        }
        linearize::convert(module, function, &regions, &pinned);
    }
    module.unique_metadata();
}

/// Why a region or a loop is left as it is.
struct Obstacle {
    reason: String,
    culprits: Vec<InstId>,
}

fn refuse<T>(reason: impl Into<String>, culprits: impl IntoIterator<Item = InstId>) -> Result<T, Obstacle> {
    Err(Obstacle { reason: reason.into(), culprits: culprits.into_iter().collect() })
}

impl Obstacle {
    fn remark(self, module: &Module, outcome: &str, span: Span) -> Diagnostic {
        let remark = Diagnostic::new(Severity::Remark, span, format!("{outcome}: {}", self.reason));
        self.culprits.into_iter().fold(remark, |remark, culprit| {
            remark.with_note_at(module.source_span(culprit), "because of this")
        })
    }
}

/// The blocks that a `blockaddress` names, which therefore must stay.
fn blocks_with_address(module: &Module) -> FxHashSet<BlockId> {
    let named = |id| if let Constant::BlockAddress(block) = module[id] { Some(block) } else { None };
    module.constant_ids().filter_map(named).collect()
}

/// Unreachable code may branch into a region or a loop, so it goes first.
fn remove_unreachable(module: &mut Module, function: GlobalId, pinned: &FxHashSet<BlockId>) {
    let graph = ControlFlow::new(module, function);
    let mut dead = module.function(function).blocks.clone();
    dead.retain(|&block| !graph.is_reachable(block));
    let targets: FxHashSet<_> = dead.iter().flat_map(|&block| module.successors(block)).collect();
    for phi in Vec::from_iter(targets.into_iter().flat_map(|block| module.phis(block))) {
        let entries = Vec::from_iter(module.incoming(phi).filter(|&(_, from)| graph.is_reachable(from)));
        module.set_incoming(phi, entries);
    }
    for &block in &dead {
        let origin = Origin::Made { from: terminator(module, block), rule: "unreachable code removed" };
        module.clear_block(block);
        let end = module.new_inst(Op::Unreachable, TypeId::VOID, &[], origin);
        module.append_inst(block, end);
    }
    dead.retain(|block| !pinned.contains(block));
    module.erase_blocks(function, &dead);
}

fn terminator(module: &Module, block: BlockId) -> InstId {
    module.terminator(block).expect("a verified block")
}

/// Erases what this pass made among `insts` and nothing needs. A user must come after what it uses.
fn sweep(module: &mut Module, insts: Vec<InstId>, is_ours: impl Fn(InstId) -> bool) {
    for inst in insts.into_iter().rev() {
        let is_made = matches!(module.origin(inst), Origin::Made { .. }) && is_ours(inst);
        if is_made && !module.is_used(inst.into()) && crate::facts::effects::is_removable(module, inst) {
            module.erase_inst(inst);
        }
    }
}
