//! Variables that gather a value from every iteration, such as a sum.

use irpad_ir::{BinaryOp, BlockId, InstId, Module, Op, Reduction, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::extremum::{self, Extremum};
use super::shape::Shape;
use crate::facts::calls::intrinsic_name;
use crate::predicate::{Obstacle, refuse};

/// A phi of the header, and what leads from it to its next value: updates of one kind, and phis where some ways
/// skip them. Nothing else in the loop looks at those values, so the order of the updates is free.
pub(super) struct Chain {
    pub phi: InstId,
    pub links: FxHashSet<InstId>,
    pub updates: FxHashMap<InstId, Update>,
    /// Each `select` or phi of an [`Extremum`], whose comparison counts as the update.
    choices: FxHashSet<InstId>,
}

#[derive(Clone, Copy)]
pub(super) struct Update {
    pub kind: Reduction,
    pub amount: Amount,
}

/// What an update brings in.
#[derive(Clone, Copy)]
pub(super) enum Amount {
    Plain(Value),
    Negated(Value),
    /// Of `llvm.fmuladd`, which may round the product by itself.
    Product(Value, Value),
}

impl Chain {
    pub fn of(module: &Module, shape: &Shape, phi: InstId) -> Result<Self, Obstacle> {
        let mut chain = Self {
            phi,
            links: [phi].into_iter().collect(),
            updates: FxHashMap::default(),
            choices: FxHashSet::default(),
        };
        match chain.follow(module, shape) {
            Ok(()) => Ok(chain),
            Err(culprit) => refuse(
                "a value passes from one iteration to the next, and is neither a counter nor a plain reduction",
                [phi].into_iter().chain((culprit != phi).then_some(culprit)),
            ),
        }
    }

    /// Walks the loop with the variable's newest value in hand. Fails with an instruction that does not fit.
    fn follow(&mut self, module: &Module, shape: &Shape) -> Result<(), InstId> {
        let (next, mut at_end) = (shape.next(module, self.phi), FxHashMap::default());
        for &block in &shape.blocks {
            let mut newest =
                if block == shape.header() { self.phi } else { self.join(module, block, &at_end)? };
            for inst in module.block_insts(block).filter(|&inst| module[inst].op != Op::Phi) {
                match Vec::from_iter(module.operands(inst).iter().filter(|&&value| self.has(value)))[..] {
                    [] => continue,
                    _ if self.choices.contains(&inst) => {}
                    // The branch of an extremum.
                    [&test]
                        if test == newest.into()
                            && module[inst].op == Op::Br
                            && matches!(module[newest].op, Op::ICmp(_)) =>
                    {
                        continue;
                    }
                    [&old] if old == newest.into() => self.add_update(module, inst, old).ok_or(inst)?,
                    _ => return Err(inst),
                }
                self.links.insert(inst);
                newest = inst;
            }
            if module.successors(block).any(|target| target == shape.header()) && next != newest.into() {
                return Err(self.phi);
            }
            at_end.insert(block, newest);
        }
        let mut others = module.phis(shape.header()).filter(|&other| other != self.phi);
        others.find(|&other| self.has(shape.next(module, other))).map_or(Ok(()), Err)
    }

    /// The newest value at the start of a block.
    fn join(
        &mut self,
        module: &Module,
        block: BlockId,
        at_end: &FxHashMap<BlockId, InstId>,
    ) -> Result<InstId, InstId> {
        let mut phis =
            module.phis(block).filter(|&phi| module.incoming(phi).any(|(value, _)| self.has(value)));
        let mut arriving = module.predecessors(block).filter_map(|from| at_end.get(&from).copied());
        let first = arriving.next().unwrap_or(self.phi);
        let passes_on = |phi| {
            module
                .incoming(phi)
                .all(|(value, from)| at_end.get(&from).is_none_or(|&newest| value == newest.into()))
        };
        let newest = match (phis.next(), phis.next()) {
            (None, _) if arriving.all(|newest| newest == first) => first,
            (Some(phi), None) if self.choices.contains(&phi) || passes_on(phi) => phi,
            (phi, _) => return Err(phi.unwrap_or(self.phi)),
        };
        drop(phis);
        self.links.insert(newest);
        Ok(newest)
    }

    fn has(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.links.contains(&inst))
    }

    fn add_update(&mut self, module: &Module, inst: InstId, old: Value) -> Option<()> {
        let update = match extremum::read(module, inst, old) {
            Some(Extremum { kind, candidate, choice }) => {
                self.choices.insert(choice);
                Update { kind, amount: Amount::Plain(candidate) }
            }
            None => read_update(module, inst, old)?,
        };
        // Floats are added in the order of the lanes, which is the loop's own only if there is one update.
        let commutes = |other: &Update| other.kind == update.kind && !module.types.is_float(module[inst].ty);
        self.updates.values().next().is_none_or(commutes).then(|| {
            self.updates.insert(inst, update);
        })
    }
}

fn read_update(module: &Module, inst: InstId, old: Value) -> Option<Update> {
    let operands = module.operands(inst);
    let (&left, &right) = (operands.first()?, operands.get(1)?);
    let other = Amount::Plain(if left == old { right } else { left });
    let (kind, amount) = match (&module[inst].op, intrinsic_name(module, inst)) {
        (Op::Binary(BinaryOp::Sub), _) if left == old => (Reduction::Add, Amount::Negated(right)),
        (Op::Binary(BinaryOp::FSub), _) if left == old => (Reduction::FAdd, Amount::Negated(right)),
        (Op::Binary(op), _) => (Reduction::from_keyword(op.keyword())?, other),
        (_, "fmuladd") if operands[2] == old => (Reduction::FAdd, Amount::Product(left, right)),
        (_, name @ ("smax" | "smin" | "umax" | "umin")) => (Reduction::from_keyword(name)?, other),
        _ => return None,
    };
    Some(Update { kind, amount })
}
