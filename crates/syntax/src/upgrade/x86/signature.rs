//! Intrinsics that are still there, with other types.

use irpad_ir::{Align, TypeId, Value};

use super::mask;
use crate::upgrade::rule::{Rule, adapted, convert, expanded_to, renamed};
use crate::upgrade::site::Site;

pub const RULES: &[Rule] = &[
    adapted("sse41.ptest{c,z,nzc}", "$0", &[], test_bits),
    adapted(
        "sse41.{insertps,dppd,dpps,mpsadbw} avx.dp.ps.256 avx2.mpsadbw xop.vpermil2p{s,d}{,.256}
         avx512.vpdp{busd,wssd}{,s}.{128,256,512}
         avx2.vpdp{bssd,bsud,buud,wsud,wusd,wuud}{,s}.{128,256}
         avx10.vpdp{bssd,bsud,buud,wsud,wusd,wuud}{,s}.512
         avx512bf16.{cvtne2ps2bf16,dpbf16ps}.{128,256,512} avx512bf16.cvtneps2bf16.{256,512}
         avx512bf16.mask.cvtneps2bf16.128",
        "$0",
        &[],
        convert,
    ),
    adapted("xop.vfrcz.s{s,d}", "$0", &[], |site| site.call_successor(&[site.arg(1)?])),
    adapted("avx512.mask.cmp.p{s,d}.{128,256,512}", "$0", &[], compare_floats),
    adapted("rdtscp", "$0", &[], |site| {
        let pair = site.call_successor(&[])?;
        store_second(site, pair, 0)
    }),
    expanded_to("{addcarry,subborrow}.u{32,64} {addcarry}x.u{32,64}", "x86.$1.$2", |site| {
        let pair = site.call_converting(site.successor, &site.args(..3)?)?;
        store_second(site, pair, 3)
    }),
    renamed("seh.recoverfp", "eh.recoverfp", &[]),
];

fn test_bits(site: &mut Site) -> Option<Value> {
    let ty = site.vector(TypeId::I64, 2)?;
    let mut cast = |index| site.bitcast(site.arg(index)?, ty).map(|value| site.named(value, "cast"));
    let args = [cast(0)?, cast(1)?];
    site.call_successor(&args)
}

/// The mask and the result were integers.
fn compare_floats(site: &mut Site) -> Option<Value> {
    let mut args = site.args(..)?;
    args[3] = mask::lanes(site, site.arg(3)?, site.lanes(site.type_of(site.arg(0)?))?)?;
    let result = site.call_successor(&args)?;
    mask::pack(site, result, None)
}

/// The second of two results went through a pointer.
fn store_second(site: &mut Site, pair: Value, pointer: usize) -> Option<Value> {
    let second = site.extract_value(pair, 1)?;
    site.store(second, site.arg(pointer)?, Align::ONE)?;
    site.extract_value(pair, 0)
}
