//! AVX-512's masks, which were integers, and the intrinsics that only applied or computed one.

use irpad_ir::{BinaryOp, CastOp, IntPredicate, TypeId, Value};

use crate::upgrade::rule::{Rule, expanded, expanded_to};
use crate::upgrade::site::Site;

pub const RULES: &[Rule] = &[
    expanded_to("avx512.mask.{max,min}.p{s,d}.{128,256}", "x86.{sse,sse2,avx}.$1.p$2{,.256}", unmasked),
    expanded_to(
        "avx512.mask.{pshuf.b,pmul.hr.sw,pmulh.w,pmulhu.w,packsswb,packssdw,packuswb,packusdw,pavg.b,pavg.w}.*
         avx512.mask.{dbpsadbw,pmultishift.qb,conflict.d,conflict.q}.*",
        "x86.{sse2,ssse3,sse41,avx2,avx512}.$1{,.128,.256,.512}",
        unmasked,
    ),
    expanded_to("avx512.mask.pmaddw.d.*", "x86.{sse2.pmadd.wd,avx2.pmadd.wd,avx512.pmaddw.d.512}", unmasked),
    expanded_to(
        "avx512.mask.pmaddubs.w.*",
        "x86.{ssse3.pmadd.ub.sw.128,avx2.pmadd.ub.sw,avx512.pmaddubs.w.512}",
        unmasked,
    ),
    expanded_to("avx512.mask.vpermilvar.p{s,d}.*", "x86.{avx,avx512}.vpermilvar.p$1{,.256,.512}", unmasked),
    expanded_to("avx512.mask.permvar.{sf,si}.256", "x86.avx2.perm{ps,d}", unmasked),
    expanded_to("avx512.mask.permvar.*", "x86.avx512.permvar.$1", unmasked),
    expanded_to("avx512.mask.{cvt,cvtt}{pd2dq,ps2dq}.256", "x86.avx.$1.$2.256", unmasked),
    expanded_to("avx512.mask.cvtpd2ps.256", "x86.avx.cvt.pd2.ps.256", unmasked),
    expanded_to("avx512.mask.cvttps2dq.128", "x86.sse2.cvttps2dq", unmasked),
    expanded_to("avx512.mask.ps{ll,rl,ra}v*", "x86.{avx2,avx512}.ps$1v.{w,d,q}{,.128,.256,.512}", unmasked),
    expanded_to(
        "avx512.mask.ps{ll,rl,ra}{,i}.{w,d,q}*",
        "x86.{sse2,avx2,avx512}.ps$1{,i}.$3{,.128,.256,.512}",
        unmasked,
    ),
    expanded_to("avx512.mask{,z}.{pternlog,vpmadd52,vpdpbusd,vpdpwssd}*", "x86.avx512.$2$3", accumulate),
    expanded_to("avx512.mask{,z}.vperm{i,t}2var.*", "x86.avx512.vpermi2var.$3", permute_two),
    expanded_to("avx512.mask.{vpshufbitqmb.,fpclass.p}*", "x86.avx512.$1$2", |site| {
        let result = site.call_converting(site.successor, &site.args(..2)?)?;
        pack(site, result, site.arg(2))
    }),
    expanded_to("avx512.cmp.p*", "x86.avx512.mask.cmp.p$1", compare_floats),
    expanded("avx512.mask.{cmp,ucmp}.{b,w,d,q}*", |site| compare(site, site.immediate(2)?, site.is(1, "cmp"))),
    expanded("avx512.mask.pcmp{eq,gt}.*", |site| compare(site, if site.is(1, "eq") { 0 } else { 6 }, true)),
    expanded("avx512.ptest{m,nm}*", |site| {
        let common = site.binary(BinaryOp::And, site.arg(0)?, site.arg(1)?)?;
        let predicate = if site.is(1, "m") { IntPredicate::Ne } else { IntPredicate::Eq };
        compare_with_zero(site, predicate, common, site.arg(2))
    }),
    expanded("avx512.cvt{b,w,d,q}2mask.*", |site| compare_with_zero(site, IntPredicate::Slt, site.arg(0)?, None)),
    expanded("avx512.cvtmask2*", |site| {
        let mask = lanes(site, site.arg(0)?, site.lanes(site.ty)?)?;
        site.cast(CastOp::SExt, mask, site.ty).map(|result| site.named(result, "vpmovm2"))
    }),
    expanded("avx512.k{and,andn,or,xor,xnor,not,ortestc,ortestz}.w", logic),
    expanded("avx512.kunpck*", concatenate),
];

/// An integer mask as a vector. The narrowest was an `i8`, whatever the number of lanes.
pub fn lanes(site: &mut Site, mask: Value, count: u32) -> Option<Value> {
    let ty = site.vector(TypeId::I1, site.module().types.int_bits(site.type_of(mask))?)?;
    let all = site.bitcast(mask, ty)?;
    if count > 4 { Some(all) } else { site.shuffle(all, all, 0..count).map(|low| site.named(low, "extract")) }
}

/// The reverse, after `and` with an integer mask if there is one.
pub fn pack(site: &mut Site, mut vector: Value, mask: Option<Value>) -> Option<Value> {
    let count = site.lanes(site.type_of(vector))?;
    if let Some(mask) = mask.filter(|&mask| !is_full(site, mask)) {
        let mask = lanes(site, mask, count)?;
        vector = site.binary(BinaryOp::And, vector, mask)?;
    }
    if count < 8 {
        let zero = site.zero(site.type_of(vector));
        vector = site.shuffle(
            vector,
            zero,
            (0..8).map(|lane| if lane < count { lane } else { count + lane % count }),
        )?;
    }
    let ty = site.module_mut().types.int(count.max(8));
    site.bitcast(vector, ty)
}

