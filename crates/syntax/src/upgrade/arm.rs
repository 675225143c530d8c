//! Old intrinsics of Arm and AArch64.

use irpad_ir::{CastOp, FloatKind, Lanes, TypeId, Value};

use super::rule::{Rule, adapted, convert, expanded, expanded_to, renamed};
use super::site::Site;

/// Those that both have.
pub const SHARED_RULES: &[Rule] = &[
    adapted("rbit*", "bitreverse", &[1], convert),
    adapted("thread.pointer", "thread.pointer", &[0], convert),
];

pub const ARM_RULES: &[Rule] = &[
    expanded_to("neon.bfdot.{v2f32.v8i8,v4f32.v16i8}", "arm.neon.bfdot", bfloat_dot).always(),
    adapted("neon.bfm{mla,lalb,lalt}.v4f32.v16i8", "arm.neon.bfm$1", &[], convert),
    adapted("neon.vclz.*", "ctlz", &[1], convert),
    adapted("neon.vcnt.*", "ctpop", &[1], convert),
    renamed("neon.vq{add,sub}{s,u}.*", "$2$1.sat", &[1]),
    renamed("neon.vrinta.*", "round", &[1]),
    renamed("neon.vrintn.*", "roundeven", &[1]),
    renamed("neon.vrintm.*", "floor", &[1]),
    renamed("neon.vrintp.*", "ceil", &[1]),
    renamed("neon.vrintx.*", "rint", &[1]),
    renamed("neon.vrintz.*", "trunc", &[1]),
    adapted("neon.vst{1,2,3,4,2lane,3lane,4lane}.v*", "arm.neon.vst$1", &[1, 2], convert).always(),
    renamed("mve.vrintn.v*", "roundeven", &[1]).always(),
    expanded("mve.vctp64", tail_predicate),
    expanded_to(
        "mve.{mull.int,vqdmull}.predicated.v2i64.v4i32.v4i1
         mve.{vldr.gather.base,vldr.gather.base.wb,vstr.scatter.base,vstr.scatter.base.wb}.predicated.v2i64.v2i64.v4i1
         mve.{vldr.gather.offset}.predicated.v2i64.{p0,p0i64}.v2i64.v4i1
         mve.{vstr.scatter.offset}.predicated.{p0,p0i64}.v2i64.v2i64.v4i1",
        "arm.mve.$1.predicated",
        two_lane_predicate,
    )
    .always(),
    expanded_to("cde.vcx{1,2,3}{q,qa}.predicated.v2i64.v4i1", "arm.cde.vcx$1$2.predicated", two_lane_predicate)
        .always(),
];

pub const AARCH64_RULES: &[Rule] = &[
    expanded_to("neon.bfdot.{v2f32.v8i8,v4f32.v16i8}", "aarch64.neon.bfdot", bfloat_dot).always(),
    adapted("neon.bfm{mla,lalb,lalt}.v4f32.v16i8", "aarch64.neon.bfm$1", &[], convert),
    renamed("neon.frintn*", "roundeven", &[1]),
    adapted("neon.rbit*", "bitreverse", &[1], convert),
    renamed("neon.addp*", "aarch64.neon.faddp", &[0]).when(|old| old.types.is_float_or_vector(old.ret)),
    expanded("neon.bfcvt{n2,n,}*", to_bfloat),
    adapted("sve.bf{dot,mlalb,mlalt}.lane", "$0.v2", &[], convert),
    expanded_to("sve.{fcvt,fcvtnt}.bf16f32", "$0.v2", to_scalable_bfloat),
    renamed("sve.addqv*", "aarch64.sve.faddqv", &[0, 2]).when(|old| old.types.is_float_or_vector(old.ret)),
    expanded_to("sve.ld{2,3,4} sve.ld{2,3,4}.nxv*", "aarch64.sve.ld$1.sret", load_tuple),
    adapted("sve.tuple.get*", "vector.extract", &[0, 1], |site| {
        let start = tuple_start(site, site.ty, site.immediate(1)?)?;
        site.call_successor(&[site.arg(0)?, start])
    }),
    adapted("sve.tuple.set*", "vector.insert", &[1, 3, 2], |site| {
        let start = tuple_start(site, site.type_of(site.arg(2)?), site.immediate(1)?)?;
        site.call_successor(&[site.arg(0)?, site.arg(2)?, start])
    }),
    adapted("sve.tuple.create{2,3,4}*", "vector.insert", &[0, 2], |site| {
        concatenate(site, site.arg_count(), |site, index| site.arg(index))
    }),
    renamed("sve.rev.nxv*", "vector.reverse", &[0]),
];

