//! Entering and leaving functions.

use irpad_ir::{GlobalId, InstId, Module, TypeId};

use super::{Frame, Machine, NO_RESULT, read};
use crate::libc::{self, Reply, Search};
use crate::program::code::{CallSite, Callee, Instruction, Routine};
use crate::program::promise::Promise;
use crate::program::{check_convention, global_name};
use crate::stop::{Result, past_limit, undefined, unsupported};
use crate::{Datum, Object, Pointer, limits};

impl<'p> Machine<'p> {
    #[inline(never)]
    pub(super) fn call(&mut self, instruction: &Instruction, site: &CallSite) -> Result<()> {
        let base = self.registers.len();
        for &operand in &instruction.operands {
            self.registers
                .push(read(&self.program.constants, &self.registers, self.frame.base, operand).clone());
        }
        let index = match site.callee {
            Some(index) => index,
            None => {
                let target = self.registers.pop().unwrap_or(NO_RESULT);
                let (function, index) = self.function_at(&target)?;
                check_indirect_call(self.program.module, instruction.inst, function)?;
                index
            }
        };
        let callee = &self.program.callees[index as usize];
        match callee {
            &Callee::Routine(index) => {
                let routine = &self.program.routines[index as usize];
                let fixed = self.check_signature(routine, &site.types, site.result_type)?;
                let stack_mark = self.world.stack.len();
                let varargs =
                    self.world.spill_varargs(&self.registers[base + fixed..], &site.arguments[fixed..])?;
                self.registers.truncate(base + fixed);
                self.enter(Frame { varargs, ..Frame::new(routine, base, stack_mark) })
            }
            Callee::Library(function) => {
                let reply = function.call(
                    &mut self.world,
                    &self.registers[base..],
                    &site.result,
                    self.program.module,
                )?;
                self.registers.truncate(base);
                match reply {
                    Reply::Done(result) => self.deliver(result),
                    Reply::Search(search) => self.continue_search(search, None),
                }
            }
            Callee::Missing(name) => {
                let arguments = self.registers.split_off(base);
                let result = self.call_stand_in(name, instruction.inst, site, arguments)?;
                self.deliver(result)
            }
        }
    }

    /// With its index among the callees.
    fn function_at(&self, target: &Datum) -> Result<(GlobalId, u32)> {
        let &Datum::Pointer(pointer) = target else {
            return undefined(format!("the callee is {}", target.flaw()));
        };
        match self.world.memory.resolve(pointer) {
            Pointer { object: Object::Global(id), offset: 0, .. }
                if let Some(&index) = self.program.callee_of.get(&id) =>
            {
                Ok((id, index))
            }
            _ if pointer.is_null() => undefined("call through a null pointer"),
            _ => undefined("call through a pointer to no function"),
        }
    }

    /// How many of the arguments are fixed ones.
    fn check_signature(&self, routine: &Routine, arguments: &[TypeId], result: TypeId) -> Result<usize> {
        let module = self.program.module;
        let signature = module.types.signature(module[routine.function].value_type);
        let fits = if signature.variadic {
            arguments.starts_with(&signature.params)
        } else {
            *arguments == *signature.params
        };
        if !fits || result != signature.ret && result != TypeId::VOID {
            return undefined(format!(
                "the call's type is not that of {}",
                global_name(module, routine.function)
            ));
        }
        Ok(signature.params.len())
    }

    /// The frame's arguments are already in its registers.
    fn enter(&mut self, frame: Frame<'p>) -> Result<()> {
        if self.callers.len() >= limits::CALL_DEPTH {
            return past_limit(limits::CALL_DEPTH, "nested calls");
        }
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        self.open_frame()
    }

    pub(super) fn open_frame(&mut self) -> Result<()> {
        let routine = self.frame.routine;
        self.weight += routine.weight;
        if self.weight > limits::LIVE_LANES {
            return past_limit(limits::LIVE_LANES, "lanes in unfinished calls");
        }
        self.world.fuel.burn(u64::from(routine.registers) / 16)?;
        self.registers.resize_with(self.frame.base + routine.registers as usize, || NO_RESULT);
        Ok(())
    }

    /// Gives the result back if no caller is left to take it.
    #[inline(never)]
    pub(super) fn leave(&mut self, result: Datum) -> Result<Option<Datum>> {
        self.world.pop_stack(self.frame.stack_mark);
        self.registers.truncate(self.frame.base);
        self.weight -= self.frame.routine.weight;
        let Some(caller) = self.callers.pop() else { return Ok(Some(result)) };
        self.frame = caller;
        if let Some(search) = self.frame.search.take() {
            self.continue_search(search, Some(result))?;
        } else {
            if self.world.trace.is_some() {
                self.trace_begin(&self.frame.routine.code[self.frame.next - 1]);
            }
            self.deliver(result)?;
        }
        Ok(None)
    }

    /// Ends the call that the frame is at.
    fn deliver(&mut self, result: Datum) -> Result<()> {
        self.finish::<true>(&self.frame.routine.code[self.frame.next - 1], result);
        Ok(())
    }

    /// Has the comparator answer the search's next question, or ends the call if it has none.
    fn continue_search(&mut self, mut search: Box<Search>, answer: Option<Datum>) -> Result<()> {
        let Some(pair) = search.next(answer, &mut self.world)? else {
            if self.world.trace.is_some() {
                self.trace_begin(&self.frame.routine.code[self.frame.next - 1]);
            }
            return self.deliver(Datum::Pointer(search.found));
        };
        let Callee::Routine(index) = self.program.callees[self.function_at(&search.comparator)?.1 as usize]
        else {
            return unsupported("a comparator that has no body");
        };
        let routine = &self.program.routines[index as usize];
        self.check_signature(routine, &[TypeId::PTR; 2], TypeId::I32)?;
        self.frame.search = Some(search);
        let base = self.registers.len();
        self.registers.extend(pair.map(Datum::Pointer));
        self.enter(Frame::new(routine, base, self.world.stack.len()))
    }
}

fn check_indirect_call(module: &Module, call: InstId, callee: GlobalId) -> Result<()> {
    // The decoder applies what a declaration promises of its values, so it must know the callee.
    let attributes = &module.function(callee).attributes;
    let promises = |set| !Promise::of_attributes(module, set).is_empty();
    let is_missing = libc::Function::named(module.name_bytes(callee.into())).is_none();
    if module[callee].is_declaration()
        && is_missing
        && attributes.params.iter().chain([&attributes.ret]).copied().any(promises)
    {
        return unsupported(format!("an indirect call of {}", global_name(module, callee)));
    }
    check_convention(module, call, callee)
}
