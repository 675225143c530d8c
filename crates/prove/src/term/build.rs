//! Makes terms, each in its simplest form. Arithmetic wraps, and is SMT-LIB's where LLVM's has no result.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

use irpad_ir::{BinaryOp, Flags, Int, IntPredicate};

use super::{Op, Sort, Term};

impl<'t> Term<'t> {
    pub(super) fn with_operands(self, operands: &[Self]) -> Self {
        match (self.op(), operands) {
            (Op::Not, &[a]) => !a,
            (Op::And, &[a, b]) => a & b,
            (Op::Or, &[a, b]) => a | b,
            (Op::Ite, &[condition, a, b]) => condition.ite(a, b),
            (Op::Equal, &[a, b]) => a.equals(b),
            (Op::Less(signed), &[a, b]) => a.less(b, signed),
            (Op::Binary(op), &[a, b]) => a.binary(op, b),
            (Op::Extract(low), &[a]) => a.extract(low, self.width()),
            (Op::Concat, &[a, b]) => a.concat(b),
            (Op::SignExtend, &[a]) => a.resize(self.width(), true),
            (Op::Builtin(name), _) => self.terms.float_operation(&name, operands, self.sort()),
            (op, _) => self.terms.intern(op, operands, self.sort()),
        }
    }

    /// A constant of the same width.
    pub fn number(self, value: u64) -> Self {
        self.terms.int(self.width(), value)
    }

    pub fn all_ones(self) -> Self {
        self.terms.constant(Int::all_ones(self.width()))
    }

    pub fn signed_min(self) -> Self {
        self.terms.constant(Int::signed_min(self.width()))
    }

    pub fn is_zero(self) -> Self {
        self.equals(self.number(0))
    }

    pub fn bit(self, at: u32) -> Self {
        self.extract(at, 1).equals(self.terms.int(1, 1))
    }

    pub fn is_negative(self) -> Self {
        self.bit(self.width() - 1)
    }

    /// A condition as an `i1`.
    pub fn to_bit(self) -> Self {
        self.ite(self.terms.int(1, 1), self.terms.int(1, 0))
    }

    pub fn implies(self, other: Self) -> Self {
        !self | other
    }

    /// Constants last, and otherwise the older first.
    fn ordered(self, other: Self) -> [Self; 2] {
        let key = |term: Self| (term.as_int().is_some(), term.id);
        if key(self) <= key(other) { [self, other] } else { [other, self] }
    }

    fn is_opposite(self, other: Self) -> bool {
        self.parts(&Op::Not) == Some([other]) || other.parts(&Op::Not) == Some([self])
    }

    /// `and` if `neutral` is true, and otherwise `or`.
    fn connect(self, other: Self, neutral: bool) -> Self {
        let op = if neutral { Op::And } else { Op::Or };
        let has = |whole: Self, test: &dyn Fn(Self) -> bool| {
            whole.parts::<2>(&op).is_some_and(|parts| parts.into_iter().any(test))
        };
        for (a, b) in [(self, other), (other, self)] {
            if b.as_bool() == Some(neutral) || a == b || has(a, &|part| part == b) {
                return a;
            } else if b.as_bool() == Some(!neutral) || a.is_opposite(b) || has(a, &|part| part.is_opposite(b))
            {
                return self.terms.bool(!neutral);
            }
        }
        // Where two ways meet again, the condition that parted them drops out.
        if !neutral && let Some(([a, b], [c, d])) = self.parts(&Op::And).zip(other.parts(&Op::And)) {
            let pairings = [(a, b, c, d), (a, b, d, c), (b, a, c, d), (b, a, d, c)];
            if let Some((common, ..)) = pairings.into_iter().find(|&(a, b, c, d)| a == c && b.is_opposite(d))
            {
                return common;
            }
        }
        self.terms.intern(op, &self.ordered(other), Sort::Bool)
    }

    pub fn ite(self, on_true: Self, on_false: Self) -> Self {
        if let Some([inner]) = self.parts(&Op::Not) {
            return inner.ite(on_false, on_true);
        }
        let arm = |term: Self, at: usize| {
            term.as_ite().filter(|inner| inner[0] == self).map_or(term, |inner| inner[at])
        };
        let (a, b) = (arm(on_true, 1), arm(on_false, 2));
        match (self.as_bool(), a.as_bool(), b.as_bool()) {
            (Some(value), ..) => {
                if value {
                    a
                } else {
                    b
                }
            }
            _ if a == b => a,
            (_, Some(value), _) => {
                if value {
                    self | b
                } else {
                    !self & b
                }
            }
            (_, _, Some(value)) => {
                if value {
                    !self | a
                } else {
                    self & a
                }
            }
            _ => self.terms.intern(Op::Ite, &[self, a, b], a.sort()),
        }
    }

