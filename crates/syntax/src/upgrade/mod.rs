//! Old forms that LLVM 22 still reads, rewritten as it rewrites them once a module is parsed.
//!
//! Old intrinsics are rows in a table for each target: see [`rule`].

mod amdgcn;
mod annotations;
mod arm;
mod fields;
mod flags;
mod generic;
mod intrinsics;
mod nvvm;
mod pattern;
mod plan;
mod rule;
mod site;
mod small_targets;
mod tbaa;
mod x86;

use irpad_ir::Module;
use irpad_ir::intrinsics::Catalog;
use irpad_source::Diagnostic;

pub use intrinsics::{held_by_constants, resolve_calls};

/// Also tells each function which intrinsic it is, and gives it that one's attributes. Returns the errors.
pub fn upgrade(module: &mut Module, catalog: &Catalog) -> Vec<Diagnostic> {
    tbaa::upgrade(module);
    let errors = intrinsics::upgrade(module, catalog);
    flags::upgrade(module);
    annotations::upgrade(module);
    trim_category_sections(module);
    flags::copy_branch_protection(module);
    module.unique_metadata();
    errors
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
