//! Lists of integer intervals: `!range`, `!absolute_symbol` and `!noalias.addrspace`.

use crate::metadata::Field;
use crate::verify::{Check, OrFail, Verifier};
use crate::{Int, MetadataId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RangeUse {
    Value,
    AbsoluteSymbol,
    AddressSpace,
}

/// From `low` up to `high`, which is left out. It may wrap around.
#[derive(Clone, Copy)]
pub struct Interval<'a> {
    pub low: &'a Int,
    pub high: &'a Int,
}

impl Interval<'_> {
    pub fn contains(self, value: &Int) -> bool {
        let [low, high, value] = [self.low, self.high, value].map(Int::unsigned);
        match low.cmp(&high) {
            std::cmp::Ordering::Less => low <= value && value < high,
            std::cmp::Ordering::Equal => !self.low.is_zero(),
            std::cmp::Ordering::Greater => low <= value || value < high,
        }
    }

    fn is_apart_from(self, other: Self, in_order: bool) -> Check {
        ensure!(!self.contains(other.low) && !other.contains(self.low), "Intervals are overlapping");
        ensure!(in_order, "Intervals are not in order");
        ensure!(self.high != other.low && self.low != other.high, "Intervals are contiguous");
        Ok(())
    }
}

impl<'m> Verifier<'m> {
    /// `bits` is the width that the bounds must have; absent if no integer would do.
    pub(in crate::verify) fn ranges(&self, node: MetadataId, bits: Option<u32>, usage: RangeUse) -> Check {
        let bounds = self.node_operands(node);
        ensure!(bounds.len().is_multiple_of(2), "Unfinished range!");
        ensure!(!bounds.is_empty(), "It should have at least one range!");
        let first = self.interval(bounds, bits, usage)?;
        let mut last = first;
        for pair in bounds.chunks(2).skip(1) {
            let next = self.interval(pair, bits, usage)?;
            next.is_apart_from(last, next.low.signed() > last.low.signed())?;
            last = next;
        }
        if bounds.len() > 4 { first.is_apart_from(last, true) } else { Ok(()) }
    }

    fn interval(&self, pair: &[Field], bits: Option<u32>, usage: RangeUse) -> Check<Interval<'m>> {
        let low = self.field_int(pair[0]).or_fail("The lower limit must be an integer!")?;
        let high = self.field_int(pair[1]).or_fail("The upper limit must be an integer!")?;
        ensure!(low.bits() == high.bits(), "Range pair types must match!");
        match usage {
            RangeUse::AddressSpace => {
                ensure!(bits == Some(low.bits()), "noalias.addrspace type must be i32!")
            }
            _ => ensure!(bits == Some(low.bits()), "Range types must match instruction type!"),
        }
        if low == high {
            ensure!(
                low.is_zero() || low.is_all_ones(),
                "The upper and lower limits cannot be the same value"
            );
            ensure!(usage == RangeUse::AbsoluteSymbol && low.is_all_ones(), "Range must not be empty!");
        }
        Ok(Interval { low, high })
    }
}
