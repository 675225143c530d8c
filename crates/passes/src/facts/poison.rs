//! Values that cannot be poison: by how they are made, or because poison there would be undefined behaviour.

use irpad_ir::{
    AttrKind, BinaryOp, BlockId, CastOp, Constant, Dominators, Flags, GlobalKind, InstId, MdKind, Module, Op,
    Value,
};

use super::calls::{self, intrinsic_name, value_attribute};

/// How far LLVM follows operands, and how many instructions it reads ahead.
const MAX_DEPTH: u32 = 6;
const MAX_SCAN: usize = 32;
/// Wide phis would make one question cost their width to the power of the depth.
const MAX_STEPS: usize = 4096;

/// Attributes that rule out poison.
const DEFINED: [AttrKind; 3] =
    [AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull];

/// With a `place`, the branches that lead to that block count as evidence too.
pub(crate) fn is_never_poison(module: &Module, value: Value, place: Option<(&Dominators, BlockId)>) -> bool {
    let (tree, block) = place.unzip();
    Proof { module, tree, steps_left: MAX_STEPS }.holds(value, block, 0)
}

/// LLVM's `isGuaranteedNotToBeUndef`. Poison will do, and no operation makes `undef` of operands that are not.
pub(super) fn is_never_undef(module: &Module, value: Value) -> bool {
    let mut proof = Proof { module, tree: None, steps_left: MAX_STEPS };
    proof.rules_out_undef(value, 0)
}

struct Proof<'a> {
    module: &'a Module,
    tree: Option<&'a Dominators>,
    steps_left: usize,
}

