//! `adce`: takes all code for dead until an effect proves to need it, as an operand or as a branch that decides
//! whether it runs. So dead cycles and dead branches go too. Loops stay, as they may not end.

use irpad_ir::metadata::Key;
use irpad_ir::{
    BlockId, ControlFlow, DebugRecord, GlobalId, InstId, MdKind, MetadataId, Module, Op, Origin,
    PostDominators, RecordKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Context;
use crate::debug::salvage::Removal;
use crate::debug::{self, ASSIGN_ID, locations};
use crate::facts::effects::has_effects;
use crate::frontiers::{Edge, Frontiers};
use crate::phi_edits::PhiEdits;

const SHORT_CUT: &str = "jump for a branch that decided nothing";

pub(crate) fn remove_dead_code(module: &mut Module, context: &mut Context) {
    let layout = module.layout();
    for function in context.functions_to_optimize(module) {
        let mut live = Liveness::of(module, function, &context.analyses.post_dominators(module, function));
        context.analyses.forget(function);
        straighten_branches(module, function, &mut live);
        drop_stale_records(module, function, &live);
        let mut removal = Removal::begin(module, function, &layout);
        let is_dead = |inst: &InstId| !live.contains(inst) && !module[*inst].op.is_terminator();
        let dead = Vec::from_iter(module.function_insts(function).filter(is_dead));
        dead.into_iter().rev().for_each(|inst| removal.erase(module, inst));
        removal.end(module);
    }
    module.unique_metadata();
}

struct Liveness<'m> {
    module: &'m Module,
    tree: &'m PostDominators,
    /// For each block, those whose branches decide whether it runs.
    deciders: Frontiers,
    insts: FxHashSet<InstId>,
    /// Blocks of which it matters whether they run.
    blocks: FxHashSet<BlockId>,
    blocks_with_phis: FxHashSet<BlockId>,
    pending: Vec<InstId>,
}

impl Liveness<'_> {
    fn of(module: &Module, function: GlobalId, tree: &PostDominators) -> FxHashSet<InstId> {
        let position = |block| tree.subtree(block).start;
        let edges_into = |&target: &BlockId| {
            let dominator_of_target = tree.immediate(target).map_or(0, position);
            module.successors(target).map(move |next| Edge {
                source: position(next),
                target,
                dominator_of_target,
            })
        };
        let deciders = Frontiers::new(tree.blocks().iter().flat_map(edges_into));
        let (insts, blocks, blocks_with_phis, pending) = Default::default();
        let mut liveness = Liveness { module, tree, deciders, insts, blocks, blocks_with_phis, pending };
        liveness
            .pending
            .extend(module.function_insts(function).filter(|&inst| is_needed_anyway(module, inst)));
        let entry = module.function(function).blocks[0];
        let jumps = loop_latches(module, function).into_iter().chain(blocks_without_return(module, tree));
        liveness
            .pending
            .extend(jumps.filter_map(|block| module.terminator(block)).chain(plain_jump(module, entry)));
        while let Some(inst) = liveness.pending.pop() {
            if liveness.insts.insert(inst) {
                liveness.follow(inst);
            }
        }
        liveness.insts
    }

    fn follow(&mut self, inst: InstId) {
        let module = self.module;
        let block = module[inst].block().expect("an instruction in a block");
        self.pending.extend(module.operands(inst).iter().filter_map(|operand| operand.as_inst()));
        self.use_block(block);
        if module[inst].op == Op::Phi && self.blocks_with_phis.insert(block) {
            module.predecessors(block).for_each(|source| self.need_block(source));
        } else if module[inst].op.is_terminator() && plain_jump(module, block).is_none() {
            module.successors(block).for_each(|target| self.use_block(target));
        }
    }

    fn use_block(&mut self, block: BlockId) {
        self.need_block(block);
        self.pending.extend(plain_jump(self.module, block));
    }

    fn need_block(&mut self, block: BlockId) {
        if self.blocks.insert(block) {
            let deciders = self.deciders.take(self.tree.subtree(block));
            self.pending.extend(deciders.filter_map(|above| self.module.terminator(above)));
        }
    }
}

fn plain_jump(module: &Module, block: BlockId) -> Option<InstId> {
    module.terminator(block).filter(|&inst| module[inst].op == Op::Br && module.operands(inst).len() == 1)
}

fn is_needed_anyway(module: &Module, inst: InstId) -> bool {
    let op = &module[inst].op;
    op.is_pad()
        || op.is_terminator() && !matches!(op, Op::Br | Op::Switch)
        || has_effects(module, inst) && !profiles_constant(module, inst)
}

