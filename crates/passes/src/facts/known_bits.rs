//! The bits that an integer has whatever the input.

use irpad_ir::{BinaryOp, CastOp, Flags, InstId, Module, Op, Value};

use super::range::Range;
use super::ranges::promised_range;

const MAX_DEPTH: u32 = 6;

/// Of at most 64 bits. Those above the type's width are known zeros.
#[derive(Clone, Copy)]
struct Bits {
    ones: u64,
    may_be_ones: u64,
}

impl Bits {
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self { ones: change(self.ones), may_be_ones: change(self.may_be_ones) }
    }

    fn either(self, other: Self) -> Self {
        Self { ones: self.ones & other.ones, may_be_ones: self.may_be_ones | other.may_be_ones }
    }

    /// The leading bits that both bounds share.
    fn between(low: u64, high: u64) -> Self {
        let open = u64::MAX.checked_shr((low ^ high).leading_zeros()).unwrap_or(0);
        Self { ones: low & !open, may_be_ones: high | open }
    }
}

pub(super) fn range_of_known_bits(module: &Module, value: Value, bits: u32) -> Range {
    let known = known_bits(module, value, 0);
    Range::full(bits).between(known.ones.into(), known.may_be_ones.into())
}

fn known_bits(module: &Module, value: Value, depth: u32) -> Bits {
    let unknown = Bits::between(0, u64::MAX);
    let Some(bits) = module.types.int_bits(module.type_of(value)).filter(|&bits| bits <= 64) else {
        return unknown;
    };
    let (low, high) = promised_range(module, value, bits).unsigned_bounds();
    let promised = Bits::between(low as u64, high as u64);
    let computed =
        (depth < MAX_DEPTH).then(|| of_result(module, value, bits, depth + 1)).flatten().unwrap_or(unknown);
    let may_be_ones = computed.may_be_ones & promised.may_be_ones;
    Bits { ones: (computed.ones | promised.ones) & may_be_ones, may_be_ones }
}

fn of_result(module: &Module, value: Value, bits: u32, depth: u32) -> Option<Bits> {
    use BinaryOp::*;
    let inst = value.as_inst()?;
    let operands = module.operands(inst);
    let operand = |index: usize| known_bits(module, operands[index], depth);
    let op = match module[inst].op {
        Op::Cast(CastOp::ZExt | CastOp::Trunc) => return Some(operand(0)),
        Op::Select => return Some(operand(1).either(operand(2))),
        Op::Phi if counts_up(module, inst, bits, depth) => return Some(Bits::between(0, signed_max(bits))),
        Op::Phi => {
            let values = module.incoming(inst).map(|entry| entry.0).filter(|&incoming| incoming != value);
            return values
                .map(|incoming| known_bits(module, incoming, depth.max(MAX_DEPTH - 1)))
                .reduce(Bits::either);
        }
        Op::Binary(op) => op,
        _ => return None,
    };
    let (left, right) = (operand(0), operand(1));
    let shift = module.as_u64(operands[1]).filter(|&amount| amount < bits.into());
    Some(match op {
        And => Bits { ones: left.ones & right.ones, may_be_ones: left.may_be_ones & right.may_be_ones },
        Or => Bits { ones: left.ones | right.ones, may_be_ones: left.may_be_ones | right.may_be_ones },
        Xor => Bits {
            ones: left.ones & !right.may_be_ones | right.ones & !left.may_be_ones,
            may_be_ones: (left.may_be_ones | right.may_be_ones) & !(left.ones & right.ones),
        },
        Shl => shift.map(|amount| left.map(|mask| mask << amount))?,
        LShr => shift.map(|amount| left.map(|mask| mask >> amount))?,
        Add | Mul => {
            let [ours, theirs] = [left, right].map(|operand| operand.may_be_ones);
            let most = if op == Add { ours.saturating_add(theirs) } else { ours.saturating_mul(theirs) };
            let keeps_sign = module[inst].flags.contains(Flags::NSW) && ours | theirs <= signed_max(bits);
            Bits::between(0, if keeps_sign { most.min(signed_max(bits)) } else { most })
        }
        URem => Bits::between(0, left.may_be_ones.min(right.may_be_ones.wrapping_sub(1))),
        UDiv => Bits::between(0, left.may_be_ones / right.ones.max(1)),
        _ => return None,
    })
}

fn signed_max(bits: u32) -> u64 {
    (1 << (bits - 1)) - 1
}

/// Whether a phi starts at no less than zero, and only grows without wrapping.
fn counts_up(module: &Module, phi: InstId, bits: u32, depth: u32) -> bool {
    let &[first, _, second, _] = module.operands(phi) else { return false };
    let is_natural = |value| known_bits(module, value, depth).may_be_ones <= signed_max(bits);
    [(first, second), (second, first)].into_iter().any(|(start, next)| {
        let Some(next) = next.as_inst() else { return false };
        matches!(module[next].op, Op::Binary(BinaryOp::Add | BinaryOp::Mul))
            && module[next].flags.contains(Flags::NSW)
            && module.operands(next)[0] == phi.into()
            && is_natural(start)
            && is_natural(module.operands(next)[1])
    })
}
