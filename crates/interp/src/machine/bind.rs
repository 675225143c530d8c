//! Gives a machine its inputs.

use super::Machine;
use crate::choice::Choices;
use crate::memory::{Status, state};
use crate::program::{global_name, is_read_only};
use crate::stop::Result;
use crate::{Buffer, Datum, Inputs, Object, Pointer, Scalar, Stop};

/// Buffers have addresses of their own, so that two modules with other globals agree on them.
const BUFFER_ADDRESSES: u64 = 0x2000_0000;

impl Machine<'_> {
    /// Puts the buffers in memory, and gives the arguments.
    pub(super) fn bind(&mut self, inputs: &Inputs) -> Result<Vec<Datum>> {
        let memory = &mut self.world.memory;
        let bad = |problem: &str| Stop::BadInput(problem.into());
        memory.skip_to(BUFFER_ADDRESSES);
        for (index, buffer) in (0..).zip(&inputs.buffers) {
            let align = Some(buffer.align).filter(|align| align.is_power_of_two() && align >> 33 == 0);
            let align = align.ok_or_else(|| bad("a buffer's alignment is no power of two up to 2^32"))?;
            self.buffers.push(memory.allocate(Object::Buffer(index), buffer.size(), align, state::UNDEF)?);
        }
        for (index, buffer) in inputs.buffers.iter().enumerate() {
            self.fill_from(self.buffers[index], buffer)?;
        }
        let parameters = &self.program.parameters;
        let fit = |index: usize| parameters[index].fit(&self.placed(inputs.arguments.get(index)?));
        (0..parameters.len())
            .map(fit)
            .collect::<Option<_>>()
            .ok_or_else(|| bad("the arguments do not fit the function"))
    }

    /// An input with its pointers leading into this run's memory.
    pub(super) fn placed(&self, datum: &Datum) -> Datum {
        datum.map_leaves(&mut |leaf| {
            let (start, offset) = match *leaf {
                Datum::Pointer(Pointer { object: Object::Buffer(index), offset, .. }) => {
                    (self.buffers.get(index as usize), offset)
                }
                Datum::Pointer(Pointer { object: Object::Global(id), offset, .. }) => {
                    (self.program.addresses.get(&id), offset)
                }
                _ => return leaf.clone(),
            };
            start.map_or(Datum::Poison, |start| Datum::Pointer(start.plus(offset as u64)))
        })
    }

    fn fill_from(&mut self, start: Pointer, buffer: &Buffer) -> Result<()> {
        self.world.fuel.burn(buffer.values.len() as u64 / 4)?;
        for (index, value) in (0..).zip(&buffer.values) {
            let (at, value) = (start.plus(index * buffer.element.size()), self.placed(value));
            self.world.memory.store_scalar(at, buffer.element, &value, &mut Choices::sample(0))?;
        }
        self.world.memory.object_mut(start).into_iter().for_each(|object| object.reached = 0);
        Ok(())
    }

    pub(super) fn set_variables(&mut self, inputs: &Inputs) -> Result<()> {
        for (id, buffer) in &inputs.variables {
            let Some(&start) = self.program.addresses.get(id) else { continue };
            let name = || global_name(self.program.module, *id);
            let problem = format!("{} is constant, is only declared, or is smaller than its values", name());
            self.fill_from(start, buffer)
                .map_err(|stop| if stop == Stop::OutOfFuel { stop } else { Stop::BadInput(problem) })?;
        }
        Ok(())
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
        let variables = inputs.variables.iter().flat_map(|(_, buffer)| &buffer.values);
        let others = variables.chain(inputs.results.iter().flat_map(|(_, results)| results));
        let mut writable = vec![false; self.buffers.len()];
        for (value, read_only) in arguments
            .chain(tables.flat_map(|buffer| &buffer.values).chain(others).map(|value| (value, false)))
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
