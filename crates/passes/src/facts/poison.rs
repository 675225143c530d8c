//! Values that cannot be poison, or `undef`: by how they are made, or because that would be undefined behaviour.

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

/// What a proof rules out. LLVM's `UndefPoisonKind`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    Poison,
    Undef,
}

/// LLVM's `isGuaranteedNotToBeUndefOrPoison`. With a `place`, the branches that lead to that block count as
/// evidence too.
pub(crate) fn is_never(
    flaw: Flaw,
    module: &Module,
    value: Value,
    place: Option<(&Dominators, BlockId)>,
) -> bool {
    let (tree, block) = place.unzip();
    Proof { flaw, module, tree, steps_left: MAX_STEPS }.holds(value, block, 0)
}

struct Proof<'a> {
    flaw: Flaw,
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
            || would_make_program_undefined(self.flaw, module, value)
            || at.is_some_and(|block| self.was_branched_on(value, block))
    }

    fn step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn holds_of_constant(&mut self, value: Value, constant: &Constant, depth: u32) -> bool {
        let (module, ty) = (self.module, self.module.type_of(value));
        let flawed = if self.flaw == Flaw::Poison { &Constant::Poison } else { &Constant::Undef };
        match constant {
            Constant::Poison | Constant::Undef | Constant::Int(_) | Constant::Float(_) => constant != flawed,
            Constant::Expr(expr) => {
                (expr.in_range.is_none()
                    && !may_create(self.flaw, module, &expr.op, expr.flags, &expr.operands))
                    && expr.operands.iter().all(|&operand| self.holds(operand, None, depth + 1))
            }
            _ if module.types.is_vector(ty) => {
                let mut lanes = constant.operands().iter().filter_map(|&lane| module.constant(lane));
                lanes.all(|lane| lane != flawed && !matches!(lane, Constant::Expr(_)))
            }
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
                !call_may_create(self.flaw, module, inst)
                    && module.call_args(inst).iter().all(|&arg| self.holds(arg, at, depth + 1))
            }
            _ if may_create(self.flaw, module, op, flags, operands) => false,
            Op::Phi => (module.incoming(inst))
                .all(|(value, from)| value == inst.into() || self.holds(value, Some(from), depth + 1)),
            _ => operands.iter().all(|&operand| self.holds(operand, at, depth + 1)),
        }
    }

    /// Whether a block above `block` ends by testing `value`, or something computed straight from it.
    fn was_branched_on(&mut self, value: Value, block: BlockId) -> bool {
        let (flaw, module, Some(tree)) = (self.flaw, self.module, self.tree) else { return false };
        let is_branch_above = |inst: InstId| {
            matches!(module[inst].op, Op::Br | Op::Switch)
                && module[inst].block().is_some_and(|above| above != block && tree.dominates(above, block))
        };
        let users = module.uses(value).flat_map(|direct| {
            let passes_on = flaw == Flaw::Poison && passes_poison_on(module, direct.user, direct.index);
            let further = module.uses(direct.user.into()).take_while(move |_| passes_on);
            [direct].into_iter().chain(further)
        });
        users.take_while(|_| self.step()).any(|found| is_branch_above(found.user))
    }
}

/// Whether the result can have the flaw when no operand has. LLVM's `canCreateUndefOrPoison`.
fn may_create(flaw: Flaw, module: &Module, op: &Op, flags: Flags, operands: &[Value]) -> bool {
    let harmless = Flags::FAST - Flags::NNAN - Flags::NINF;
    let is_below = |value: Value, limit: u64| {
        let lanes = module.constant(value).map_or(&[][..], Constant::operands);
        let is_small = |&lane: &Value| module.as_u64(lane).is_some_and(|number| number < limit);
        module.is_zero(value) || is_small(&value) || !lanes.is_empty() && lanes.iter().all(is_small)
    };
    let Some(first_type) = operands.first().map(|&first| module.type_of(first)) else { return true };
    let lane_count = module.types.lanes(first_type).map_or(0, |lanes| lanes.min.into());
    let is_in_range = match op {
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
            is_below(operands[1], module.types.primitive_bits(module.types.scalar(first_type)))
        }
        Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast) => false,
        Op::ExtractElement => is_below(operands[1], lane_count),
        Op::InsertElement => is_below(operands[2], lane_count),
        Op::ShuffleVector => is_below(operands[2], u64::MAX),
        Op::Binary(_) | Op::Cast(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Phi => true,
        Op::GetElementPtr { .. } | Op::ExtractValue(_) | Op::InsertValue(_) => true,
        _ => return true,
    };
    flaw == Flaw::Poison && !(is_in_range && harmless.contains(flags))
}

