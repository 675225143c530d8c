//! Natural loops: a header, and the blocks that reach an edge back to it without passing it.

use irpad_ir::{BlockId, Dominators, Module};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LoopId(usize);

pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// In reverse postorder, so the header first. Those of inner loops are among them.
    pub blocks: Vec<BlockId>,
    /// In the order of their headers.
    pub children: Vec<LoopId>,
}

#[derive(Default)]
pub struct Loops {
    loops: Vec<Loop>,
    /// In reverse postorder.
    pub outermost: Vec<LoopId>,
    innermost: FxHashMap<BlockId, LoopId>,
}

impl std::ops::Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.0]
    }
}

impl Loops {
    pub fn new(module: &Module, dominators: &Dominators) -> Self {
        let mut found = Self::default();
        // In postorder, inner loops come first.
        for header in dominators.graph.reverse_postorder().rev() {
            found.add_loop(module, dominators, header);
        }
        for block in dominators.graph.reverse_postorder() {
            let mut around = found.of(block);
            if let Some(headed) = around.filter(|&id| found[id].header == block) {
                match found[headed].parent {
                    Some(parent) => found.loops[parent.0].children.push(headed),
                    None => found.outermost.push(headed),
                }
            }
            while let Some(id) = around {
                found.loops[id.0].blocks.push(block);
                around = found[id].parent;
            }
        }
        found
    }

    fn add_loop(&mut self, module: &Module, dominators: &Dominators, header: BlockId) {
        let sources = |block| module.predecessors(block).filter(|&from| dominators.graph.is_reachable(from));
        let mut pending: Vec<_> =
            sources(header).filter(|&from| dominators.dominates(header, from)).collect();
        if pending.is_empty() {
            return;
        }
        let id = LoopId(self.loops.len());
        self.loops.push(Loop { header, parent: None, blocks: Vec::new(), children: Vec::new() });
        self.innermost.insert(header, id);
        while let Some(block) = pending.pop() {
            match self.around(block).last() {
                None => {
                    self.innermost.insert(block, id);
                    pending.extend(sources(block));
                }
                Some(inner) if inner != id => {
                    self.loops[inner.0].parent = Some(id);
                    pending.extend(sources(self[inner].header));
                }
                Some(_) => {}
            }
        }
    }

    /// Every loop, inner ones before those around them.
    pub fn ids(&self) -> impl Iterator<Item = LoopId> + use<> {
        (0..self.loops.len()).map(LoopId)
    }

    /// The innermost loop that holds a block.
    pub fn of(&self, block: BlockId) -> Option<LoopId> {
        self.innermost.get(&block).copied()
    }

    /// The loops that hold a block, from the inside out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.of(block), |&id| self[id].parent)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.around(block).any(|around| around == id)
    }

    /// The blocks with an edge back to the header, one for each edge.
    pub fn latches(&self, module: &Module, id: LoopId) -> impl Iterator<Item = BlockId> {
        module.predecessors(self[id].header).filter(move |&from| self.contains(id, from))
    }

    /// Whether a block has an edge that leaves the loop.
    pub fn is_exiting(&self, module: &Module, id: LoopId, block: BlockId) -> bool {
        module.successors(block).any(|target| !self.contains(id, target))
    }
}
