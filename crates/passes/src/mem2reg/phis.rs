//! Where phis go, and which of them turn out to be needless.

use irpad_ir::{BlockId, InstId, Op, Origin, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::nearest::Nearest;
use super::{MERGE, Promotion, slots};
use crate::facts::poison::{Flaw, is_never};
use crate::frontiers::{Edge, Frontiers};

#[derive(Default)]
pub(super) struct Placement {
    frontiers: Option<Frontiers>,
    /// Each new phi with its slot.
    pub phis: Vec<(InstId, InstId)>,
}

impl Promotion<'_> {
    pub(super) fn place_phis(&mut self, slot: InstId, placement: &mut Placement) {
        let frontiers = placement.frontiers.get_or_insert_with(|| self.frontiers());
        let (loads, stores) = self.accesses(slot);
        let mut first_stores = FxHashMap::default();
        for store in stores {
            let first = first_stores.entry(self.block(store)).or_insert(usize::MAX);
            *first = self.positions[&store].min(*first);
        }
        let (mut pending, mut candidates) =
            (Vec::from_iter(first_stores.keys().copied()), FxHashSet::default());
        while let Some(block) = pending.pop() {
            pending.extend(frontiers.take(self.tree.subtree(block)).filter(|&join| candidates.insert(join)));
        }
        frontiers.restore();
        let mut joins = self.joins_that_are_read(&loads, &first_stores, candidates);
        // LLVM numbers blocks as it makes them, which for its reader is at their first mention. So do ids.
        joins.sort_unstable();
        let (ty, origin) = (slots::content_type(self.module, slot), Origin::Made { from: slot, rule: MERGE });
        for (version, join) in joins.into_iter().enumerate() {
            let phi = self.module.prepend_phi(join, ty, origin);
            let name = [self.module.name_bytes(slot.into()), format!(".{version}").as_bytes()].concat();
            self.module.set_name(phi.into(), name);
            placement.phis.push((phi, slot));
        }
    }

    fn frontiers(&self) -> Frontiers {
        let position = |block| self.tree.subtree(block).start;
        Frontiers::new(self.tree.graph.reverse_postorder().flat_map(|source| {
            self.module.successors(source).map(move |target| Edge {
                source: position(source),
                target,
                dominator_of_target: self.tree.immediate(target).map_or(0, position),
            })
        }))
    }

    /// The candidates whose phi a load would read, itself or through other phis.
    fn joins_that_are_read(
        &self,
        loads: &[InstId],
        first_stores: &FxHashMap<BlockId, usize>,
        mut candidates: FxHashSet<BlockId>,
    ) -> Vec<BlockId> {
        let definitions = Nearest::new(self.tree, first_stores.keys().chain(&candidates).copied());
        let phi_at_end =
            |block| definitions.above(self.tree, block).filter(|found| !first_stores.contains_key(found));
        let phi_read_by = |&load: &InstId| match self.block(load) {
            block if first_stores.get(&block).is_some_and(|&store| store < self.positions[&load]) => None,
            block if candidates.contains(&block) => Some(block),
            block => phi_at_end(self.tree.immediate(block)?),
        };
        let (mut pending, mut read) = (Vec::from_iter(loads.iter().filter_map(phi_read_by)), Vec::new());
        while let Some(join) = pending.pop() {
            if candidates.remove(&join) {
                read.push(join);
                pending.extend(self.module.predecessors(join).filter_map(phi_at_end));
            }
        }
        read
    }

    pub(super) fn finish_phis(&mut self, phis: &[(InstId, InstId)]) {
        let mut remaining: FxHashSet<_> = phis.iter().map(|&(phi, _)| phi).collect();
        while self.remove_needless(phis.iter().rev().map(|&(phi, _)| phi).collect(), &mut remaining) {}
        for &(phi, _) in phis.iter().filter(|(phi, _)| remaining.contains(phi)) {
            let sources = self.module.predecessors(self.block(phi));
            let mut unreachable = Vec::from_iter(sources.filter(|&from| !self.tree.graph.is_reachable(from)));
            if !unreachable.is_empty() {
                unreachable.sort_unstable();
                let poison = self.module.poison(self.module[phi].ty);
                self.module.add_incoming(phi, unreachable.into_iter().map(|from| (poison, from)));
            }
        }
    }

    /// Says whether it removed any.
    fn remove_needless(&mut self, mut pending: Vec<InstId>, remaining: &mut FxHashSet<InstId>) -> bool {
        let count = remaining.len();
        while let Some(phi) = pending.pop() {
            if let Some(value) = remaining.contains(&phi).then(|| self.only_value(phi)).flatten() {
                pending.extend(self.module.uses(phi.into()).map(|found| found.user));
                self.module.replace_all_uses(phi.into(), value);
                self.module.erase_inst(phi);
                remaining.remove(&phi);
            }
        }
        remaining.len() < count
    }

    /// The one value that a phi can be taken to have.
    fn only_value(&mut self, phi: InstId) -> Option<Value> {
        let ty = self.module[phi].ty;
        let (undef, poison) = (self.module.undef(ty), self.module.poison(ty));
        let values = || self.module.incoming(phi).map(|(value, _)| value);
        let mut real = values().filter(|value| ![phi.into(), undef, poison].contains(value));
        let first = real.next();
        if !real.all(|value| Some(value) == first) {
            return None;
        }
        let [has_undef, has_poison] = [undef, poison].map(|blank| values().any(|value| value == blank));
        let Some(value) = first else { return Some(if has_undef { undef } else { poison }) };
        let block = self.block(phi);
        let is_at_hand = !has_undef && !has_poison || self.is_defined_before(value, block);
        let refines = || !has_undef || is_never(Flaw::Poison, self.module, value, Some((self.tree, block)));
        (is_at_hand && refines()).then_some(value)
    }

    fn is_defined_before(&self, value: Value, block: BlockId) -> bool {
        let Some(inst) = value.as_inst() else { return true };
        let home = self.block(inst);
        match (&self.module[inst].op, self.module.successors(home).next()) {
            _ if home == block => false,
            (Op::Invoke(_), Some(normal)) => self.tree.edge_dominates(home, normal, block),
            _ => self.tree.dominates(home, block),
        }
    }
}
