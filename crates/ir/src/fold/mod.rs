//! Constant folding as LLVM does it without a data layout: in its reader, and in its instruction builder.
//! The results show in printed IR, so folding less or more than LLVM would both be wrong.

mod binary;
mod cast;
mod compare;
mod vector;

use smallvec::SmallVec;

use crate::arith::Float;
use crate::{BinaryOp, CastOp, ConstExpr, Constant, Flags, Int, Module, Op, TypeId, Value};

/// The longest vector that is ever written out lane by lane, unless the input already does so.
pub const MAX_WRITTEN_LANES: u32 = 1 << 16;

impl Module {
    /// A well-typed constant expression of type `ty`, or the simpler constant that it equals.
    pub fn constant_expr(&mut self, ty: TypeId, mut expr: ConstExpr) -> Value {
        // A range on a `getelementptr` is information that its base alone would lose.
        let keeps_range = expr.in_range.is_some() && !self.is_undef_or_poison(expr.operands[0]);
        if !keeps_range && let Some(simpler) = self.simplify(&expr.op, ty, &expr.operands) {
            return simpler;
        }
        if let Op::GetElementPtr { source } = expr.op {
            self.shape_indices(source, ty, &mut expr.operands[1..]);
        }
        self.intern_constant(ty, Constant::Expr(Box::new(expr)))
    }

