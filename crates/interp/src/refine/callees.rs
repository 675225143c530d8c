//! What the stand-ins of declared functions may do in a check of two programs.

use irpad_ir::{AttrKind, InstId, MdKind, Op};
use rustc_hash::FxHashSet;

use crate::program::Program;

/// Whether nothing in a program limits what a declared function may do with a pointer.
pub fn are_free(program: &Program) -> bool {
    use AttrKind::*;
    let module = program.module;
    let limits = [Memory, ReadNone, ReadOnly, WriteOnly, NoFree, Captures, NoAlias, Returned, Initializes];
    let has_any = |list: &irpad_ir::AttrList, kinds: &[AttrKind]| {
        let mut sets = [list.function, list.ret].into_iter().chain(list.params.iter().copied());
        sets.any(|set| kinds.iter().any(|&kind| module.attributes.has(set, kind)))
    };
    let is_limited = |inst: InstId| {
        let calls_out = module.called_function(inst).is_some_and(|callee| program.is_missing(callee));
        let is_tail = matches!(&module[inst].op, Op::Call(call) if call.tail.is_some());
        calls_out
            && module.called_intrinsic(inst).is_none()
            && (is_tail || module.call_attributes(inst).any(|list| has_any(list, &limits)))
            || module.call_attributes(inst).any(|list| module.attributes.has(list.ret, Dereferenceable))
            || module[inst].attachments.iter().any(|(kind, _)| kind != MdKind::DBG)
    };
    program.routines.iter().all(|routine| {
        let own = &module.function(routine.function).attributes;
        // LLVM takes a dereferenceable argument to last as long as the function runs.
        !has_any(own, &limits)
            && !has_any(own, &[Dereferenceable, DereferenceableOrNull])
            && !module.function_insts(routine.function).any(is_limited)
    })
}

/// Whether the two agree on which declared functions have a `memory` attribute, as their stand-ins go by that.
pub fn are_alike<'m>(before: &Program<'m>, after: &Program<'m>) -> bool {
    let movable = |program: &Program<'m>| {
        let module = program.module;
        let calls = program.routines.iter().flat_map(|routine| module.function_insts(routine.function));
        let missing = calls.filter_map(|call| {
            Some((call, module.called_function(call).filter(|&id| program.is_missing(id))?))
        });
        let has_memory = |list: &irpad_ir::AttrList| module.attributes.has(list.function, AttrKind::Memory);
        let is_movable = |call: InstId, id| {
            module[call].op.as_call().is_some_and(|it| has_memory(&it.attributes))
                || has_memory(&module.function(id).attributes)
        };
        missing.map(|(call, id)| (module.name_bytes(id.into()), is_movable(call, id))).collect::<Vec<_>>()
    };
    let all: FxHashSet<_> = [movable(before), movable(after)].concat().into_iter().collect();
    all.iter().all(|&(name, is_movable)| !all.contains(&(name, !is_movable)))
}