impl Proof<'_> {
    fn holds(&mut self, value: Value, at: Option<BlockId>, depth: u32) -> bool {
        let module = self.module;
        if depth >= MAX_DEPTH || !self.step() {
            return false;
        }
        let by_definition = match value {
            Value::Global(global) => {
                matches!(module[global].kind, GlobalKind::Variable(_) | GlobalKind::Function(_))
            }
            Value::Const(id) => self.holds_of_constant(value, &module[id], depth),
            Value::Inst(inst) => self.holds_of_result(inst, at, depth),
            _ => false,
        };
        by_definition
            || DEFINED.iter().any(|&kind| value_attribute(module, value, kind).is_some())
            || soon_traps(module, value)
            || at.is_some_and(|block| self.was_branched_on(value, block))
    }

    fn rules_out_undef(&mut self, value: Value, depth: u32) -> bool {
        let module = self.module;
        if depth >= MAX_DEPTH || !self.step() {
            return false;
        }
        let mut all = |operands: &[Value]| {
            let mut values =
                operands.iter().filter(|&&operand| operand != value && operand.as_block().is_none());
            values.all(|&operand| self.rules_out_undef(operand, depth + 1))
        };
        let by_definition = match value.as_inst().map(|inst| (inst, &module[inst].op)) {
            None => value.is_constant() && module.constant(value) != Some(&Constant::Undef),
            Some((_, Op::Freeze | Op::Alloca { .. })) => true,
            Some((load, Op::Load { .. })) => module[load].attachments.get(MdKind::NOUNDEF).is_some(),
            Some((call, Op::Call(_))) => {
                let is_total = matches!(intrinsic_name(module, call), "abs" | "ctlz" | "cttz")
                    || calls::has(module, call, AttrKind::NoCreateUndefOrPoison);
                is_total && all(module.call_args(call))
            }
            Some((_, Op::Invoke(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::VaArg)) => false,
            Some((inst, _)) => all(module.operands(inst)),
        };
        by_definition
            || DEFINED.iter().any(|&kind| value_attribute(module, value, kind).is_some())
            || is_soon_needed_whole(module, value)
    }

    fn step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn holds_of_constant(&mut self, value: Value, constant: &Constant, depth: u32) -> bool {
        let (module, ty) = (self.module, self.module.type_of(value));
        match constant {
            Constant::Poison => false,
            Constant::Undef | Constant::Int(_) | Constant::Float(_) => true,
            Constant::Expr(expr) => {
                (expr.in_range.is_none() && !may_create_poison(module, &expr.op, expr.flags, &expr.operands))
                    && expr.operands.iter().all(|&operand| self.holds(operand, None, depth + 1))
            }
            _ if module.types.is_vector(ty) => (constant.operands().iter())
                .all(|&lane| !matches!(module.constant(lane), Some(Constant::Poison | Constant::Expr(_)))),
            _ => *constant == Constant::Zero && module.types.is_pointer(ty),
        }
    }

    fn holds_of_result(&mut self, inst: InstId, at: Option<BlockId>, depth: u32) -> bool {
        let module = self.module;
        let has = |kinds: &[MdKind]| kinds.iter().any(|&kind| module[inst].attachments.get(kind).is_some());
        let (op, flags, operands) = (&module[inst].op, module[inst].flags, module.operands(inst));
        match op {
            Op::Freeze | Op::Alloca { .. } => true,
            Op::Load { .. } => {
                has(&[MdKind::NOUNDEF, MdKind::DEREFERENCEABLE, MdKind::DEREFERENCEABLE_OR_NULL])
            }
            Op::Call(_) => {
                (keeps_poison_out(module, inst) && !has(&[MdKind::RANGE]))
                    && module.call_args(inst).iter().all(|&arg| self.holds(arg, at, depth + 1))
            }
            _ if may_create_poison(module, op, flags, operands) => false,
            Op::Phi => (module.incoming(inst))
                .all(|(value, from)| value == inst.into() || self.holds(value, Some(from), depth + 1)),
            _ => operands.iter().all(|&operand| self.holds(operand, at, depth + 1)),
        }
    }

    /// Whether a block above `block` ends by testing `value`, or something computed straight from it.
    fn was_branched_on(&mut self, value: Value, block: BlockId) -> bool {
        let (module, Some(tree)) = (self.module, self.tree) else { return false };
        let is_branch_above = |inst: InstId| {
            matches!(module[inst].op, Op::Br | Op::Switch)
                && module[inst].block().is_some_and(|above| above != block && tree.dominates(above, block))
        };
        let users = module.uses(value).flat_map(|direct| {
            let passes_on = propagates(module, direct.user, direct.index);
            let further = module.uses(direct.user.into()).take_while(move |_| passes_on);
            [direct].into_iter().chain(further)
        });
        users.take_while(|_| self.step()).any(|found| is_branch_above(found.user))
    }
}

/// Whether the result can be poison when no operand is.
fn may_create_poison(module: &Module, op: &Op, flags: Flags, operands: &[Value]) -> bool {
    let harmless = Flags::FAST - Flags::NNAN - Flags::NINF;
    let is_below = |value: Value, limit: u64| {
        let lanes = module.constant(value).map_or(&[][..], Constant::operands);
        let is_small = |&lane: &Value| module.as_u64(lane).is_some_and(|number| number < limit);
        module.is_zero(value) || is_small(&value) || !lanes.is_empty() && lanes.iter().all(is_small)
    };
    let Some(first_type) = operands.first().map(|&first| module.type_of(first)) else { return true };
    let lane_count = module.types.lanes(first_type).map_or(0, |lanes| lanes.min.into());
    let is_safe = match op {
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
            is_below(operands[1], module.types.primitive_bits(module.types.scalar(first_type)))
        }
        Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast) => false,
        Op::ExtractElement => is_below(operands[1], lane_count),
        Op::InsertElement => is_below(operands[2], lane_count),
        Op::ShuffleVector => is_below(operands[2], u64::MAX),
        Op::Binary(_) | Op::Cast(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Phi => true,
        Op::GetElementPtr { .. } | Op::ExtractValue(_) | Op::InsertValue(_) => true,
        _ => false,
    };
    !is_safe || !harmless.contains(flags)
}