    /// The constant that stands for this instruction, if all its operands are constants and there is one.
    pub fn fold(&mut self, op: &Op, flags: Flags, ty: TypeId, operands: &[Value]) -> Option<Value> {
        if operands.is_empty() || !operands.iter().all(|operand| operand.is_constant()) {
            return None;
        }
        let is_expressible = match *op {
            Op::Binary(op) => matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor),
            Op::Cast(op) => op == CastOp::Trunc || op >= CastOp::PtrToInt,
            Op::GetElementPtr { source } => !self.types.is_scalable(source),
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => true,
            _ => false,
        };
        if !is_expressible {
            return self.simplify(op, ty, operands);
        }
        let expr = ConstExpr { op: op.clone(), flags, operands: operands.into(), in_range: None };
        Some(self.constant_expr(ty, expr))
    }

    fn simplify(&mut self, op: &Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::FNeg, &[value]) => self.fold_negation(ty, value),
            (&Op::Binary(op), &[left, right]) => self.fold_binary(op, ty, left, right),
            (&Op::Cast(op), &[value]) => self.fold_cast(op, ty, value),
            (Op::ICmp(_) | Op::FCmp(_), &[left, right]) => self.fold_comparison(op, ty, left, right),
            (Op::Select, &[condition, yes, no]) => self.fold_select(ty, condition, yes, no),
            (Op::GetElementPtr { .. }, [base, indices @ ..]) => self.fold_address(ty, *base, indices),
            (Op::ExtractElement, &[vector, index]) => self.fold_extract(ty, vector, index),
            (Op::InsertElement, &[vector, lane, index]) => self.fold_insert(ty, vector, lane, index),
            (Op::ShuffleVector, &[first, second, mask]) => self.fold_shuffle(ty, [first, second], mask),
            (Op::ExtractValue(path), &[aggregate]) => {
                path.iter().try_fold(aggregate, |value, &index| self.constant_member(value, index.into()))
            }
            (Op::InsertValue(path), &[aggregate, member]) => self.with_member(aggregate, path, member),
            _ => None,
        }
    }

    /// Folds a lane-wise operation on vectors: once if all are splats, else for each lane.
    fn fold_lanes(&mut self, op: &Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let scalar = Some(self.types.scalar(ty)).filter(|&scalar| scalar != ty)?;
        let splats = operands.iter().map(|&operand| self.splat_lane(operand));
        if let Some(splats) = splats.collect::<Option<SmallVec<[_; 3]>>>() {
            let lane = self.fold(op, Flags::empty(), scalar, &splats)?;
            return Some(self.splat(ty, lane));
        }
        self.build_vector(ty, |module, index| {
            let lanes: SmallVec<[_; 3]> = operands.iter().map(|&vector| module.lane(vector, index)).collect();
            module.fold(op, Flags::empty(), scalar, &lanes)
        })
    }

    /// A fixed vector of a length that may be written out.
    fn build_vector(
        &mut self,
        ty: TypeId,
        mut lane: impl FnMut(&mut Self, u32) -> Option<Value>,
    ) -> Option<Value> {
        let lanes = self.types.lanes(ty).filter(|lanes| !lanes.scalable && lanes.min <= MAX_WRITTEN_LANES)?;
        let members = (0..lanes.min).map(|index| lane(self, index)).collect::<Option<Vec<_>>>()?;
        Some(self.aggregate(ty, &members))
    }

    fn with_member(&mut self, aggregate: Value, path: &[u32], member: Value) -> Option<Value> {
        let Some((&index, rest)) = path.split_first() else { return Some(member) };
        let ty = self.type_of(aggregate);
        let count = self.types.member_count(ty).filter(|&count| count <= MAX_WRITTEN_LANES.into())?;
        let mut members =
            (0..count).map(|index| self.constant_member(aggregate, index)).collect::<Option<Vec<_>>>()?;
        members[index as usize] = self.with_member(*members.get(index as usize)?, rest, member)?;
        Some(self.aggregate(ty, &members))
    }

    fn fold_address(&mut self, ty: TypeId, base: Value, indices: &[Value]) -> Option<Value> {
        if let Some(blank) = self.blank_like(base, ty) {
            return Some(blank);
        }
        let stays = indices.iter().all(|&index| self.is_zero(index) || self.is_undef_or_poison(index));
        stays.then(|| if self.type_of(base) == ty { base } else { self.splat(ty, base) })
    }

    /// In an address of type `ty`, a field's index is a scalar, and any other has as many lanes as `ty`.
    fn shape_indices(&mut self, source: TypeId, ty: TypeId, indices: &mut [Value]) {
        let mut outer = None;
        for index in indices {
            let index_type = self.type_of(*index);
            if outer.is_some_and(|outer| self.types.is_struct(outer)) {
                *index = self.splat_lane(*index).unwrap_or(*index);
            } else if !self.types.is_vector(index_type) {
                let shaped = self.types.with_shape_of(ty, index_type);
                *index = self.splat(shaped, *index);
            }
            let position = self.as_u64(*index).unwrap_or(0);
            outer = outer.map_or(Some(source), |outer| self.types.member(outer, position));
        }
    }

    /// The constant in every lane of a vector that is neither `undef` nor `poison`.
    pub fn splat_lane(&mut self, vector: Value) -> Option<Value> {
        let ty = self.type_of(vector);
        match *self.constant(vector)? {
            Constant::Splat(lane) => Some(lane),
            Constant::Zero if self.types.is_vector(ty) => Some(self.zero(self.types.scalar(ty))),
            _ => None,
        }
    }

    /// An integer constant, or the one in every lane of a vector.
    pub fn uniform_int(&mut self, value: Value) -> Option<Int> {
        let lane = self.splat_lane(value).unwrap_or(value);
        self.as_int(lane).cloned()
    }

    pub fn float_constant(&mut self, ty: TypeId, value: Float) -> Value {
        self.float(ty, value.bits)
    }

    pub fn as_float(&self, value: Value) -> Option<Float> {
        let &Constant::Float(bits) = self.constant(value)? else { return None };
        Some(Float::new(self.types.float_kind(self.type_of(value))?, bits))
    }

    pub fn is_poison(&self, value: Value) -> bool {
        self.constant(value) == Some(&Constant::Poison)
    }

    pub fn is_undef_or_poison(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Undef | Constant::Poison))
    }

    /// `undef` or `poison` of type `ty`, if `value` is that.
    fn blank_like(&mut self, value: Value, ty: TypeId) -> Option<Value> {
        let blank = self.constant(value).filter(|_| self.is_undef_or_poison(value))?.clone();
        Some(self.intern_constant(ty, blank))
    }

    fn as_expr(&self, value: Value) -> Option<&ConstExpr> {
        if let Constant::Expr(expr) = self.constant(value)? { Some(expr) } else { None }
    }

    fn is_fixed_vector(&self, ty: TypeId) -> bool {
        self.types.lanes(ty).is_some_and(|lanes| !lanes.scalable)
    }
}