/// The factors were vectors of bytes.
fn bfloat_dot(site: &mut Site) -> Option<Value> {
    let bfloat = site.float(FloatKind::BFloat);
    let factors = site.vector(bfloat, site.lanes(site.ty)? * 2)?;
    let (a, b) = (site.bitcast(site.arg(1)?, factors)?, site.bitcast(site.arg(2)?, factors)?);
    let call = site.call(site.successor, site.ty, &[site.arg(0)?, a, b])?;
    site.inherit_name(call)
}

/// A predicate for 64-bit lanes had four lanes, and now has two.
fn recast_predicate(site: &mut Site, predicate: Value, lanes: u32) -> Option<Value> {
    let bits = site.call("arm.mve.pred.v2i", TypeId::I32, &[predicate])?;
    let ty = site.vector(TypeId::I1, lanes)?;
    site.call("arm.mve.pred.i2v", ty, &[bits])
}

fn tail_predicate(site: &mut Site) -> Option<Value> {
    let ty = site.vector(TypeId::I1, 2)?;
    let predicate = site.call("arm.mve.vctp64", ty, &[site.arg(0)?])?;
    site.copy_name(predicate);
    recast_predicate(site, predicate, 4)
}

fn two_lane_predicate(site: &mut Site) -> Option<Value> {
    let mut args = site.args(..)?;
    for arg in &mut args {
        if site.scalar(site.type_of(*arg)) == TypeId::I1 {
            *arg = recast_predicate(site, *arg, 2)?;
        }
    }
    let call = site.call(site.successor, site.ty, &args)?;
    Some(site.copy_name(call))
}

/// `bfcvtn` fills the low half of its result, and `bfcvtn2` the high half.
fn to_bfloat(site: &mut Site) -> Option<Value> {
    let bfloat = site.float(FloatKind::BFloat);
    let half = site.vector(bfloat, 4)?;
    let (low, high) = match site.word(1) {
        "n2" => (site.permute(site.arg(0)?, 0..4)?, site.cast(CastOp::FpTrunc, site.arg(1)?, half)?),
        "n" => (site.cast(CastOp::FpTrunc, site.arg(0)?, half)?, site.zero(half)),
        _ => return site.cast(CastOp::FpTrunc, site.arg(0)?, bfloat),
    };
    site.shuffle(low, high, 0..8)
}

/// The predicate had a lane for each result, and now has one for each source.
fn to_scalable_bfloat(site: &mut Site) -> Option<Value> {
    let [whole, new] =
        [16, 4].map(|min| site.module_mut().types.vector(TypeId::I1, Lanes { min, scalable: true }));
    let predicate = site.call("aarch64.sve.convert.to.svbool", whole, &[site.arg(1)?])?;
    let predicate = site.call("aarch64.sve.convert.from.svbool", new, &[predicate])?;
    let call = site.call(site.successor, site.ty, &[site.arg(0)?, predicate, site.arg(2)?])?;
    Some(site.copy_name(call))
}

/// A tuple was one long vector. This is the first lane of a member.
fn tuple_start(site: &mut Site, member: TypeId, index: u64) -> Option<Value> {
    let lanes = site.module().types.lanes(member)?.min;
    site.int(TypeId::I64, index.checked_mul(lanes.into())? as i64)
}

fn concatenate(
    site: &mut Site,
    count: usize,
    member: impl Fn(&mut Site, usize) -> Option<Value>,
) -> Option<Value> {
    let mut whole = site.poison(site.ty);
    for index in 0..count {
        let member = member(site, index)?;
        let start = tuple_start(site, site.type_of(member), index as u64)?;
        whole = site.call("vector.insert", site.ty, &[whole, member, start])?;
    }
    site.inherit_name(whole)
}

fn load_tuple(site: &mut Site) -> Option<Value> {
    let (count, predicate, lane) =
        (site.word(1).parse().ok()?, site.type_of(site.arg(0)?), site.scalar(site.ty));
    let types = &mut site.module_mut().types;
    let member = types.with_shape_of(predicate, lane);
    let ty = types.literal_struct(&vec![member; count], false);
    let members = site.call(site.successor, ty, &site.args(..)?)?;
    concatenate(site, count, |site, index| site.extract_value(members, index as u32))
}