fn keeps_poison_out(module: &Module, call: InstId) -> bool {
    let is_total = match intrinsic_name(module, call) {
        "abs" | "ctlz" | "cttz" => module.is_zero(module.call_args(call)[1]),
        _ => calls::has(module, call, AttrKind::NoCreateUndefOrPoison),
    };
    is_total
        && !module[call].flags.intersects(Flags::NNAN | Flags::NINF)
        && value_attribute(module, call.into(), AttrKind::Range).is_none()
}

/// Whether poison in this operand makes the result poison.
fn propagates(module: &Module, inst: InstId, index: usize) -> bool {
    match module[inst].op {
        Op::Select => index == 0,
        Op::Binary(_) | Op::Cast(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::GetElementPtr { .. } => true,
        _ => {
            let name = intrinsic_name(module, inst);
            matches!(name, "smax" | "smin" | "umax" | "umin" | "abs" | "ctpop" | "ctlz" | "cttz" | "bswap")
                || name.ends_with(".with.overflow")
                || matches!(name, "bitreverse" | "sadd.sat" | "ssub.sat" | "uadd.sat" | "usub.sat" | "sqrt")
        }
    }
}

/// Whether poison in this operand is undefined behaviour.
fn traps(module: &Module, inst: InstId, index: usize) -> bool {
    match &module[inst].op {
        Op::Load { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::Br | Op::Switch => index == 0,
        Op::Store { .. } => index == 1,
        Op::Binary(op) => op.is_division() && index == 1,
        Op::Ret => module.function_of(inst.into()).is_some_and(|function| {
            module.attributes.has(module.function(function).attributes.ret, AttrKind::NoUndef)
        }),
        Op::Call(_) | Op::Invoke(_) => {
            index + 1 == module.operands(inst).len()
                || DEFINED.iter().any(|&kind| calls::argument_has(module, inst, index, kind))
        }
        _ => false,
    }
}

/// Whether, if `value` were poison, the code that is sure to run right after it would trap.
fn soon_traps(module: &Module, value: Value) -> bool {
    let (mut next, mut blocks) = match value {
        Value::Inst(inst) => (module[inst].next(), Vec::from_iter(module[inst].block())),
        Value::Arg(id) => {
            let entry = module.function(module[id].function).blocks[0];
            (module[entry].first(), vec![entry])
        }
        _ => return false,
    };
    let mut poisoned = vec![value];
    for _ in 1..MAX_SCAN {
        let Some(inst) = next else { break };
        let operands = module.operands(inst).iter().enumerate();
        let mut hit = operands.filter(|(_, operand)| poisoned.contains(operand)).map(|(index, _)| index);
        if hit.clone().any(|index| traps(module, inst, index)) {
            return true;
        }
        if hit.any(|index| propagates(module, inst, index)) {
            poisoned.push(inst.into());
        }
        next = match (&module[inst].op, module.operands(inst)) {
            (Op::Br, &[Value::Block(block)]) if !blocks.contains(&block) => {
                blocks.push(block);
                module.block_insts(block).nth(module.phis(block).count())
            }
            _ => module[inst].next().filter(|_| always_goes_on(module, inst)),
        };
    }
    false
}

/// The same for `undef`, which traps only where the value itself is used, and is looked for in its own block only.
fn is_soon_needed_whole(module: &Module, value: Value) -> bool {
    let first = match value {
        Value::Inst(inst) => module[inst].next(),
        Value::Arg(id) => module[module.function(module[id].function).blocks[0]].first(),
        _ => None,
    };
    let onward = |&inst: &InstId| module[inst].next().filter(|_| always_goes_on(module, inst));
    std::iter::successors(first, onward).take(MAX_SCAN - 1).any(|inst| {
        let mut operands = module.operands(inst).iter().enumerate();
        !matches!(module[inst].op, Op::Binary(_))
            && operands.any(|(index, &operand)| operand == value && traps(module, inst, index))
    })
}

pub(super) fn always_goes_on(module: &Module, inst: InstId) -> bool {
    match module[inst].op {
        Op::Call(_) => calls::always_returns(module, inst),
        Op::Store { .. } => !module[inst].flags.contains(Flags::VOLATILE),
        _ => true,
    }
}
