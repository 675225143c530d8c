//! One way that declared variables and functions may behave, for a check that has to run without them.

use irpad_ir::{AttrKind, InstId, Module, TypeId};

use super::Machine;
use crate::memory::Status;
use crate::stop::{Result, past_limit, unsupported};
use crate::{Datum, limits};

impl<'p> Machine<'p> {
    pub(super) fn provide_stand_ins(&mut self) {
        self.has_stand_ins = true;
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

    /// A result or a pointer would need the function's meaning, which a pass may know. A call that promises
    /// anything about memory may be moved or dropped.
    pub(super) fn call_stand_in(&mut self, name: &'p str, call: InstId, arguments: Vec<Datum>) -> Result<()> {
        let (module, arguments) = (self.program.module, Datum::list(arguments));
        let declared = module.called_function(call).map(|callee| module.function(callee).attributes.function);
        let mut sets =
            declared.into_iter().chain(module[call].op.as_call().map(|call| call.attributes.function));
        let promises = sets.any(|set| {
            [AttrKind::Memory, AttrKind::NoReturn].iter().any(|&kind| module.attributes.has(set, kind))
        });
        let takes_pointer = arguments.any_leaf(|leaf| matches!(leaf, Datum::Pointer(_)));
        if !self.has_stand_ins
            || declared.is_none()
            || promises
            || takes_pointer
            || module[call].ty != TypeId::VOID
        {
            return unsupported(name);
        }
        self.weight += 1 + arguments.leaves().len() as u64;
        if self.weight > limits::LIVE_LANES {
            return past_limit(limits::LIVE_LANES, "lanes in calls of stand-ins");
        }
        self.world.outside_calls.push((name, arguments));
        Ok(())
    }
}

pub fn show_call((name, arguments): &(&str, Datum), module: &Module) -> String {
    let arguments: Vec<_> = arguments.lanes().iter().map(|argument| argument.show(module)).collect();
    format!("@{name}({})", arguments.join(", "))
}
