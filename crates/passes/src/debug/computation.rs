//! An instruction as steps of a `DIExpression`, so that a debugger can compute what the program no longer does.

use irpad_ir::{BinaryOp, CastOp, DataLayout, InstId, IntPredicate, Module, Op, TypeId, Value};

use super::expression::{Step, step};
use crate::displacement::Displacement;

/// Steps that start from the instruction's first operand.
pub(super) struct Computation {
    pub steps: Vec<Step>,
    /// The other operands that the steps name, numbered after the arguments that the expression has already.
    pub more_values: Vec<Value>,
    arguments: u64,
}

impl Computation {
    /// For an expression that names `arguments` values so far.
    pub fn of(module: &Module, layout: &DataLayout, inst: InstId, arguments: u64) -> Option<Self> {
        let mut this = Self { steps: Vec::new(), more_values: Vec::new(), arguments };
        let operands = module.operands(inst);
        match module[inst].op {
            Op::Cast(op) => this.cast(module, layout, op, [module.type_of(operands[0]), module[inst].ty])?,
            Op::GetElementPtr { source } => this.address(module, layout, source, operands)?,
            Op::Binary(op) => this.binary(module, op, operands[1])?,
            Op::ICmp(predicate) => {
                use IntPredicate::*;
                let is_signed = matches!(predicate, Sgt | Sge | Slt | Sle);
                this.operand(module, operands[1], if is_signed { "consts" } else { "constu" })?;
                let keyword = predicate.keyword();
                this.steps.push(step(&keyword[keyword.len() - 2..], &[]));
            }
            _ => return None,
        }
        Some(this)
    }

    fn cast(&mut self, module: &Module, layout: &DataLayout, op: CastOp, types: [TypeId; 2]) -> Option<()> {
        const SIGNED: u64 = 5;
        const UNSIGNED: u64 = 7;
        let [from, to] = types.map(|ty| layout.size_in_bits(&module.types, ty));
        let encoding = match op {
            CastOp::BitCast | CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr if from == to => {
                return Some(());
            }
            _ if module.types.is_vector(types[1]) => return None,
            CastOp::Trunc | CastOp::ZExt | CastOp::PtrToInt | CastOp::IntToPtr => UNSIGNED,
            CastOp::SExt => SIGNED,
            _ => return None,
        };
        self.steps.extend([from, to].map(|bits| step("LLVM_convert", &[bits, encoding])));
        Some(())
    }

    fn address(
        &mut self,
        module: &Module,
        layout: &DataLayout,
        source: TypeId,
        operands: &[Value],
    ) -> Option<()> {
        let Displacement { offset, strides } = Displacement::of(module, layout, source, &operands[1..])?;
        for (index, stride) in strides {
            self.push_value(index);
            self.steps.extend([step("constu", &[stride]), step("mul", &[]), step("plus", &[])]);
        }
        self.add_offset(offset);
        Some(())
    }

    fn binary(&mut self, module: &Module, op: BinaryOp, right: Value) -> Option<()> {
        use BinaryOp::*;
        if let (Add | Sub, Some(constant)) = (op, module.as_int(right).filter(|int| int.bits() <= 64)) {
            let offset = constant.to_i64()?;
            self.add_offset(if op == Add { offset } else { offset.wrapping_neg() });
            return Some(());
        }
        let name = match op {
            Add => "plus",
            Sub => "minus",
            SDiv => "div",
            SRem => "mod",
            LShr => "shr",
            AShr => "shra",
            Mul | And | Or | Xor | Shl => op.keyword(),
            _ => return None,
        };
        self.operand(module, right, "constu")?;
        self.steps.push(step(name, &[]));
        Some(())
    }

    fn operand(&mut self, module: &Module, value: Value, constant_step: &'static str) -> Option<()> {
        match module.as_int(value) {
            Some(int) if int.bits() > 64 => return None,
            Some(int) => self.steps.push(step(constant_step, &[int.to_i64()? as u64])),
            None => self.push_value(value),
        }
        Some(())
    }

    fn push_value(&mut self, value: Value) {
        if self.arguments == 0 {
            self.steps.push(step("LLVM_arg", &[0]));
            self.arguments = 1;
        }
        self.steps.push(step("LLVM_arg", &[self.arguments]));
        self.arguments += 1;
        self.more_values.push(value);
    }

    fn add_offset(&mut self, offset: i64) {
        match offset {
            0 => {}
            1.. => self.steps.push(step("plus_uconst", &[offset as u64])),
            _ => self.steps.extend([step("constu", &[offset.unsigned_abs()]), step("minus", &[])]),
        }
    }
}
