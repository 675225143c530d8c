//! `amdgpu-annotate-uniform`: tags the branches and the addresses of loads that the scalar unit can handle.

use irpad_ir::{GlobalId, InstId, Module, Op};

use super::alias::Aliases;
use super::clobber::is_clobbered;
use super::{require_target, tag};
use crate::Context;
use crate::analysis::Analyses;
use crate::analysis::uniformity::Uniformity;

const UNIFORM: &[u8] = b"amdgpu.uniform";
const NO_CLOBBER: &[u8] = b"amdgpu.noclobber";
const GLOBAL_MEMORY: u32 = 1;

pub fn annotate_uniform(module: &mut Module, context: &mut Context) {
    if require_target(module, context, "amdgpu-annotate-uniform") {
        let aliases = Aliases::new(module);
        let functions = context.functions_to_optimize(module).into_iter();
        let tags: Vec<_> =
            functions.flat_map(|function| tags(module, &aliases, function, &mut context.analyses)).collect();
        tags.into_iter().for_each(|(inst, name)| tag(module, inst, name));
        module.unique_metadata();
        context.analyses.preserve();
    }
}

fn tags(
    module: &Module,
    aliases: &Aliases,
    function: GlobalId,
    analyses: &mut Analyses,
) -> Vec<(InstId, &'static [u8])> {
    let (uniformity, mut tags) = (Uniformity::new(module, function, analyses), Vec::new());
    // Only a function that no other calls can know all that was written before.
    let convention = module.function(function).convention.keyword().unwrap_or_default();
    let stage = convention.strip_prefix("amdgpu_").or(convention.strip_prefix("spir_"));
    let is_entry = matches!(stage, Some("kernel" | "vs" | "gs" | "ps" | "cs" | "es" | "hs" | "ls"));
    for inst in module.function_insts(function) {
        match (&module[inst].op, module.operands(inst)) {
            (Op::Br, _) if !uniformity.is_divergent(inst) => tags.push((inst, UNIFORM)),
            (Op::Load { .. }, &[address]) if !uniformity.is_divergent(address) => {
                tags.extend(address.as_inst().map(|address| (address, UNIFORM)));
                // The scalar cache does not see what vector stores write.
                let is_global = module.types.address_space(module.type_of(address)) == Some(GLOBAL_MEMORY);
                if is_entry && is_global && !is_clobbered(module, aliases, inst) {
                    tags.push((inst, NO_CLOBBER));
                }
            }
            _ => {}
        }
    }
    tags
}
