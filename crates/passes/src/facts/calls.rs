//! The attributes of a call, which it has from itself or from its callee.

use irpad_ir::{AttrKind, Attribute, InstId, Module, Value};

pub(crate) fn has(module: &Module, call: InstId, kind: AttrKind) -> bool {
    attributes(module, call, kind).next().is_some()
}

/// The call's own comes first.
pub(crate) fn attributes(module: &Module, call: InstId, kind: AttrKind) -> impl Iterator<Item = &Attribute> {
    module.call_attributes(call).filter_map(move |list| module.attributes.get(list.function, kind))
}

/// An attribute of a function's argument, or of a call's result.
pub(crate) fn value_attribute(module: &Module, value: Value, kind: AttrKind) -> Option<&Attribute> {
    match value {
        Value::Arg(id) => {
            let list = &module.function(module[id].function).attributes;
            module.attributes.get(list.param(module[id].index as usize), kind)
        }
        Value::Inst(call) => {
            module.call_attributes(call).find_map(|list| module.attributes.get(list.ret, kind))
        }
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
