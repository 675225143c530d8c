//! `if (x > best) best = x;` and its kin, which are `llvm.smax` and the like written out.

use irpad_ir::IntPredicate::*;
use irpad_ir::{BlockId, InstId, Module, Op, Reduction, Value};

use crate::predicate::guard;

/// How deep two computations of one value are compared.
const MAX_DEPTH: u32 = 6;

pub(super) struct Extremum {
    pub kind: Reduction,
    pub candidate: Value,
    /// The `select` or the phi that gives the result.
    pub choice: InstId,
}

/// What `test` does, if it compares `best` with a candidate only to choose one of the two.
pub(super) fn read(module: &Module, test: InstId, best: Value) -> Option<Extremum> {
    let (&Op::ICmp(predicate), &[left, right]) = (&module[test].op, module.operands(test)) else {
        return None;
    };
    let mut users = module.uses(test.into());
    let user = users.next().filter(|found| found.index == 0 && users.next().is_none())?.user;
    let (choice, yes, no) = match (&module[user].op, module.operands(user)) {
        _ if module[user].block() != module[test].block() || !module.types.is_int(module.type_of(best)) => {
            return None;
        }
        (Op::Select, &[_, yes, no]) => (user, yes, no),
        (Op::Br, &[_, Value::Block(yes), Value::Block(no)]) => {
            joined(module, module[test].block()?, [yes, no])?
        }
        _ => return None,
    };
    let candidate = if left == best { right } else { left };
    let taken = if yes == best { no } else { Some(yes).filter(|_| no == best)? };
    let is_greater = matches!(predicate, Sgt | Sge | Ugt | Uge);
    let chooses_left = (left == best) == (yes == best);
    let kind = match (predicate, is_greater == chooses_left) {
        (Eq | Ne, _) => return None,
        (Sgt | Sge | Slt | Sle, true) => Reduction::SMax,
        (Sgt | Sge | Slt | Sle, false) => Reduction::SMin,
        (_, true) => Reduction::UMax,
        (_, false) => Reduction::UMin,
    };
    is_same(module, module[test].block()?, candidate, taken, 0).then_some(Extremum {
        kind,
        candidate,
        choice,
    })
}

/// The only phi where two ways without effects meet at once, and its value for each.
fn joined(module: &Module, fork: BlockId, targets: [BlockId; 2]) -> Option<(InstId, Value, Value)> {
    // The last block of each way, and the block after it.
    let [(yes, join), (no, other)] = targets.map(|target| {
        let is_arm =
            module.predecessors(target).nth(1).is_none() && module.successors(target).nth(1).is_none();
        let after = module.successors(target).next().filter(|_| is_arm && !writes(module, target));
        after.map_or((fork, target), |after| (target, after))
    });
    let mut phis = module.phis(join);
    let phi = phis.next().filter(|_| join == other && yes != no && phis.next().is_none())?;
    let value = |way| module.incoming(phi).find(|&(_, from)| from == way).map(|(value, _)| value);
    Some((phi, value(yes)?, value(no)?)).filter(|_| module.incoming(phi).nth(2).is_none())
}

fn writes(module: &Module, block: BlockId) -> bool {
    module.block_insts(block).any(|inst| matches!(module[inst].op, Op::Store { .. }))
}

/// Whether `again` repeats the computation of `first`, as unoptimized code does, at the end of `fork` or just after.
fn is_same(module: &Module, fork: BlockId, first: Value, again: Value, depth: u32) -> bool {
    let (Value::Inst(one), Value::Inst(other)) = (first, again) else { return first == again };
    let is_repeatable = || match module[one].op {
        Op::Load { .. } => {
            let is_near = |block| block == fork || module.predecessors(block).eq([fork]);
            module[one].block() == Some(fork)
                && module[other].block().is_some_and(is_near)
                && !writes(module, fork)
        }
        Op::Freeze => false,
        _ => guard::is_pure(module, one),
    };
    let mut operands = module.operands(one).iter().zip(module.operands(other));
    one == other
        || depth < MAX_DEPTH
            && (&module[one].op, module[one].ty) == (&module[other].op, module[other].ty)
            && module.operands(one).len() == module.operands(other).len()
            && is_repeatable()
            && operands.all(|(&first, &again)| is_same(module, fork, first, again, depth + 1))
}
