//! Variable arguments. Clang reads a `va_list` inline, so it must look as the target's ABI says. Each of
//! those has a way to say that all arguments are on the stack, in slots of a pointer's size.

use std::rc::Rc;

use irpad_ir::Module;

use super::{World, pointer};
use crate::memory::state;
use crate::shape::Shape;
use crate::stop::Result;
use crate::{Datum, Pointer, Scalar};

/// The layout of a `va_list`.
pub struct VaList {
    /// A new one's bytes, its cursor apart.
    blank: &'static [u8],
    /// The offset of the pointer to the next argument.
    cursor: u64,
}

impl VaList {
    pub fn of(module: &Module) -> Self {
        let is = |word| module.triple.contains(word);
        if is("x86_64") && !is("windows") {
            // The offsets of the next integer and float registers are past the last ones.
            Self {
                blank: &[48, 0, 0, 0, 176, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
                cursor: 8,
            }
        } else if is("aarch64") && !is("windows") && !is("apple") {
            Self { blank: &[0; 32], cursor: 0 }
        } else {
            Self { blank: &[], cursor: 0 }
        }
    }

    /// The next argument's address, from what a function such as `vprintf` is passed.
    pub fn cursor_in_argument(&self, world: &mut World, list: Pointer) -> Result<Pointer> {
        if self.blank.is_empty() { Ok(list) } else { self.cursor(world, list) }
    }

    fn cursor(&self, world: &mut World, list: Pointer) -> Result<Pointer> {
        let scalar = Scalar::Pointer(world.memory.pointer_bits);
        pointer(&world.memory.load_scalar(list.plus(self.cursor), scalar, &mut world.choices)?)
    }

    /// Makes `list` a list whose next argument is at `cursor`.
    pub(super) fn start(&self, world: &mut World, list: Pointer, cursor: Pointer) -> Result<()> {
        world.memory.write(list, self.blank)?;
        let scalar = Scalar::Pointer(world.memory.pointer_bits);
        world.memory.store_scalar(list.plus(self.cursor), scalar, &Datum::Pointer(cursor), &mut world.choices)
    }

    pub(super) fn copy(&self, world: &mut World, to: Pointer, from: Pointer) -> Result<()> {
        let cursor = self.cursor(world, from)?;
        self.start(world, to, cursor)
    }

    pub(super) fn take(&self, world: &mut World, list: Pointer, shape: &Shape) -> Result<Datum> {
        let mut cursor = self.cursor(world, list)?;
        let place = world.next_slot(&mut cursor, shape.size, shape.align);
        self.start(world, list, cursor)?;
        world.memory.load(place, shape, &mut world.choices)
    }
}

impl World<'_> {
    /// The place of the next argument, which `cursor` then is past.
    pub fn next_slot(&self, cursor: &mut Pointer, size: u64, align: u64) -> Pointer {
        let slot = Scalar::Pointer(self.memory.pointer_bits).size();
        let align = align.min(2 * slot).max(slot);
        let place = cursor.plus(cursor.address().wrapping_neg() % align);
        *cursor = place.plus(size.div_ceil(slot).saturating_mul(slot));
        place
    }

    /// Lays arguments out in a new object on the stack.
    pub(super) fn spill_varargs(
        &mut self,
        arguments: &[Datum],
        shapes: &[(Rc<Shape>, bool)],
    ) -> Result<Pointer> {
        if arguments.is_empty() {
            return Ok(Pointer::NULL);
        }
        let mut end = Pointer::NULL;
        let offsets: Vec<_> = shapes
            .iter()
            .map(|(shape, _)| self.next_slot(&mut end, shape.size, shape.align).address())
            .collect();
        let area = self.push_stack(end.address(), 16, state::UNDEF)?;
        for ((argument, (shape, by_value)), offset) in arguments.iter().zip(shapes).zip(offsets) {
            if *by_value {
                self.memory.copy(area.plus(offset), pointer(argument)?, shape.size)?;
            } else {
                self.memory.store(area.plus(offset), shape, argument, &mut self.choices)?;
            }
        }
        Ok(area)
    }
}
