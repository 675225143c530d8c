//! Whether one finished run allows another.

use irpad_ir::{AttrKind, GlobalId, Module};
use rustc_hash::FxHashSet;

use crate::machine::{Machine, OutsideCall};
use crate::memory::{Allocation, Memory, Status, state};
use crate::program::Program;
use crate::{Datum, Object, Pointer, Scalar, Stop};

pub struct Run<'p> {
    pub program: &'p Program<'p>,
    pub machine: Machine<'p>,
    pub end: Result<Datum, Stop>,
    pub steps: u64,
}

impl Run<'_> {
    /// Whether it ended in a way that the IR defines.
    pub fn finished(&self) -> bool {
        matches!(self.end, Ok(_) | Err(Stop::Exit(_) | Stop::Abort))
    }

    /// Whether it gave the very bits that `other` gave, where both gave a NaN.
    pub fn has_the_nans_of(&self, other: &Self) -> bool {
        let (Ok(own), Ok(others)) = (&self.end, &other.end) else { return true };
        own.leaves()
            .into_iter()
            .zip(others.leaves())
            .all(|pair| !matches!(pair, (Datum::Float(a), Datum::Float(b)) if a != b))
    }

    fn ending(&self) -> String {
        match &self.end {
            Ok(_) => "returns".into(),
            Err(Stop::Exit(status)) => format!("exits with status {status}"),
            Err(_) => "aborts".into(),
        }
    }

    fn module(&self) -> &Module {
        self.program.module
    }

    fn memory(&self) -> &Memory {
        &self.machine.world.memory
    }
}

/// What `after` did that `before` does not allow, if anything.
pub fn difference<'p>(
    before: &Run<'p>,
    after: &Run<'p>,
    variables: &[(GlobalId, GlobalId)],
) -> Option<String> {
    let runs = Runs { before, after };
    let output_differs = || {
        let (old, new) = (&before.machine.world.library, &after.machine.world.library);
        (old.stdout != new.stdout || old.stderr != new.stderr)
            .then(|| "After does not print what Before prints".into())
            .or_else(|| runs.in_calls(variables, false))
    };
    match (&before.end, &after.end) {
        (_, Err(Stop::Undefined(cause))) => {
            Some(format!("After has undefined behaviour, and Before has none: {cause}"))
        }
        (Ok(old), Ok(new)) => runs
            .in_result(old, new)
            .or_else(|| runs.in_new_object(old, new))
            .or_else(|| runs.in_memory([before.memory(), after.memory()], variables))
            .or_else(output_differs),
        (old, new) if old == new => output_differs(),
        _ => Some(format!("After {}, and Before {}", after.ending(), before.ending())),
    }
}

/// The same, for an `after` that ran out of fuel.
pub fn difference_so_far<'p>(before: &Run<'p>, after: &Run<'p>) -> Option<String> {
    Runs { before, after }.in_calls(&[], true)
}

struct Runs<'a, 'b> {
    before: &'a Run<'b>,
    after: &'a Run<'b>,
}

impl Runs<'_, '_> {
    fn in_result(&self, old: &Datum, new: &Datum) -> Option<String> {
        let mut lanes = old.leaves().into_iter().zip(new.leaves()).enumerate();
        let (position, (old_lane, new_lane)) = lanes.find(|(_, (old, new))| !self.allows(old, new))?;
        let place = match old {
            Datum::List(members) if members.iter().any(|member| matches!(member, Datum::List(_))) => {
                format!(" in scalar {position} of its result")
            }
            Datum::List(_) => format!(" in lane {position}"),
            _ => String::new(),
        };
        let allowed = if old_lane.is_undef() {
            "some value that is not poison".into()
        } else {
            old_lane.show(self.before.module())
        };
        Some(format!("After returns {}{place}, and Before {allowed}", new_lane.show(self.after.module())))
    }

