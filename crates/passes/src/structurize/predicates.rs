//! Reads off the old branches when each node has to run, and when each loop ends.

use irpad_ir::{BinaryOp, BlockId, FloatPredicate, InstId, IntPredicate, MdKind, Module, Op, TypeId, Value};
use rustc_hash::FxHashMap;

use super::{Structurizer, made, rule};

#[derive(Clone, Copy)]
pub(super) struct Predicate {
    pub value: Value,
    /// From `!prof`: how often it is true, and how often false.
    pub weights: Option<[Value; 2]>,
}

/// For each node, one predicate for each node that it is reached from.
pub(super) type Edges = FxHashMap<BlockId, FxHashMap<BlockId, Predicate>>;

#[derive(Default)]
pub(super) struct Predicates {
    /// True if the edge is taken.
    pub forward: Edges,
    /// True if the edge is not taken, so that the loop ends.
    pub backward: Edges,
    /// For each loop's header, the last node that leads back to it.
    pub loop_ends: FxHashMap<BlockId, BlockId>,
}

impl Structurizer<'_> {
    pub(super) fn gather_predicates(&mut self) {
        for node in self.remaining.clone().into_iter().rev() {
            let sources = self.module.predecessors(node);
            for source in sources.filter(|&it| self.regions.contains(self.region, it)).collect::<Vec<_>>() {
                self.note_edges(source, node);
            }
            self.passed.insert(node);
            for header in
                self.targets(node).into_iter().filter(|it| self.passed.contains(it)).collect::<Vec<_>>()
            {
                self.predicates.loop_ends.insert(header, node);
                if !self.tree.dominates(header, node) {
                    let note = "LLVM's back end gives each cycle a single entry first, with fix-irreducible";
                    self.warn(
                        header,
                        "LLVM 22's structurizecfg may change what an irreducible cycle does",
                        note,
                    );
                }
            }
        }
        self.passed.clear();
    }

    fn note_edges(&mut self, source: BlockId, node: BlockId) {
        if let Some(inner) = self.inner(source).map(|inner| self.regions[inner].entry) {
            let is_forward = self.passed.contains(&inner);
            if inner != node {
                let always = self.constant(is_forward);
                self.edges(is_forward, node).insert(inner, always);
            }
            return;
        }
        let (targets, is_forward) = (self.targets(source), self.passed.contains(&source));
        for side in (0..targets.len()).filter(|&side| targets[side] == node) {
            let predicate = match targets.get(1 - side) {
                None => self.constant(is_forward),
                // An else block runs unless the then block did, which needs no negated condition.
                Some(&then) if is_forward && self.is_else(node, source, then) => {
                    self.hoist_free_values(node, then);
                    let never = self.constant(false);
                    self.edges(true, node).insert(then, never);
                    self.constant(true)
                }
                Some(_) => self.condition(source, (side == 0) != is_forward),
            };
            self.edges(is_forward, node).insert(source, predicate);
        }
    }

    fn edges(&mut self, is_forward: bool, node: BlockId) -> &mut FxHashMap<BlockId, Predicate> {
        let Predicates { forward, backward, .. } = &mut self.predicates;
        if is_forward { forward } else { backward }.entry(node).or_default()
    }

    fn is_else(&mut self, node: BlockId, source: BlockId, then: BlockId) -> bool {
        self.passed.contains(&then)
            && !self.predicates.loop_ends.contains_key(&then)
            && [source, then].iter().all(|block| !self.edges(true, node).contains_key(block))
    }

    fn constant(&mut self, holds: bool) -> Predicate {
        Predicate { value: self.module.int(TypeId::I1, holds.into()), weights: None }
    }

    fn condition(&mut self, block: BlockId, is_negated: bool) -> Predicate {
        let branch = self.module.terminator(block).expect("a block that is not yet wired");
        let (value, weights) = (self.module.operands(branch)[0], weights(self.module, branch));
        if !is_negated {
            return Predicate { value, weights };
        }
        Predicate { value: self.negate(value, branch), weights: weights.map(|[yes, no]| [no, yes]) }
    }

    /// The negation stands right after the value, so that it is at hand wherever that is.
    fn negate(&mut self, value: Value, branch: InstId) -> Value {
        let home = value.as_inst().and_then(|inst| self.module[inst].block()).unwrap_or(self.entry_block());
        let module = &mut *self.module;
        let (xor, operands) = (Op::Binary(BinaryOp::Xor), [value, module.int(TypeId::I1, 1)]);
        let folded = module.fold(&xor, Default::default(), TypeId::I1, &operands);
        let users =
            module.uses(value).map(|used| used.user).filter(|&user| module[user].block() == Some(home));
        let existing = users.map(Value::from).find(|&user| negated(module, user) == Some(value));
        if let Some(known) = folded.or(negated(module, value)).or(existing) {
            return known;
        }
        let negation = module.new_inst(xor, TypeId::I1, &operands, made(branch, rule::CONDITION));
        let is_leading = |&inst: &InstId| module[inst].op == Op::Phi || module[inst].op.is_pad();
        let definition = value.as_inst().filter(|inst| !is_leading(inst));
        match definition.or(module.block_insts(home).take_while(is_leading).last()) {
            Some(previous) => module.insert_after(previous, negation),
            None => module.prepend_inst(home, negation),
        }
        module.set_name(negation.into(), [module.name_bytes(value), b".inv"].concat());
        negation.into()
    }

    /// A comparison that is only used negated becomes the opposite comparison.
    pub(super) fn fold_negations(&mut self) {
        let module = &mut *self.module;
        let edges = self.predicates.forward.values().chain(self.predicates.backward.values());
        for value in edges.flat_map(|edges| edges.values()).map(|predicate| predicate.value) {
            let compare = negated(module, value).filter(|&compare| module.uses(compare).count() == 1);
            let (Some(negation), Some(Value::Inst(compare))) = (value.as_inst(), compare) else { continue };
            if let Some(opposite) = opposite(&module[compare].op).filter(|_| module.is_used(value)) {
                module[compare].op = opposite;
                module.replace_all_uses(value, compare.into());
                module.erase_inst(negation);
            }
        }
    }
}

/// `x`, for `xor x, true`.
fn negated(module: &Module, value: Value) -> Option<Value> {
    let xor = value.as_inst().filter(|&inst| module[inst].op == Op::Binary(BinaryOp::Xor))?;
    let &[left, right] = module.operands(xor) else { return None };
    [(left, right), (right, left)]
        .into_iter()
        .find(|&(_, one)| module.as_u64(one) == Some(1))
        .map(|pair| pair.0)
}

fn opposite(compare: &Op) -> Option<Op> {
    use IntPredicate::*;
    match *compare {
        Op::FCmp(predicate) => Some(Op::FCmp(FloatPredicate::ALL[15 - predicate as usize])),
        Op::ICmp(predicate) => {
            let pairs = [[Eq, Ne], [Ugt, Ule], [Uge, Ult], [Sgt, Sle], [Sge, Slt]];
            let pair = pairs.into_iter().find(|pair| pair.contains(&predicate))?;
            Some(Op::ICmp(pair[usize::from(pair[0] == predicate)]))
        }
        _ => None,
    }
}

fn weights(module: &Module, branch: InstId) -> Option<[Value; 2]> {
    let profile = module.metadata.tuple(module[branch].attachments.get(MdKind::PROF)?)?;
    let [kind, .., yes, no] = profile else { return None };
    let [yes, no] = [yes, no].map(|weight| module.metadata.value(weight.as_ref()?));
    (module.metadata_string(kind.as_ref()?)? == b"branch_weights").then_some([yes?, no?])
}
