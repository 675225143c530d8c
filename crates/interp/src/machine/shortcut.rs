//! A tight loop for the commonest case: scalars of at most 64 bits, with nothing out of the ordinary.
//!
//! It decides nothing. Wherever poison, a choice or undefined behaviour may come in, it leaves the instruction
//! untouched for the general path, which is also all that a traced run uses.

use irpad_ir::arith::{Float, narrow};
use irpad_ir::{BinaryOp, CastOp, Flags, FloatPredicate, Int, IntPredicate};

use super::{Machine, World};
use crate::ops::Pure;
use crate::ops::lane::{LaneOp, Lanewise};
use crate::program::code::{Action, Edge, Instruction, Operand, Routine};
use crate::shape::Form;
use crate::{Datum, Pointer, Scalar};

/// Numbers are widths in bits, and then an alignment in bytes.
#[derive(Clone, Copy)]
pub enum Shortcut {
    None,
    Binary(BinaryOp, Flags, u32),
    Compare(IntPredicate, Flags, u32),
    Cast(CastOp, Flags, u32, u32),
    FloatBinary(BinaryOp),
    FloatCompare(FloatPredicate),
    Select,
    Address,
    Load(Scalar, u64),
    Store(Scalar, u64),
    /// A check of `noundef` alone.
    IsDefined,
    Branch,
}

impl Shortcut {
    pub fn of(action: &Action) -> Self {
        match action {
            Action::Pure(Pure::Lanewise(op)) if op.lanes.is_none() => Self::of_lane(op),
            Action::Pure(Pure::Select(flags)) if flags.is_empty() => Self::Select,
            Action::Pure(Pure::Address(address)) if address.lanes.is_none() => Self::Address,
            Action::Load { shape, align }
                if let Form::Scalar(scalar) = shape.form
                    && scalar.fills_bytes() =>
            {
                Self::Load(scalar, *align)
            }
            Action::Store { shape, align }
                if let Form::Scalar(scalar) = shape.form
                    && scalar.fills_bytes() =>
            {
                Self::Store(scalar, *align)
            }
            Action::Check(promise) if !promise.may_poison() && !promise.needs_memory() => Self::IsDefined,
            Action::Jump(_) | Action::Branch(_) => Self::Branch,
            _ => Self::None,
        }
    }

    fn of_lane(op: &Lanewise) -> Self {
        let is_exact = op.flags.is_empty() && !op.flushes;
        match (op.op, op.operands[0], op.result) {
            (LaneOp::Binary(binary), Scalar::Int(bits), _) => Self::Binary(binary, op.flags, bits),
            (LaneOp::ICmp(predicate), Scalar::Int(bits), _) => Self::Compare(predicate, op.flags, bits),
            (LaneOp::Cast(cast), Scalar::Int(from), Scalar::Int(to @ ..=64)) => {
                Self::Cast(cast, op.flags, from, to)
            }
            (LaneOp::Binary(binary), Scalar::Float(_), _) if is_exact => Self::FloatBinary(binary),
            (LaneOp::FCmp(predicate), ..) if is_exact => Self::FloatCompare(predicate),
            _ => Self::None,
        }
    }
}

impl Machine<'_> {
    /// Runs up to the first instruction that needs the general path.
    #[inline(never)]
    pub(super) fn take_shortcuts(&mut self) {
        let routine = self.frame.routine;
        let mut registers =
            Registers { own: &mut self.registers[self.frame.base..], constants: &self.program.constants };
        let (mut next, budget) = (self.frame.next, self.world.fuel.left());
        let mut left = budget;
        loop {
            let instruction = &routine.code[next];
            let Some(after) = left.checked_sub(instruction.cost.into()) else { break };
            let Some(following) = registers.step(instruction, next, routine, &mut self.world) else { break };
            (next, left) = (following, after);
        }
        self.frame.next = next;
        _ = self.world.fuel.burn(budget - left);
    }
}

struct Registers<'a> {
    own: &'a mut [Datum],
    constants: &'a [Datum],
}

