//! Promises that a run does not check, but that its trace can show to be broken.

use irpad_ir::attributes::{Captures, MemoryAccess, MemoryEffects, MemoryLocation};
use irpad_ir::{AttrKind, GlobalId, Module, Op, TailKind, Through, Value};

use crate::{Datum, Object, Step, Trace};

/// How a run of `function` broke one, if it surely did.
pub fn broken(module: &Module, function: GlobalId, trace: &Trace) -> Option<&'static str> {
    let steps = &trace.steps;
    let breach = |(index, step): (usize, &Step)| {
        let (earlier, later) = (&steps[..index], &steps[index + 1..]);
        if accesses_hidden_memory(module, function, step) {
            Some("it accesses memory that its 'memory' attribute rules out")
        } else if !trace.truncated && captures_argument(module, step, later) {
            Some("a copy of an argument that is marked captures(none) outlives the call")
        } else {
            tail_call_reaches_alloca(module, earlier, step, later)
                .then_some("a 'tail' call accesses an alloca of its caller")
        }
    };
    steps.iter().enumerate().find_map(breach)
}

fn accesses_hidden_memory(module: &Module, function: GlobalId, step: &Step) -> bool {
    let allowed = module.attributes.int(module.function(function).attributes.function, AttrKind::Memory);
    let is_hidden =
        |location| allowed.is_some_and(|bits| MemoryEffects(bits).at(location) == MemoryAccess::None);
    let is_callers = |object| match object {
        Object::Buffer(_) => true,
        Object::Global(id) => module[id].as_variable().is_some_and(|variable| !variable.constant),
        _ => false,
    };
    // A load whose result goes unused cannot be seen.
    let is_seen = |access: &crate::MemoryAccess| access.write || module.is_used(step.inst.into());
    is_hidden(MemoryLocation::Argument)
        && is_hidden(MemoryLocation::Other)
        && step.accesses.iter().any(|access| is_callers(access.pointer.object) && is_seen(access))
}

fn captures_argument(module: &Module, step: &Step, later: &[Step]) -> bool {
    let (Some(&copy), Some(Datum::Pointer(pointer))) =
        (module.operands(step.inst).first(), step.operands.first())
    else {
        return false;
    };
    let Value::Arg(argument) = module.base_pointer(copy, Through::InBoundsOffsets) else { return false };
    let set = module.function(module[argument].function).attributes.param(module[argument].index as usize);
    let is_marked = module.attributes.int(set, AttrKind::Captures).map(Captures::unpack)
        == Some(Captures { other: 0, ret: 0 });
    let may_overwrite = |step: &Step| module.may_write_memory(step.inst);
    let outlives = match (&module[step.inst].op, &step.accesses[..]) {
        (Op::Ret, _) => true,
        (Op::Store { .. }, [store]) => {
            matches!(store.pointer.object, Object::Buffer(_) | Object::Global(_))
                && !later.iter().any(may_overwrite)
        }
        _ => false,
    };
    is_marked && step.depth == 0 && matches!(pointer.object, Object::Buffer(_)) && outlives
}

fn tail_call_reaches_alloca(module: &Module, earlier: &[Step], call: &Step, later: &[Step]) -> bool {
    let is_tail = module[call.inst]
        .op
        .as_call()
        .is_some_and(|it| matches!(it.tail, Some(TailKind::Tail | TailKind::MustTail)));
    let is_callers_alloca = |base| {
        let own = earlier
            .iter()
            .rev()
            .take_while(|step| step.depth >= call.depth)
            .filter(|step| step.depth == call.depth);
        let mut allocas = own.filter(|step| matches!(module[step.inst].op, Op::Alloca { .. }));
        allocas.any(|step| matches!(step.result, Some(Datum::Pointer(pointer)) if pointer.base == base))
    };
    let inside = later.iter().take_while(|step| step.depth > call.depth);
    let mut on_stack =
        inside.flat_map(|step| &step.accesses).filter(|access| access.pointer.object == Object::Stack);
    is_tail && call.result.is_none() && on_stack.any(|access| is_callers_alloca(access.pointer.base))
}
