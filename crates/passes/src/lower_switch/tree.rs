//! The binary search over a switch's cases.

use irpad_ir::{BinaryOp, BlockId, InstId, Int, IntPredicate, Module, Op, Origin, TypeId, Value};
use num_bigint::BigInt;

use crate::phi_edits::PhiEdits;

const NODE: &str = "step of the binary search";
const LEAF: &str = "test for one run of cases";

/// Consecutive values with one target.
pub(super) struct Cluster {
    pub low: BigInt,
    pub high: BigInt,
    pub size: usize,
    pub target: BlockId,
}

pub(super) struct Tree<'a> {
    pub module: &'a mut Module,
    pub phis: &'a mut PhiEdits,
    pub switch: InstId,
    /// The block that ends with the switch.
    pub home: BlockId,
    pub default: BlockId,
    /// If only the cases can occur, the start of each of their clusters; else empty.
    pub covered: Vec<BigInt>,
    pub blocks: Vec<BlockId>,
}

impl Tree<'_> {
    /// Where `from` has to jump when the value is known to be from `low` to `high`.
    pub fn search(&mut self, clusters: &[Cluster], low: &BigInt, high: &BigInt, from: BlockId) -> BlockId {
        let home = self.home;
        if let [only] = clusters {
            if (low, high) != (&only.low, &only.high) {
                return self.leaf(only, low, high);
            }
            self.phis.edit(self.module, only.target, |entries| {
                let positions = Vec::from_iter(entries.positions(home).take(only.size));
                positions.iter().take(1).for_each(|&first| entries.set_block(first, from));
                positions.iter().skip(1).rev().for_each(|&merged| entries.remove(merged));
            });
            return only.target;
        }
        let (left, right) = clusters.split_at(clusters.len() / 2);
        let (last, pivot) = (&left[left.len() - 1].high, &right[0].low);
        let next_possible = self.covered.get(self.covered.partition_point(|start| start <= last));
        let left_high = if next_possible == Some(pivot) { last.clone() } else { pivot - 1 };
        let node = self.new_block();
        let test = self.with_constant(Op::ICmp(IntPredicate::Slt), self.value(), pivot, NODE);
        let targets = [self.search(left, low, &left_high, node), self.search(right, pivot, high, node)];
        self.module.set_name(node.into(), "NodeBlock");
        self.finish(node, test, "Pivot", targets);
        node
    }

    fn leaf(&mut self, cluster: &Cluster, low: &BigInt, high: &BigInt) -> BlockId {
        let (leaf, home, mut value) = (self.new_block(), self.home, self.value());
        self.module.set_name(leaf.into(), "LeafBlock");
        let (predicate, bound) = match &cluster.low {
            _ if cluster.size == 1 => (IntPredicate::Eq, cluster.low.clone()),
            start if start == low => (IntPredicate::Sle, cluster.high.clone()),
            start if cluster.high == *high => (IntPredicate::Sge, start.clone()),
            start => {
                if *start != BigInt::ZERO {
                    let offset = self.with_constant(Op::Binary(BinaryOp::Add), value, &-start, LEAF);
                    self.module.append_inst(leaf, offset);
                    let name = [self.module.name_bytes(value), b".off"].concat();
                    value = offset.into();
                    self.module.set_name(value, name);
                }
                (IntPredicate::Ule, &cluster.high - start)
            }
        };
        let test = self.with_constant(Op::ICmp(predicate), value, &bound, LEAF);
        self.finish(leaf, test, "SwitchLeaf", [cluster.target, self.default]);
        self.phis.edit(self.module, self.default, |entries| {
            entries.first(home).into_iter().for_each(|model| entries.push(entries.value(model), leaf));
        });
        self.phis.edit(self.module, cluster.target, |entries| {
            (1..cluster.size).for_each(|_| entries.remove_first(home));
            entries.first(home).into_iter().for_each(|kept| entries.set_block(kept, leaf));
        });
        leaf
    }

    fn value(&self) -> Value {
        self.module.operands(self.switch)[0]
    }

    fn new_block(&mut self) -> BlockId {
        self.module.new_block(self.module[self.home].function, self.module.source_span(self.switch))
    }

    /// Not folded even if `value` is a constant too, and not yet in a block.
    fn with_constant(&mut self, op: Op, value: Value, constant: &BigInt, rule: &'static str) -> InstId {
        let ty = self.module.type_of(value);
        let constant =
            self.module.int_constant(Int::from_big(self.module.types.primitive_bits(ty) as u32, constant));
        let ty = if matches!(op, Op::ICmp(_)) { TypeId::I1 } else { ty };
        self.module.new_inst(op, ty, &[value, constant], Origin::Made { from: self.switch, rule })
    }

    fn finish(&mut self, block: BlockId, test: InstId, name: &str, [yes, no]: [BlockId; 2]) {
        self.module.append_inst(block, test);
        self.module.set_name(test.into(), name);
        self.module.append_branch(block, &[test.into(), yes.into(), no.into()], self.module.origin(test));
        self.blocks.push(block);
    }
}