impl Registers<'_> {
    /// Gives the index of the instruction to run next.
    #[inline(always)]
    fn step(
        &mut self,
        instruction: &Instruction,
        at: usize,
        routine: &Routine,
        world: &mut World,
    ) -> Option<usize> {
        let (operands, result) = (&instruction.operands[..], instruction.result.unwrap_or(0));
        match (instruction.shortcut, operands) {
            (Shortcut::Binary(op, flags, bits), &[a, b]) => {
                self.set_int(result, bits, narrow::binary(op, flags, bits, self.int(a)?, self.int(b)?).ok()?);
            }
            (Shortcut::Compare(predicate, flags, bits), &[a, b]) => {
                self.set_int(
                    result,
                    1,
                    narrow::compare(predicate, flags, bits, self.int(a)?, self.int(b)?).ok()?.into(),
                );
            }
            (Shortcut::Cast(op, flags, from, to), &[a]) => {
                self.set_int(result, to, narrow::cast(op, flags, from, to, self.int(a)?).ok()?);
            }
            (Shortcut::FloatBinary(op), &[a, b, ..]) => self.set_float(
                result,
                Some(self.float(a)?.binary(op, self.float(b)?)).filter(|sum| !sum.is_nan())?,
            ),
            (Shortcut::FloatCompare(predicate), &[a, b]) => {
                self.set_int(result, 1, self.float(a)?.compare(predicate, self.float(b)?).into());
            }
            (Shortcut::Select, &[condition, a, b]) => {
                self.copy(result, if self.int(condition)? != 0 { a } else { b })
            }
            (Shortcut::Address, &[base, ref indices @ ..]) => {
                let Action::Pure(Pure::Address(address)) = &instruction.action else { return None };
                let mut pointer = self.pointer(base)?;
                for (term, &index) in address.indices.iter().zip(indices) {
                    let Datum::Int(index) = self.get(index) else { return None };
                    pointer.offset = address.step(
                        pointer,
                        *term,
                        narrow::signed(index.bits().min(64), index.narrow()?),
                        &world.memory,
                    )?;
                }
                self.set_pointer(result, pointer);
            }
            (Shortcut::Load(scalar, align), &[address]) => {
                self.load(result, scalar, self.aligned(address, align)?, world)?
            }
            (Shortcut::Store(scalar, align), &[value, address]) => {
                self.store(value, scalar, self.aligned(address, align)?, world)?
            }
            (Shortcut::IsDefined, &[a])
                if matches!(self.get(a), Datum::Int(_) | Datum::Float(_) | Datum::Pointer(_)) => {}
            (Shortcut::Branch, _) => {
                return match (&instruction.action, operands) {
                    (Action::Branch(edges), &[condition]) => {
                        self.jump(&edges[usize::from(self.int(condition)? == 0)], routine)
                    }
                    (Action::Jump(edge), _) => self.jump(edge, routine),
                    _ => None,
                };
            }
            _ => return None,
        }
        Some(at + 1)
    }

    #[inline(always)]
    fn jump(&mut self, edge: &Edge, routine: &Routine) -> Option<usize> {
        if edge.entangled {
            return None;
        }
        edge.moves.iter().for_each(|one| self.copy(one.to, one.from));
        Some(routine.block_starts[edge.block as usize] as usize)
    }

    #[inline(always)]
    fn load(&mut self, result: u32, scalar: Scalar, pointer: Pointer, world: &mut World) -> Option<()> {
        match scalar {
            Scalar::Int(bits) => self.set_int(result, bits, world.memory.load_plain(pointer, scalar.size())?),
            Scalar::Float(kind) => self
                .set_float(result, Float::new(kind, world.memory.load_plain(pointer, scalar.size())?.into())),
            Scalar::Pointer(bits) => self.set_pointer(result, world.memory.load_pointer(pointer, bits)?),
        }
        Some(())
    }

    #[inline(always)]
    fn store(&self, value: Operand, scalar: Scalar, pointer: Pointer, world: &mut World) -> Option<()> {
        let bits = match self.get(value) {
            Datum::Int(int) => int.narrow()?,
            Datum::Float(float) if !float.is_nan() => float.bits as u64,
            _ => return None,
        };
        world.memory.store_plain(pointer, scalar.size(), bits)
    }

    #[inline(always)]
    fn get(&self, operand: Operand) -> &Datum {
        super::read(self.constants, self.own, 0, operand)
    }

    #[inline(always)]
    fn int(&self, operand: Operand) -> Option<u64> {
        if let Datum::Int(int) = self.get(operand) { int.narrow() } else { None }
    }

    #[inline(always)]
    fn float(&self, operand: Operand) -> Option<Float> {
        if let &Datum::Float(float) = self.get(operand) { Some(float) } else { None }
    }

    #[inline(always)]
    fn pointer(&self, operand: Operand) -> Option<Pointer> {
        if let &Datum::Pointer(pointer) = self.get(operand) { Some(pointer) } else { None }
    }

    #[inline(always)]
    fn aligned(&self, operand: Operand, align: u64) -> Option<Pointer> {
        self.pointer(operand).filter(|pointer| (pointer.base | pointer.address()) & (align - 1) == 0)
    }

    // A register mostly holds a value of the same kind already, and then nothing has to be dropped.

    #[inline(always)]
    fn set_int(&mut self, register: u32, bits: u32, value: u64) {
        match &mut self.own[register as usize] {
            Datum::Int(old) => old.set_narrow(value),
            other => *other = Datum::Int(Int::new(bits, value)),
        }
    }

    #[inline(always)]
    fn set_float(&mut self, register: u32, float: Float) {
        match &mut self.own[register as usize] {
            Datum::Float(old) => *old = float,
            other => *other = Datum::Float(float),
        }
    }

    #[inline(always)]
    fn set_pointer(&mut self, register: u32, pointer: Pointer) {
        match &mut self.own[register as usize] {
            Datum::Pointer(old) => *old = pointer,
            other => *other = Datum::Pointer(pointer),
        }
    }

    #[inline(always)]
    fn copy(&mut self, register: u32, from: Operand) {
        match *self.get(from) {
            Datum::Int(ref int) if let Some(value) = int.narrow() => {
                self.set_int(register, int.bits(), value)
            }
            Datum::Pointer(pointer) => self.set_pointer(register, pointer),
            Datum::Float(float) => self.set_float(register, float),
            ref other => self.own[register as usize] = other.clone(),
        }
    }
}
