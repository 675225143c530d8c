use crate::CastOp::{self, *};
use crate::arith::Float;
use crate::{ConstExpr, Flags, FloatKind, Int, Lanes, Module, Op, Type, TypeId, Value};

impl Module {
    pub(super) fn fold_cast(&mut self, op: CastOp, ty: TypeId, value: Value) -> Option<Value> {
        let from = self.type_of(value);
        if from == ty {
            return Some(value);
        }
        // These cannot give every value of their type, so of `undef` they give zero.
        let is_bounded = matches!(op, ZExt | SExt | UiToFp | SiToFp) && !self.is_poison(value);
        if let Some(blank) = self.blank_like(value, ty) {
            return Some(if is_bounded { self.zero(ty) } else { blank });
        }
        if self.is_zero(value) && op != AddrSpaceCast && self.types[ty] != Type::X86Amx {
            return Some(self.zero(ty));
        }
        if let Some(ConstExpr { op: Op::Cast(first), operands, .. }) = self.as_expr(value)
            && let (Trunc | PtrToInt, Trunc) | (BitCast, BitCast) | (AddrSpaceCast, AddrSpaceCast) =
                (*first, op)
        {
            return self.fold(&Op::Cast(*first), Flags::empty(), ty, &[operands[0]]);
        }
        if self.types.is_vector(ty) && self.types.lanes(from) == self.types.lanes(ty) {
            return self.fold_lanes(&Op::Cast(op), ty, &[value]);
        }
        if op == BitCast { self.fold_bitcast(ty, value) } else { self.fold_conversion(op, ty, value) }
    }

    fn fold_conversion(&mut self, op: CastOp, ty: TypeId, value: Value) -> Option<Value> {
        let (bits, kind) = (self.types.int_bits(ty), self.types.float_kind(ty));
        Some(match op {
            Trunc | ZExt | SExt => self.int_constant(self.as_int(value)?.resize(bits?, op == SExt)),
            FpTrunc | FpExt => self.float_constant(ty, self.as_float(value)?.convert(kind?)),
            UiToFp | SiToFp => {
                self.float_constant(ty, Float::from_int(kind?, self.as_int(value)?, op == SiToFp))
            }
            FpToUi | FpToSi => match self.as_float(value)?.to_int(bits?, op == FpToSi) {
                Ok(result) => self.int_constant(result),
                Err(_) => self.poison(ty),
            },
            _ => return None,
        })
    }

    /// Folds only where the order of bytes cannot matter, which it can between the halves of a `ppc_fp128`.
    fn fold_bitcast(&mut self, ty: TypeId, value: Value) -> Option<Value> {
        let (from, scalar) = (self.type_of(value), self.types.scalar(ty));
        let lane = self.splat_lane(value).unwrap_or(value);
        let bits = match self.as_float(lane) {
            Some(float) => Int::from_big(float.kind.bits(), &float.bits.into()),
            None => self.as_int(lane)?.clone(),
        };
        match (&self.types[from], &self.types[scalar]) {
            (_, Type::Int(_)) if bits.is_all_ones() => Some(self.int(ty, -1)),
            (_, Type::Float(kind)) if bits.is_all_ones() => {
                Some(self.float(ty, u128::MAX >> (128 - kind.bits())))
            }
            (Type::Vector { .. }, _) => None,
            _ if scalar != ty => {
                let one_lane = self.types.vector(from, Lanes { min: 1, scalable: false });
                let vector = self.splat(one_lane, value);
                self.fold(&Op::Cast(BitCast), Flags::empty(), ty, &[vector])
            }
            (Type::Float(FloatKind::PpcFp128), _) | (_, Type::Float(FloatKind::PpcFp128)) => None,
            (Type::Float(_), Type::Int(_)) => Some(self.int_constant(bits)),
            (Type::Int(_), Type::Float(_)) => Some(self.float(ty, bits.unsigned().try_into().ok()?)),
            _ => None,
        }
    }
}
