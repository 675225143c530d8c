//! The walk from a pointer back to the object that it was made from.

use crate::{AttrKind, CastOp, Constant, Flags, GlobalKind, InstId, Module, Op, Value};

/// What the walk looks through, besides casts and calls that return an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Through {
    /// LLVM's `stripPointerCasts`.
    ZeroOffsets,
    /// LLVM's `stripPointerCastsAndAliases`.
    Aliases,
    /// LLVM's `stripInBoundsOffsets`.
    InBoundsOffsets,
    /// LLVM's `getUnderlyingObject`.
    AllOffsets,
}

/// Aliases, and instructions in unreachable code, can form a cycle.
const MAX_STEPS: usize = 1024;

impl Module {
    /// Of an instruction or a constant expression.
    pub fn operation(&self, value: Value) -> Option<(&Op, Flags, &[Value])> {
        match (value, self.constant(value)) {
            (Value::Inst(inst), _) => Some((&self[inst].op, self[inst].flags, self.operands(inst))),
            (_, Some(Constant::Expr(expr))) => Some((&expr.op, expr.flags, &expr.operands)),
            _ => None,
        }
    }

    /// Where the walk ends.
    pub fn base_pointer(&self, pointer: Value, through: Through) -> Value {
        self.pointer_chain(pointer, through).last().unwrap_or(pointer)
    }

    /// The pointer, the one that it was made from, and so on.
    pub fn pointer_chain(&self, pointer: Value, through: Through) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(pointer), move |&pointer| self.pointer_source(pointer, through))
            .take(MAX_STEPS)
    }

    fn pointer_source(&self, pointer: Value, through: Through) -> Option<Value> {
        if let Value::Global(global) = pointer
            && let GlobalKind::Alias { aliasee } = self[global].kind
        {
            return (through == Through::Aliases).then_some(aliasee);
        }
        let (op, flags, operands) = self.operation(pointer)?;
        let (&base, indices) = operands.split_first()?;
        let goes_on = match (op, through) {
            (Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), _) => true,
            (Op::GetElementPtr { .. }, Through::AllOffsets) => true,
            (Op::GetElementPtr { .. }, Through::InBoundsOffsets) => flags.contains(Flags::INBOUNDS),
            (Op::GetElementPtr { .. }, _) => indices.iter().all(|&index| self.is_zero(index)),
            (Op::Call(_) | Op::Invoke(_), _) => return self.returned_argument(pointer.as_inst()?),
            _ => false,
        };
        (goes_on && self.types.is_pointer(self.type_of(base))).then_some(base)
    }

    fn returned_argument(&self, call: InstId) -> Option<Value> {
        let args = self.call_args(call);
        let position =
            (0..args.len()).find(|&index| self.call_argument_has(call, index, AttrKind::Returned))?;
        Some(args[position])
    }
}
