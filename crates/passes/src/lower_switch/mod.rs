//! `lower-switch`: turns each `switch` into a balanced tree of comparisons.

mod tree;

use irpad_ir::{BlockId, Constant, GlobalId, InstId, Module, Op, Origin, Value};
use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};
use tree::{Cluster, Tree};

use crate::Context;
use crate::facts::integers::Integers;
use crate::phi_edits::PhiEdits;

const ENTRY: &str = "jump into the search";

pub(crate) fn lower_switches(module: &mut Module, context: &mut Context) {
    let address_taken = |id| if let Constant::BlockAddress(block) = module[id] { Some(block) } else { None };
    let pinned = module.constant_ids().filter_map(address_taken).collect();
    for function in context.functions_to_optimize(module) {
        lower_in(module, function, &pinned);
    }
}

/// `pinned` blocks stay even if no edge enters them.
fn lower_in(module: &mut Module, function: GlobalId, pinned: &FxHashSet<BlockId>) {
    let old_blocks = module.function(function).blocks.clone();
    let mut integers = Integers::new(module, function);
    let (mut phis, mut blocks, mut dead) = (PhiEdits::default(), Vec::new(), Vec::new());
    for &block in &old_blocks {
        blocks.push(block);
        let Some(switch) = module.terminator(block).filter(|&end| module[end].op == Op::Switch) else {
            continue;
        };
        let is_dead = |module: &Module, block| {
            block != old_blocks[0] && !pinned.contains(&block) && {
                let mut sources = module.predecessors(block);
                sources.next().is_none_or(|source| source == block) && sources.next().is_none()
            }
        };
        if is_dead(module, block) {
            dead.push(block);
            continue;
        }
        let default = module.successors(block).next().expect("a switch's default");
        let tests = lower(module, &mut phis, &mut integers, switch);
        blocks.extend(tests.iter().rev());
        // LLVM leaves the default behind where the switch became a plain jump.
        if !tests.is_empty() && is_dead(module, default) && module.predecessors(default).next().is_none() {
            dead.push(default);
        }
    }
    module.function_mut(function).blocks = blocks;
    let mut seen = FxHashSet::default();
    dead.retain(|&block| seen.insert(block));
    for &block in &dead {
        Vec::from_iter(module.successors(block))
            .into_iter()
            .for_each(|next| phis.remove_edge(module, block, next));
    }
    phis.apply(module);
    module.erase_blocks(function, &dead);
}

/// Gives the new blocks, each after those that it leads to.
fn lower(module: &mut Module, phis: &mut PhiEdits, integers: &mut Integers, switch: InstId) -> Vec<BlockId> {
    let home = module[switch].block().expect("a switch in a block");
    let targets = Vec::from_iter(module.successors(home));
    let (mut clusters, mut default) = (clusters(module, switch), targets[0]);
    let case_count = targets.iter().filter(|&&target| target != default).count();
    let (low, high) =
        span(module, switch, &clusters, |value| integers.signed_bounds(module, phis, value, switch));
    let is_exhaustive =
        case_count > 0 && (is_unreachable(module, default) || &high - &low + 1 == case_count.into());
    let mut covered = Vec::new();
    if is_exhaustive {
        // The default is never taken, so the most common target can be the default instead.
        (case_count..targets.len()).for_each(|_| phis.remove_edge(module, home, default));
        default = most_common_target(&clusters);
        covered = clusters.iter().map(|cluster| cluster.low.clone()).collect();
        clusters.retain(|cluster| cluster.target != default);
    }
    let mut tree = Tree { module, phis, switch, home, default, covered, blocks: Vec::new() };
    let root = if clusters.is_empty() { default } else { tree.search(&clusters, &low, &high, home) };
    let blocks = tree.blocks;
    if root != default {
        phis.edit(module, default, |entries| entries.remove_all_but(0, home));
    } else if is_exhaustive {
        (1..case_count).for_each(|_| phis.remove_edge(module, home, default));
    } else {
        phis.edit(module, default, |entries| entries.remove_all_but(1, home));
    }
    module.append_branch(home, &[root.into()], Origin::Made { from: switch, rule: ENTRY });
    module.erase_inst(switch);
    blocks
}

/// The cases that differ from the default, in signed order, with neighbours for one target joined.
fn clusters(module: &Module, switch: InstId) -> Vec<Cluster> {
    let operands = module.operands(switch);
    let cases = operands[2..].chunks_exact(2).filter(|case| case[1] != operands[1]);
    let mut cases = Vec::from_iter(
        cases.filter_map(|case| Some((module.as_int(case[0])?.signed(), case[1].as_block()?))),
    );
    cases.sort_unstable();
    let mut clusters = Vec::<Cluster>::new();
    for (value, target) in cases {
        match clusters.last_mut() {
            Some(last) if last.target == target && &last.high + 1 == value => {
                (last.high, last.size) = (value, last.size + 1);
            }
            _ => clusters.push(Cluster { low: value.clone(), high: value, size: 1, target }),
        }
    }
    clusters
}

/// The least and the greatest value that the search has to expect.
fn span(
    module: &Module,
    switch: InstId,
    clusters: &[Cluster],
    bounds_of: impl FnOnce(Value) -> Option<(i128, i128)>,
) -> (BigInt, BigInt) {
    let operands = module.operands(switch);
    let Some((first, last)) = clusters.first().zip(clusters.last()) else { return Default::default() };
    if operands[1].as_block().is_some_and(|default| is_unreachable(module, default)) {
        return (first.low.clone(), last.high.clone());
    }
    let (low, high): (BigInt, BigInt) = match bounds_of(operands[0]) {
        Some((low, high)) => (low.into(), high.into()),
        None => {
            let half = BigInt::from(1) << (module.types.primitive_bits(module.type_of(operands[0])) - 1);
            (-&half, half - 1)
        }
    };
    (low.min(first.low.clone()), high.max(last.high.clone()))
}

fn is_unreachable(module: &Module, block: BlockId) -> bool {
    let first = module.block_insts(block).find(|&inst| module[inst].op != Op::Phi);
    first.is_some_and(|inst| module[inst].op == Op::Unreachable)
}

/// Of equally common ones, the first to get there.
fn most_common_target(clusters: &[Cluster]) -> BlockId {
    let (mut counts, mut best) = (FxHashMap::default(), (0, clusters[0].target));
    for cluster in clusters {
        let count = counts.entry(cluster.target).or_insert(0);
        *count += cluster.size;
        if *count > best.0 {
            best = (*count, cluster.target);
        }
    }
    best.1
}
