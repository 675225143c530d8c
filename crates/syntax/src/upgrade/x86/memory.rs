//! Loads and stores.

use irpad_ir::{Align, BinaryOp, TypeId, Value};

use super::mask;
use crate::upgrade::rule::{Rule, expanded, expanded_to};
use crate::upgrade::site::Site;

pub const RULES: &[Rule] = &[
    expanded("{sse,sse2,avx}.storeu.*", |site| site.store(site.arg(1)?, site.arg(0)?, Align::ONE)),
    expanded("sse2.storel.dq", |site| {
        let ty = site.vector(TypeId::I64, 2)?;
        let pair = site.bitcast(site.arg(1)?, ty).map(|pair| site.named(pair, "cast"))?;
        let low = site.first_lane(pair)?;
        site.store(low, site.arg(0)?, Align::ONE)
    }),
    expanded("sse4a.movnt.*", |site| {
        let low = site.first_lane(site.arg(1)?).map(|low| site.named(low, "extractelement"))?;
        let store = site.store(low, site.arg(0)?, Align::ONE)?;
        nontemporal(site, store)
    }),
    expanded("avx.movnt.* avx512.storent.*", |site| {
        let store = site.store(site.arg(1)?, site.arg(0)?, whole(site, site.type_of(site.arg(1)?))?)?;
        nontemporal(site, store)
    }),
    expanded("{sse41,avx2,avx512}.movntdqa", |site| {
        let load = site.load(site.ty, site.arg(0)?, whole(site, site.ty)?)?;
        nontemporal(site, load)
    }),
    expanded("avx512.mask.store.ss", |site| {
        let one = site.int(TypeId::I8, 1)?;
        let mask = site.binary(BinaryOp::And, site.arg(2)?, one)?;
        masked_store(site, mask, Align::ONE)
    }),
    expanded("avx512.mask.store{,u}.*", |site| masked_store(site, site.arg(2)?, alignment(site)?)),
    expanded("avx512.mask.load{,u}.*", masked_load),
    expanded("avx512.mask.expand.load.*", |site| {
        let mask = mask::lanes(site, site.arg(2)?, site.lanes(site.ty)?)?;
        site.call("masked.expandload", site.ty, &[site.arg(0)?, mask, site.arg(1)?])
    }),
    expanded("avx512.mask.compress.store.*", |site| {
        let mask = mask::lanes(site, site.arg(2)?, site.lanes(site.type_of(site.arg(1)?))?)?;
        site.call("masked.compressstore", TypeId::VOID, &[site.arg(1)?, site.arg(0)?, mask])
    }),
    expanded_to("avx512.mask.{compress,expand}.{b,w,d,q,p}*", "x86.avx512.mask.$1", |site| {
        let mask = mask::lanes(site, site.arg(2)?, site.lanes(site.ty)?)?;
        site.call(site.successor, site.ty, &[site.arg(0)?, site.arg(1)?, mask])
    }),
    expanded("{avx,avx512}.vbroadcast.s*", broadcast_scalar),
    expanded("avx.vbroadcastf128* avx2.vbroadcasti128", |site| {
        let count = site.lanes(site.ty)?;
        let ty = site.vector(site.scalar(site.ty), count / 2)?;
        let half = site.load(ty, site.arg(0)?, Align::ONE)?;
        site.permute(half, (0..count).map(|lane| lane % (count / 2)))
    }),
];

/// Alignment to the size of the whole vector.
fn whole(site: &Site, ty: TypeId) -> Option<Align> {
    Align::new(site.module().types.primitive_bits(ty) / 8)
}

fn alignment(site: &Site) -> Option<Align> {
    if site.is(1, "u") { Some(Align::ONE) } else { whole(site, site.type_of(site.arg(1)?)) }
}

fn nontemporal(site: &mut Site, access: Value) -> Option<Value> {
    site.attach(access, "nontemporal", &[1])
}

fn masked_store(site: &mut Site, mask: Value, align: Align) -> Option<Value> {
    let (address, value) = (site.arg(0)?, site.arg(1)?);
    if mask::is_full(site, mask) {
        return site.store(value, address, align);
    }
    let mask = mask::lanes(site, mask, site.lanes(site.type_of(value))?)?;
    let call = site.call("masked.store", TypeId::VOID, &[value, address, mask])?;
    site.set_alignment(call, 1, Some(align))
}

fn masked_load(site: &mut Site) -> Option<Value> {
    let (address, mask, align) = (site.arg(0)?, site.arg(2)?, alignment(site)?);
    if mask::is_full(site, mask) {
        return site.load(site.ty, address, align);
    }
    let mask = mask::lanes(site, mask, site.lanes(site.ty)?)?;
    let call = site.call("masked.load", site.ty, &[address, mask, site.arg(1)?])?;
    site.set_alignment(call, 0, Some(align))
}

fn broadcast_scalar(site: &mut Site) -> Option<Value> {
    let (count, ty) = (site.lanes(site.ty)?, site.scalar(site.ty));
    let scalar = site.load(ty, site.arg(0)?, site.abi_align(ty))?;
    let empty = site.poison(site.ty);
    (0..count).try_fold(empty, |vector, lane| site.insert(vector, scalar, TypeId::I32, lane))
}