    /// What the two have allocated and return.
    fn in_new_object(&self, old: &Datum, new: &Datum) -> Option<String> {
        let (&Datum::Pointer(old), &Datum::Pointer(new)) = (old, new) else { return None };
        let is_new = old.object == Object::Heap && new.object == Object::Heap && old.offset == new.offset;
        let (old, new) = (self.before.memory().object(old)?, self.after.memory().object(new)?);
        let at =
            (is_new && old.bytes.len() == new.bytes.len()).then(|| self.first_difference(old, new))??;
        Some(format!(
            "After leaves {} in byte {at} of what it returns, and Before {}",
            show_byte(new, at),
            show_byte(old, at)
        ))
    }

    /// With `is_cut_short`, After may yet make the calls that are missing.
    fn in_calls(&self, variables: &[(GlobalId, GlobalId)], is_cut_short: bool) -> Option<String> {
        let all = [self.before, self.after].map(|run| &run.machine.world.outside_calls);
        let movable: FxHashSet<_> =
            all.iter().copied().flatten().filter(|call| call.is_movable).map(|call| call.name).collect();
        let calls =
            all.map(|calls| calls.iter().filter(|call| !movable.contains(call.name)).collect::<Vec<_>>());
        let is_allowed = |old: &OutsideCall, new: &OutsideCall| {
            let (old_lanes, new_lanes) = (old.arguments.leaves(), new.arguments.leaves());
            let same_kind = old.name == new.name && old_lanes.len() == new_lanes.len();
            same_kind && old_lanes.iter().zip(new_lanes).all(|(old, new)| self.allows(old, new))
        };
        let is_dropped = |old: &&OutsideCall| {
            old.is_movable && old.must_stay && all[1].iter().all(|new| new.name != old.name)
        };
        if let Some(dropped) =
            all[0].iter().find(is_dropped).filter(|_| !is_cut_short && self.after.end.is_ok())
        {
            return Some(format!("After never calls @{}", dropped.name));
        }
        let count = calls[1].len().max(if is_cut_short { 0 } else { calls[0].len() });
        (0..count).find_map(|at| match (calls[0].get(at), calls[1].get(at)) {
            (Some(old), Some(new)) if is_allowed(old, new) => {
                // No callee can reach what a `noalias` argument does.
                let is_private =
                    |&argument: &_| self.before.module().argument_has(argument, AttrKind::NoAlias);
                let arguments =
                    &self.before.module().function(self.before.program.routines[0].function).arguments;
                let memories = [old.memory.as_ref()?, new.memory.as_ref()?];
                let reason =
                    self.in_memory(memories, variables).filter(|_| !arguments.iter().any(is_private))?;
                Some(format!("at the call of @{}, {reason}", old.name))
            }
            (old, new) => {
                let [old, new] = [(old, self.before), (new, self.after)]
                    .map(|(call, run)| call.map_or("nothing more".into(), |call| call.show(run.module())));
                Some(format!("After calls {new} where Before calls {old}"))
            }
        })
    }

    fn allows(&self, old: &Datum, new: &Datum) -> bool {
        match (old, new) {
            (Datum::Poison, _) => true,
            (Datum::Undef, _) => !new.is_poison(),
            (Datum::Float(old), Datum::Float(new)) => {
                old == new || old.is_nan() && new.is_nan() && self.before.machine.world.choices.made
            }
            (&Datum::Pointer(old), &Datum::Pointer(new)) => self.same_place(old, new),
            _ => old == new,
        }
    }

