//! Gives a machine its inputs.

use super::{Machine, World};
use crate::choice::Choices;
use crate::memory::{Status, state};
use crate::program::is_read_only;
use crate::stop::Result;
use crate::{Datum, Inputs, Object, Pointer, Scalar, Stop};

/// Buffers have addresses of their own, so that two modules with other globals agree on them.
const BUFFER_ADDRESSES: u64 = 0x2000_0000;

impl Machine<'_> {
    /// Puts the buffers in memory, and gives the arguments.
    pub(super) fn bind(&mut self, inputs: &Inputs) -> Result<Vec<Datum>> {
        let World { memory, fuel, .. } = &mut self.world;
        let bad = |problem: &str| Stop::BadInput(problem.into());
        memory.skip_to(BUFFER_ADDRESSES);
        for (index, buffer) in (0..).zip(&inputs.buffers) {
            let align = Some(buffer.align).filter(|align| align.is_power_of_two() && align >> 33 == 0);
            let align = align.ok_or_else(|| bad("a buffer's alignment is no power of two up to 2^32"))?;
            self.buffers.push(memory.allocate(Object::Buffer(index), buffer.size(), align, state::UNDEF)?);
        }
        let mut place = |leaf: &Datum| match *leaf {
            Datum::Pointer(Pointer { object: Object::Buffer(index), offset, .. }) => self
                .buffers
                .get(index as usize)
                .map_or(Datum::Poison, |start| Datum::Pointer(start.plus(offset as u64))),
            _ => leaf.clone(),
        };
        for (buffer, &start) in inputs.buffers.iter().zip(&self.buffers) {
            fuel.burn(buffer.values.len() as u64 / 4)?;
            for (index, value) in (0..).zip(&buffer.values) {
                let at = start.plus(index * buffer.element.size());
                memory.store_scalar(at, buffer.element, &place(value), &mut Choices::sample(0))?;
            }
            memory.object_mut(start).into_iter().for_each(|object| object.reached = 0);
        }
        let parameters = &self.program.parameters;
        let fit = |index: usize| parameters[index].fit(&inputs.arguments.get(index)?.map_leaves(&mut place));
        (0..parameters.len())
            .map(fit)
            .collect::<Option<_>>()
            .ok_or_else(|| bad("the arguments do not fit the function"))
    }

    /// A buffer that only read-only arguments lead to may not be written.
    pub(super) fn protect_read_only(&mut self, inputs: &Inputs) {
        if self.buffers.is_empty() {
            return;
        }
        let (module, function) = (self.program.module, self.program.routines[0].function);
        let arguments = inputs
            .arguments
            .iter()
            .enumerate()
            .map(|(index, value)| (value, is_read_only(module, function, index)));
        let tables = inputs.buffers.iter().filter(|buffer| matches!(buffer.element, Scalar::Pointer(_)));
        let mut writable = vec![false; self.buffers.len()];
        for (value, read_only) in
            arguments.chain(tables.flat_map(|buffer| &buffer.values).map(|value| (value, false)))
        {
            for leaf in value.leaves() {
                if let &Datum::Pointer(Pointer { object: Object::Buffer(index), .. }) = leaf
                    && let Some(writable) = writable.get_mut(index as usize)
                {
                    *writable |= !read_only;
                }
            }
        }
        for (&start, _) in self.buffers.iter().zip(writable).filter(|(_, writable)| !writable) {
            self.world.memory.set_status(start, Status::Constant);
        }
    }
}
