//! Debug info, metadata, attributes, flags and the like.

use irpad_ir::{Attachments, AttrList, Flags, GlobalKind, Linkage, Module};

use super::{Sites, instructions};

pub fn strip_debug_info(module: &mut Module, sites: &mut Sites) {
    if sites.takes() {
        irpad_ir::strip_debug_info(module);
    }
}

pub fn remove_metadata(module: &mut Module, sites: &mut Sites) {
    module.metadata.named.retain(|_, _| !sites.takes());
    let mut thin_out = |attachments: &mut Attachments| {
        sites.among(attachments.iter()).into_iter().for_each(|(kind, _)| attachments.remove(kind))
    };
    let insts = Vec::from_iter(instructions(module));
    Vec::from_iter(module.globals()).into_iter().for_each(|id| thin_out(&mut module[id].attachments));
    insts.iter().for_each(|&inst| thin_out(&mut module[inst].attachments));
    insts.iter().for_each(|&inst| module[inst].records.retain(|_| !sites.takes()));
}

/// An intrinsic gets its own back whenever it is read.
pub fn remove_attributes(module: &mut Module, sites: &mut Sites) {
    for function in Vec::from_iter(module.functions().filter(|&id| module.function(id).intrinsic.is_none())) {
        let list = module.function(function).attributes.clone();
        module.function_mut(function).attributes = thinned(module, list, sites);
    }
    for inst in Vec::from_iter(instructions(module)) {
        let Some(list) = module[inst].op.as_call().map(|call| call.attributes.clone()) else { continue };
        let list = thinned(module, list, sites);
        module[inst].op.as_call_mut().into_iter().for_each(|call| call.attributes = list.clone());
    }
}

fn thinned(module: &mut Module, mut list: AttrList, sites: &mut Sites) -> AttrList {
    for set in [&mut list.function, &mut list.ret].into_iter().chain(&mut list.params) {
        let mut kept = module.attributes[*set].to_vec();
        kept.retain(|_| !sites.takes());
        *set = module.attributes.intern(kept);
    }
    list
}

pub fn remove_flags(module: &mut Module, sites: &mut Sites) {
    for inst in Vec::from_iter(instructions(module)) {
        if !module[inst].flags.is_empty() && sites.takes() {
            module[inst].flags = Flags::empty();
        }
        module[inst].op.as_call_mut().into_iter().for_each(|call| sites.reset(&mut call.tail));
    }
}

pub fn remove_properties(module: &mut Module, sites: &mut Sites) {
    sites.reset(&mut module.source_filename);
    sites.reset(&mut module.data_layout);
    sites.reset(&mut module.triple);
    sites.reset(&mut module.assembly);
    for id in Vec::from_iter(module.globals()) {
        let global = &mut module[id];
        if global.linkage != Linkage::External && sites.takes() {
            global.linkage = Linkage::External;
        }
        if !global.is_implicitly_dso_local() {
            sites.reset(&mut global.dso_local);
        }
        sites.reset(&mut global.unnamed_addr);
        sites.reset(&mut global.section);
        sites.reset(&mut global.comdat);
        sites.reset(&mut global.align);
        if let GlobalKind::Function(function) = &mut global.kind {
            sites.reset(&mut function.personality);
            sites.reset(&mut function.gc);
        }
    }
}
