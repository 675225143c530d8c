//! The attributes of a call, which it has from itself or from its callee.

use irpad_ir::{AttrKind, AttrList, Attribute, InstId, Module, Value};

/// Empty for an instruction that is no call.
fn lists(module: &Module, call: InstId) -> impl Iterator<Item = &AttrList> {
    let callee = module.called_function(call).map(|callee| &module.function(callee).attributes);
    module[call].op.as_call().map(|call| &call.attributes).into_iter().chain(callee)
}

pub(crate) fn has(module: &Module, call: InstId, kind: AttrKind) -> bool {
    attributes(module, call, kind).next().is_some()
}

/// The call's own comes first.
pub(crate) fn attributes(module: &Module, call: InstId, kind: AttrKind) -> impl Iterator<Item = &Attribute> {
    lists(module, call).filter_map(move |list| module.attributes.get(list.function, kind))
}

pub(crate) fn argument_has(module: &Module, call: InstId, index: usize, kind: AttrKind) -> bool {
    lists(module, call).any(|list| module.attributes.has(list.param(index), kind))
}

/// An attribute of a function's argument, or of a call's result.
pub(crate) fn value_attribute(module: &Module, value: Value, kind: AttrKind) -> Option<&Attribute> {
    match value {
        Value::Arg(id) => {
            let list = &module.function(module[id].function).attributes;
            module.attributes.get(list.param(module[id].index as usize), kind)
        }
        Value::Inst(call) => lists(module, call).find_map(|list| module.attributes.get(list.ret, kind)),
        _ => None,
    }
}

/// The name, less `llvm.`, of the intrinsic that an instruction calls; else empty.
pub(crate) fn intrinsic_name(module: &Module, inst: InstId) -> &'static str {
    let name = module.called_intrinsic(inst).and_then(|intrinsic| intrinsic.name().strip_prefix("llvm."));
    name.unwrap_or_default()
}

pub(crate) fn is_lifetime_marker(module: &Module, inst: InstId) -> bool {
    matches!(intrinsic_name(module, inst), "lifetime.start" | "lifetime.end")
}

/// Whether the instruction after the call is sure to run.
pub(crate) fn always_returns(module: &Module, call: InstId) -> bool {
    has(module, call, AttrKind::NoUnwind) && has(module, call, AttrKind::WillReturn)
}
