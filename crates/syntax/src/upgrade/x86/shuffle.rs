//! Moving lanes about. Most of these treat each 128 bits of a vector, here a group, on their own.

use irpad_ir::{BinaryOp, CastOp, IntPredicate, TypeId, Value};

use super::mask;
use crate::upgrade::rule::{Rule, expanded};
use crate::upgrade::site::Site;

pub const RULES: &[Rule] = &[
    expanded("avx512.broadcastm*", |site| {
        let lane = site.cast(CastOp::ZExt, site.arg(0)?, site.scalar(site.ty))?;
        site.splat(lane)
    })
    .always(),
    expanded("avx512.mask.pbroadcast*", |site| {
        site.splat(site.arg(0)?).and_then(|all| mask::apply(site, all, 1))
    }),
    expanded("{avx2,avx512}.pbroadcast* avx2.vbroadcast* avx512.mask.broadcast.s*", |site| {
        let all = site.permute(site.arg(0)?, (0..site.lanes(site.ty)?).map(|_| 0))?;
        mask::apply(site, all, 1)
    }),
    expanded("avx512.mask.broadcast{f,i}{32x4,32x8,64x2,64x4}.*", |site| {
        let count = site.lanes(site.type_of(site.arg(0)?))?;
        unary(site, 1, |lane| lane % count)
    }),
    expanded("avx512.mask.mov{ddup,sldup}*", |site| unary(site, 1, |lane| lane & !1)),
    expanded("avx512.mask.movshdup*", |site| unary(site, 1, |lane| lane | 1)),
    expanded("avx.vpermil.* sse2.pshuf.d avx512.mask.{vpermil.p,pshuf.d.}*", |site| {
        let (control, group) = (control(site, 1)?, group_lanes(site)?);
        unary(site, 2, |lane| control.pick(lane, group))
    }),
    expanded("avx512.mask.perm.d{f,i}.*", |site| {
        let control = control(site, 1)?;
        unary(site, 2, |lane| control.pick(lane, 4))
    }),
    expanded("sse2.pshuf{l,h}.w avx512.mask.pshuf{l,h}.w.*", |site| {
        let (control, half) = (control(site, 1)?, u32::from(site.is(1, "h")));
        unary(site, 2, |lane| if lane / 4 % 2 == half { control.pick(lane, 4) } else { lane })
    }),
    expanded("avx.vextractf128.* avx2.vextracti128 avx512.mask.vextract*", |site| {
        let count = site.lanes(site.ty)?;
        let part = control(site, 1)?.0.checked_rem(site.lanes(site.type_of(site.arg(0)?))? / count)?;
        unary(site, 2, |lane| part * count + lane)
    }),
    expanded("sse41.{blendps,blendpd,pblendw} avx.blend.p* avx2.pblendw avx2.pblendd.*", |site| {
        let (control, count) = (control(site, 2)?, site.lanes(site.ty)?);
        binary(site, 3, |lane| lane + control.field(lane, 2) * count)
    }),
    expanded("avx512.mask.shuf.p*", |site| {
        let (control, count, group) = (control(site, 2)?, site.lanes(site.ty)?, group_lanes(site)?);
        binary(site, 3, |lane| control.pick(lane, group) + lane % group * 2 / group * count)
    }),
    expanded("avx512.mask.shuf.{f,i}*", |site| {
        let (control, count, group) = (control(site, 2)?, site.lanes(site.ty)?, group_lanes(site)?);
        let groups = Some(count / group).filter(|&groups| groups > 1)?;
        binary(site, 3, |lane| {
            control.field(lane / group, groups) * group + lane % group + lane * 2 / count * count
        })
    }),
    expanded("avx512.mask.{punpck,unpck}{l,h}*", |site| {
        let (count, group) = (site.lanes(site.ty)?, group_lanes(site)?);
        let start = if site.is(2, "h") { group / 2 } else { 0 };
        binary(site, 2, |lane| lane / group * group + start + lane % group / 2 + lane % 2 * count)
    }),
    expanded("avx.vinsertf128.* avx2.vinserti128 avx512.mask.insert*", insert_part),
    expanded("avx.vperm2f128.* avx2.vperm2i128", permute_halves),
    expanded("{sse2,avx2,avx512}.ps{l,r}l.dq{,.bs,.512}", shift_bytes),
    expanded("avx512.mask.{palignr,valign}.*", align),
    expanded("avx512.mask.move.s*", move_scalar),
];

/// An 8-bit immediate, read as a row of choices that repeats.
#[derive(Clone, Copy)]
struct Control(u32);

impl Control {
    /// Choice number `index`, where each is among `options`.
    fn field(self, index: u32, options: u32) -> u32 {
        (self.0 >> (index * options.ilog2() % 8)) % options
    }

