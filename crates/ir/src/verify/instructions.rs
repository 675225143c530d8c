//! The types that each instruction takes and gives. The parser refuses most slips here; a pass may not.

use rustc_hash::FxHashSet;

use super::{Check, Verifier};
use crate::{BinaryOp, CastOp, InstId, Op, TypeId, Value};

impl Verifier<'_> {
    pub(super) fn instruction(&mut self, id: InstId) -> Check {
        let (module, types) = (self.module, self.types);
        let (inst, operands) = (&module[id], module.operands(id));
        let ty = |value| module.type_of(value);
        match (&inst.op, operands) {
            (Op::Call(_) | Op::Invoke(_) | Op::CallBr(_), [_, ..]) => self.call(id)?,
            (Op::Ret, [] | [_]) => self.ret(operands.first().map(|&value| ty(value)))?,
            (Op::Br, [_]) | (Op::Unreachable, []) | (Op::Freeze | Op::VaArg, [_]) => {}
            (Op::Br, &[condition, _, _]) => {
                ensure!(ty(condition) == TypeId::I1, "Branch condition is not 'i1' type!")
            }
            (Op::Switch, [condition, _, cases @ ..]) => self.switch(ty(*condition), cases)?,
            (Op::IndirectBr, &[address, ..]) => {
                ensure!(types.is_pointer(ty(address)), "Indirectbr operand must have pointer type!");
            }
            (Op::FNeg, &[value]) => {
                ensure!(ty(value) == inst.ty, "Unary operators must have same type foroperands and result!");
                ensure!(types.is_float_or_vector(inst.ty), "FNeg operator only works with float types!");
            }
            (&Op::Binary(op), &[left, right]) => {
                ensure!(
                    ty(left) == ty(right),
                    "Both operands to a binary operator are not of the same type!"
                );
                self.binary(op, ty(left), inst.ty)?;
            }
            (&Op::Cast(op), &[value]) => self.cast(op, ty(value), inst.ty)?,
            (Op::ICmp(_) | Op::FCmp(_), &[left, right]) => self.comparison(&inst.op, ty(left), ty(right))?,
            (Op::Phi, _) => {
                ensure!(!self.is_token_like(inst.ty), "PHI nodes cannot have token type!");
                let uniform = module.incoming(id).all(|(value, _)| ty(value) == inst.ty);
                ensure!(uniform, "PHI node operands are not the same type as the result!");
            }
            (Op::Select, &[condition, first, second]) => {
                let (lanes, flag) = (types.lanes(ty(condition)), types.scalar(ty(condition)));
                let fits = flag == TypeId::I1 && (lanes.is_none() || lanes == types.lanes(ty(first)));
                let alike = ty(first) == ty(second) && ty(first) != TypeId::TOKEN;
                ensure!(fits && alike, "Invalid operands for select instruction!");
                ensure!(ty(first) == inst.ty, "Select values must have same type as select instruction!");
            }
            (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, _) => self.lane_operation(id)?,
            (Op::ExtractValue(path), &[aggregate]) => {
                let member = self.member_at(ty(aggregate), path);
                ensure!(member == Some(inst.ty), "Invalid ExtractValueInst operands!");
            }
            (Op::InsertValue(path), &[aggregate, value]) => {
                let member = self.member_at(ty(aggregate), path);
                ensure!(member == Some(ty(value)), "Invalid InsertValueInst operands!");
            }
            (Op::Resume | Op::CleanupRet | Op::CatchRet, [_, ..]) => self.exit_from_pad(id)?,
            (op, _) if op.is_pad() => self.pad(id)?,
            _ => self.memory_operation(id)?,
        }
        Ok(())
    }

    fn ret(&self, returned: Option<TypeId>) -> Check {
        match self.caller_type().ret {
            TypeId::VOID => {
                ensure!(
                    returned.is_none(),
                    "Found return instr that returns non-void in Function of void return type!"
                )
            }
            ty => ensure!(
                returned == Some(ty),
                "Function return type does not match operand type of return inst!"
            ),
        }
        Ok(())
    }

    fn switch(&self, ty: TypeId, cases: &[Value]) -> Check {
        let mut seen = FxHashSet::default();
        for &case in cases.iter().step_by(2) {
            ensure!(
                self.module.type_of(case) == ty,
                "Switch constants must all be same type as switch value!"
            );
            ensure!(seen.insert(case), "Duplicate integer as switch case");
        }
        Ok(())
    }

    fn binary(&self, op: BinaryOp, operand: TypeId, result: TypeId) -> Check {
        use BinaryOp::*;
        let family = match op {
            Shl | LShr | AShr => "Shifts",
            And | Or | Xor => "Logical operators",
            _ if op.is_float() => "Floating-point arithmetic operators",
            _ => "Integer arithmetic operators",
        };
        match op.is_float() {
            true => ensure!(
                self.types.is_float_or_vector(result),
                "{family} only work with floating-point types!"
            ),
            false => ensure!(self.types.is_int_or_vector(result), "{family} only work with integral types!"),
        }
        ensure!(operand == result, "{family} must have same type for operands and result!");
        Ok(())
    }

    pub(super) fn cast(&self, op: CastOp, from: TypeId, to: TypeId) -> Check {
        let types = self.types;
        if !op.is_valid(types, from, to) {
            let [from, to] = [from, to].map(|ty| self.module.type_text(ty));
            return Err(fault!("Invalid {}", op.keyword()).note(format!("it cannot turn {from} into {to}")));
        }
        if let (CastOp::PtrToAddr, Some(space)) = (op, types.address_space(types.scalar(from))) {
            let bits = self.layout.index_bits(space);
            if types.int_bits(types.scalar(to)) != Some(bits) {
                let note = format!("in this data layout an address has {bits} bits");
                return Err(fault!("PtrToAddr result must be address width").note(note));
            }
        }
        Ok(())
    }

    fn comparison(&self, op: &Op, left: TypeId, right: TypeId) -> Check {
        let (name, comparable) = match op {
            Op::FCmp(_) => ("FCmp", self.types.is_float_or_vector(left)),
            _ => ("ICmp", self.types.is_int_or_vector(left) || self.types.is_pointer_or_vector(left)),
        };
        ensure!(left == right, "Both operands to {name} instruction are not of the same type!");
        ensure!(comparable, "Invalid operand types for {name} instruction");
        Ok(())
    }

    fn lane_operation(&self, id: InstId) -> Check {
        let (module, types, inst) = (self.module, self.types, &self.module[id]);
        let ty = |value| module.type_of(value);
        let holds = |vector, lane| types.is_vector(ty(vector)) && types.scalar(ty(vector)) == lane;
        let valid = match (&inst.op, module.operands(id)) {
            (Op::ExtractElement, &[vector, index]) => holds(vector, inst.ty) && types.is_int(ty(index)),
            (Op::InsertElement, &[vector, lane, index]) => holds(vector, ty(lane)) && types.is_int(ty(index)),
            (Op::ShuffleVector, &[first, second, mask]) => {
                holds(first, types.scalar(inst.ty))
                    && ty(first) == ty(second)
                    && holds(mask, TypeId::I32)
                    && mask.is_constant()
                    && types.lanes(ty(mask)) == types.lanes(inst.ty)
            }
            _ => false,
        };
        ensure!(valid, "Invalid {} operands!", inst.op.keyword());
        Ok(())
    }

    fn member_at(&self, aggregate: TypeId, path: &[u32]) -> Option<TypeId> {
        path.iter().try_fold(aggregate, |ty, &index| self.types.member(ty, index.into()))
    }
}