    fn same_place(&self, old: Pointer, new: Pointer) -> bool {
        let (old, new) = (self.before.memory().resolve(old), self.after.memory().resolve(new));
        let (before, after) = (self.before.module(), self.after.module());
        match (old.object, new.object) {
            // A caller cannot know where these lie, and a pass may merge or move them.
            (Object::Stack | Object::Heap, _) => true,
            (Object::Global(id), _) if before[id].linkage.is_local() => {
                !new.is_null() && !self.are_other_constants(old, new)
            }
            (Object::Global(id), _)
                if before[id].unnamed_addr.is_some()
                    && before[id].as_variable().is_none_or(|it| it.constant) =>
            {
                !new.is_null()
            }
            (Object::Global(a), Object::Global(b)) => {
                before.name_bytes(a.into()) == after.name_bytes(b.into()) && old.offset == new.offset
            }
            _ => old.address() == new.address(),
        }
    }

    /// Whether both point into constants, at numbers that differ.
    fn are_other_constants(&self, old: Pointer, new: Pointer) -> bool {
        let rest = |memory: &Memory, pointer: Pointer| {
            let object = memory.object(pointer).filter(|object| object.status == Status::Constant);
            let bytes = object.into_iter().flat_map(|object| object.bytes.iter().zip(&object.states));
            bytes
                .skip(pointer.offset as usize)
                .map(|(&byte, &state)| (state == state::DEFINED).then_some(byte))
                .collect::<Vec<_>>()
        };
        let mut pairs = rest(self.before.memory(), old).into_iter().zip(rest(self.after.memory(), new));
        matches!(new.object, Object::Global(_))
            && pairs.any(|(old, new)| old.zip(new).is_some_and(|(old, new)| old != new))
    }

    fn in_memory(&self, memories: [&Memory; 2], variables: &[(GlobalId, GlobalId)]) -> Option<String> {
        let buffers =
            self.before.machine.buffers.iter().copied().zip(self.after.machine.buffers.iter().copied());
        // Only the module itself can read an internal variable, and it may never do so.
        let variables = variables
            .iter()
            .filter(|(old, _)| !self.before.module()[*old].linkage.is_local())
            .map(|(old, new)| (self.before.program.addresses[old], self.after.program.addresses[new]));
        buffers.chain(variables).find_map(|(start, new)| {
            let (old, new) = (memories[0].object(start)?, memories[1].object(new)?);
            let comparable = matches!(start.object, Object::Buffer(_))
                || old.status == Status::Writable
                    && new.status == Status::Writable
                    && old.bytes.len() == new.bytes.len();
            let at = comparable.then(|| self.first_difference(old, new)).flatten()?;
            let name = Datum::Pointer(start).show(self.before.module());
            Some(format!(
                "After leaves {} in byte {at} of {name}, and Before {}",
                show_byte(new, at),
                show_byte(old, at)
            ))
        })
    }

    fn first_difference(&self, old: &Allocation, new: &Allocation) -> Option<usize> {
        let memory = self.before.memory();
        let size = Scalar::Pointer(memory.pointer_bits).size() as usize;
        let mut at = 0;
        while at < old.reached.max(new.reached).min(old.bytes.len()) {
            let pointers = (old.states[at] == state::POINTER)
                .then(|| memory.pointer_in(old, at).zip(memory.pointer_in(new, at)));
            let (allowed, len) = match (pointers.flatten(), old.states[at]) {
                (Some((old, new)), _) => (self.same_place(old, new), size),
                (_, flawed @ state::POISON..) => {
                    let wrong_bits = (old.bytes[at] ^ new.bytes[at]) & state::set_bits(flawed);
                    (wrong_bits == 0 || new.states[at] != state::DEFINED, 1)
                }
                (_, state::UNDEF | state::ADDRESS | state::POINTER) => (new.states[at] != state::POISON, 1),
                _ => (new.states[at] < state::UNDEF && old.bytes[at] == new.bytes[at], 1),
            };
            if !allowed {
                return Some(at);
            }
            at += len;
        }
        None
    }
}

fn show_byte(object: &Allocation, at: usize) -> String {
    match object.states[at] {
        state::POISON => "poison".into(),
        state::UNDEF => "undef".into(),
        _ => format!("{:#04x}", object.bytes[at]),
    }
}
