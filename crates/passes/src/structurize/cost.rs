//! Which instructions need no machine instruction. These are the common cases of LLVM's cost models.

use irpad_ir::{CastOp, Constant, DataLayout, InstId, Module, Op, TypeId, Value};
use irpad_target::{Arch, Triple};

use crate::displacement::Displacement;

pub(super) fn is_free(module: &Module, inst: InstId) -> bool {
    let (operands, ty, layout) = (module.operands(inst), module[inst].ty, module.layout());
    let arch = Triple::new(&module.triple).back_end();
    let is_amdgpu = arch == Some(Arch::AmdGcn);
    // There a vector is a row of 32-bit registers.
    let is_register = |vector: Value| {
        is_amdgpu && layout.size_in_bits(&module.types, module.types.scalar(module.type_of(vector))) >= 32
    };
    match module[inst].op {
        Op::ExtractValue(_) | Op::Freeze => true,
        Op::Cast(op) => is_free_cast(module, &layout, arch, op, [module.type_of(operands[0]), ty]),
        Op::GetElementPtr { source } => {
            operands[0].as_global().is_none()
                && Displacement::of(module, &layout, source, &operands[1..])
                    .is_some_and(|moved| is_addressing_mode(arch, &moved))
        }
        Op::ExtractElement | Op::InsertElement => {
            is_register(operands[0]) && operands[operands.len() - 1].is_constant()
        }
        Op::ShuffleVector => is_register(operands[0]) || is_identity(module, operands),
        Op::FNeg => is_amdgpu,
        _ => {
            is_amdgpu
                && module.called_intrinsic(inst).is_some_and(|intrinsic| intrinsic.name() == "llvm.fabs")
        }
    }
}

fn is_free_cast(
    module: &Module,
    layout: &DataLayout,
    arch: Option<Arch>,
    op: CastOp,
    [from, to]: [TypeId; 2],
) -> bool {
    let types = &module.types;
    let bits = |ty| layout.size_in_bits(types, ty);
    let is_native = |ty| types.int_bits(ty).is_some_and(|bits| layout.native_ints.contains(&bits));
    match op {
        CastOp::BitCast => from == to || arch.is_some() && types.is_vector(from) && types.is_vector(to),
        CastOp::Trunc => is_native(to),
        CastOp::ZExt => arch.is_some() && [from, to] == [TypeId::I32, TypeId::I64],
        CastOp::PtrToInt => is_native(to) && bits(to) >= bits(from),
        CastOp::IntToPtr => is_native(from) && bits(from) <= bits(to),
        CastOp::AddrSpaceCast => arch == Some(Arch::AmdGcn),
        _ => false,
    }
}

/// Whether a load or a store can add this to a register by itself.
fn is_addressing_mode(arch: Option<Arch>, moved: &Displacement) -> bool {
    let (offset, stride) = match moved.strides[..] {
        [] => (moved.offset, 0),
        [(_, stride)] => (moved.offset, stride),
        _ => return false,
    };
    match arch {
        None => offset == 0 && stride <= 1,
        Some(Arch::X86 | Arch::X86_64) => {
            i32::try_from(offset).is_ok() && matches!(stride, 0 | 1 | 2 | 4 | 8)
        }
        Some(Arch::RiscV32 | Arch::RiscV64) => stride == 0 && (-2048..2048).contains(&offset),
        // Small offsets fit in most others.
        Some(_) => stride == 0 && (0..4096).contains(&offset),
    }
}

fn is_identity(module: &Module, operands: &[Value]) -> bool {
    let Some(Constant::Aggregate(mask)) = module.constant(operands[2]) else { return false };
    module.types.lanes(module.type_of(operands[0])) == module.types.lanes(module.type_of(operands[2]))
        && mask.iter().zip(0..).all(|(&lane, index)| module.as_u64(lane).is_none_or(|lane| lane == index))
}
