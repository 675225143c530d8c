//! The explicit vector length (EVL), and masks that stand for it.

use irpad_ir::{BinaryOp, Builder, Constant, Flags, IntPredicate, Lanes, Module, Op, TypeId, Value};

use super::{VpCall, rule};

/// Whether the EVL plainly leaves no lane out: a constant, or `vscale` times one, in that order.
pub(crate) fn covers_all_lanes(module: &Module, call: &VpCall) -> bool {
    let is_enough = |value| module.as_u64(value).is_some_and(|count| count >= call.lanes.min.into());
    let is_vscale = |value: Value| {
        let callee = value.as_inst().and_then(|inst| module.called_intrinsic(inst));
        callee.is_some_and(|callee| callee.name() == "llvm.vscale")
    };
    match defined_as(module, call.evl(), Op::Binary(BinaryOp::Mul)) {
        _ if !call.lanes.scalable => is_enough(call.evl()),
        Some(&[vscale, factor]) => is_vscale(vscale) && is_enough(factor),
        _ => call.lanes.min == 1 && is_vscale(call.evl()),
    }
}

/// Whether a mask is a splat of `true`, as a constant or as the two instructions that make a splat.
pub(crate) fn is_all_true(module: &Module, mask: Value) -> bool {
    let lane = match module.constant(mask) {
        Some(&Constant::Splat(lane)) => Some(lane),
        _ => broadcast_lane(module, mask),
    };
    lane.and_then(|lane| module.as_u64(lane)) == Some(1)
}

fn broadcast_lane(module: &Module, vector: Value) -> Option<Value> {
    let &[source, _, choice] = defined_as(module, vector, Op::ShuffleVector)? else { return None };
    let &[_, lane, index] = defined_as(module, source, Op::InsertElement)? else { return None };
    let is_first = |value: &Value| module.is_zero(*value) || module.is_undef_or_poison(*value);
    let takes_first = match module.constant(choice)? {
        Constant::Aggregate(choices) => choices.iter().all(is_first),
        _ => is_first(&choice),
    };
    (takes_first && module.is_zero(index)).then_some(lane)
}

/// The operands of `value`, if it is an instruction of this kind.
fn defined_as(module: &Module, value: Value, op: Op) -> Option<&[Value]> {
    value.as_inst().filter(|&inst| module[inst].op == op).map(|inst| module.operands(inst))
}

/// The mask of the lanes whose index is below `count`, an `i32`.
pub(crate) fn lanes_below(b: &mut Builder, lanes: Lanes, count: Value) -> Value {
    if lanes.scalable {
        let (ty, first) = (b.types.vector(TypeId::I1, lanes), b.zero(TypeId::I32));
        return b.intrinsic("llvm.get.active.lane.mask", &[ty, TypeId::I32], &[first, count]);
    }
    let counts = b.broadcast(lanes, count);
    let indices = b.lane_indices(lanes, TypeId::I32);
    b.icmp(IntPredicate::Ult, indices, counts)
}

/// How many lanes there are when the function runs, as an `i32`.
pub(crate) fn lane_count(b: &mut Builder, lanes: Lanes) -> Value {
    let least = b.int(TypeId::I32, lanes.min.into());
    if !lanes.scalable {
        return least;
    }
    let vscale = b.intrinsic("llvm.vscale", &[TypeId::I32], &[]);
    b.named(vscale, "vscale");
    let count = b.make(Op::Binary(BinaryOp::Mul), Flags::NUW, TypeId::I32, &[vscale, least]);
    b.named(count, "scalable_size")
}

/// Clears the mask past the EVL. The mask may be poison there, which `select` stops and `and` would not.
pub(super) fn restrict_mask(b: &mut Builder, call: &mut VpCall) {
    if covers_all_lanes(b, call) {
        return;
    }
    b.rule = rule::LENGTH_TO_MASK;
    let mut enabled = lanes_below(b, call.lanes, call.evl());
    if !is_all_true(b, call.mask()) {
        b.rule = rule::JOIN_MASKS;
        let ty = b.type_of(enabled);
        let disabled = b.zero(ty);
        enabled = b.select(enabled, call.mask(), disabled);
    }
    call.set_mask(enabled);
}
