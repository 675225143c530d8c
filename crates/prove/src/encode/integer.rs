//! Instructions and intrinsics on one integer lane. The caller adds the poison of the operands.

use irpad_interp::decoded::{IntOp, LaneOp, Lanewise};
use irpad_ir::BinaryOp::{self, *};
use irpad_ir::{CastOp, Flags, IntPredicate};

use crate::term::Term;
use crate::value::Lane;
use crate::{Result, not_modelled};

pub fn apply<'t>(op: &Lanewise, args: &[Lane<'t>]) -> Result<Lane<'t>> {
    let operands: Vec<_> = args.iter().map(|arg| arg.bits).collect();
    Ok(match (op.op, &operands[..]) {
        (LaneOp::Binary(binary), &[a, b]) => {
            Lane::int(a.binary(binary, b)).or_poison(breaks(binary, op.flags, a, b))
        }
        (LaneOp::ICmp(predicate), &[a, b]) => compare(predicate, op.flags, a, b),
        (LaneOp::Cast(cast), &[a]) => resize(cast, op.flags, a, op.result.bits()),
        (LaneOp::Int(intrinsic), _) => self::intrinsic(intrinsic, &operands, op.result.bits()),
        _ => return not_modelled("an operation on these types"),
    })
}

pub fn division_traps<'t>(op: LaneOp, a: Lane<'t>, b: Lane<'t>) -> Term<'t> {
    let is_signed = a.bits.terms.bool(matches!(op, LaneOp::Binary(SDiv | SRem)));
    let overflows = (a.poison | a.bits.equals(a.bits.signed_min())) & b.bits.equals(b.bits.all_ones());
    b.poison | b.bits.is_zero() | is_signed & overflows
}

/// Whether the exact result does not fit.
pub fn overflows<'t>(op: BinaryOp, signed: bool, a: Term<'t>, b: Term<'t>) -> Term<'t> {
    let result = a.binary(op, b);
    let power = |factor: Term| factor.as_int().filter(|it| it.count_ones() == 1 && !it.is_negative());
    match (op, signed) {
        (Add, false) => result.below(a),
        (Sub, false) => a.below(b),
        (Add, true) => a.is_negative().equals(b.is_negative()) & (result.is_negative() ^ a.is_negative()),
        (Sub, true) => (a.is_negative() ^ b.is_negative()) & (result.is_negative() ^ a.is_negative()),
        (Shl, _) => !result.binary(if signed { AShr } else { LShr }, b).equals(a),
        _ if let Some(power) = power(b) => overflows(Shl, signed, a, a.number(power.trailing_zeros().into())),
        _ => {
            let wide = |term: Term<'t>| term.resize(2 * a.width(), signed);
            let exact = wide(a) * wide(b);
            !exact.equals(wide(exact.extract(0, a.width())))
        }
    }
}

/// Whether the result is poison.
fn breaks<'t>(op: BinaryOp, flags: Flags, a: Term<'t>, b: Term<'t>) -> Term<'t> {
    let mut broken = a.terms.bool(false);
    if matches!(op, Shl | LShr | AShr) {
        broken = !b.at_most(b.number(u64::from(b.width()) - 1));
    }
    for flag in flags.iter() {
        broken = broken
            | match (flag, op) {
                (Flags::NUW | Flags::NSW, _) => overflows(op, flag == Flags::NSW, a, b),
                (Flags::EXACT, UDiv) => !a.binary(URem, b).is_zero(),
                (Flags::EXACT, SDiv) => !a.binary(SRem, b).is_zero(),
                (Flags::EXACT, _) => !a.binary(op, b).binary(Shl, b).equals(a),
                (Flags::DISJOINT, _) => !(a & b).is_zero(),
                _ => continue,
            };
    }
    broken
}

fn holds<'t>(predicate: IntPredicate, a: Term<'t>, b: Term<'t>) -> Term<'t> {
    use IntPredicate::*;
    let signed = matches!(predicate, Sgt | Sge | Slt | Sle);
    match predicate {
        Eq => a.equals(b),
        Ne => !a.equals(b),
        Ult | Slt => a.less(b, signed),
        Uge | Sge => !a.less(b, signed),
        Ugt | Sgt => b.less(a, signed),
        Ule | Sle => !b.less(a, signed),
    }
}

