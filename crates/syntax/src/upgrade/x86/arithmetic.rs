//! Arithmetic, logic and comparisons, lane by lane.

use irpad_ir::{BinaryOp, CastOp, IntPredicate, TypeId, Value};

use super::mask;
use crate::upgrade::rule::{Rule, expanded, expanded_to, forward};
use crate::upgrade::site::Site;

pub const RULES: &[Rule] = &[
    expanded("{sse,sse2}.{add,sub,mul,div}.s{s,d}", scalar_float),
    expanded_to("avx512.mask.{add,sub,mul,div,max,min}.p{s,d}.512", "x86.avx512.$1.p$2.512", |site| {
        let result = site.call(site.successor, site.ty, &[site.arg(0)?, site.arg(1)?, site.arg(4)?])?;
        mask::apply(site, result, 2)
    }),
    expanded("avx512.mask.{add,sub,mul,div}.p*", |site| binary(site, float_op(site.word(1))?)),
    expanded("avx512.mask.p{add,sub}.* avx512.mask.p{mul}l.*", |site| {
        binary(site, BinaryOp::from_keyword(site.word(1))?)
    }),
    expanded("avx512.mask.{,p}{and,or,xor}{,n}.*", bitwise),
    expanded("{sse,sse2}.sqrt.s{s,d}", |site| {
        let low = site.first_lane(site.arg(0)?)?;
        let root = site.call("sqrt", site.type_of(low), &[low])?;
        site.with_first_lane(site.arg(0)?, root)
    }),
    expanded_to("{sse,sse2,avx}.sqrt.p*", "sqrt", forward),
    expanded_to("avx512.mask.sqrt.p*", "x86.avx512.sqrt.p$1", |site| {
        let result = match mask::special_rounding(site, 3) {
            Some(rounding) => site.call(site.successor, site.ty, &[site.arg(0)?, rounding])?,
            None => site.call("sqrt", site.ty, &[site.arg(0)?])?,
        };
        mask::apply(site, result, 1)
    }),
    expanded_to("ssse3.pabs.{b,w,d}.128 {avx2,avx512.mask}.pabs.*", "abs", unary_without_poison),
    expanded_to("avx512.mask.lzcnt.*", "ctlz", unary_without_poison),
    expanded_to("{sse2,sse41,avx2,avx512.mask}.p{max,min}{s,u}*", "$3$2", binary_intrinsic),
    expanded_to("{sse2,avx2,avx512,avx512.mask}.p{add,sub}s.*", "s$2.sat", binary_intrinsic),
    expanded_to("{sse2,avx2,avx512.mask}.p{add,sub}us.*", "u$2.sat", binary_intrinsic),
    expanded("{sse2,avx2,avx512,avx512.mask}.pmul{,u}.dq* {sse41}.pmul{}dq", multiply_low_halves),
    expanded_to("xop.vprot* {avx512,avx512.mask}.prol*", "fshl", rotate),
    expanded_to("{avx512,avx512.mask}.pror*", "fshr", rotate),
    expanded_to("avx512{}.vpsh{l,r}d.* avx512.mask{,z}.vpsh{l,r}d*", "fsh$2", shift_pair),
    expanded("{sse2,avx2}.pcmp{eq,gt}.*", |site| {
        let predicate = if site.is(2, "eq") { IntPredicate::Eq } else { IntPredicate::Sgt };
        let result = site.icmp(predicate, site.arg(0)?, site.arg(1)?)?;
        site.cast(CastOp::SExt, result, site.ty)
    }),
    expanded("xop.vpcom{,lt,le,gt,ge,eq,ne,false,true}{,u}{b,w,d,q}", xop_compare),
    expanded("xop.vpcmov{,.256}", |site| {
        let inverse = site.not(site.arg(2)?)?;
        let first = site.binary(BinaryOp::And, site.arg(0)?, site.arg(2)?)?;
        let second = site.binary(BinaryOp::And, site.arg(1)?, inverse)?;
        site.binary(BinaryOp::Or, first, second)
    }),
    expanded("sse42.crc32.64.8", |site| {
        let sum = site.call_converting("x86.sse42.crc32.32.8", &site.args(..)?)?;
        site.cast(CastOp::ZExt, sum, site.ty)
    }),
];

