//! A `!tbaa` tag was a type, and is now a base type, an accessed type and an offset.

use irpad_ir::metadata::Field;
use irpad_ir::{MdKind, MetadataId, Module, TypeId};

use super::fields::int_field;

pub fn upgrade(module: &mut Module) {
    if module.metadata.is_empty() {
        return;
    }
    let insts = module.functions().flat_map(|function| module.function_insts(function));
    let tagged = insts.filter_map(|inst| Some((inst, module[inst].attachments.get(MdKind::TBAA)?)));
    for (inst, tag) in tagged.filter(|&(_, tag)| is_old(module, tag)).collect::<Vec<_>>() {
        let tag = access_tag(module, tag);
        module[inst].attachments.set(MdKind::TBAA, tag);
    }
}

fn is_old(module: &Module, tag: MetadataId) -> bool {
    match module.metadata.tuple(tag) {
        None | Some([]) => false,
        Some(&[Field::Ref(base), _, _, ..]) => module.metadata.node(base).is_none(),
        Some(_) => true,
    }
}

/// An old type's third operand, which says that the memory is constant, moves to the tag.
fn access_tag(module: &mut Module, old: MetadataId) -> MetadataId {
    let span = module.metadata.span(old);
    let (ty, is_constant) = match module.metadata.tuple(old) {
        Some(&[name, parent, is_constant]) => {
            (module.metadata.add_tuple([name, parent], span), Some(is_constant))
        }
        _ => (old, None),
    };
    let offset = int_field(module, TypeId::I64, 0);
    module.metadata.add_tuple([Field::Ref(ty), Field::Ref(ty), offset].into_iter().chain(is_constant), span)
}