    /// The lane that `lane` chooses in its run of `options` lanes.
    fn pick(self, lane: u32, options: u32) -> u32 {
        lane / options * options + self.field(lane, options)
    }
}

fn control(site: &Site, index: usize) -> Option<Control> {
    Some(Control(site.immediate(index)? as u32))
}

fn group_lanes(site: &Site) -> Option<u32> {
    Some(128 / site.lane_bits()?).filter(|&lanes| lanes > 1)
}

/// `source` says where each lane of the result comes from. `operands` counts the arguments before any mask's.
fn unary(site: &mut Site, operands: usize, source: impl Fn(u32) -> u32) -> Option<Value> {
    let result = site.shuffle(site.arg(0)?, site.arg(0)?, (0..site.lanes(site.ty)?).map(source))?;
    mask::apply(site, result, operands)
}

fn binary(site: &mut Site, operands: usize, source: impl Fn(u32) -> u32) -> Option<Value> {
    let result = site.shuffle(site.arg(0)?, site.arg(1)?, (0..site.lanes(site.ty)?).map(source))?;
    mask::apply(site, result, operands)
}

fn insert_part(site: &mut Site) -> Option<Value> {
    let (count, len) = (site.lanes(site.ty)?, site.lanes(site.type_of(site.arg(1)?))?);
    let part = control(site, 2)?.0.checked_rem(count / len)?;
    let widened = site.permute(site.arg(1)?, (0..count).map(|lane| lane.min(len)))?;
    let sources = (0..count).map(|lane| if lane / len == part { count + lane % len } else { lane });
    let result = site.shuffle(site.arg(0)?, widened, sources)?;
    mask::apply(site, result, 3)
}

/// Four bits for each half of the result: which half, of which argument, unused, and whether to clear it.
fn permute_halves(site: &mut Site) -> Option<Value> {
    let (control, count, zero) = (control(site, 2)?, site.lanes(site.ty)?, site.zero(site.ty));
    let half = Some(count / 2).filter(|&half| half > 0)?;
    let choices = [0, 1].map(|index| control.field(index, 16));
    let [low, high] =
        choices.map(|choice| if choice & 8 != 0 { Some(zero) } else { site.arg(choice as usize >> 1 & 1) });
    let lanes = |(choice, base): (u32, u32)| (0..half).map(move |lane| base + choice % 2 * half + lane);
    site.shuffle(low?, high?, choices.into_iter().zip([0, count]).flat_map(lanes))
}

/// Each group of `low` and `high`, side by side, moved down by `distance` bytes.
fn slide(count: u32, distance: u32) -> impl Iterator<Item = u32> {
    (0..count).map(
        move |lane| if lane % 16 + distance < 16 { lane + distance } else { lane + distance + count - 16 },
    )
}

/// The oldest forms count in bits.
fn shift_bytes(site: &mut Site) -> Option<Value> {
    let distance = control(site, 1)?.0 / if site.is(3, "") { 8 } else { 1 };
    let count = site.lanes(site.ty)? * 8;
    let ty = site.vector(TypeId::I8, count)?;
    let (bytes, zero) =
        (site.bitcast(site.arg(0)?, ty).map(|bytes| site.named(bytes, "cast"))?, site.zero(ty));
    let shifted = match site.word(2) {
        _ if distance >= 16 => zero,
        "l" => site.shuffle(zero, bytes, slide(count, 16 - distance))?,
        _ => site.shuffle(bytes, zero, slide(count, distance))?,
    };
    site.bitcast(shifted, site.ty).map(|result| site.named(result, "cast"))
}

/// `valign` ignores groups.
fn align(site: &mut Site) -> Option<Value> {
    let (high, low, zero, count) = (site.arg(0)?, site.arg(1)?, site.zero(site.ty), site.lanes(site.ty)?);
    let result = match control(site, 2)?.0 {
        distance if site.is(1, "valign") => {
            site.shuffle(low, high, (0..count).map(|lane| lane + distance % count))?
        }
        32.. => return Some(zero),
        distance @ 17.. => site.shuffle(high, zero, slide(count, distance - 16))?,
        distance => site.shuffle(low, high, slide(count, distance))?,
    };
    site.named(result, "palignr");
    mask::apply(site, result, 3)
}

fn move_scalar(site: &mut Site) -> Option<Value> {
    let (one, zero) = (site.int(TypeId::I8, 1)?, site.zero(TypeId::I8));
    let bit = site.binary(BinaryOp::And, site.arg(3)?, one)?;
    let is_enabled = site.icmp(IntPredicate::Ne, bit, zero)?;
    let (enabled, disabled) = (site.first_lane(site.arg(1)?)?, site.first_lane(site.arg(2)?)?);
    let low = site.select(is_enabled, enabled, disabled)?;
    site.with_first_lane(site.arg(0)?, low)
}
