//! Comparisons, and the `select` that consumes them.

use crate::{Constant, Flags, FloatPredicate, IntPredicate, Module, Op, TypeId, Value};

impl Module {
    pub(super) fn fold_comparison(
        &mut self,
        op: &Op,
        ty: TypeId,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        use IntPredicate::*;
        let has_undef = self.is_undef_or_poison(left) || self.is_undef_or_poison(right);
        let holds = match *op {
            Op::FCmp(FloatPredicate::False) => false,
            Op::FCmp(FloatPredicate::True) => true,
            _ if self.is_poison(left) || self.is_poison(right) => return Some(self.poison(ty)),
            Op::ICmp(predicate) if has_undef && (left == right || matches!(predicate, Eq | Ne)) => {
                return Some(self.undef(ty));
            }
            // An integer `undef` is taken to equal the other side, and a float one to be a NaN.
            Op::ICmp(predicate) if has_undef => matches!(predicate, Uge | Ule | Sge | Sle),
            Op::FCmp(predicate) if has_undef => predicate >= FloatPredicate::Uno,
            Op::ICmp(predicate @ (Uge | Ult)) if self.is_zero(right) => predicate == Uge,
            _ if self.types.is_vector(ty) => return self.fold_lanes(op, ty, &[left, right]),
            Op::ICmp(predicate) if left == right => matches!(predicate, Eq | Uge | Ule | Sge | Sle),
            Op::ICmp(predicate) => {
                self.as_int(left)?.compare(predicate, Flags::empty(), self.as_int(right)?).ok()?
            }
            Op::FCmp(predicate) => self.as_float(left)?.compare(predicate, self.as_float(right)?),
            _ => return None,
        };
        Some(self.int(ty, holds.into()))
    }

    pub(super) fn fold_select(
        &mut self,
        ty: TypeId,
        condition: Value,
        yes: Value,
        no: Value,
    ) -> Option<Value> {
        if let Some(bit) = self.uniform_int(condition) {
            return Some(if bit.is_zero() { no } else { yes });
        }
        if matches!(self.constant(condition), Some(Constant::Aggregate(_)))
            && let Some(blend) = self.fold_lanes(&Op::Select, ty, &[condition, yes, no])
        {
            return Some(blend);
        }
        if self.is_poison(condition) {
            return Some(self.poison(ty));
        }
        if self.is_undef_or_poison(condition) {
            return Some(if self.is_undef_or_poison(yes) { yes } else { no });
        }
        if yes == no || self.gives_way(yes, no) {
            return Some(no);
        }
        self.gives_way(no, yes).then_some(yes)
    }

    /// Whether a `select` may answer `other` where it should answer `arm`.
    fn gives_way(&self, arm: Value, other: Value) -> bool {
        let is_defined = |value: &Value| !self.is_poison(*value) && self.as_expr(*value).is_none();
        let lanes = self.constant(other).map_or(&[][..], Constant::operands);
        self.is_poison(arm)
            || (self.is_undef_or_poison(arm) && is_defined(&other) && lanes.iter().all(is_defined))
    }
}
