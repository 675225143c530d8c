//! Gives each new branch its condition: a phi of the predicates of the edges that it stands for.

use irpad_ir::metadata::Field;
use irpad_ir::{BlockId, InstId, MdKind, Module, TypeId, Value};
use irpad_source::Span;
use rustc_hash::FxHashSet;

use super::phis::sole_value;
use super::{Structurizer, made, rule};
use crate::SsaUpdater;

impl Structurizer<'_> {
    pub(super) fn insert_conditions(&mut self) {
        let guards = std::mem::take(&mut self.wiring.guards).into_iter().map(|branch| (branch, false));
        let latches = std::mem::take(&mut self.wiring.latches).into_iter().map(|branch| (branch, true));
        let mut phis: Vec<_> = guards
            .chain(latches)
            .flat_map(|(branch, is_latch)| self.insert_condition(branch, is_latch))
            .collect();
        let entry = self.entry_block();
        let module = &mut *self.module;
        phis.retain(|&phi| {
            let sole = sole_value(module, phi, true, |block| block == entry);
            sole.inspect(|&value| replace(module, phi, value)).is_none()
        });
        merge_duplicates(module, &phis);
    }

    /// Gives the phis that it made.
    fn insert_condition(&mut self, branch: InstId, is_latch: bool) -> Vec<InstId> {
        let module = &mut *self.module;
        let block = module[branch].block().expect("a new branch");
        let node = module.successors(block).nth(is_latch.into()).expect("a two-way branch");
        let edges = if is_latch { &self.predicates.backward } else { &self.predicates.forward }.get(&node);
        if let Some(own) = edges.and_then(|edges| edges.get(&block)) {
            module.set_operand(branch, 0, own.value);
            own.weights.inspect(|&weights| set_weights(module, branch, weights));
            return Vec::new();
        }
        // Where none of the edges was taken, a node is skipped and a loop ends.
        let otherwise = module.int(TypeId::I1, is_latch.into());
        let mut condition = SsaUpdater::new(TypeId::I1, made(branch, rule::CONDITION));
        let mut sources = edges.into_iter().flat_map(|edges| edges.keys());
        let top = sources.try_fold(block, |top, &source| self.tree.common(top, source));
        for block in top.into_iter().chain([if is_latch { node } else { block }]) {
            condition.define(block, otherwise);
        }
        edges
            .into_iter()
            .flatten()
            .for_each(|(&source, predicate)| condition.define(source, predicate.value));
        let value = condition.at_start(module, block);
        module.set_operand(branch, 0, value);
        for &phi in &condition.phis {
            let location = module[phi].next().and_then(|next| module[next].attachments.get(MdKind::DBG));
            location.inspect(|&location| module[phi].attachments.set(MdKind::DBG, location));
        }
        // LLVM simplifies them in one sweep, so the order decides which stay.
        let depth = |phi: &InstId| module[*phi].block().map(|block| self.tree.depth(block));
        condition.phis.sort_by_cached_key(|phi| std::cmp::Reverse(depth(phi)));
        condition.phis
    }
}

pub(super) fn replace(module: &mut Module, phi: InstId, value: Value) {
    module.replace_all_uses(phi.into(), value);
    module.erase_inst(phi);
}

/// Of equal new phis the first stays, unless an old one is equal too.
fn merge_duplicates(module: &mut Module, phis: &[InstId]) {
    let is_new: FxHashSet<_> = phis.iter().collect();
    let mut done = FxHashSet::<BlockId>::default();
    for &phi in phis {
        let Some(block) = module[phi].block().filter(|&block| done.insert(block)) else { continue };
        let (new, old): (Vec<_>, Vec<_>) = module.phis(block).partition(|phi| is_new.contains(phi));
        for kept in new.iter().copied().chain(old) {
            for &other in new.iter().filter(|&&other| other != kept) {
                let is_live = |phi: InstId| module[phi].block().is_some();
                if is_live(kept) && is_live(other) && module.operands(kept) == module.operands(other) {
                    replace(module, other, kept.into());
                }
            }
        }
    }
}

fn set_weights(module: &mut Module, branch: InstId, weights: [Value; 2]) {
    let kind = module.add_metadata_string("branch_weights");
    let [yes, no] = weights.map(|weight| module.metadata.add_value(weight));
    let profile = module.metadata.add_tuple([kind, yes, no].map(Field::Ref), Span::default());
    module[branch].attachments.set(MdKind::PROF, profile);
}
