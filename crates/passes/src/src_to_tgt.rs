//! `src-to-tgt`: a rewrite that is written as two functions becomes a Before and an After.

use irpad_ir::Module;

pub fn replace_sources(module: &mut Module) {
    for (source, target) in module.sources_and_targets() {
        let Some(target) = target else { continue };
        let name = module.name_bytes(source.into()).to_vec();
        // A caller keeps the function that it called, so that nothing else changes its meaning.
        if module.is_used(source.into()) {
            module.set_name(source.into(), [b"old.", &name[..]].concat());
        } else {
            module.erase_global(source);
        }
        module.set_name(target.into(), name);
    }
}
