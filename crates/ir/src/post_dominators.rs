//! Which blocks every path out of a function must pass: the dominators of the reversed graph.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{BlockId, ControlFlow, Dominators, GlobalId, Module};

/// The tree's root is no block, but an exit that follows each of `roots`.
pub struct PostDominators {
    /// The blocks without successors, then one block of each endless loop.
    pub roots: Vec<BlockId>,
    tree: Dominators,
}

fn exit() -> BlockId {
    BlockId::from_u32(u32::MAX - 1)
}

impl PostDominators {
    pub fn new(module: &Module, function: GlobalId) -> Self {
        let roots = roots(module, &module.function(function).blocks);
        let graph = ControlFlow::walk(Some(exit()), |block| {
            let mut sources: Vec<_> = if block == exit() { roots.clone() } else { Vec::new() };
            if block != exit() {
                sources.extend(module.predecessors(block));
                sources.reverse();
            }
            sources.into_iter()
        });
        Self { roots, tree: Dominators::of(graph) }
    }

    /// Absent where only the exit is on every path.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.tree.immediate(block).filter(|&above| above != exit())
    }

    /// As [`Dominators::subtree`]. The exit is at position zero.
    pub fn subtree(&self, block: BlockId) -> std::ops::Range<usize> {
        self.tree.subtree(block)
    }

    /// Every block, after those that post-dominate it. Siblings are in LLVM's order.
    pub fn blocks(&self) -> &[BlockId] {
        &self.tree.graph.preorder()[1..]
    }
}

/// The blocks that `next` leads to from `start`, in the order met. The last of `next` is followed first.
fn explore<I: IntoIterator<Item = BlockId>>(
    start: BlockId,
    seen: &mut FxHashSet<BlockId>,
    next: impl Fn(BlockId) -> I,
) -> Vec<BlockId> {
    let (mut met, mut pending) = (Vec::new(), vec![start]);
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            met.push(block);
            pending.extend(next(block));
        }
    }
    met
}

fn roots(module: &Module, blocks: &[BlockId]) -> Vec<BlockId> {
    let backwards = |block| module.predecessors(block);
    let mut roots: Vec<_> =
        blocks.iter().copied().filter(|&block| module.successors(block).next().is_none()).collect();
    let mut covered = FxHashSet::default();
    roots.iter().for_each(|&root| _ = explore(root, &mut covered, backwards));
    if covered.len() == blocks.len() {
        return roots;
    }
    let positions: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    for &block in blocks {
        // An endless loop is taken to end at the block that a walk into it meets last.
        let ahead = explore(block, &mut covered, |block| {
            let mut successors: Vec<_> = module.successors(block).collect();
            successors.sort_by_key(|successor| positions[successor]);
            successors
        });
        ahead.iter().for_each(|block| _ = covered.remove(block));
        if let Some(&furthest) = ahead.last() {
            roots.push(furthest);
            explore(furthest, &mut covered, backwards);
        }
    }
    // A root that leads to another is not needed.
    let mut remaining: FxHashSet<_> = roots.iter().copied().collect();
    let mut position = 0;
    while let Some(&root) = roots.get(position) {
        let ahead = explore(root, &mut FxHashSet::default(), |block| module.successors(block));
        if ahead[1..].iter().any(|block| remaining.contains(block)) {
            remaining.remove(&roots.swap_remove(position));
        } else {
            position += 1;
        }
    }
    roots
}
