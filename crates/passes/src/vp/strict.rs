//! In a `strictfp` function the rounding mode may change and exception flags may be read. Float operations
//! must then be constrained intrinsics, and disabled lanes must raise nothing.

use irpad_ir::arith::Float;
use irpad_ir::intrinsics::{Catalog, Intrinsic};
use irpad_ir::{AttrKind, Builder, CastOp, Flags, InstId, Module, Op, TypeId, Value, VpOp};
use smallvec::SmallVec;

use super::lanewise::fill_disabled;
use super::length::restrict_mask;
use super::{VpCall, rule};

pub(crate) fn is_strict(module: &Module, inst: InstId) -> bool {
    let function = module.function_of(inst.into()).map(|function| module.function(function));
    function.is_some_and(|function| module.attributes.has(function.attributes.function, AttrKind::StrictFp))
}

/// The constrained form of a lane-wise operation. Those that only handle bits, such as `fneg`, have none.
pub(crate) fn constrained_form(op: VpOp) -> Option<Intrinsic> {
    let name = match op {
        VpOp::Binary(op) => op.keyword(),
        VpOp::Cast(op) if op != CastOp::Trunc => op.keyword(),
        VpOp::FCmp => "fcmp",
        VpOp::Call(name) => name.strip_prefix("llvm.")?,
        _ => return None,
    };
    Catalog::default().lookup(format!("llvm.experimental.constrained.{name}")).found()
}

/// Absent if the operation needs no constraint.
pub(super) fn expand(b: &mut Builder, call: &mut VpCall) -> Option<Value> {
    let form = constrained_form(call.op())?;
    restrict_mask(b, call);
    let args: SmallVec<[_; 3]> = call.unpredicated_args().iter().map(|&arg| harmless(b, call, arg)).collect();
    (b.rule, b.fast_math) = (rule::UNPREDICATED, call.fast_math);
    if !matches!(call.op(), VpOp::Call("llvm.lrint" | "llvm.llrint")) {
        return Some(constrained(b, form, call.ty, &args));
    }
    // Their constrained forms take no vectors. Out of range they give any value, but not poison.
    let steps = [VpOp::Call("llvm.rint"), VpOp::Cast(CastOp::FpToSi)].map(constrained_form);
    let float_type = b.type_of(args[0]);
    let rounded = constrained(b, steps[0]?, float_type, &args);
    let converted = constrained(b, steps[1]?, call.ty, &[rounded]);
    Some(b.make(Op::Freeze, Flags::empty(), call.ty, &[converted]))
}

/// An operand with one in its disabled lanes. Every operation on ones is exact.
fn harmless(b: &mut Builder, call: &VpCall, operand: Value) -> Value {
    let ty = b.type_of(operand);
    let one = match b.types.float_kind(b.types.scalar(ty)) {
        Some(kind) => b.float_constant(ty, Float::one(kind)),
        None if b.types.is_vector(ty) => b.int(ty, 1),
        None => return operand,
    };
    fill_disabled(b, rule::SAFE_OPERAND, call, operand, one)
}

/// Calls an intrinsic whose only overload is its result type `ty`; in strict mode, its constrained form.
pub(super) fn call_or_constrain(b: &mut Builder, name: &'static str, ty: TypeId, args: &[Value]) -> Value {
    match b.strict_fp.then(|| constrained_form(VpOp::Call(name))).flatten() {
        Some(form) => constrained(b, form, ty, args),
        None => b.intrinsic(name, &[ty], args),
    }
}

fn constrained(b: &mut Builder, form: Intrinsic, ty: TypeId, args: &[Value]) -> Value {
    // Only an operation that can round takes a rounding mode, which its signature shows.
    let modes = ["round.dynamic", "fpexcept.strict"].map(|text| b.add_metadata_string(text).into());
    let call = [&modes[..], &modes[1..]].into_iter().find_map(|modes| {
        let args = [args, modes].concat();
        let params: Vec<_> = args.iter().map(|&arg| b.type_of(arg)).collect();
        let signature = b.types.function(ty, &params, false);
        let function = b.declare_intrinsic_as(form, signature).ok()?;
        Some(b.call(function, &args))
    });
    call.expect("the types of the VP call suit its constrained form")
}
