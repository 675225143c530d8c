//! Conversions between types of lane.

use irpad_ir::{CastOp, FloatKind, Value};

use super::mask;
use crate::upgrade::rule::{Rule, expanded};
use crate::upgrade::site::Site;

pub const RULES: &[Rule] = &[
    expanded("sse.cvtsi{,64}2ss sse2.cvtsi{,64}2sd", |site| scalar(site, CastOp::SiToFp, site.arg(1)?)),
    expanded("avx512.cvtusi2sd", |site| scalar(site, CastOp::UiToFp, site.arg(1)?)),
    expanded("sse2.cvtss2sd", |site| {
        site.first_lane(site.arg(1)?).and_then(|low| scalar(site, CastOp::FpExt, low))
    }),
    expanded("sse2.cvt{}dq2p{s,d} avx.cvt{}dq2.p{s,d}.256 avx512.mask.cvt{,u}{dq,qq}2p{s,d}.*", to_floats),
    expanded("sse2.cvtps2pd avx.cvt.ps2.pd.256 avx512.mask.cvtps2pd.{128,256}", |site| {
        let source = low_lanes(site)?;
        finish(site, CastOp::FpExt, source, "cvtps2pd")
    }),
    expanded("vcvtph2ps.* avx512.mask.vcvtph2ps.{128,256}", |site| {
        let (source, half) = (low_lanes(site)?, site.float(FloatKind::Half));
        let ty = site.vector(half, site.lanes(site.ty)?)?;
        let source = site.bitcast(source, ty)?;
        finish(site, CastOp::FpExt, source, "cvtph2ps")
    }),
    expanded("{sse41,avx2,avx512.mask}.pmov{s,z}x*", |site| {
        let source = site.permute(site.arg(0)?, 0..site.lanes(site.ty)?)?;
        finish(site, if site.is(2, "s") { CastOp::SExt } else { CastOp::ZExt }, source, "")
    }),
    expanded("avx512.mask.pmov.{qd,wb}.{256,512}", |site| finish(site, CastOp::Trunc, site.arg(0)?, "")),
];

fn scalar(site: &mut Site, op: CastOp, source: Value) -> Option<Value> {
    let result = site.cast(op, source, site.scalar(site.ty))?;
    site.with_first_lane(site.arg(0)?, result)
}

/// As many lanes of the source as the result has.
fn low_lanes(site: &mut Site) -> Option<Value> {
    let (source, count) = (site.arg(0)?, site.lanes(site.ty)?);
    if site.lanes(site.type_of(source))? == count {
        Some(source)
    } else {
        site.shuffle(source, source, 0..count)
    }
}

fn finish(site: &mut Site, op: CastOp, source: Value, name: &str) -> Option<Value> {
    let result = site.cast(op, source, site.ty).map(|result| site.named(result, name))?;
    mask::apply(site, result, 1)
}

fn to_floats(site: &mut Site) -> Option<Value> {
    let op = if site.is(1, "u") { CastOp::UiToFp } else { CastOp::SiToFp };
    let source = low_lanes(site)?;
    let Some(rounding) = mask::special_rounding(site, 3) else { return finish(site, op, source, "cvt") };
    let result = site.call(&format!("x86.avx512.{}.round", op.keyword()), site.ty, &[source, rounding])?;
    mask::apply(site, result, 1)
}
