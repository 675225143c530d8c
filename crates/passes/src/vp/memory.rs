//! Loads and stores. Except for a first-fault load, the mask must already be clear past the EVL.

use irpad_ir::{Align, BinaryOp, Builder, CastOp, Module, TypeId, Value, VpOp};

use super::length::{is_all_true, lanes_below};
use super::{VpCall, rule};

/// The type of one lane in memory.
pub(crate) fn element_type(module: &Module, call: &VpCall) -> TypeId {
    module.types.scalar(stored(call).map_or(call.ty, |vector| module.type_of(vector)))
}

fn stored(call: &VpCall) -> Option<Value> {
    matches!(call.op(), VpOp::Store | VpOp::StridedStore | VpOp::Scatter).then(|| call.args[0])
}

fn address(call: &VpCall) -> Value {
    call.args[usize::from(stored(call).is_some())]
}

/// With every lane enabled it is a plain load or store, and otherwise a masked one.
pub(crate) fn expand_contiguous(b: &mut Builder, call: &VpCall) -> Value {
    (b.rule, b.fast_math) = (rule::MEMORY, call.fast_math);
    let (address, align) = (address(call), call.align(b));
    match stored(call) {
        _ if !is_all_true(b, call.mask()) => masked_access(b, call, address, align.unwrap_or(Align::ONE)),
        Some(vector) => b.store(vector, address, align),
        None => b.load(call.ty, address, align),
    }
}

/// A gather or a scatter. `default` is the alignment of each address, unless the call states one.
pub(crate) fn expand_indexed(b: &mut Builder, call: &VpCall, default: Align) -> Value {
    (b.rule, b.fast_math) = (rule::MEMORY, call.fast_math);
    let align = call.align(b).unwrap_or(default);
    masked_access(b, call, address(call), align)
}

/// A gather or a scatter, with lane `i` at `base + i * stride`.
pub(super) fn expand_strided(b: &mut Builder, call: &VpCall) -> Value {
    b.rule = rule::STRIDE;
    let (base, stride) = (address(call), call.args[call.intrinsic.mask_or_condition() - 1]);
    // The stride is signed, and its multiples may need more bits than it has.
    let space = b.types.address_space(b.type_of(base)).unwrap_or_default();
    let bits = b.layout().index_bits(space);
    let offset_type = b.types.int(bits);
    let grows = b.types.int_bits(b.type_of(stride)) < Some(bits);
    let stride = b.cast(if grows { CastOp::SExt } else { CastOp::Trunc }, stride, offset_type);
    let (indices, strides) = (b.lane_indices(call.lanes, offset_type), b.broadcast(call.lanes, stride));
    let offsets = b.binary(BinaryOp::Mul, indices, strides);
    let addresses = b.offset(TypeId::I8, base, offsets);

    // The attribute is on the base. It holds for other lanes only as far as the stride is known to keep it.
    let kept = b.as_int(stride).and_then(|stride| Align::new(1 << stride.trailing_zeros().min(32)));
    let align = call.align(b).min(kept).unwrap_or(Align::ONE);
    (b.rule, b.fast_math) = (rule::MEMORY, call.fast_math);
    masked_access(b, call, addresses, align)
}

/// It may stop after any lane, and only the first is sure to be readable. So it stops there.
pub(super) fn expand_first_fault_load(b: &mut Builder, call: &VpCall) -> Value {
    b.rule = rule::FIRST_LANE;
    let one = b.int(TypeId::I32, 1);
    let count = b.intrinsic("llvm.umin", &[TypeId::I32], &[call.evl(), one]);
    let (first, mask_type) = (lanes_below(b, call.lanes, count), b.type_of(call.mask()));
    let disabled = b.zero(mask_type);
    let mask = b.select(first, call.mask(), disabled);
    let (ty, align) = (b.types.member(call.ty, 0).expect("the loaded vector"), call.align(b));
    let vector = masked_load(b, ty, address(call), mask, align.unwrap_or(Align::ONE));
    let pair = b.poison(call.ty);
    let pair = b.insert_value(pair, vector, 0);
    b.insert_value(pair, count, 1)
}

/// `address` is one pointer, or a vector of them.
fn masked_access(b: &mut Builder, call: &VpCall, address: Value, align: Align) -> Value {
    let Some(vector) = stored(call) else { return masked_load(b, call.ty, address, call.mask(), align) };
    let overloads = [vector, address].map(|value| b.type_of(value));
    let name = if b.types.is_vector(overloads[1]) { "llvm.masked.scatter" } else { "llvm.masked.store" };
    let store = b.intrinsic(name, &overloads, &[vector, address, call.mask()]);
    b.align_argument(1, align);
    store
}

fn masked_load(b: &mut Builder, ty: TypeId, address: Value, mask: Value, align: Align) -> Value {
    let (address_type, disabled_lanes) = (b.type_of(address), b.poison(ty));
    let name = if b.types.is_vector(address_type) { "llvm.masked.gather" } else { "llvm.masked.load" };
    let load = b.intrinsic(name, &[ty, address_type], &[address, mask, disabled_lanes]);
    b.align_argument(0, align);
    load
}
