//! Whether a run kept what metadata promises about overlapping accesses.

use irpad_ir::{InstId, MdKind, MetadataId, Module};
use rustc_hash::FxHashMap;

use crate::Trace;

/// False also if the trace does not show it.
pub fn is_kept(module: &Module, trace: &Trace) -> bool {
    let mut by_byte: FxHashMap<u64, Vec<(InstId, bool)>> = FxHashMap::default();
    for (inst, access) in trace.steps.iter().flat_map(|step| step.accesses.iter().map(|one| (step.inst, one)))
    {
        for byte in 0..access.size {
            let earlier = by_byte.entry(access.pointer.plus(byte).address()).or_default();
            if earlier.contains(&(inst, access.write)) {
                continue;
            }
            earlier.push((inst, access.write));
            if earlier
                .iter()
                .any(|&(other, wrote)| (wrote || access.write) && may_be_apart(module, inst, other))
            {
                return false;
            }
        }
    }
    // Calls also write, and the trace does not say where.
    let is_invariant = |inst: InstId| module[inst].attachments.get(MdKind::INVARIANT_LOAD).is_some();
    let writes_unseen = |inst: InstId| module[inst].op.as_call().is_some() && module.touches_memory(inst);
    let any_step = |test: &dyn Fn(InstId) -> bool| trace.steps.iter().any(|step| test(step.inst));
    !(trace.truncated || any_step(&is_invariant) && any_step(&writes_unseen))
}

/// Whether metadata may promise that two accesses, of which one writes, do not overlap.
pub fn may_be_apart(module: &Module, a: InstId, b: InstId) -> bool {
    let node = |inst: InstId, kind| module[inst].attachments.get(kind);
    let members =
        |node: Option<MetadataId>| node.and_then(|node| module.metadata.tuple(node)).unwrap_or_default();
    let excludes = |a, b| {
        members(node(a, MdKind::NOALIAS))
            .iter()
            .any(|scope| members(node(b, MdKind::ALIAS_SCOPE)).contains(scope))
    };
    // A tag's second member is the type accessed, whose first is its name.
    let is_char = |tag| {
        let name = members(members(Some(tag)).get(1).and_then(|ty| ty.as_ref())).first();
        name.and_then(|name| module.metadata_string(name.as_ref()?)) == Some(b"omnipotent char")
    };
    let types_differ = node(a, MdKind::TBAA)
        .zip(node(b, MdKind::TBAA))
        .is_some_and(|(a, b)| a != b && !is_char(a) && !is_char(b));
    // A tag with a fourth member may say that the memory is constant.
    let is_constant =
        |inst| node(inst, MdKind::INVARIANT_LOAD).is_some() || members(node(inst, MdKind::TBAA)).len() > 3;
    types_differ || excludes(a, b) || excludes(b, a) || is_constant(a) || is_constant(b)
}