fn call_may_create(flaw: Flaw, module: &Module, call: InstId) -> bool {
    let is_total = match intrinsic_name(module, call) {
        "abs" | "ctlz" | "cttz" => flaw == Flaw::Undef || module.is_zero(module.call_args(call)[1]),
        _ => calls::has(module, call, AttrKind::NoCreateUndefOrPoison),
    };
    let has_promise = module[call].flags.intersects(Flags::NNAN | Flags::NINF)
        || module[call].attachments.get(MdKind::RANGE).is_some()
        || value_attribute(module, call.into(), AttrKind::Range).is_some();
    !is_total || flaw == Flaw::Poison && has_promise
}

/// Whether poison in this operand makes the result poison. LLVM's `propagatesPoison`, which knows no VP intrinsic.
pub(crate) fn passes_poison_on(module: &Module, inst: InstId, index: usize) -> bool {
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

/// Whether the flaw in this operand is undefined behaviour.
fn must_not_be(flaw: Flaw, module: &Module, inst: InstId, index: usize) -> bool {
    match &module[inst].op {
        Op::Load { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::Br | Op::Switch => index == 0,
        Op::Store { .. } => index == 1,
        Op::Binary(op) => flaw == Flaw::Poison && op.is_division() && index == 1,
        Op::Ret => module.function_of(inst.into()).is_some_and(|function| {
            module.attributes.has(module.function(function).attributes.ret, AttrKind::NoUndef)
        }),
        Op::Call(_) | Op::Invoke(_) => {
            index + 1 == module.operands(inst).len()
                || DEFINED.iter().any(|&kind| module.call_argument_has(inst, index, kind))
        }
        _ => false,
    }
}

/// Whether the code that is sure to run right after `value` would be undefined, if that had the flaw. LLVM's
/// `programUndefinedIfUndefOrPoison`: an `undef` counts only where the value itself is used, in its own block.
fn would_make_program_undefined(flaw: Flaw, module: &Module, value: Value) -> bool {
    let (mut next, mut blocks) = match value {
        Value::Inst(inst) => (module[inst].next(), Vec::from_iter(module[inst].block())),
        Value::Arg(id) => {
            let entry = module.function(module[id].function).blocks[0];
            (module[entry].first(), vec![entry])
        }
        _ => return false,
    };
    let (is_poison, mut flawed) = (flaw == Flaw::Poison, vec![value]);
    for _ in 1..MAX_SCAN {
        let Some(inst) = next else { break };
        let operands = module.operands(inst).iter().enumerate();
        let mut hit = operands.filter(|(_, operand)| flawed.contains(operand)).map(|(index, _)| index);
        if hit.clone().any(|index| must_not_be(flaw, module, inst, index)) {
            return true;
        }
        if is_poison && hit.any(|index| passes_poison_on(module, inst, index)) {
            flawed.push(inst.into());
        }
        next = match (&module[inst].op, module.operands(inst)) {
            (Op::Br, &[Value::Block(block)]) if is_poison && !blocks.contains(&block) => {
                blocks.push(block);
                module.block_insts(block).nth(module.phis(block).count())
            }
            _ => module[inst].next().filter(|_| always_goes_on(module, inst)),
        };
    }
    false
}

pub(super) fn always_goes_on(module: &Module, inst: InstId) -> bool {
    match module[inst].op {
        Op::Call(_) => calls::always_returns(module, inst),
        Op::Store { .. } => !module[inst].flags.contains(Flags::VOLATILE),
        _ => true,
    }
}
