//! Functions and variables, whole.

use irpad_ir::{Attachments, Constant, GlobalId, GlobalKind, Linkage, Module, Value};
use rustc_hash::FxHashSet;

use super::{Sites, free_definitions};

pub fn remove_bodies(module: &mut Module, sites: &mut Sites) {
    for function in sites.among(free_definitions(module)) {
        remove_body(module, function);
    }
    // The reduction would otherwise spend most of its attempts on what these bodies used.
    if sites.count() > 0 {
        remove_unused_declarations(module);
    }
}

pub fn remove_body(module: &mut Module, function: GlobalId) {
    let blocks = module.function(function).blocks.clone();
    module.erase_blocks(function, &blocks);
    module.function_mut(function).personality = None;
    make_external(module, function);
}

pub fn remove_initializers(module: &mut Module, sites: &mut Sites) {
    for variable in sites.among(module.variables().filter(|&variable| !module[variable].is_declaration())) {
        if let GlobalKind::Variable(variable) = &mut module[variable].kind {
            variable.initializer = None;
        }
        make_external(module, variable);
    }
}

pub fn remove_unused(module: &mut Module, sites: &mut Sites) {
    let is_definition = |id: GlobalId| module[id].as_function().is_some() && !module[id].is_declaration();
    for id in sites.among(unused(module).into_iter().filter(|&id| !is_definition(id))) {
        module.erase_global(id);
    }
}

fn remove_unused_declarations(module: &mut Module) {
    for id in unused(module) {
        if module[id].as_function().is_some() && module[id].is_declaration() {
            module.erase_global(id);
        }
    }
}

fn make_external(module: &mut Module, id: GlobalId) {
    let global = &mut module[id];
    (global.linkage, global.comdat, global.attachments) = (Linkage::External, None, Attachments::default());
}

/// The globals that no instruction, constant, other global or metadata names.
pub fn unused(module: &Module) -> Vec<GlobalId> {
    let in_constants =
        module.constant_ids().filter_map(|id| module.constant(id.into())).flat_map(|constant| {
            let named = match *constant {
                Constant::DsoLocalEquivalent(id) | Constant::NoCfi(id) => Some(id.into()),
                Constant::BlockAddress(block) => Some(module[block].function.into()),
                _ => None,
            };
            constant.operands().iter().copied().chain(named)
        });
    let held: FxHashSet<Value> =
        in_constants.chain(module.globals().flat_map(|id| module[id].operands())).collect();
    let is_unused = |&id: &GlobalId| {
        !module.is_used(id.into()) && !held.contains(&id.into()) && !module.metadata.refers_to(id.into())
    };
    module.globals().filter(is_unused).collect()
}
