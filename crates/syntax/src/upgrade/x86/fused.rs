//! Fused multiply-add. In a name, `n` negates the product and `sub` the addend.

use irpad_ir::{TypeId, Value};

use super::mask;
use crate::upgrade::rule::{Rule, expanded, expanded_to};
use crate::upgrade::site::Site;

pub const RULES: &[Rule] = &[
    expanded("fma{}.vf{,n}m{add,sub}.p*", |site| {
        let operands = with_signs(site, site.args(..3)?, 0)?;
        fma(site, &operands, None)
    }),
    expanded("fma{,4}.vf{,n}m{add,sub}.s{s,d}", scalar),
    expanded_to("avx512.mask{,z,3}.vf{,n}m{add,sub}.s{s,d}", "x86.avx512.vfmadd.f{32,64}", masked_scalar),
    expanded_to("avx512.mask{,z,3}.vf{,n}m{add,sub}.p*", "x86.avx512.vfmadd.p$4", |site| {
        let operands = masked_operands(site)?;
        let result = fma(site, &operands, mask::special_rounding(site, 4))?;
        apply_mask(site, result)
    }),
    expanded_to("fma.vfmsubadd.p*", "x86.fma.vfmaddsub.p$1", |site| {
        let addend = site.fneg(site.arg(2)?)?;
        site.call(site.successor, site.ty, &[site.arg(0)?, site.arg(1)?, addend])
    }),
    expanded_to("avx512.mask{,z,3}.vfm{addsub,subadd}.p*", "x86.avx512.vfmaddsub.p$3", |site| {
        let result = alternating(site)?;
        apply_mask(site, result)
    }),
];

/// `factor` is the operand that takes the product's sign.
fn with_signs(site: &mut Site, mut operands: Vec<Value>, factor: usize) -> Option<Vec<Value>> {
    for (negated, index) in [(site.is(2, "n"), factor), (site.is(3, "sub"), 2)] {
        if negated {
            operands[index] = site.fneg(operands[index])?;
        }
    }
    Some(operands)
}

/// The sign goes to a factor that disabled lanes do not keep.
fn masked_operands(site: &mut Site) -> Option<Vec<Value>> {
    with_signs(site, site.args(..3)?, usize::from(site.is(1, "")))
}

fn first_lanes(site: &mut Site, vectors: Vec<Value>) -> Option<Vec<Value>> {
    vectors.into_iter().map(|vector| site.first_lane(vector)).collect()
}

fn fma(site: &mut Site, operands: &[Value], rounding: Option<Value>) -> Option<Value> {
    let name = if rounding.is_some() { site.successor } else { "fma" };
    site.call(name, site.type_of(operands[0]), &[operands, rounding.as_slice()].concat())
}

fn apply_mask(site: &mut Site, result: Value) -> Option<Value> {
    let disabled = mask::disabled_lanes(site, 0)?;
    mask::select(site, site.arg(3)?, result, disabled)
}

/// FMA4 clears the other lanes.
fn scalar(site: &mut Site) -> Option<Value> {
    let operands = first_lanes(site, site.args(..3)?)?;
    let operands = with_signs(site, operands, 1)?;
    let result = fma(site, &operands, None)?;
    let rest = if site.is(1, "4") { site.zero(site.ty) } else { site.arg(0)? };
    site.with_first_lane(rest, result)
}

fn masked_scalar(site: &mut Site) -> Option<Value> {
    let operands = masked_operands(site)?;
    let operands = first_lanes(site, operands)?;
    let mut result = fma(site, &operands, mask::special_rounding(site, 4))?;
    let kept = if site.is(1, "3") { 2 } else { 0 };
    let disabled = match site.word(1) {
        "z" => site.zero(site.type_of(result)),
        "3" if site.is(3, "sub") => site.first_lane(site.arg(kept)?)?,
        _ => operands[kept],
    };
    if !mask::is_full(site, site.arg(3)?) {
        let ty = site.vector(TypeId::I1, 8)?;
        let mask = site.bitcast(site.arg(3)?, ty)?;
        let is_enabled = site.first_lane(mask)?;
        result = site.select(is_enabled, result, disabled)?;
    }
    site.with_first_lane(site.arg(kept)?, result)
}

/// `addsub` subtracts in the even lanes, and `subadd` in the odd ones.
fn alternating(site: &mut Site) -> Option<Value> {
    let (a, b, c, is_subadd) = (site.arg(0)?, site.arg(1)?, site.arg(2)?, site.is(2, "subadd"));
    if let Some(rounding) = site.arg(4) {
        let c = if is_subadd { site.fneg(c)? } else { c };
        return fma(site, &[a, b, c], Some(rounding));
    }
    let sum = fma(site, &[a, b, c], None)?;
    let negated = site.fneg(c)?;
    let difference = fma(site, &[a, b, negated], None)?;
    let (even, odd) = if is_subadd { (sum, difference) } else { (difference, sum) };
    let count = site.lanes(site.ty)?;
    site.shuffle(even, odd, (0..count).map(|lane| lane + lane % 2 * count))
}
