//! `extractelement`, `insertelement` and `shufflevector`.

use crate::{ConstExpr, Constant, Flags, Module, Op, TypeId, Value};

impl Module {
    /// A lane of any constant vector: an expression, if it is not known.
    pub(super) fn lane(&mut self, vector: Value, index: u32) -> Value {
        let ty = self.types.scalar(self.type_of(vector));
        let operands = [vector, self.int(TypeId::I32, index.into())].into();
        self.constant_expr(
            ty,
            ConstExpr { op: Op::ExtractElement, flags: Flags::empty(), operands, in_range: None },
        )
    }

    pub(super) fn fold_extract(&mut self, ty: TypeId, vector: Value, index: Value) -> Option<Value> {
        if self.is_undef_or_poison(index) {
            return Some(self.poison(ty));
        }
        if let Some(blank) = self.blank_like(vector, ty) {
            return Some(blank);
        }
        let position = self.as_int(index)?.to_u64().unwrap_or(u64::MAX);
        if self.types.member_count(self.type_of(vector)).is_some_and(|count| position >= count) {
            return Some(self.poison(ty));
        }
        let Some(mut expr) = self.as_expr(vector).cloned() else {
            return self.constant_member(vector, position);
        };
        let extract = |module: &mut Self, vector| {
            let ty = module.types.scalar(module.type_of(vector));
            module.fold(&Op::ExtractElement, Flags::empty(), ty, &[vector, index])
        };
        match (&expr.op, &mut *expr.operands) {
            (Op::InsertElement, &mut [rest, lane, at]) => {
                if self.as_u64(at)? == position {
                    Some(lane)
                } else {
                    extract(self, rest)
                }
            }
            (Op::GetElementPtr { .. }, operands) => {
                for operand in operands {
                    if self.types.is_vector(self.type_of(*operand)) {
                        *operand = extract(self, *operand)?;
                    }
                }
                Some(self.constant_expr(ty, expr))
            }
            _ => None,
        }
    }

    pub(super) fn fold_insert(
        &mut self,
        ty: TypeId,
        vector: Value,
        lane: Value,
        index: Value,
    ) -> Option<Value> {
        if self.is_undef_or_poison(index) {
            return Some(self.poison(ty));
        }
        if self.is_zero(vector) && self.is_zero(lane) {
            return Some(vector);
        }
        let position = self.as_int(index)?.to_u64().unwrap_or(u64::MAX);
        if position >= self.types.member_count(ty)? {
            return Some(self.poison(ty));
        }
        self.build_vector(ty, |module, at| {
            Some(if position == at.into() { lane } else { module.lane(vector, at) })
        })
    }

    pub(super) fn fold_shuffle(&mut self, ty: TypeId, sources: [Value; 2], mask: Value) -> Option<Value> {
        let is_blank = |lane: &Value| self.is_undef_or_poison(*lane);
        if is_blank(&mask)
            || matches!(self.constant(mask), Some(Constant::Aggregate(lanes)) if lanes.iter().all(is_blank))
        {
            return Some(self.poison(ty));
        }
        if self.is_zero(mask) {
            let lane = self.lane(sources[0], 0);
            let is_short = self.is_zero(lane) || self.is_undef_or_poison(lane);
            let is_splat = is_short || self.is_fixed_vector(ty) || self.spells_splat(ty, sources);
            return is_splat.then(|| self.splat(ty, lane));
        }
        let (width, scalar) = (self.types.member_count(self.type_of(sources[0]))?, self.types.scalar(ty));
        self.build_vector(ty, |module, at| {
            let choice = module.lane(mask, at);
            Some(match module.as_u64(choice).filter(|&choice| choice < 2 * width) {
                Some(choice) => module.lane(sources[(choice / width) as usize], (choice % width) as u32),
                None => module.undef(scalar),
            })
        })
    }

    /// Whether broadcasting lane 0 of these scalable vectors is LLVM's own spelling of a splat. It shortens any
    /// such splat of a number, but prints others as they were written.
    fn spells_splat(&self, ty: TypeId, [first, second]: [Value; 2]) -> bool {
        let Some(ConstExpr { op: Op::InsertElement, operands, .. }) = self.as_expr(first) else {
            return false;
        };
        let &[rest, lane, index] = &**operands else { return false };
        let is_number = matches!(self.constant(lane), Some(Constant::Int(_) | Constant::Float(_)));
        let is_usual = self.is_poison(rest)
            && self.is_poison(second)
            && self.type_of(index) == TypeId::I64
            && self.type_of(first) == ty;
        let is_blank = self.is_undef_or_poison(rest) && self.is_undef_or_poison(second);
        self.is_zero(index) && (is_usual || (is_number && is_blank))
    }
}