/// LLVM's `isInstrumentsConstant`: there is nothing to learn from profiling a constant.
fn profiles_constant(module: &Module, inst: InstId) -> bool {
    let is_profiler =
        |callee: GlobalId| module.name_bytes(callee.into()) == b"__llvm_profile_instrument_target";
    module.called_function(inst).is_some_and(is_profiler)
        && module.call_args(inst).first().is_some_and(|value| value.is_constant())
}

fn loop_latches(module: &Module, function: GlobalId) -> Vec<BlockId> {
    let mut earlier = FxHashSet::default();
    let leads_back = |&block: &BlockId| {
        earlier.insert(block);
        module.successors(block).any(|target| earlier.contains(&target))
    };
    ControlFlow::new(module, function).reverse_postorder().filter(leads_back).collect()
}

/// The blocks that no one `ret` post-dominates.
fn blocks_without_return(module: &Module, tree: &PostDominators) -> Vec<BlockId> {
    let mut returning = FxHashSet::default();
    let (mut others, returns) =
        (Vec::new(), |block| module.terminator(block).is_some_and(|end| module[end].op == Op::Ret));
    for &block in tree.blocks() {
        if tree.immediate(block).map_or_else(|| returns(block), |later| returning.contains(&later)) {
            returning.insert(block);
        } else {
            others.push(block);
        }
    }
    others
}

/// Replaces each dead branch with a jump towards an exit. A dead jump stays, but keeps no scope alive.
fn straighten_branches(module: &mut Module, function: GlobalId, live: &mut FxHashSet<InstId>) {
    let (mut phis, ranks) = (PhiEdits::default(), nearness_to_exit(module, function));
    for block in module.function(function).blocks.clone() {
        let Some(branch) = module.terminator(block).filter(|branch| !live.contains(branch)) else { continue };
        if plain_jump(module, block).is_some() {
            continue;
        }
        let mut targets = Vec::from_iter(module.successors(block));
        let best = (0..targets.len()).rev().max_by_key(|&index| ranks.get(&targets[index]).unwrap_or(&0));
        let target = targets.remove(best.expect("a branch has a target"));
        targets.into_iter().for_each(|other| phis.remove_edge(module, block, other));
        let jump =
            module.append_branch(block, &[target.into()], Origin::Made { from: branch, rule: SHORT_CUT });
        if let Some(location) = module[branch].attachments.get(MdKind::DBG) {
            module[jump].attachments.set(MdKind::DBG, location);
        }
        module.erase_inst(branch);
        live.insert(jump);
    }
    phis.apply(module);
}

/// Positions in a postorder of the reversed graph: each block has a successor with a higher one.
fn nearness_to_exit(module: &Module, function: GlobalId) -> FxHashMap<BlockId, usize> {
    let exits =
        module.function(function).blocks.iter().filter(|&&block| module.successors(block).next().is_none());
    let (mut ranks, mut seen) = (FxHashMap::default(), FxHashSet::default());
    for &exit in exits {
        let mut path = vec![(exit, module.predecessors(exit))];
        while let Some((block, sources)) = path.last_mut() {
            if let Some(source) = sources.find(|&source| seen.insert(source)) {
                path.push((source, module.predecessors(source)));
            } else {
                ranks.insert(*block, ranks.len());
                path.pop();
            }
        }
    }
    ranks
}

/// A debug record goes when no live instruction is left in its scope.
fn drop_stale_records(module: &mut Module, function: GlobalId, live: &FxHashSet<InstId>) {
    let insts = Vec::from_iter(module.function_insts(function));
    let attached = |inst: &InstId, kind| module[*inst].attachments.get(kind);
    let places: FxHashSet<_> = live
        .iter()
        .flat_map(|inst| debug::chain(module, attached(inst, MdKind::DBG), Key::InlinedAt))
        .collect();
    let scopes: FxHashSet<MetadataId> =
        places.into_iter().flat_map(|place| locations::scopes(module, place)).collect();
    let assignments: FxHashSet<_> =
        insts.iter().filter_map(|inst| attached(inst, MdKind::ASSIGN_ID)).collect();
    for inst in insts {
        let mut records = std::mem::take(&mut module[inst].records);
        records.retain(|record: &DebugRecord| {
            let scope = record.location.and_then(|place| debug::field(module, place, Key::Scope).as_ref());
            record.kind == RecordKind::Assign && assignments.contains(&record.operands[ASSIGN_ID])
                || scope.is_some_and(|scope| scopes.contains(&scope))
        });
        module[inst].records = records;
    }
}
