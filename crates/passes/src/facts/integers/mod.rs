//! The values that an integer of up to 64 bits can have at some place.
//!
//! LLVM asks two analyses and takes what both allow: `known_bits` follows operands, and `lazy_values` also follows
//! the branches that lead there. `bits` and `range` are what they compute with.

mod assumptions;
mod bits;
mod conditions;
mod known_bits;
mod lazy_values;
mod patterns;
mod range;
mod range_arithmetic;

use irpad_ir::{GlobalId, InstId, Module, Value};

use self::assumptions::Assumptions;
use self::lazy_values::LazyValues;
use crate::phi_edits::PhiEdits;

/// What has been worked out about one function. It stays true while the function's switches are lowered.
pub(crate) struct Integers {
    assumptions: Assumptions,
    lazy_values: LazyValues,
}

/// The function as it stands at one question.
#[derive(Clone, Copy)]
struct Code<'a> {
    module: &'a Module,
    phis: &'a PhiEdits,
    assumptions: &'a Assumptions,
}

impl Integers {
    pub fn new(module: &Module, function: GlobalId) -> Self {
        Self { assumptions: Assumptions::new(module, function), lazy_values: LazyValues::default() }
    }

    /// The least and the greatest value at `place`: 0 and -1 if there is none. Absent for a wider type.
    pub fn signed_bounds(
        &mut self,
        module: &Module,
        phis: &PhiEdits,
        value: Value,
        place: InstId,
    ) -> Option<(i128, i128)> {
        let code = Code { module, phis, assumptions: &self.assumptions };
        code.width(value)?;
        let by_bits = known_bits::known_bits(code, value, place).range();
        let range = by_bits.intersection(self.lazy_values.range(code, value, place));
        Some(if range.is_empty() { (0, -1) } else { range.signed_bounds() })
    }
}