    pub fn equals(self, other: Self) -> Self {
        let ([a, b], terms) = (self.ordered(other), self.terms);
        if a == b {
            return terms.bool(true);
        } else if a.sort() == Sort::Bool {
            return a.ite(b, !b);
        }
        let ((a_rest, a_offset), (b_rest, b_offset)) = (a.split_sum(), b.split_sum());
        if a_rest == b_rest {
            return terms.bool(a_offset == b_offset);
        } else if b_rest.is_none() {
            if let Some([condition, x, y]) =
                a.as_ite().filter(|[_, x, y]| x.as_int().or(y.as_int()).is_some())
            {
                return condition.ite(x.equals(b), y.equals(b));
            } else if let Some([high, low]) = a.parts(&Op::Concat).filter(|[high, _]| high.as_int().is_some())
            {
                return high.equals(b.extract(low.width(), high.width()))
                    & low.equals(b.extract(0, low.width()));
            }
        }
        terms.intern(Op::Equal, &[a, b], Sort::Bool)
    }

    pub fn less(self, other: Self, signed: bool) -> Self {
        let predicate = if signed { IntPredicate::Slt } else { IntPredicate::Ult };
        match (self.as_int(), other.as_int()) {
            (Some(a), Some(b)) => self.terms.bool(a.compare(predicate, Flags::empty(), &b) == Ok(true)),
            (_, bound) if self == other || !signed && bound.as_ref().is_some_and(Int::is_zero) => {
                self.terms.bool(false)
            }
            (Some(a), _)
                if !signed
                    && let Some([zeros, low]) = other.parts(&Op::Concat)
                    && zeros.as_u64() == Some(0)
                    && a.leading_zeros() >= zeros.width() =>
            {
                self.extract(0, low.width()).below(low)
            }
            _ => self.terms.intern(Op::Less(signed), &[self, other], Sort::Bool),
        }
    }

    /// Unsigned.
    pub fn below(self, other: Self) -> Self {
        self.less(other, false)
    }

    /// Unsigned.
    pub fn at_most(self, other: Self) -> Self {
        !other.below(self)
    }

    /// What is not constant in it, and the constant that is added to that.
    fn split_sum(self) -> (Option<Self>, Int) {
        match (self.as_int(), self.as_binary(BinaryOp::Add)) {
            (Some(value), _) => (None, value),
            (_, Some([rest, last])) if let Some(value) = last.as_int() => (Some(rest), value),
            _ => (Some(self), Int::new(self.width(), 0)),
        }
    }

    /// Keeps constants outermost, so that two addresses with one base have a constant distance.
    fn sum(self, op: BinaryOp, other: Self) -> Self {
        let ((a, a_offset), (b, b_offset)) = (self.split_sum(), other.split_sum());
        let plain = |op, operands: [Self; 2]| self.terms.intern(Op::Binary(op), &operands, self.sort());
        let offset = a_offset.wrapping(op, &b_offset);
        let rest = match (a, b) {
            (a, None) => a,
            (Some(a), Some(b)) if op == BinaryOp::Add => {
                Some(match (a.as_binary(BinaryOp::Sub), b.as_binary(BinaryOp::Sub)) {
                    (Some([whole, part]), _) if part == b && whole.as_int().is_none() => whole,
                    (_, Some([whole, part])) if part == a && whole.as_int().is_none() => whole,
                    _ => plain(op, a.ordered(b)),
                })
            }
            (None, b) if op == BinaryOp::Add => b,
            (a, b) if a == b => None,
            (a, Some(b)) => Some(match a.and_then(|a| a.as_binary(BinaryOp::Add)) {
                Some([x, y]) if x == b => y,
                Some([x, y]) if y == b => x,
                _ => plain(op, [a.unwrap_or(self.number(0)), b]),
            }),
        };
        match rest {
            Some(rest) if offset.is_zero() => rest,
            Some(rest) => plain(BinaryOp::Add, [rest, self.terms.constant(offset)]),
            None => self.terms.constant(offset),
        }
    }

