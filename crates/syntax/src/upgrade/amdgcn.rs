//! Old intrinsics of AMD's GPUs.

use irpad_ir::{Atomic, AtomicOrdering, Flags, FloatKind, RmwOp, TypeId, Value};

use super::rule::{Rule, expanded, expanded_to, renamed};
use super::site::Site;

const FLAT_SPACE: u32 = 0;
const LOCAL_SPACE: u32 = 3;
const PRIVATE_SPACE: i64 = 5;

pub const RULES: &[Rule] = &[
    renamed("alignbit", "fshr", &[0]),
    renamed("ldexp.*", "ldexp", &[0, 2]),
    expanded("{atomic}.{inc,dec,cond.sub,csub}*", atomic),
    expanded("{ds,global.atomic,flat.atomic}.{fadd,fmin,fmax}*", atomic),
    expanded_to("wmma.i32.16x16x64.iu8*", "amdgcn.wmma.i32.16x16x64.iu8", unclamped)
        .when(|old| old.params.len() == 7),
    expanded_to("swmmac.i32.16x16x128.iu8*", "amdgcn.swmmac.i32.16x16x128.iu8", unclamped)
        .when(|old| old.params.len() == 8),
];

/// The arguments were the address and the value, and for some also an ordering, a scope and `volatile`.
fn atomic(site: &mut Site) -> Option<Value> {
    let op = match site.word(2) {
        "inc" => RmwOp::UIncWrap,
        "dec" => RmwOp::UDecWrap,
        "cond.sub" => RmwOp::USubCond,
        "csub" => RmwOp::USubSat,
        keyword => RmwOp::from_keyword(keyword)?,
    };
    let ordering = match site.immediate(2) {
        Some(2) => AtomicOrdering::Monotonic,
        Some(4) => AtomicOrdering::Acquire,
        Some(5) => AtomicOrdering::Release,
        Some(6) => AtomicOrdering::AcqRel,
        _ => AtomicOrdering::SeqCst,
    };
    let (address, mut value) = (site.arg(0)?, site.arg(1)?);
    if let Some(lanes) = site.lanes(site.ty).filter(|_| site.scalar(site.ty) == TypeId::I16) {
        let bfloat = site.float(FloatKind::BFloat);
        let ty = site.vector(bfloat, lanes)?;
        value = site.bitcast(value, ty)?;
    }
    let scope = Some(site.module_mut().names.intern("agent"));
    let result = site.atomic_rmw(op, address, value, Atomic { ordering, scope })?;
    if site.arg_count() > 4 && site.immediate(4) != Some(0) {
        site.module_mut()[result.as_inst()?].flags = Flags::VOLATILE;
    }

    let space = site.module().types.address_space(site.type_of(address))?;
    if space != LOCAL_SPACE {
        site.attach(result, "amdgpu.no.fine.grained.memory", &[]);
        if op == RmwOp::FAdd && site.ty == TypeId::FLOAT {
            site.attach(result, "amdgpu.ignore.denormal.mode", &[]);
        }
    }
    if space == FLAT_SPACE {
        site.attach(result, "noalias.addrspace", &[PRIVATE_SPACE, PRIVATE_SPACE + 1]);
    }
    site.bitcast(result, site.ty)
}

/// These gained a last argument that asks for clamping.
fn unclamped(site: &mut Site) -> Option<Value> {
    let mut args = site.args(..)?;
    args.push(site.zero(TypeId::I1));
    let call = site.call(site.successor, site.ty, &args)?;
    let (old, new) = (site.module()[site.old].clone(), &mut site.module_mut()[call.as_inst()?]);
    new.attachments = old.attachments;
    let (old, new) = (old.op.as_call()?, new.op.as_call_mut()?);
    (new.tail, new.convention, new.attributes) = (old.tail, old.convention, old.attributes.clone());
    Some(call)
}
