//! One way that declared variables and functions may behave, for a check that has to run without them.
//!
//! A function's stand-in notes its call, does with pointers what the inputs say, and returns or ends the program.

use irpad_ir::attributes::{MemoryAccess, MemoryLocation};
use irpad_ir::{AttrKind, GlobalId, InstId, Module};

use super::{Machine, World};
use crate::memory::{Memory, Status};
use crate::program::code::CallSite;
use crate::refine::coverage::returned_argument;
use crate::stop::{Result, past_limit, undefined, unsupported};
use crate::{Conduct, Datum, Inputs, Object, Stop, libc, limits};

/// Memory is kept for so many calls, if it is no larger than this many bytes.
const MOST_SNAPSHOTS: usize = 8;
const MOST_SNAPSHOT_BYTES: u64 = 4096;

/// Something that the surroundings can see.
pub struct OutsideCall<'p> {
    pub name: &'p str,
    pub arguments: Datum,
    /// Whether a `memory` attribute lets a pass move the call or drop it.
    pub is_movable: bool,
    /// Whether it may change what only it can see, so that not every call of it can be dropped.
    pub must_stay: bool,
    pub memory: Option<Memory>,
}

/// What the inputs say of the stand-ins.
pub struct StandIns {
    /// Each with how many have been used.
    results: Vec<(GlobalId, Vec<Datum>, usize)>,
    last_call: Option<u64>,
    conduct: Conduct,
    /// The last that any was given.
    last_pointer: Option<Datum>,
    /// The calls so far that are not movable.
    fixed_calls: u64,
}

impl<'p> Machine<'p> {
    pub(super) fn provide_stand_ins(&mut self, inputs: &Inputs) {
        let placed = |values: &[Datum]| values.iter().map(|value| self.placed(value)).collect();
        let results =
            inputs.results.iter().map(|(function, values)| (*function, placed(values), 0)).collect();
        self.world.stand_ins = Some(StandIns {
            results,
            last_call: inputs.last_call,
            conduct: inputs.conduct,
            last_pointer: None,
            fixed_calls: 0,
        });
        let module = self.program.module;
        for &id in &self.program.externals {
            let Some(object) = self.world.memory.object_mut(self.program.addresses[&id]) else { continue };
            // The bytes follow from the name, so that two modules agree on them.
            let seed = module
                .name_bytes(id.into())
                .iter()
                .fold(0, |seed: u64, &byte| seed.rotate_left(7) ^ u64::from(byte));
            fastrand::Rng::with_seed(seed).fill(&mut object.bytes);
            let constant = module[id].as_variable().is_some_and(|variable| variable.constant);
            object.status = if constant { Status::Constant } else { Status::Writable };
        }
    }

