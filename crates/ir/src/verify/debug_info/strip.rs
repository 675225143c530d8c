//! Dropping debug info, exactly as much of it as LLVM drops.

use std::collections::hash_map::Entry;

use irpad_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::metadata::{Field, MetadataStore, Node, NodeKind};
use crate::{InstId, MdKind, MetadataId, Module};

/// Gives the place of something that it dropped, if there was any debug info.
pub fn strip(module: &mut Module) -> Option<Span> {
    let mut found = None;
    module.metadata.named.retain(|&name, named| {
        let is_debug_info =
            module.names[name].starts_with(b"llvm.dbg.") || &module.names[name] == b"llvm.gcov";
        found = found.or(is_debug_info.then_some(named.span));
        !is_debug_info
    });
    for id in module.functions().chain(module.variables()).collect::<Vec<_>>() {
        found = found.or(module[id].attachments.get(MdKind::DBG).map(|_| module[id].span));
        module[id].attachments.remove(MdKind::DBG);
    }
    if module.metadata.is_empty() {
        return found;
    }
    let is_annotated =
        |&inst: &InstId| !module[inst].attachments.is_empty() || !module[inst].records.is_empty();
    let annotated: Vec<Vec<_>> =
        module.functions().map(|id| module.function_insts(id).filter(is_annotated).collect()).collect();
    for insts in annotated {
        let mut loops = Loops::default();
        for inst in insts {
            found = found.or(module[inst].attachments.get(MdKind::DBG).map(|_| module.source_span(inst)));
            strip_instruction(module, inst, &mut loops);
        }
    }
    module.unique_metadata();
    found
}

#[derive(Default)]
struct Loops {
    /// What became of the function's loop nodes, which several branches may share.
    replacements: FxHashMap<MetadataId, Option<MetadataId>>,
    /// What is known to lead to no location.
    clean: FxHashSet<MetadataId>,
}

fn strip_instruction(module: &mut Module, inst: InstId, loops: &mut Loops) {
    module[inst].records.clear();
    for (kind, node) in module[inst].attachments.clone().iter() {
        let kept = match kind {
            MdKind::DBG | MdKind::ASSIGN_ID => None,
            MdKind::LOOP => *loops
                .replacements
                .entry(node)
                .or_insert_with(|| without_locations(&mut module.metadata, node, &mut loops.clean)),
            _ if module.metadata.kind_name(kind) == b"heapallocsite" => None,
            _ => continue,
        };
        match kept {
            Some(node) => module[inst].attachments.set(kind, node),
            None => module[inst].attachments.remove(kind),
        }
    }
}

/// Copies the tuples that lead to a location, without it. One that then holds nothing but itself goes too.
fn without_locations(
    store: &mut MetadataStore,
    root: MetadataId,
    clean: &mut FxHashSet<MetadataId>,
) -> Option<MetadataId> {
    let mut outcomes = FxHashMap::default();
    let mut pending = vec![(root, false)];
    while let Some((id, operands_done)) = pending.pop() {
        if operands_done {
            let outcome = rebuilt(store, id, id == root, &outcomes);
            outcomes.insert(id, outcome);
            clean.extend(outcome.filter(|&kept| kept == id && id != root));
        } else if let Entry::Vacant(entry) = outcomes.entry(id) {
            entry.insert((id == root || store.kind_of(id) != Some(NodeKind::Location)).then_some(id));
            if let Some(operands) = store.tuple(id).filter(|_| !clean.contains(&id)) {
                pending.push((id, true));
                pending.extend(operands.iter().filter_map(|operand| Some((operand.as_ref()?, false))));
            }
        }
    }
    outcomes[&root]
}

fn rebuilt(
    store: &mut MetadataStore,
    id: MetadataId,
    is_loop: bool,
    outcomes: &FxHashMap<MetadataId, Option<MetadataId>>,
) -> Option<MetadataId> {
    let node = store.node(id)?;
    // A loop's node gets itself as its first operand, whatever stood there.
    let refers_to_itself = is_loop || node.operands().first() == Some(&Field::Ref(id));
    let operands = node.operands().get(usize::from(refers_to_itself)..).unwrap_or_default();
    let outcome = |&field: &Field| field.as_ref().map_or(Some(field), |id| outcomes[&id].map(Field::Ref));
    let mut fields: Vec<_> = operands.iter().filter_map(outcome).collect();
    if fields == operands || fields.is_empty() {
        return (fields == operands).then_some(id);
    }
    let (distinct, span) = (node.distinct || refers_to_itself, store.span(id));
    let copy = store.add_tuple([], span);
    fields.splice(..0, refers_to_itself.then_some(Field::Ref(copy)));
    store.replace_node(copy, Node { kind: NodeKind::Tuple, distinct, fields: fields.into() }, span);
    Some(copy)
}
