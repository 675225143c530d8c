//! The same bits, cut into other lanes.

use irpad_ir::Int;
use num_bigint::BigInt;

use crate::choice::Choices;
use crate::{Datum, Scalar};

/// Reads `lanes`, each `bits` wide, as `count` lanes of type `to`. Bits that one side has more of are the
/// most significant. A lane is poison if any of its bits is.
pub fn regroup(
    lanes: &[Datum],
    bits: u32,
    to: Scalar,
    count: usize,
    big_endian: bool,
    choices: &mut Choices,
) -> Vec<Datum> {
    let (from_bits, to_bits) = (u64::from(bits), u64::from(to.bits()));
    let source = |rank: u64| {
        lanes.get(if big_endian { lanes.len().wrapping_sub(1 + rank as usize) } else { rank as usize })
    };
    let mut result: Vec<_> = (0..count as u64)
        .map(|rank| {
            let (low, high) = (rank * to_bits, (rank + 1) * to_bits);
            let first = low / from_bits;
            let parts: Vec<_> = (first..high.div_ceil(from_bits)).filter_map(source).collect();
            join(&parts, bits, low - first * from_bits, to, choices)
        })
        .collect();
    if big_endian {
        result.reverse();
    }
    result
}

/// Lanes that do not fill whole bytes, as `size` bytes. Memory cannot say that a byte is poison in part,
/// so such a byte gets any bits in place of the poison ones.
pub fn pack(lanes: &[Datum], bits: u32, size: usize, big_endian: bool, choices: &mut Choices) -> Vec<Datum> {
    let mixed =
        lanes.iter().any(Datum::is_poison) && !lanes.iter().all(Datum::is_poison) && !choices.leave_open();
    let thaw = |lane: &Datum| if mixed && lane.is_poison() { Datum::Undef } else { lane.clone() };
    regroup(&lanes.iter().map(thaw).collect::<Vec<_>>(), bits, Scalar::Int(8), size, big_endian, choices)
}

/// The lane that starts `shift` bits into `parts`, the least significant first.
fn join(parts: &[&Datum], bits: u32, shift: u64, to: Scalar, choices: &mut Choices) -> Datum {
    if parts.iter().any(|part| part.is_poison()) {
        return Datum::Poison;
    } else if parts.iter().all(|part| part.is_undef()) {
        return Datum::Undef;
    }
    let mut joined = BigInt::ZERO;
    for part in parts.iter().rev() {
        let Some(part) = bits_of(part, bits, choices) else { return Datum::Undef };
        joined = joined << bits | part;
    }
    let int = Int::from_big(to.bits(), &(joined >> shift));
    match to {
        Scalar::Int(_) => Datum::Int(int),
        _ => to.with_bits(int.unsigned().try_into().unwrap_or_default()),
    }
}

/// Absent if they are open and must stay so.
fn bits_of(lane: &Datum, bits: u32, choices: &mut Choices) -> Option<BigInt> {
    match lane {
        Datum::Int(int) => Some(int.unsigned()),
        Datum::Float(float) => (!float.is_nan() || !choices.leave_open()).then(|| float.bits.into()),
        &Datum::Pointer(pointer) => choices.address(pointer, bits).map(BigInt::from),
        _ => choices.bits().map(|any| Int::from_big(bits, &any.into()).unsigned()),
    }
}
