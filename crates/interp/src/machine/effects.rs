//! The instructions and intrinsics that act on memory or the stack, plain loads and stores apart.

use irpad_ir::{BinaryOp, Int, Module, RmwOp};

use super::varargs::VaList;
use super::{Frame, NO_RESULT, World, pointer};
use crate::memory::{Status, state};
use crate::program::code::Effect;
use crate::stop::{Result, undefined};
use crate::{Datum, Object, Pointer, Scalar};

impl World<'_> {
    pub(super) fn effect(
        &mut self,
        effect: &Effect,
        args: &[&Datum],
        frame: &Frame,
        module: &Module,
    ) -> Result<Datum> {
        let pointer = |index: usize| pointer(args[index]);
        match *effect {
            Effect::Nothing => {}
            Effect::Alloca { size, align, dormant } => {
                let start = self.push_stack(size.saturating_mul(count(args[0])?), align, state::UNDEF)?;
                if dormant {
                    self.memory.set_status(start, Status::Dormant);
                }
                return Ok(Datum::Pointer(start));
            }
            Effect::CopyArgument { size, align } => {
                let copy = self.push_stack(size, align, state::UNDEF)?;
                self.memory.copy(copy, pointer(0)?, size)?;
                return Ok(Datum::Pointer(copy));
            }
            Effect::CompareExchange { scalar, align, weak } => {
                let at = self.aligned(args[0], align)?;
                return self.compare_exchange(at, scalar, args, weak);
            }
            Effect::Update { op, ref combine, ref shape, align } => {
                let at = self.aligned(args[0], align)?;
                let old = self.memory.load(at, shape, &mut self.choices)?;
                let new = match combine
                    .as_ref()
                    .map(|op| op.apply(&[&old, args[1]], &mut self.choices))
                    .transpose()?
                {
                    Some(Datum::Int(int)) if op == RmwOp::Nand => {
                        Datum::Int(int.wrapping(BinaryOp::Xor, &Int::all_ones(int.bits())))
                    }
                    combined => combined.unwrap_or_else(|| args[1].clone()),
                };
                self.memory.store(at, shape, &new, &mut self.choices)?;
                return Ok(old);
            }
            Effect::Copy { .. } | Effect::Fill { .. } | Effect::FillPattern { .. }
                if count(args[2])? == 0 => {}
            Effect::Copy { may_overlap, aligns } => {
                let (to, from) = (self.aligned(args[0], aligns[0])?, self.aligned(args[1], aligns[1])?);
                self.copy(to, from, count(args[2])?, may_overlap)?;
            }
            Effect::Fill { align } => {
                let start = self.aligned(args[0], align)?;
                self.fill(start, args[1], count(args[2])?)?;
            }
            Effect::FillPattern { ref shape, align } => {
                let start = self.aligned(args[0], align)?;
                for index in 0..count(args[2])? {
                    self.fuel.burn(shape.weight)?;
                    self.memory.store(
                        start.plus(index * shape.stride()),
                        shape,
                        args[1],
                        &mut self.choices,
                    )?;
                }
            }
            Effect::Lifetime { alive } => self.mark_lifetime(args[0], alive)?,
            Effect::StackSave => return Ok(Datum::Pointer(self.push_stack(0, 1, state::UNDEF)?)),
            Effect::StackRestore => {
                let saved = pointer(0)?;
                let Some(index) =
                    self.stack[frame.stack_mark..].iter().rposition(|object| object.base == saved.base)
                else {
                    return undefined("llvm.stackrestore got no state that this call saved and still has");
                };
                self.pop_stack(frame.stack_mark + index + 1);
            }
            Effect::VaStart => VaList::of(module).start(self, pointer(0)?, frame.varargs)?,
            Effect::VaCopy => VaList::of(module).copy(self, pointer(0)?, pointer(1)?)?,
            Effect::VaArg(ref shape) => return VaList::of(module).take(self, pointer(0)?, shape),
            Effect::Assume => match args[0].count() {
                Some(1) => {}
                Some(_) => return undefined("the condition of llvm.assume is false"),
                None => return undefined(format!("the condition of llvm.assume is {}", args[0].flaw())),
            },
            Effect::LoadRelative => return self.load_relative(pointer(0)?, args[1]),
            Effect::Volatile(name) => self.note_volatile(name, args[0])?,
            Effect::Guess => {
                return Ok(if self.choices.leave_open() { Datum::Poison } else { args[0].clone() });
            }
        }
        Ok(NO_RESULT)
    }

    pub(super) fn push_stack(&mut self, size: u64, align: u64, state: u8) -> Result<Pointer> {
        let start = self.allocate(Object::Stack, size, align, state)?;
        self.stack.push(start);
        Ok(start)
    }

    pub(super) fn pop_stack(&mut self, mark: usize) {
        self.stack.drain(mark..).rev().for_each(|object| self.memory.release(object));
    }

    fn mark_lifetime(&mut self, alloca: &Datum, alive: bool) -> Result<()> {
        let &Datum::Pointer(pointer @ Pointer { object: Object::Stack, .. }) = alloca else { return Ok(()) };
        self.memory.set_status(pointer, if alive { Status::Writable } else { Status::Dormant });
        match self.memory.object(pointer) {
            Some(object) if alive => self.fill(object.start, &Datum::Undef, object.extent()),
            _ => Ok(()),
        }
    }

    pub fn copy(&mut self, to: Pointer, from: Pointer, size: u64, may_overlap: bool) -> Result<()> {
        self.burn_bytes(size)?;
        self.memory.copy(to, from, size)?;
        if !may_overlap && (1..size).contains(&to.address().abs_diff(from.address())) {
            return undefined("the two ranges of a memcpy overlap");
        }
        Ok(())
    }

    pub fn fill(&mut self, start: Pointer, byte: &Datum, size: u64) -> Result<()> {
        self.burn_bytes(size)?;
        match byte.count() {
            Some(byte) => self.memory.fill(start, size, byte as u8, state::DEFINED),
            None => {
                self.memory.fill(start, size, 0, if byte.is_undef() { state::UNDEF } else { state::POISON })
            }
        }
    }

    fn compare_exchange(
        &mut self,
        at: Pointer,
        scalar: Scalar,
        args: &[&Datum],
        weak: bool,
    ) -> Result<Datum> {
        let old = self.memory.load_scalar(at, scalar, &mut self.choices)?;
        let equal = match (&old, args[1]) {
            (Datum::Pointer(a), Datum::Pointer(b)) => a.address() == b.address(),
            (Datum::Int(a), Datum::Int(b)) => a == b,
            (Datum::Poison, _) | (_, Datum::Poison) => return undefined("cmpxchg compares poison"),
            _ => self.choices.decide(),
        };
        let succeeds = equal && !(weak && self.choices.decide());
        if succeeds {
            self.memory.store_scalar(at, scalar, args[2], &mut self.choices)?;
        }
        Ok(Datum::list([old, Datum::bool(succeeds)]))
    }

    fn load_relative(&mut self, table: Pointer, offset: &Datum) -> Result<Datum> {
        let signed = |datum: &Datum| if let Datum::Int(int) = datum { int.to_i64() } else { None };
        let Some(offset) = signed(offset) else {
            return undefined(format!("the offset is {}", offset.flaw()));
        };
        let entry = self.memory.load_scalar(table.plus(offset as u64), Scalar::Int(32), &mut self.choices)?;
        let target = |distance| {
            Datum::Pointer(Pointer::new(Object::None, table.plus(distance as u64).address() as i64))
        };
        Ok(signed(&entry).map_or(entry, target))
    }
}

fn count(datum: &Datum) -> Result<u64> {
    datum.count().map_or_else(|| undefined(format!("the size is {}", datum.flaw())), Ok)
}