fn float_op(name: &str) -> Option<BinaryOp> {
    BinaryOp::from_keyword(&format!("f{name}"))
}

fn scalar_float(site: &mut Site) -> Option<Value> {
    let (a, b) = (site.extract(site.arg(0)?, TypeId::I32, 0)?, site.extract(site.arg(1)?, TypeId::I32, 0)?);
    let result = site.binary(float_op(site.word(2))?, a, b)?;
    site.insert(site.arg(0)?, result, TypeId::I32, 0)
}

fn binary(site: &mut Site, op: BinaryOp) -> Option<Value> {
    let result = site.binary(op, site.arg(0)?, site.arg(1)?)?;
    mask::apply(site, result, 2)
}

fn binary_intrinsic(site: &mut Site) -> Option<Value> {
    let result = site.call(site.successor, site.ty, &site.args(..2)?)?;
    mask::apply(site, result, 2)
}

fn unary_without_poison(site: &mut Site) -> Option<Value> {
    let no = site.zero(TypeId::I1);
    let result = site.call(site.successor, site.ty, &[site.arg(0)?, no])?;
    mask::apply(site, result, 1)
}

/// The operands may be floats. An `n` inverts the first.
fn bitwise(site: &mut Site) -> Option<Value> {
    let bits = site.lane_bits()?;
    let lane = site.module_mut().types.int(bits);
    let ty = site.vector(lane, site.lanes(site.ty)?)?;
    let mut a = site.bitcast(site.arg(0)?, ty)?;
    if site.is(3, "n") {
        a = site.not(a)?;
    }
    let b = site.bitcast(site.arg(1)?, ty)?;
    let result = site.binary(BinaryOp::from_keyword(site.word(2))?, a, b)?;
    let result = site.bitcast(result, site.ty)?;
    mask::apply(site, result, 2)
}

fn multiply_low_halves(site: &mut Site) -> Option<Value> {
    let (a, b) = (site.bitcast(site.arg(0)?, site.ty)?, site.bitcast(site.arg(1)?, site.ty)?);
    let (half, low_bits) = (site.int(site.ty, 32)?, site.int(site.ty, u32::MAX.into())?);
    let mut extend = |value| match site.word(2) {
        "u" => site.binary(BinaryOp::And, value, low_bits),
        _ => site.binary(BinaryOp::Shl, value, half).and_then(|high| site.binary(BinaryOp::AShr, high, half)),
    };
    let (a, b) = (extend(a)?, extend(b)?);
    let product = site.binary(BinaryOp::Mul, a, b)?;
    mask::apply(site, product, 2)
}

/// The distance is a vector, or one number for all lanes.
fn funnel_shift(site: &mut Site, high: Value, low: Value, mut distance: Value) -> Option<Value> {
    if site.type_of(distance) != site.ty {
        let lane = site.coerce(distance, site.scalar(site.ty), CastOp::ZExt)?;
        distance = site.splat(lane)?;
    }
    site.call(site.successor, site.ty, &[high, low, distance])
}

fn rotate(site: &mut Site) -> Option<Value> {
    let result = funnel_shift(site, site.arg(0)?, site.arg(0)?, site.arg(1)?)?;
    mask::apply(site, result, 2)
}

fn shift_pair(site: &mut Site) -> Option<Value> {
    let (high, low) = if site.is(2, "l") { (0, 1) } else { (1, 0) };
    let result = funnel_shift(site, site.arg(high)?, site.arg(low)?, site.arg(2)?)?;
    if site.arg_count() != 4 {
        return mask::apply(site, result, 3);
    }
    let disabled = mask::disabled_lanes(site, 0)?;
    mask::select(site, site.arg(3)?, result, disabled)
}

/// The condition is in the name or the third argument.
fn xop_compare(site: &mut Site) -> Option<Value> {
    let condition = match site.word(1) {
        "" => ["lt", "le", "gt", "ge", "eq", "ne", "false", "true"].get(site.immediate(2)? as usize)?,
        word => word,
    };
    let condition = condition.to_owned();
    let result = mask::compare_ints(site, &condition, !site.is(2, "u"))?;
    site.cast(CastOp::SExt, result, site.ty)
}
