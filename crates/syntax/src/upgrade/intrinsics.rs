//! Goes through a module's intrinsics in LLVM's order, which decides the order of the new declarations.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{GlobalId, InstId, Module, Value};
use irpad_source::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Plan;

/// Gives callees to the calls of the undeclared intrinsic `name`, or replaces them if that is an old one.
/// `Ok(false)` means that LLVM has never had such an intrinsic with a call's signature.
pub fn resolve_calls(
    module: &mut Module,
    catalog: &Catalog,
    calls: impl Iterator<Item = InstId>,
    name: &str,
) -> Result<bool, Diagnostic> {
    let mut plans = FxHashMap::default();
    for call in calls {
        let signature = module[call].op.as_call().expect("a call").signature;
        let plan = match plans.entry(signature) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => {
                let Some(plan) = Plan::for_undeclared(module, catalog, signature, name) else {
                    return Ok(false);
                };
                entry.insert(plan)
            }
        };
        plan.apply(module, call)?;
    }
    Ok(true)
}

/// Returns the errors.
pub fn upgrade(module: &mut Module, catalog: &Catalog) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let held = OnceCell::new();
    // The names are taken first, as a successor pushes aside an old declaration that has its name.
    let named =
        |id: GlobalId| module.name_bytes(id.into()).starts_with(b"llvm.").then(|| (id, name_of(module, id)));
    let mut pending: VecDeque<_> = module.functions().filter_map(named).collect();
    let mut seen: FxHashSet<_> = pending.iter().map(|&(id, _)| id).collect();
    while let Some((old, name)) = pending.pop_front() {
        let plan = if module[old].is_declaration() { Plan::new(module, catalog, old, &name) } else { None };
        let Some(plan) = plan else {
            if let Some(intrinsic) = catalog.lookup(&name).found() {
                module.mark_intrinsic(old, intrinsic);
            }
            continue;
        };
        // A few successors are themselves misnamed.
        pending
            .extend(plan.successor().filter(|&new| seen.insert(new)).map(|new| (new, name_of(module, new))));
        errors.extend(calls_of(module, old).into_iter().filter_map(|call| plan.apply(module, call).err()));
        // Any other use is invalid, and the verifier needs the declaration to say so.
        if !module.is_used(old.into()) && !held.get_or_init(|| held_by_constants(module)).contains(&old) {
            module.erase_global(old);
        }
    }
    errors
}

fn name_of(module: &Module, function: GlobalId) -> String {
    String::from_utf8_lossy(module.name_bytes(function.into())).into_owned()
}

fn calls_of(module: &Module, function: GlobalId) -> Vec<InstId> {
    module.uses(function.into()).filter(|&at| module.is_callee(at)).map(|at| at.user).collect()
}

/// Use lists leave these out.
pub fn held_by_constants(module: &Module) -> FxHashSet<GlobalId> {
    let in_constants = module.constant_ids().flat_map(|id| module[id].operands().iter().copied());
    in_constants
        .chain(module.globals().flat_map(|id| module[id].operands()))
        .filter_map(Value::as_global)
        .collect()
}
