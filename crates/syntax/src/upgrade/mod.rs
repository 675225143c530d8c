//! Old forms that LLVM 22 still reads, rewritten as it rewrites them once a module is parsed.
//!
//! Old intrinsics are rows in a table for each target: see [`rule`].

mod amdgcn;
mod annotations;
mod arm;
mod flags;
mod generic;
mod intrinsics;
mod nvvm;
mod pattern;
mod rule;
mod site;
mod small_targets;
mod tbaa;
mod x86;

use std::cell::OnceCell;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::metadata::Field;
use irpad_ir::{GlobalId, InstId, Module, TypeId, Value};
use irpad_source::Diagnostic;
use rustc_hash::FxHashSet;

use intrinsics::{Plan, set_callee};

/// Also tells each function which intrinsic it is, and gives it that one's attributes. Returns the errors.
pub fn upgrade(module: &mut Module, catalog: &Catalog) -> Vec<Diagnostic> {
    tbaa::upgrade(module);
    let errors = upgrade_intrinsics(module, catalog);
    flags::upgrade(module);
    annotations::upgrade(module);
    trim_category_sections(module);
    flags::copy_branch_protection(module);
    module.unique_metadata();
    errors
}

/// Gives a callee to a call of the undeclared intrinsic `name`, or replaces the call if that is an old one.
/// `Ok(false)` means that LLVM has never had such an intrinsic with the call's signature.
pub fn resolve_call(
    module: &mut Module,
    catalog: &Catalog,
    call: InstId,
    name: &str,
) -> Result<bool, Diagnostic> {
    let signature = module[call].op.as_call().expect("a call").signature;
    let intrinsic = catalog.lookup(name).found();
    if let Some(callee) = intrinsic.and_then(|found| module.declare_intrinsic_as(found, signature).ok()) {
        set_callee(module, call, callee);
        return Ok(true);
    }
    let stand_in = module.declare_function("", signature);
    let plan = Plan::new(module, catalog, stand_in, name);
    module.erase_global(stand_in);
    plan.map_or(Ok(false), |plan| plan.apply(module, call).map(|()| true))
}

fn upgrade_intrinsics(module: &mut Module, catalog: &Catalog) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let held = OnceCell::new();
    // The names are taken first, as a successor pushes aside an old declaration that has its name.
    let named =
        |id: GlobalId| module.name_bytes(id.into()).starts_with(b"llvm.").then(|| (id, name_of(module, id)));
    let mut pending: std::collections::VecDeque<_> = module.functions().filter_map(named).collect();
    let mut seen: FxHashSet<_> = pending.iter().map(|&(id, _)| id).collect();
    while let Some((old, name)) = pending.pop_front() {
        let plan = if module[old].is_declaration() { Plan::new(module, catalog, old, &name) } else { None };
        let Some(plan) = plan else {
            identify(module, catalog, old, &name);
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

fn identify(module: &mut Module, catalog: &Catalog, function: GlobalId, name: &str) {
    let Some(intrinsic) = catalog.lookup(name).found() else { return };
    module.mark_intrinsic(function, intrinsic);
}

fn calls_of(module: &Module, function: GlobalId) -> Vec<InstId> {
    let is_callee = |user, index| module.callee(user).is_some() && index + 1 == module.operands(user).len();
    module.uses(function.into()).filter(|at| is_callee(at.user, at.index)).map(|at| at.user).collect()
}

/// Use lists leave these out.
pub fn held_by_constants(module: &Module) -> FxHashSet<GlobalId> {
    let in_constants = module.constant_ids().flat_map(|id| module[id].operands().iter().copied());
    in_constants
        .chain(module.globals().flat_map(|id| module[id].operands()))
        .filter_map(Value::as_global)
        .collect()
}

/// Objective-C's category list once had spaces in the name of its section.
fn trim_category_sections(module: &mut Module) {
    for variable in module.variables().collect::<Vec<_>>() {
        let section = module[variable].section.map_or(&[][..], |section| &module.names[section]);
        if section.starts_with(b"__DATA, __objc_catlist") {
            let parts: Vec<_> = section.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).collect();
            let trimmed = parts.join(&b',');
            module[variable].section = Some(module.names.intern(trimmed));
        }
    }
}

/// An operand of a tuple, such as `i32 1`.
fn int_field(module: &mut Module, ty: TypeId, value: i64) -> Field {
    let value = module.int(ty, value);
    Field::Ref(module.metadata.add_value(value))
}

fn field_int(module: &Module, field: Field) -> Option<u64> {
    module.metadata_int(field.as_ref()?)?.to_u64()
}

fn field_text(module: &Module, field: Field) -> Option<String> {
    Some(String::from_utf8_lossy(module.metadata_string(field.as_ref()?)?).into_owned())
}
