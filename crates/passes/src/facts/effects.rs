//! What an instruction does besides giving its result.

use irpad_ir::attributes::ALLOC_KINDS;
use irpad_ir::{AttrKind, Attribute, Flags, InstId, Module, Op, Value};

use super::calls::{self, intrinsic_name, is_lifetime_marker};
use super::library;

/// Whether it may write memory, unwind or never return.
pub(crate) fn has_effects(module: &Module, inst: InstId) -> bool {
    let may_not_return = matches!(module[inst].op, Op::Call(_)) && !calls::always_returns(module, inst);
    module.may_write_memory(inst) || may_not_return
}

/// Whether it can go once its result is unused. Some effects on paper are none in fact.
pub(crate) fn is_removable(module: &Module, inst: InstId) -> bool {
    match module[inst].op {
        ref op if op.is_terminator() || op.is_pad() => false,
        _ if !has_effects(module, inst) => true,
        Op::Call(_) => is_idle_call(module, inst),
        Op::Load { .. } => {
            let variable =
                module.operands(inst)[0].as_global().and_then(|global| module[global].as_variable());
            !module[inst].flags.contains(Flags::VOLATILE)
                && variable.is_some_and(|variable| variable.constant)
        }
        _ => false,
    }
}

fn is_idle_call(module: &Module, call: InstId) -> bool {
    let args = module.call_args(call);
    let is_true = |value| module.as_u64(value) == Some(1);
    match intrinsic_name(module, call) {
        "stacksave" | "launder.invariant.group" | "allow.runtime.check" | "allow.ubsan.check" => true,
        "wasm.trunc.signed" | "wasm.trunc.unsigned" | "ptrauth.auth" | "ptrauth.resign" => true,
        "experimental.guard" => is_true(args[0]),
        "assume" => {
            let mut bundles = module[call].op.as_call().into_iter().flat_map(|call| &call.bundles);
            is_true(args[0]) && bundles.all(|bundle| &module.names[bundle.tag] == b"ignore")
        }
        "lifetime.start" | "lifetime.end" => {
            module.uses(args[0]).all(|found| is_lifetime_marker(module, found.user))
        }
        name if name.starts_with("experimental.constrained.") => match args.last() {
            Some(&Value::Metadata(behaviour)) => {
                module.metadata_string(behaviour) != Some(b"fpexcept.strict")
            }
            _ => false,
        },
        _ if has_alloc_kind(module, call, "alloc") || library::allocates(module, call) => true,
        _ if !calls::has(module, call, AttrKind::WillReturn) => false,
        _ => match freed_pointer(module, call) {
            Some(pointer) => module.is_zero(pointer) || module.is_undef_or_poison(pointer),
            None => library::is_errorless_math(module, call),
        },
    }
}

fn has_alloc_kind(module: &Module, call: InstId, name: &str) -> bool {
    let Some(&Attribute::Int(_, kinds)) = calls::attributes(module, call, AttrKind::AllocKind).next() else {
        return false;
    };
    ALLOC_KINDS.iter().any(|&(kind, bit)| kind == name && kinds & bit != 0)
}

fn freed_pointer(module: &Module, call: InstId) -> Option<Value> {
    let args = module.call_args(call);
    if library::frees(module, call) {
        return args.first().copied();
    }
    let position =
        (0..args.len()).find(|&index| module.call_argument_has(call, index, AttrKind::AllocatedPointer));
    position.filter(|_| has_alloc_kind(module, call, "free")).map(|position| args[position])
}
