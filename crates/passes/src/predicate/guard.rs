//! What it takes for an instruction to be harmless when its block would not have run.

use irpad_ir::{
    Align, AttrKind, Attribute, BinaryOp, Builder, Flags, InstId, Lanes, MdKind, Module, Op, TypeId, Value,
};

use super::{Obstacle, refuse};
use crate::facts::calls::{self, intrinsic_name};
use crate::vp::rule;

/// A poison or invalid value with one of these attributes is undefined behaviour, even if nothing uses it.
const BINDING: [AttrKind; 3] =
    [AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    /// At worst it gives poison, which no blend chooses.
    None,
    SafeDivisor,
    MaskedAccess(Align),
    /// It only helps optimizers, and may not hold on other ways.
    DropHint,
    /// A lifetime marker. Those of one stack slot only make sense together.
    DropLifetime,
}

pub(super) fn needed(module: &Module, inst: InstId) -> Result<Guard, Obstacle> {
    use Op::*;
    Ok(match module[inst].op {
        Binary(op) if op.is_division() && may_trap(module, inst, op) => Guard::SafeDivisor,
        Load { align, atomic } | Store { align, atomic } => {
            if atomic.is_some() || module[inst].flags.contains(Flags::VOLATILE) {
                return refuse("a volatile or atomic access has no masked form", Some(inst));
            }
            if !can_mask(module, inst) {
                return refuse("an access of this type has no masked form", Some(inst));
            }
            Guard::MaskedAccess(align)
        }
        Call(_) => match intrinsic_name(module, inst) {
            "assume" | "experimental.noalias.scope.decl" | "donothing" => Guard::DropHint,
            "lifetime.start" | "lifetime.end" => Guard::DropLifetime,
            _ if is_harmless_call(module, inst) => Guard::None,
            _ => return refuse("a call may have effects that no mask switches off", Some(inst)),
        },
        FNeg | Binary(_) | Cast(_) | ICmp(_) | FCmp(_) | GetElementPtr { .. } | Select | Freeze | Phi => {
            Guard::None
        }
        ExtractElement | InsertElement | ShuffleVector | ExtractValue(_) | InsertValue(_) => Guard::None,
        Br | Switch | Ret | Unreachable => Guard::None,
        ref op => return refuse(format!("'{}' has no masked form", op.keyword()), Some(inst)),
    })
}

/// Whether it computes a value from its operands alone, and can run anywhere.
pub(super) fn is_pure(module: &Module, inst: InstId) -> bool {
    let op = &module[inst].op;
    *op != Op::Phi && !op.is_terminator() && matches!(needed(module, inst), Ok(Guard::None))
}

fn may_trap(module: &Module, division: InstId, op: BinaryOp) -> bool {
    let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    module.as_int(module.operands(division)[1]).is_none_or(|by| by.is_zero() || is_signed && by.is_all_ones())
}

/// The address of a load or a store, and the type that it moves.
pub(super) fn access(module: &Module, inst: InstId) -> (Value, TypeId) {
    match *module.operands(inst) {
        [stored, address] => (address, module.type_of(stored)),
        ref operands => (operands[0], module[inst].ty),
    }
}

pub(super) fn fits_a_lane(module: &Module, ty: TypeId) -> bool {
    module.types.is_int(ty) || module.types.is_float(ty) || module.types.is_pointer(ty)
}

fn can_mask(module: &Module, inst: InstId) -> bool {
    let (address, ty) = access(module, inst);
    let is_register = match address {
        Value::Arg(argument) => module.argument_has(argument, AttrKind::SwiftError),
        Value::Inst(slot) => module[slot].flags.contains(Flags::SWIFTERROR),
        _ => false,
    };
    let lane = module.types.scalar(ty);
    let shares_bytes = lane != ty && !module.types.primitive_bits(lane).is_multiple_of(8);
    fits_a_lane(module, lane) && !shares_bytes && !is_register
}

/// VP intrinsics count as speculatable, yet an EVL past the last lane is undefined behaviour.
fn is_harmless_call(module: &Module, call: InstId) -> bool {
    let (Some(site), Some(callee)) = (module[call].op.as_call(), module.called_function(call)) else {
        return false;
    };
    let binds = |&set| BINDING.iter().any(|&kind| module.attributes.has(set, kind));
    module.called_intrinsic(call).is_some()
        && calls::has(module, call, AttrKind::Speculatable)
        && !calls::has(module, call, AttrKind::Convergent)
        && !module.touches_memory(call)
        && module.vp_callee(call).is_none()
        && site.bundles.is_empty()
        && site.tail != Some(irpad_ir::TailKind::MustTail)
        && !module.function(callee).attributes.params.iter().any(binds)
}

