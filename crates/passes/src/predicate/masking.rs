//! The masks of blocks and edges, and the blends that stand for phis. The same rules serve one `i1` and a vector.

use indexmap::IndexMap;
use irpad_ir::{BinaryOp, BlockId, Builder, InstId, IntPredicate, Module, Op, TypeId, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::terminator;

pub(super) const BLOCK_MASK: &str = "block mask: one of its edges is taken";
pub(super) const EDGE_MASK: &str = "edge mask: its block runs and its condition holds";
pub(super) const BLEND: &str = "phi as a blend by edge masks";

/// Blocks must be entered and left in an order that has each before its successors.
pub(super) struct Masks {
    pub always: Value,
    never: Value,
    /// For each block, the masks of the edges into it, by their source.
    edges: FxHashMap<BlockId, IndexMap<BlockId, Value, FxBuildHasher>>,
}

impl Masks {
    pub fn new(module: &mut Module, ty: TypeId) -> Self {
        Self { always: module.int(ty, -1), never: module.zero(ty), edges: FxHashMap::default() }
    }

    /// The mask of a block.
    pub fn enter(&self, b: &mut Builder, block: BlockId) -> Value {
        (b.rule, b.source) = (BLOCK_MASK, b[block].first().expect("a verified block"));
        let edges = &self.edges[&block];
        let mask = self.any(b, edges.values().copied());
        let name = mask_name(b, block);
        if edges.len() > 1 { b.named(mask, name) } else { mask }
    }

    /// Makes the masks of the edges out of a block. `tested` stands for the condition of its terminator.
    pub fn leave(&mut self, b: &mut Builder, block: BlockId, mask: Value, tested: Option<Value>) {
        let branch = terminator(b, block);
        (b.rule, b.source) = (EDGE_MASK, branch);
        let Some(tested) = tested else {
            for target in b.successors(block) {
                self.edges.entry(target).or_default().insert(block, mask);
            }
            return;
        };
        let (cases, default) = cases(b, branch);
        let mut ways = Vec::new();
        for (target, values) in cases {
            let matches = Vec::from_iter(values.into_iter().map(|value| equals(b, tested, value)));
            let holds = self.any(b, matches);
            ways.push(holds);
            self.add_edge(b, block, target, mask, holds);
        }
        let other = self.any(b, ways);
        let holds = b.binary(BinaryOp::Xor, other, self.always);
        self.add_edge(b, block, default, mask, holds);
    }

    fn add_edge(&mut self, b: &mut Builder, from: BlockId, to: BlockId, mask: Value, holds: Value) {
        // Where the block does not run, its condition may be poison, which `select` stops and `and` would not.
        let edge = if mask == self.always { holds } else { b.select(mask, holds, self.never) };
        let is_new =
            edge.as_inst().is_some_and(|inst| is_made_by(b, inst, EDGE_MASK)) && b.name(edge).is_none();
        if is_new {
            let name = match [from, to].map(|block| b.name_bytes(block.into())) {
                _ if b.predecessors(to).all(|source| source == from) => mask_name(b, to),
                [b"", _] | [_, b""] => b"edge".into(),
                [from, to] => [from, b".to.", to].concat(),
            };
            b.set_name(edge, name);
        }
        self.edges.entry(to).or_default().insert(from, edge);
    }

    fn any(&self, b: &mut Builder, masks: impl IntoIterator<Item = Value>) -> Value {
        masks.into_iter().reduce(|some, mask| b.binary(BinaryOp::Or, some, mask)).unwrap_or(self.never)
    }

    /// What a phi gives when its block is entered by one of the edges behind `entries`.
    pub fn blend(&self, b: &mut Builder, phi: InstId, entries: Vec<(Value, BlockId)>) -> Value {
        (b.rule, b.source) = (BLEND, phi);
        let edges = &self.edges[&b[phi].block().expect("a phi in a block")];
        let by_edge: IndexMap<_, _, FxBuildHasher> =
            entries.into_iter().map(|(value, from)| (from, value)).collect();
        blend(b, by_edge.into_iter().map(|(from, value)| (edges[&from], value)))
            .expect("an edge into the block")
    }
}

/// The value whose mask is set. Just one is, so the last needs no test.
pub(super) fn blend(
    b: &mut Builder,
    choices: impl DoubleEndedIterator<Item = (Value, Value)>,
) -> Option<Value> {
    let mut choices = choices.rev();
    let (_, last) = choices.next()?;
    Some(
        choices
            .fold(last, |rest, (mask, value)| if value == rest { rest } else { b.select(mask, value, rest) }),
    )
}

/// The values of the condition that lead to each target, and the target of all other values. A `br` counts as a
/// `switch` with one case, which has no constant.
pub(super) type Cases = (IndexMap<BlockId, Vec<Option<Value>>, FxBuildHasher>, BlockId);

pub(super) fn cases(module: &Module, branch: InstId) -> Cases {
    let operands = module.operands(branch);
    let block = |value: Value| value.as_block().expect("a branch's target");
    let (listed, default) = match module[branch].op {
        Op::Br => (vec![(None, operands[1])], operands[2]),
        _ => (operands[2..].chunks_exact(2).map(|case| (Some(case[0]), case[1])).collect(), operands[1]),
    };
    let mut cases = IndexMap::<_, Vec<_>, _>::default();
    for (value, target) in listed.into_iter().filter(|&(_, target)| target != default) {
        cases.entry(block(target)).or_default().push(value);
    }
    (cases, block(default))
}

fn equals(b: &mut Builder, tested: Value, case: Option<Value>) -> Value {
    let Some(case) = case else { return tested };
    let ty = b.type_of(tested);
    let case = b.splat(ty, case);
    b.icmp(IntPredicate::Eq, tested, case)
}

pub(super) fn is_made_by(module: &Module, inst: InstId, rule: &str) -> bool {
    matches!(module.origin(inst), irpad_ir::Origin::Made { rule: made_by, .. } if made_by == rule)
}

fn mask_name(module: &Module, block: BlockId) -> Vec<u8> {
    match module.name_bytes(block.into()) {
        b"" => b"mask".into(),
        name => [name, b".mask"].concat(),
    }
}
