//! `mem2reg`: turns stack slots that are only loaded and stored into SSA values.
//!
//! Slots with one store or in one block take a short cut. The rest get phis where their stores meet (Cytron et al.,
//! pruned by liveness), and one walk of the function then hands each load its value.

mod nearest;
mod phis;
mod rename;
mod slots;
mod variables;

use irpad_ir::{
    Align, BlockId, Builder, DataLayout, Dominators, GlobalId, InstId, IntPredicate, MdKind, Module, Op,
    TypeId, Value,
};
use rustc_hash::FxHashMap;
use variables::Variables;

use crate::Context;
use crate::facts::null::is_never_null;
use crate::facts::poison::{Flaw, is_never};

const MERGE: &str = "phi where stored values meet";
const PROMISE: &str = "what the removed load promised";

pub(crate) fn promote_slots(module: &mut Module, context: &mut Context) {
    let layout = module.layout();
    for function in context.functions_to_optimize(module) {
        // Promoting a slot that held the address of another may free that one.
        while let slots @ [_, ..] = &slots::promotable(module, function)[..] {
            let tree = context.analyses.dominators(module, function);
            Promotion::new(module, function, &tree, &layout).run(slots.to_vec());
        }
    }
    module.unique_metadata();
    context.analyses.preserve();
}

struct Promotion<'a> {
    module: &'a mut Module,
    function: GlobalId,
    tree: &'a Dominators,
    positions: FxHashMap<InstId, usize>,
    variables: Variables<'a>,
}

impl<'a> Promotion<'a> {
    fn new(module: &'a mut Module, function: GlobalId, tree: &'a Dominators, layout: &'a DataLayout) -> Self {
        let positions = module.function_insts(function).zip(0..).collect();
        let variables = Variables::new(module, function, layout);
        Self { module, function, tree, positions, variables }
    }

    fn run(mut self, mut slots: Vec<InstId>) {
        let (mut promoted, mut placement, mut index) = (Vec::new(), phis::Placement::default(), 0);
        // A slot that is done gives its place to the last one. That order decides the order of phis.
        while let Some(&slot) = slots.get(index) {
            slots::remove_markers(self.module, slot);
            if !self.module.is_used(slot.into()) {
                self.module.erase_inst(slots.swap_remove(index));
            } else if self.take_short_cut(slot) {
                self.module.clear_name(slot.into());
                promoted.push(slots.swap_remove(index));
            } else {
                self.place_phis(slot, &mut placement);
                index += 1;
            }
        }
        self.rename(&slots, &placement.phis);
        promoted.extend(slots);
        self.variables.forget(self.module, self.function, &promoted);
        for slot in promoted {
            // Unreachable code may still use it.
            let poison = self.module.poison(self.module[slot].ty);
            self.module.replace_all_uses(slot.into(), poison);
            self.module.erase_inst(slot);
        }
        self.finish_phis(&placement.phis);
    }

    fn block(&self, inst: InstId) -> BlockId {
        self.module[inst].block().expect("an instruction in a block")
    }

    /// A slot's loads and its stores.
    fn accesses(&self, slot: InstId) -> (Vec<InstId>, Vec<InstId>) {
        let users = self.module.uses(slot.into()).map(|access| access.user);
        users.partition(|&user| matches!(self.module[user].op, Op::Load { .. }))
    }

    fn take_short_cut(&mut self, slot: InstId) -> bool {
        let (loads, stores) = self.accesses(slot);
        let mut blocks = loads.iter().chain(&stores).map(|&access| self.block(access));
        let is_local = blocks.next().is_some_and(|first| blocks.all(|block| block == first));
        if let [store] = stores[..]
            && self.forward_only_store(store, &loads)
        {
            self.variables.describe_only_store(self.module, slot, store);
        } else if !is_local || !self.forward_within_block(slot) {
            return false;
        }
        for store in stores {
            self.remove_store(slot, store);
        }
        true
    }

    /// Says whether all loads are gone. One that may come first reads `undef`, which any value but poison refines.
    fn forward_only_store(&mut self, store: InstId, loads: &[InstId]) -> bool {
        let value = self.module.operands(store)[0];
        let fits_anywhere = value.as_inst().is_none() && is_never(Flaw::Poison, self.module, value, None);
        let mut all_gone = true;
        for &load in loads {
            let follows = match (self.block(store), self.block(load)) {
                (above, below) if above != below => self.tree.dominates(above, below),
                _ => self.positions[&store] < self.positions[&load],
            };
            if fits_anywhere || follows {
                self.replace_load(load, self.module.operands(store)[0]);
            } else {
                all_gone = false;
            }
        }
        all_gone
    }

    /// Gives up at a load before the first store, which in a loop reads the last one.
    fn forward_within_block(&mut self, slot: InstId) -> bool {
        let (loads, mut stores) = self.accesses(slot);
        stores.sort_by_key(|store| self.positions[store]);
        for load in loads {
            let value = match stores.partition_point(|store| self.positions[store] < self.positions[&load]) {
                0 if stores.is_empty() => self.module.undef(self.module[load].ty),
                0 => return false,
                earlier => self.module.operands(stores[earlier - 1])[0],
            };
            self.replace_load(load, value);
        }
        true
    }

    fn remove_store(&mut self, slot: InstId, store: InstId) {
        self.variables.describe_store(self.module, slot, store);
        self.module.erase_inst(store);
    }

    fn replace_load(&mut self, load: InstId, mut value: Value) {
        // Only in unreachable code can a load read its own result.
        if value == load.into() {
            value = self.module.poison(self.module[load].ty);
        }
        if self.module[load].attachments.get(MdKind::NOUNDEF).is_some() {
            self.keep_promises(load, value);
        }
        self.module.replace_all_uses(load.into(), value);
        self.module.erase_inst(load);
    }

    /// Says with instructions what `!noundef` and `!nonnull` said of a load.
    fn keep_promises(&mut self, load: InstId, value: Value) {
        let is_news = self.module[load].attachments.get(MdKind::NONNULL).is_some()
            && !is_never_null(self.module, self.tree, value, load);
        let b = &mut Builder::before(self.module, load, PROMISE);
        b[load].attachments.remove(MdKind::DBG);
        if b.is_undef_or_poison(value) {
            // LLVM's way to say `unreachable` in the middle of a block.
            let (yes, nowhere) = (b.int(TypeId::I1, 1), b.poison(TypeId::PTR));
            b.store(yes, nowhere, Some(Align::ONE));
        } else if is_news {
            let ty = b[load].ty;
            let null = b.zero(ty);
            let holds = b.icmp(IntPredicate::Ne, load.into(), null);
            b.intrinsic("llvm.assume", &[], &[holds]);
        }
    }
}