/// Takes away the promises that held only where an instruction used to run.
pub(super) fn forget_promises(module: &mut Module, inst: InstId) {
    module[inst].attachments.remove(MdKind::NOUNDEF);
    let Some(mut list) = module[inst].op.as_call().map(|call| call.attributes.clone()) else { return };
    let holds_anywhere = |attribute: &Attribute| attribute.kind().is_none_or(|kind| !BINDING.contains(&kind));
    for set in list.params.iter_mut().chain([&mut list.ret]) {
        *set = module.attributes.retain(*set, holds_anywhere);
    }
    module[inst].op.as_call_mut().expect("a call").attributes = list;
}

/// Moves an instruction to the builder's place, where it takes effect only if `mask` is set.
pub(super) fn move_guarded(b: &mut Builder, inst: InstId, mask: Value) {
    b.source = inst;
    match needed(b, inst) {
        Ok(Guard::MaskedAccess(align)) => return mask_access(b, inst, mask, align),
        Ok(Guard::DropHint) => return b.erase_inst(inst),
        Ok(Guard::DropLifetime) => return drop_lifetime(b, inst),
        Ok(Guard::SafeDivisor) => guard_division(b, inst, mask),
        _ => forget_promises(b, inst),
    }
    let place = b.anchor();
    Module::move_before(b, place, inst);
}

/// Erases a marker and all others of its stack slot, which then lives as long as the function runs.
fn drop_lifetime(module: &mut Module, marker: InstId) {
    let users = module.uses(module.call_args(marker)[0]).map(|found| found.user);
    for marker in
        Vec::from_iter(users.filter(|&user| calls::is_lifetime_marker(module, user)).chain([marker]))
    {
        module.erase_inst(marker);
    }
}

fn guard_division(b: &mut Builder, division: InstId, mask: Value) {
    let ty = b[division].ty;
    let mut fill = |rule, position, filler| {
        b.rule = rule;
        let (operand, filler) = (b.operands(division)[position], b.int(ty, filler));
        let safe = b.select(mask, operand, filler);
        b.set_operand(division, position, safe);
        b.types.scalar(ty) == TypeId::I1
    };
    // In `i1`, one is also minus one, and dividing it by itself overflows.
    if fill(rule::SAFE_DIVISOR, 1, 1) {
        fill(rule::SAFE_DIVIDEND, 0, 0);
    }
}

/// A scalar is accessed as a vector of one lane.
fn mask_access(b: &mut Builder, inst: InstId, mask: Value, align: Align) {
    b.rule = rule::MEMORY;
    let (address, ty) = access(b, inst);
    let (vector, mask) = match b.types.lanes(ty) {
        Some(lanes) => (ty, b.broadcast(lanes, mask)),
        None => (b.types.vector(ty, ONE_LANE), one_lane(b, mask)),
    };
    let overloads = [vector, b.type_of(address)];
    if let &[stored, _] = b.operands(inst) {
        let stored = if vector == ty { stored } else { one_lane(b, stored) };
        b.intrinsic("llvm.masked.store", &overloads, &[stored, address, mask]);
        b.align_argument(1, align);
    } else {
        let (disabled, first) = (b.poison(vector), b.zero(TypeId::I64));
        let loaded = b.intrinsic("llvm.masked.load", &overloads, &[address, mask, disabled]);
        b.align_argument(0, align);
        let loaded = if vector == ty { loaded } else { b.extract_element(loaded, first) };
        b.take_name(loaded, inst.into());
        b.replace_all_uses(inst.into(), loaded);
    }
    b.erase_inst(inst);
}

const ONE_LANE: Lanes = Lanes { min: 1, scalable: false };

fn one_lane(b: &mut Builder, lane: Value) -> Value {
    let ty = b.type_of(lane);
    let ty = b.types.vector(ty, ONE_LANE);
    let (blank, first) = (b.poison(ty), b.zero(TypeId::I64));
    b.insert_element(blank, lane, first)
}