pub fn is_full(site: &Site, mask: Value) -> bool {
    site.module().as_int(mask).is_some_and(|mask| mask.is_all_ones())
}

pub fn select(site: &mut Site, mask: Value, enabled: Value, disabled: Value) -> Option<Value> {
    if is_full(site, mask) {
        return Some(enabled);
    }
    let mask = lanes(site, mask, site.lanes(site.type_of(enabled))?)?;
    site.select(mask, enabled, disabled)
}

/// Applies the mask of a call that has one: after its `operands` come the disabled lanes' values and the mask.
pub fn apply(site: &mut Site, result: Value, operands: usize) -> Option<Value> {
    site.arg(operands + 1).map_or(Some(result), |mask| select(site, mask, result, site.arg(operands)?))
}

/// What disabled lanes hold where no argument says: the name's first word is what follows `mask`.
pub fn disabled_lanes(site: &mut Site, otherwise: usize) -> Option<Value> {
    match site.word(1) {
        "z" => Some(site.zero(site.ty)),
        "3" => site.arg(2),
        _ => site.arg(otherwise),
    }
}

/// The argument, if the call has it and it is not 4, which asks for the current rounding mode.
pub fn special_rounding(site: &Site, index: usize) -> Option<Value> {
    site.arg(index).filter(|_| site.immediate(index) != Some(4))
}

fn unmasked(site: &mut Site) -> Option<Value> {
    let operands = site.arg_count().checked_sub(2)?;
    let result = site.call(site.successor, site.ty, &site.args(..operands)?)?;
    apply(site, result, operands)
}

fn accumulate(site: &mut Site) -> Option<Value> {
    let operands = site.arg_count().checked_sub(1)?;
    let result = site.call_converting(site.successor, &site.args(..operands)?)?;
    let disabled = disabled_lanes(site, 0)?;
    select(site, site.arg(operands)?, result, disabled)
}

/// `vpermt2var` has the indices first, and `vpermi2var` second.
fn permute_two(site: &mut Site) -> Option<Value> {
    let mut args = site.args(..3)?;
    if site.is(2, "t") {
        args.swap(0, 1);
    }
    let result = site.call(site.successor, site.ty, &args)?;
    let disabled = disabled_lanes(site, 1)?;
    let disabled = site.bitcast(disabled, site.ty)?;
    select(site, site.arg(3)?, result, disabled)
}

fn compare_floats(site: &mut Site) -> Option<Value> {
    let every_lane = site.int(site.ty, -1)?;
    site.call(site.successor, site.ty, &[&site.args(..3)?, &[every_lane][..], &site.args(3..)?].concat())
}

fn compare(site: &mut Site, condition: u64, signed: bool) -> Option<Value> {
    let conditions = ["eq", "lt", "le", "false", "ne", "ge", "gt", "true"];
    let result = compare_ints(site, conditions.get(condition as usize)?, signed)?;
    pack(site, result, site.arg(site.arg_count() - 1))
}

/// Compares the first two arguments, by a condition such as `lt` or `true`.
pub fn compare_ints(site: &mut Site, condition: &str, signed: bool) -> Option<Value> {
    if let Ok(truth) = condition.parse::<bool>() {
        let ty = site.vector(TypeId::I1, site.lanes(site.type_of(site.arg(0)?))?)?;
        return site.int(ty, truth.into());
    }
    let ordered = || IntPredicate::from_keyword(&format!("{}{condition}", if signed { 's' } else { 'u' }));
    site.icmp(IntPredicate::from_keyword(condition).or_else(ordered)?, site.arg(0)?, site.arg(1)?)
}

fn compare_with_zero(
    site: &mut Site,
    predicate: IntPredicate,
    value: Value,
    mask: Option<Value>,
) -> Option<Value> {
    let zero = site.zero(site.type_of(value));
    let result = site.icmp(predicate, value, zero)?;
    pack(site, result, mask)
}

fn logic(site: &mut Site) -> Option<Value> {
    let operation = site.word(1).to_owned();
    let mut left = lanes(site, site.arg(0)?, 16)?;
    let right = site.arg(1).and_then(|right| lanes(site, right, 16));
    if matches!(&*operation, "andn" | "xnor" | "not") {
        left = site.not(left)?;
    }
    let result = match &*operation {
        "not" => left,
        "and" | "andn" => site.binary(BinaryOp::And, left, right?)?,
        "xor" | "xnor" => site.binary(BinaryOp::Xor, left, right?)?,
        _ => site.binary(BinaryOp::Or, left, right?)?,
    };
    let result = site.bitcast(result, TypeId::I16)?;
    let Some(flag) = operation.strip_prefix("ortest") else { return Some(result) };
    let expected = site.int(TypeId::I16, if flag == "c" { -1 } else { 0 })?;
    let is_equal = site.icmp(IntPredicate::Eq, result, expected)?;
    site.cast(CastOp::ZExt, is_equal, site.ty)
}

/// The low half of the second mask, then that of the first.
fn concatenate(site: &mut Site) -> Option<Value> {
    let count = site.module().types.int_bits(site.ty)?;
    let (first, second) = (lanes(site, site.arg(0)?, count)?, lanes(site, site.arg(1)?, count)?);
    let (high, low) =
        (site.shuffle(first, first, 0..count / 2)?, site.shuffle(second, second, 0..count / 2)?);
    let whole = site.shuffle(low, high, 0..count)?;
    site.bitcast(whole, site.ty)
}
