//! From a vector to a scalar. The mask must already be clear past the EVL.

use irpad_ir::arith::Float;
use irpad_ir::{Builder, Flags, FloatKind, Int, IntPredicate, Module, Op, Reduction, TypeId, Value, VpOp};

use super::lanewise::fill_disabled;
use super::{VpCall, rule, strict};

/// Disabled lanes get a value that changes nothing; then all lanes are reduced, and the start value joins in.
pub(crate) fn expand_reduction(b: &mut Builder, call: &VpCall, reduction: Reduction) -> Value {
    (b.rule, b.fast_math) = (rule::REDUCTION, call.fast_math);
    let [start, vector] = call.operands();
    let (name, ty) = (reduction.intrinsic(), b.type_of(vector));
    let neutral = neutral_element(b, reduction, call.ty, call.fast_math);
    let neutrals = b.splat(ty, neutral);
    let vector = fill_disabled(b, rule::NEUTRAL_ELEMENT, call, vector, neutrals);
    // Float sums and products depend on their order, so these take the start value first.
    if matches!(reduction, Reduction::FAdd | Reduction::FMul) {
        return b.intrinsic(name, &[ty], &[start, vector]);
    }
    let operands = [b.intrinsic(name, &[ty], &[vector]), start];
    match reduction.step() {
        VpOp::Binary(op) => b.binary(op, operands[0], start),
        VpOp::Call(step) => strict::call_or_constrain(b, step, call.ty, &operands),
        op => unreachable!("{op:?} joins no two values"),
    }
}

fn neutral_element(module: &mut Module, reduction: Reduction, ty: TypeId, fast_math: Flags) -> Value {
    use Reduction::*;
    if let Some(kind) = module.types.float_kind(ty) {
        return module.float_constant(ty, neutral_float(reduction, kind, fast_math));
    }
    let bits = module.types.primitive_bits(ty) as u32;
    module.int_constant(match reduction {
        Mul => Int::new(bits, 1),
        And | UMin => Int::all_ones(bits),
        SMax => Int::signed_min(bits),
        SMin => Int::signed_max(bits),
        _ => Int::new(bits, 0),
    })
}

/// A value that the flags rule out would make the result poison, so the next best stands in.
fn neutral_float(reduction: Reduction, kind: FloatKind, fast_math: Flags) -> Float {
    use Reduction::*;
    let extreme = match reduction {
        FAdd => return Float::zero(kind).with_sign(!fast_math.contains(Flags::NSZ)),
        FMul => return Float::one(kind),
        FMax | FMin if !fast_math.contains(Flags::NNAN) => Float::quiet_nan(kind),
        _ if !fast_math.contains(Flags::NINF) => Float::infinity(kind),
        _ => Float::largest(kind),
    };
    extreme.with_sign(matches!(reduction, FMax | FMaximum))
}

/// An enabled lane that is set offers its index, any other lane offers the EVL, and the least offer wins.
pub(super) fn expand_count(b: &mut Builder, call: &VpCall) -> Value {
    b.rule = rule::COUNT;
    let [vector] = call.operands();
    let (ty, mask_type) = (b.type_of(vector), b.type_of(call.mask()));
    let (zero, clear) = (b.zero(ty), b.zero(mask_type));
    let is_set = if ty == mask_type { vector } else { b.icmp(IntPredicate::Ne, vector, zero) };
    let counts = fill_disabled(b, rule::COUNT, call, is_set, clear);
    // Poison in a lane after the first set one must not spread to the result.
    let counts = b.make(Op::Freeze, Flags::empty(), mask_type, &[counts]);
    let (indices, evl) = (b.lane_indices(call.lanes, TypeId::I32), b.broadcast(call.lanes, call.evl()));
    let offers = b.select(counts, indices, evl);
    let offers_type = b.type_of(offers);
    let least = b.intrinsic(Reduction::UMin.intrinsic(), &[offers_type], &[offers]);
    b.resize(least, call.ty)
}
