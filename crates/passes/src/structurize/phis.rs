//! Leads values along the new paths.

use indexmap::IndexMap;
use irpad_ir::{BlockId, InstId, Module, Use, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::conditions::replace;
use super::{Structurizer, made, rule};
use crate::SsaUpdater;
use crate::facts::poison::{Flaw, is_never};

/// The entries that a phi has lost.
type Lost = IndexMap<BlockId, Value, FxBuildHasher>;

#[derive(Default)]
pub(super) struct PhiEdits {
    lost: FxHashMap<InstId, Lost>,
    /// For each block that lost an edge, its phis at that time.
    losers: FxHashMap<BlockId, Vec<InstId>>,
    /// For each block, where its new edges come from.
    gained: IndexMap<BlockId, Vec<BlockId>, FxBuildHasher>,
    /// A phi that shares its lost entries with another names that one.
    leaders: FxHashMap<InstId, InstId>,
    /// Those that may have become needless.
    pub touched: Vec<InstId>,
}

impl PhiEdits {
    fn leader(&self, phi: InstId) -> InstId {
        std::iter::successors(Some(phi), |phi| self.leaders.get(phi).copied()).last().unwrap_or(phi)
    }

    /// Two phis that agree on each block can share the phis in between, which saves registers.
    fn merge_if_compatible(&mut self, one: InstId, other: InstId) {
        let [one, other] = [one, other].map(|phi| self.leader(phi));
        let theirs = self.lost.get(&other).cloned().unwrap_or_default();
        let ours = self.lost.entry(one).or_default();
        if one != other && theirs.iter().all(|(block, value)| ours.get(block).is_none_or(|own| own == value))
        {
            ours.extend(theirs);
            self.leaders.insert(other, one);
        }
    }
}

impl Structurizer<'_> {
    pub(super) fn remove_edges(&mut self, from: BlockId, to: BlockId) {
        let phis = self.phis.losers.entry(to).or_insert_with(|| self.module.phis(to).collect());
        for &phi in phis.iter() {
            while let Some(value) = self.module.remove_incoming(phi, from) {
                self.phis.lost.entry(phi).or_default().insert(from, value);
                self.phis.touched.push(phi);
            }
        }
    }

    /// The phis get poison for now.
    pub(super) fn add_edge(&mut self, from: BlockId, to: BlockId) {
        for phi in self.module.phis(to).collect::<Vec<_>>() {
            let poison = self.module.poison(self.module[phi].ty);
            self.module.add_incoming(phi, [(poison, from)]);
        }
        self.phis.gained.entry(to).or_default().push(from);
    }

    pub(super) fn reroute_phis(&mut self) {
        let mut jobs = Vec::new();
        for (block, sources) in std::mem::take(&mut self.phis.gained) {
            let phis = self.phis.losers.get(&block).cloned().unwrap_or_default();
            let Some(&first) = phis.first() else { continue };
            let strangers = self.strangers(block, first);
            phis.iter().for_each(|&phi| self.merge_with_operands(phi));
            jobs.push((block, sources, phis, strangers));
        }
        let mut new = Vec::new();
        for (block, sources, phis, strangers) in jobs {
            for phi in phis {
                let mut variable = self.variable_for(phi, block, &strangers);
                for &source in &sources {
                    let value = variable.at_end(self.module, source);
                    for position in self.module.incoming_positions(phi, source) {
                        self.module.set_operand(phi, position, value);
                    }
                }
                self.phis.touched.push(phi);
                new.append(&mut variable.phis);
            }
        }
        self.phis.touched.append(&mut new);
    }

    fn merge_with_operands(&mut self, phi: InstId) {
        let lost = self.phis.lost.get(&phi).cloned().unwrap_or_default();
        for other in lost.into_values().filter_map(|value| self.module.as_phi(value)) {
            if self.module[other].block().is_some_and(|block| self.phis.losers.contains_key(&block)) {
                self.phis.merge_if_compatible(phi, other);
            }
        }
    }

    /// The old blocks that lead to `block` now, through flow blocks only, but had no edge to it. No thread goes
    /// that way.
    fn strangers(&self, block: BlockId, phi: InstId) -> Vec<BlockId> {
        let mut pending = if block == self.exit() {
            self.regions.exiting_blocks(self.module, self.region)
        } else {
            self.module.predecessors(block).collect()
        };
        let (mut strangers, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(source) = pending.pop() {
            if !seen.insert(source) {
                continue;
            }
            if self.wiring.flow_blocks.contains(&source) {
                pending.extend(self.module.predecessors(source));
            } else if !self.phis.lost.get(&phi).is_some_and(|lost| lost.contains_key(&source)) {
                strangers.push(source);
            }
        }
        strangers
    }

    fn variable_for(&mut self, phi: InstId, block: BlockId, strangers: &[BlockId]) -> SsaUpdater {
        let mut variable = self.variable_like(phi);
        let poison = self.module.poison(self.module[phi].ty);
        variable.define(block, poison);
        let lost = self.phis.lost.get(&self.phis.leader(phi)).into_iter().flatten();
        lost.clone().for_each(|(&source, &value)| variable.define(source, value));
        for &stranger in strangers {
            // A constant occupies no register, so nothing is gained by ending its life early.
            let carries_constant = lost
                .clone()
                .any(|(&source, value)| value.is_constant() && self.tree.dominates(source, stranger));
            if !carries_constant && !variable.is_defined(stranger) {
                variable.define(stranger, poison);
            }
        }
        variable
    }

    fn variable_like(&mut self, inst: InstId) -> SsaUpdater {
        let ty = self.module[inst].ty;
        let mut variable = SsaUpdater::new(ty, made(inst, rule::VALUE));
        variable.define(self.entry_block(), self.module.poison(ty));
        variable
    }

    pub(super) fn simplify_phis(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &phi in &self.phis.touched {
                let Some(block) = self.module[phi].block() else { continue };
                let is_above = |home| home != block && self.tree.dominates(home, block);
                if let Some(value) = sole_value(self.module, phi, false, is_above) {
                    replace(self.module, phi, value);
                    has_changed = true;
                }
            }
        }
    }

    /// A block that may be skipped no longer dominates what comes after, so its values go there through phis.
    pub(super) fn repair_dominance(&mut self) {
        for block in self.regions.blocks(self.module, self.region) {
            let mut next = self.module[block].first();
            while let Some(inst) = next {
                let uses = self.module.uses(inst.into());
                let cut_off: Vec<_> = uses.filter(|&used| !self.is_in_reach(block, used)).collect();
                if !cut_off.is_empty() {
                    let mut variable = self.variable_like(inst);
                    variable.define(block, inst.into());
                    cut_off.into_iter().for_each(|used| variable.rewrite(self.module, used));
                }
                next = self.module[inst].next();
            }
        }
    }

    fn is_in_reach(&self, home: BlockId, Use { user, index }: Use) -> bool {
        let is_from_home = |phi| self.module.operands(phi)[index + 1] == home.into();
        self.module.as_phi(user.into()).is_some_and(is_from_home)
            || self.module[user].block().is_none_or(|block| block == home || self.tree.dominates(home, block))
    }
}

/// The one value that a phi merges with itself and with poison, if that is at hand in the phi's place: `is_above`
/// tells that of a value's block.
pub(super) fn sole_value(
    module: &mut Module,
    phi: InstId,
    ignores_undef: bool,
    is_above: impl Fn(BlockId) -> bool,
) -> Option<Value> {
    let (poison, undef) = (module.poison(module[phi].ty), module.undef(module[phi].ty));
    let values = || module.incoming(phi).map(|entry| entry.0).filter(|&value| value != phi.into());
    let has_undef = ignores_undef && values().any(|value| value == undef);
    let mut defined = values().filter(|&value| value != poison && !(has_undef && value == undef));
    let Some(sole) = defined.next() else { return Some(if has_undef { undef } else { poison }) };
    let is_at_hand = || sole.as_inst().and_then(|inst| module[inst].block()).is_none_or(&is_above);
    (defined.all(|value| value == sole)
        && (!has_undef || is_never(Flaw::Poison, module, sole, None))
        && (!has_undef && values().all(|value| value != poison) || is_at_hand()))
    .then_some(sole)
}