    pub(super) fn call_stand_in(
        &mut self,
        name: &'p str,
        call: InstId,
        site: &CallSite,
        mut arguments: Vec<Datum>,
    ) -> Result<Datum> {
        let (module, world) = (self.program.module, &mut self.world);
        let callee = module.called_function(call).filter(|_| !libc::is_known_to_llvm(name));
        let (Some(stand_ins), Some(callee)) = (&mut world.stand_ins, callee) else {
            return unsupported(name);
        };
        let has = |kind| module.call_attributes(call).any(|list| module.attributes.has(list.function, kind));
        if has(AttrKind::AllocKind)
            || has(AttrKind::AllocSize)
            || module.call_attributes(call).any(|list| module.attributes.has(list.ret, AttrKind::NoAlias))
        {
            return unsupported(format!("{name}, which allocates"));
        }
        let is_movable = has(AttrKind::Memory);
        let given = stand_ins
            .results
            .iter_mut()
            .find(|(function, values, _)| *function == callee && !values.is_empty());
        // One that may be moved gives the same result wherever it stands.
        let given = given.and_then(|(_, values, used)| {
            *used += 1;
            site.result.fit(&values[if is_movable { 0 } else { (*used - 1) % values.len() }])
        });
        let mut result = returned_argument(module, call).map(|index| arguments[index].clone()).or(given);
        let is_shared =
            |index: &usize| module.types.is_pointer(site.types[*index]) && !site.arguments[*index].1;
        let pointers =
            Vec::from_iter((0..arguments.len()).filter(is_shared).map(|index| arguments[index].clone()));
        for (argument, (shape, _)) in
            arguments.iter_mut().zip(&site.arguments).filter(|(_, (_, is_copied))| *is_copied)
        {
            if !world.memory.is_readable(super::pointer(argument)?, shape.size) {
                return undefined("a byval argument is not dereferenceable");
            }
            // The callee sees a copy, and so not where the original is.
            *argument = Datum::Poison;
        }
        let arguments = Datum::list(arguments);
        self.weight += 1 + arguments.leaves().len() as u64;
        if self.weight > limits::LIVE_LANES {
            return past_limit(limits::LIVE_LANES, "lanes in calls of stand-ins");
        }
        let is_kept = !is_movable
            && world.outside_calls.len() < MOST_SNAPSHOTS
            && world.memory.live_bytes() <= MOST_SNAPSHOT_BYTES;
        world.outside_calls.push(OutsideCall {
            name,
            arguments,
            is_movable,
            must_stay: module.call_effects(call).at(MemoryLocation::Inaccessible) == MemoryAccess::ReadWrite,
            memory: is_kept.then(|| world.memory.clone()),
        });
        for pointer in pointers {
            stand_ins.conduct.apply(&pointer, &mut world.memory)?;
            stand_ins.last_pointer = Some(pointer);
        }
        if stand_ins.conduct == Conduct::Return && module.types.is_pointer(module[call].ty) {
            result = stand_ins.last_pointer.clone().or(result);
        }
        stand_ins.fixed_calls += u64::from(!is_movable);
        let is_last = stand_ins.last_call == Some(stand_ins.fixed_calls) && !is_movable;
        if has(AttrKind::NoReturn) || is_last {
            return if has(AttrKind::WillReturn) {
                undefined("a call that is marked willreturn does not")
            } else {
                Err(Stop::Exit(0))
            };
        }
        Ok(result.unwrap_or_else(|| site.result.build(&mut |scalar| scalar.with_bits(0))))
    }
}

impl Conduct {
    /// A pointer that will not do is undefined behaviour, so that a better one in its place is never held against After.
    fn apply(self, given: &Datum, memory: &mut Memory) -> Result<()> {
        const WRITTEN: u8 = 0x5a;
        if matches!(self, Self::Idle | Self::Return) {
            return Ok(());
        }
        match memory.resolve(super::pointer(given)?) {
            pointer if pointer.is_null() => Ok(()),
            pointer if self == Self::Write => memory.write(pointer, &[WRITTEN]),
            pointer
                if matches!(pointer.object, Object::Buffer(_))
                    && pointer.offset == 0
                    && memory.object(pointer).is_some() =>
            {
                memory.release(pointer);
                Ok(())
            }
            _ => undefined("a stand-in frees what is not the start of a live buffer"),
        }
    }
}

impl World<'_> {
    /// The surroundings see a volatile access as they see a call, unless it is to the function's own memory.
    pub(super) fn note_volatile(&mut self, name: &'static str, address: &Datum) -> Result<()> {
        if self.stand_ins.is_some()
            && !matches!(super::pointer(address)?.object, Object::Stack | Object::Heap)
        {
            self.burn_bytes(size_of::<OutsideCall>() as u64 * 8)?;
            let arguments = Datum::list([address.clone()]);
            self.outside_calls.push(OutsideCall {
                name,
                arguments,
                is_movable: false,
                must_stay: true,
                memory: None,
            });
        }
        Ok(())
    }
}

impl OutsideCall<'_> {
    pub fn show(&self, module: &Module) -> String {
        let arguments: Vec<_> = self.arguments.lanes().iter().map(|argument| argument.show(module)).collect();
        format!("@{}({})", self.name, arguments.join(", "))
    }
}
