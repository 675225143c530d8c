//! Operations in which each lane of the result comes from the same lane of the operands.

use irpad_ir::{BinaryOp, Builder, Flags, Int, Module, Op, TypeId, Value, VpOp};

use super::length::is_all_true;
use super::{VpCall, rule};

/// Whether it may run on disabled lanes as they are. Their results are poison, which any value refines.
pub(crate) fn may_speculate(module: &mut Module, call: &VpCall) -> bool {
    match call.op() {
        VpOp::Binary(op) if op.is_division() => {
            let [dividend, divisor] = call.operands().map(|operand| module.uniform_int(operand));
            let Some(divisor) = divisor.filter(|divisor| !divisor.is_zero()) else { return false };
            let may_overflow = matches!(op, BinaryOp::SDiv | BinaryOp::SRem)
                && divisor.is_all_ones()
                && dividend.is_none_or(|dividend| dividend == Int::signed_min(dividend.bits()));
            !may_overflow
        }
        VpOp::FNeg | VpOp::Binary(_) | VpOp::Cast(_) | VpOp::ICmp | VpOp::FCmp => true,
        VpOp::Call(_) | VpOp::Select => true,
        _ => false,
    }
}

/// Drops the mask of a call that may be speculated, and with it any poison that the mask holds.
pub(super) fn enable_all_lanes(module: &mut Module, call: &mut VpCall) {
    if call.intrinsic.mask.is_some() {
        call.set_mask(module.int(module.type_of(call.mask()), -1));
    }
}

/// Whether dividing by one can overflow: in `i1`, one is minus one, and also the least value.
pub(crate) fn has_no_safe_divisor(module: &Module, call: &VpCall) -> bool {
    matches!(call.op(), VpOp::Binary(BinaryOp::SDiv | BinaryOp::SRem))
        && module.types.scalar(call.ty) == TypeId::I1
}

/// Where no divisor is safe, disabled lanes also divide zero.
pub(super) fn guard_dividend(b: &mut Builder, call: &mut VpCall) {
    if has_no_safe_divisor(b, call) {
        let zero = b.zero(call.ty);
        call.args[0] = fill_disabled(b, rule::SAFE_DIVIDEND, call, call.args[0], zero);
    }
}

/// Unless the call [may be speculated](may_speculate), its mask must already be clear past the EVL.
pub(crate) fn expand(b: &mut Builder, call: &VpCall) -> Value {
    (b.rule, b.fast_math) = (rule::UNPREDICATED, call.fast_math);
    let args = call.unpredicated_args();
    let (op, args) = match (call.op(), &call.comparison) {
        (VpOp::Binary(op), _) if op.is_division() => return expand_division(b, call, op),
        (VpOp::Call(name), _) => return b.intrinsic(name, call.overloads, args),
        (_, Some(comparison)) => (comparison.clone(), &args[..2]),
        (VpOp::Binary(op), _) => (Op::Binary(op), args),
        (VpOp::Cast(op), _) => (Op::Cast(op), args),
        (VpOp::FNeg, _) => (Op::FNeg, args),
        (VpOp::Select | VpOp::Merge, _) => (Op::Select, args),
        (op, _) => unreachable!("{op:?} is not lane-wise"),
    };
    b.make(op, Flags::empty(), call.ty, args)
}

/// Disabled lanes may hold a zero divisor, so they divide by one instead.
fn expand_division(b: &mut Builder, call: &VpCall, op: BinaryOp) -> Value {
    let [dividend, divisor] = call.operands();
    let one = b.int(call.ty, 1);
    let safe_divisor = fill_disabled(b, rule::SAFE_DIVISOR, call, divisor, one);
    b.binary(op, dividend, safe_divisor)
}

/// `vector`, with the lanes of `filler` where the mask is clear.
pub(super) fn fill_disabled(
    b: &mut Builder,
    rule: &'static str,
    call: &VpCall,
    vector: Value,
    filler: Value,
) -> Value {
    if is_all_true(b, call.mask()) {
        return vector;
    }
    // The call's fast-math flags promise nothing about disabled lanes.
    let resumed = (b.rule, b.fast_math);
    (b.rule, b.fast_math) = (rule, Flags::empty());
    let filled = b.select(call.mask(), vector, filler);
    (b.rule, b.fast_math) = resumed;
    filled
}