pub fn compare<'t>(predicate: IntPredicate, flags: Flags, a: Term<'t>, b: Term<'t>) -> Lane<'t> {
    let result = Lane::int(holds(predicate, a, b).to_bit());
    if flags.contains(Flags::SAMESIGN) { result.or_poison(a.is_negative() ^ b.is_negative()) } else { result }
}

fn resize(op: CastOp, flags: Flags, a: Term, bits: u32) -> Lane {
    let result = a.resize(bits, op == CastOp::SExt);
    flags.iter().fold(Lane::int(result), |lane, flag| match flag {
        Flags::NUW | Flags::NSW => lane.or_poison(!result.resize(a.width(), flag == Flags::NSW).equals(a)),
        Flags::NNEG => lane.or_poison(a.is_negative()),
        _ => lane,
    })
}

/// `bits` is the width of the result.
fn intrinsic<'t>(op: IntOp, args: &[Term<'t>], bits: u32) -> Lane<'t> {
    let (a, terms) = (args[0], args[0].terms);
    let number = |value: u32| terms.int(bits, value.into());
    let positions = 0..a.width();
    let result = Lane::int(match op {
        IntOp::Abs => a.is_negative().ite(number(0) - a, a),
        IntOp::Pick(predicate) => holds(predicate, a, args[1]).ite(a, args[1]),
        IntOp::ThreeWayCompare(signed) => {
            a.less(args[1], signed).ite(number(0).all_ones(), a.equals(args[1]).ite(number(0), number(1)))
        }
        IntOp::CountOnes => {
            // A narrow sum is far less work for the solver.
            let narrow = (u32::BITS - bits.leading_zeros()).min(bits);
            positions
                .fold(terms.int(narrow, 0), |sum, at| sum + a.extract(at, 1).resize(narrow, false))
                .resize(bits, false)
        }
        IntOp::LeadingZeros => {
            positions.fold(number(bits), |rest, at| a.bit(at).ite(number(bits - 1 - at), rest))
        }
        IntOp::TrailingZeros => positions.rfold(number(bits), |rest, at| a.bit(at).ite(number(at), rest)),
        IntOp::Reverse(group) => {
            (1..bits / group).fold(a.extract(0, group), |high, at| high.concat(a.extract(at * group, group)))
        }
        IntOp::FunnelLeft | IntOp::FunnelRight => {
            let by = if bits.is_power_of_two() {
                args[2] & number(bits - 1)
            } else {
                args[2].binary(URem, number(bits))
            };
            let left = if matches!(op, IntOp::FunnelLeft) { by } else { number(bits) - by };
            a.binary(Shl, left) | args[1].binary(LShr, number(bits) - left)
        }
        IntOp::Saturating(op, signed) => {
            let bound = match signed {
                true => a.is_negative().ite(a.signed_min(), !a.signed_min()),
                false => {
                    if op == Sub {
                        number(0)
                    } else {
                        a.all_ones()
                    }
                }
            };
            overflows(op, signed, a, args[1]).ite(bound, a.binary(op, args[1]))
        }
        IntOp::WideShift(op) => {
            let count = args[1].resize(args[1].width().max(bits), false);
            a.binary(op, count.below(count.number(bits.into())).ite(count.extract(0, bits), number(bits)))
        }
        IntOp::Average => {
            let [a, b] = [a, args[1]].map(|term| term.resize(bits + 1, false));
            (a + b + a.number(1)).extract(1, bits)
        }
        IntOp::TimesSign => args[1].is_negative().ite(number(0) - a, args[1].is_zero().ite(number(0), a)),
        IntOp::HighProduct(signed) => {
            (a.resize(2 * bits, signed) * args[1].resize(2 * bits, signed)).extract(bits, bits)
        }
        IntOp::Narrow(signed) => {
            let (low, least) = (a.extract(0, bits), if signed { number(0).signed_min() } else { number(0) });
            low.resize(a.width(), signed).equals(a).ite(low, a.is_negative().ite(least, !least))
        }
        IntOp::Overflows(op, signed) => overflows(op, signed, a, args[1]).to_bit(),
    });
    match op {
        IntOp::Abs => result.or_poison(args[1].bit(0) & a.equals(a.signed_min())),
        IntOp::LeadingZeros | IntOp::TrailingZeros => result.or_poison(args[1].bit(0) & a.is_zero()),
        IntOp::Saturating(op, _) => result.or_poison(breaks(op, Flags::empty(), a, args[1])),
        _ => result,
    }
}
