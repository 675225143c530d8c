use crate::BinaryOp::{self, *};
use crate::arith::Float;
use crate::{Flags, Module, Op, TypeId, Value};

impl Module {
    pub(super) fn fold_negation(&mut self, ty: TypeId, value: Value) -> Option<Value> {
        if self.is_undef_or_poison(value) {
            return Some(value);
        }
        match self.as_float(value) {
            Some(float) => Some(self.float_constant(ty, -float)),
            None => self.fold_lanes(&Op::FNeg, ty, &[value]),
        }
    }

    pub(super) fn fold_binary(
        &mut self,
        op: BinaryOp,
        ty: TypeId,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let identity = self.right_identity(op, ty);
        if commutes(op) && identity == Some(left) {
            return Some(right);
        }
        if identity == Some(right) {
            return Some(left);
        }
        if self.is_poison(left) || self.is_poison(right) || (op.is_division() && self.is_zero(right)) {
            return Some(self.poison(ty));
        }
        if !self.is_fixed_vector(ty) && (self.is_undef_or_poison(left) || self.is_undef_or_poison(right)) {
            return Some(self.fold_with_undef(op, ty, left, right));
        }
        // Even in `i1`, where one is also minus one and could overflow.
        if matches!(op, URem | SRem) && self.as_u64(right) == Some(1) {
            return Some(self.zero(ty));
        }
        if let (Some(left), Some(right)) = (self.as_int(left), self.as_int(right)) {
            return Some(match left.binary(op, Flags::empty(), right) {
                Ok(result) => self.int_constant(result),
                Err(_) => self.poison(ty),
            });
        }
        if let (Some(left), Some(right)) = (self.as_float(left), self.as_float(right)) {
            return Some(self.float_constant(ty, left.binary(op, right)));
        }
        self.fold_lanes(&Op::Binary(op), ty, &[left, right])
            .or_else(|| self.fold_symbolic(op, ty, left, right))
    }

    fn right_identity(&mut self, op: BinaryOp, ty: TypeId) -> Option<Value> {
        let kind = self.types.float_kind(self.types.scalar(ty));
        Some(match op {
            Add | Sub | Or | Xor | Shl | LShr | AShr | FSub => self.zero(ty),
            Mul | UDiv | SDiv => self.int(ty, 1),
            And => self.int(ty, -1),
            FAdd => self.float_constant(ty, -Float::zero(kind?)),
            FMul | FDiv => self.float_constant(ty, Float::one(kind?)),
            URem | SRem | FRem => return None,
        })
    }

    /// One operand or both are `undef`, which takes whichever value gives the simplest result.
    fn fold_with_undef(&mut self, op: BinaryOp, ty: TypeId, left: Value, right: Value) -> Value {
        let both = left == right;
        if let Some(kind) = self.types.float_kind(self.types.scalar(ty)) {
            let negates = op == FSub && left == self.float_constant(ty, -Float::zero(kind));
            return if both || negates { right } else { self.float_constant(ty, Float::quiet_nan(kind)) };
        }
        let factor = self.uniform_int(left).or_else(|| self.uniform_int(right));
        match op {
            Xor if both => self.zero(ty),
            Add | Sub | Xor => self.undef(ty),
            And | Or | Mul if both => left,
            Mul if factor.is_some_and(|factor| factor.trailing_zeros() == 0) => self.undef(ty),
            Or => self.int(ty, -1),
            And | Mul => self.zero(ty),
            _ if self.is_undef_or_poison(right) => self.poison(ty),
            _ => self.zero(ty),
        }
    }

    /// An operand is an expression, such as an address turned into an integer.
    fn fold_symbolic(&mut self, op: BinaryOp, ty: TypeId, left: Value, right: Value) -> Option<Value> {
        let fold = |module: &mut Self, op, operands: [Value; 2]| {
            module.fold(&Op::Binary(op), Flags::empty(), ty, &operands)
        };
        if let Some(number) = self.as_int(right) {
            if (matches!(op, And | Mul) && number.is_zero()) || (op == Or && number.is_all_ones()) {
                return Some(right);
            }
        } else if self.as_int(left).is_some() && commutes(op) {
            return fold(self, op, [right, left]);
        } else if self.is_zero(left) && (op.is_division() || matches!(op, Shl | LShr | AShr)) {
            return Some(left);
        }
        let as_same_op = |module: &Self, value| {
            let expr = module.as_expr(value).filter(|expr| expr.op == Op::Binary(op))?;
            Some((expr.operands[0], expr.operands[1]))
        };
        if let Some((first, second)) = as_same_op(self, left).filter(|_| op != Sub) {
            let tail = fold(self, op, [second, right])?;
            if as_same_op(self, tail).is_none() {
                return fold(self, op, [first, tail]);
            }
        }
        if ty == TypeId::I1 && matches!(op, Add | Sub) { fold(self, Xor, [left, right]) } else { None }
    }
}

fn commutes(op: BinaryOp) -> bool {
    matches!(op, Add | Mul | And | Or | Xor | FAdd | FMul)
}