    pub fn binary(self, op: BinaryOp, other: Self) -> Self {
        use BinaryOp::*;
        let [a, b] = if matches!(op, Mul | And | Or | Xor) { self.ordered(other) } else { [self, other] };
        let constant = b.as_int();
        let folded =
            a.as_int().zip(constant.as_ref()).and_then(|(a, b)| a.binary(op, Flags::empty(), b).ok());
        let is = |test: fn(&Int) -> bool| constant.as_ref().is_some_and(test);
        match op {
            _ if let Some(value) = folded => self.terms.constant(value),
            Add | Sub => a.sum(op, b),
            Or | Xor | Shl | LShr | AShr if is(Int::is_zero) => a,
            And | Mul if is(Int::is_zero) => b,
            And if is(Int::is_all_ones) => a,
            Or if is(Int::is_all_ones) => b,
            And | Or if a == b => a,
            Xor if a == b => a.number(0),
            Mul | UDiv if let Some(power) = constant.as_ref().filter(|value| value.count_ones() == 1) => {
                a.binary(if op == Mul { Shl } else { LShr }, a.number(power.trailing_zeros().into()))
            }
            _ => self.terms.intern(Op::Binary(op), &[a, b], a.sort()),
        }
    }

    pub fn extract(self, low: u32, width: u32) -> Self {
        match (self.op(), &self.operands()[..]) {
            _ if width == self.width() => self,
            (Op::Int(value), _) => self.terms.constant(Int::from_big(width, &(value.unsigned() >> low))),
            (Op::Extract(start), &[whole]) => whole.extract(start + low, width),
            (Op::Concat, &[high, rest]) if low >= rest.width() => high.extract(low - rest.width(), width),
            (Op::Concat, &[_, rest]) | (Op::SignExtend, &[rest]) if low + width <= rest.width() => {
                rest.extract(low, width)
            }
            (Op::Concat, &[high, rest]) => {
                high.extract(0, low + width - rest.width()).concat(rest.extract(low, rest.width() - low))
            }
            _ => self.terms.intern(Op::Extract(low), &[self], Sort::Bits(width)),
        }
    }

    /// `self` gives the high bits.
    pub fn concat(self, low: Self) -> Self {
        let width = self.width() + low.width();
        match (self.op(), &self.operands()[..], low.op(), &low.operands()[..]) {
            (Op::Int(a), _, Op::Int(b), _) => {
                self.terms.constant(Int::from_big(width, &(a.unsigned() << b.bits() | b.unsigned())))
            }
            (Op::Extract(next), a, Op::Extract(start), b) if a == b && next == start + low.width() => {
                a[0].extract(start, width)
            }
            (Op::Ite, a, Op::Ite, b) if a[0] == b[0] => a[0].ite(a[1].concat(b[1]), a[2].concat(b[2])),
            _ => self.terms.intern(Op::Concat, &[self, low], Sort::Bits(width)),
        }
    }

    pub fn resize(self, width: u32, signed: bool) -> Self {
        match self.as_int() {
            _ if width <= self.width() => self.extract(0, width),
            Some(value) => self.terms.constant(value.resize(width, signed)),
            None if signed => self.terms.intern(Op::SignExtend, &[self], Sort::Bits(width)),
            None => self.terms.int(width - self.width(), 0).concat(self),
        }
    }
}

impl super::Terms {
    /// A function of SMT-LIB's, with the factors or addends of a float operation in one order.
    pub fn float_operation<'t>(&'t self, name: &str, operands: &[Term<'t>], sort: Sort) -> Term<'t> {
        let mut operands = operands.to_vec();
        if ["fp.add RNE", "fp.mul RNE", "fp.fma RNE", "fp.eq"].contains(&name) {
            operands[..2].sort_by_key(|operand| operand.id);
        }
        self.builtin(name, &operands, sort)
    }
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        match (self.as_bool(), self.parts(&Op::Not)) {
            (Some(value), _) => self.terms.bool(!value),
            (_, Some([inner])) => inner,
            _ if self.sort() == Sort::Bool => self.terms.intern(Op::Not, &[self], Sort::Bool),
            _ => self.binary(BinaryOp::Xor, self.all_ones()),
        }
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident $(, on conditions $logical:expr)?;)*) => {$(
        impl $name for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                $(if self.sort() == Sort::Bool {
                    let logical: fn(Self, Self) -> Self = $logical;
                    return logical(self, other);
                })?
                self.binary(BinaryOp::$op, other)
            }
        }
    )*};
}

operators! {
    BitAnd bitand And, on conditions |a, b| a.connect(b, true);
    BitOr bitor Or, on conditions |a, b| a.connect(b, false);
    BitXor bitxor Xor, on conditions |a, b| !a.equals(b);
    Add add Add;
    Sub sub Sub;
    Mul mul Mul;
}
