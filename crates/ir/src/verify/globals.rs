//! Variables and comdats, and the rules that all globals share.

use super::metadata::RangeUse;
use super::type_facts::TypeFacts;
use super::{Check, Verifier};
use crate::metadata::Field;
use crate::{
    Constant, DllStorage, Global, GlobalId, GlobalKind, Linkage, MdKind, MetadataId, Through, Type, TypeId,
    Value, Variable, Visibility,
};

pub fn is_defined_elsewhere(global: &Global) -> bool {
    global.is_declaration() || global.linkage == Linkage::AvailableExternally
}

impl Verifier<'_> {
    /// All but functions.
    pub(super) fn globals(&mut self) {
        let module = self.module;
        let others = || module.variables().chain(module.aliases()).chain(module.ifuncs());
        for id in others() {
            self.report(module[id].span, |this| {
                module[id].operands().try_for_each(|held| this.constant(held))
            });
        }
        for id in others() {
            self.report(module[id].span, |this| {
                match &module[id].kind {
                    GlobalKind::Variable(variable) => this.variable(id, variable)?,
                    &GlobalKind::Alias { aliasee } => this.alias(id, aliasee)?,
                    &GlobalKind::IFunc { resolver } => this.ifunc(id, resolver)?,
                    GlobalKind::Function(_) => {}
                }
                this.global(id)
            });
        }
        if targets_coff(&module.triple) {
            let leaders = module.comdats.keys().filter_map(|&name| module.find_global(name));
            for global in leaders.map(|id| &module[id]).filter(|global| global.linkage == Linkage::Private) {
                self.faults.push(fault!("comdat global value has private linkage").at(global.span));
            }
        }
    }

    /// The rules for globals of every kind.
    pub(super) fn global(&self, id: GlobalId) -> Check {
        let global = &self.module[id];
        ensure!(
            !global.is_declaration() || global.linkage.suits_declaration(),
            "Global is external, but doesn't have external or weak linkage!"
        );
        self.global_attachments(id)?;
        if global.linkage == Linkage::Appending {
            ensure!(global.as_variable().is_some(), "Only global variables can have appending linkage!");
            let is_array = matches!(self.types[global.value_type], Type::Array { .. });
            ensure!(is_array, "Only global arrays can have appending linkage!");
        }
        ensure!(
            !is_defined_elsewhere(global) || global.comdat.is_none(),
            "Declaration may not be in a Comdat!"
        );
        match global.dll_storage {
            Some(DllStorage::Export) => ensure!(
                global.visibility != Visibility::Hidden,
                "dllexport GlobalValue must have default or protected visibility"
            ),
            Some(DllStorage::Import) => {
                let visible = global.visibility == Visibility::Default;
                ensure!(visible, "dllimport GlobalValue must have default visibility");
                ensure!(!global.dso_local, "GlobalValue with DLLImport Storage is dso_local!");
                ensure!(is_defined_elsewhere(global), "Global is marked as dllimport, but not external");
            }
            None => {}
        }
        Ok(())
    }

    fn global_attachments(&self, id: GlobalId) -> Check {
        let global = &self.module[id];
        for (kind, node) in global.attachments.iter() {
            match kind {
                MdKind::ASSOCIATED => {
                    let is_null = self.node_operands(node) == [Field::Null];
                    ensure!(!is_null, "associated metadata must have a global value");
                    let partner = self.referenced_pointer(node, "associated")?;
                    ensure!(partner != id.into(), "global values should not associate to themselves");
                }
                MdKind::IMPLICIT_REF => {
                    ensure!(!global.is_declaration(), "ref metadata must not be placed on a declaration");
                    let partner = self.referenced_pointer(node, "ref")?;
                    ensure!(partner != id.into(), "values should not reference themselves");
                }
                MdKind::ABSOLUTE_SYMBOL => {
                    let bits = self.layout.pointer_bits(self.types.address_space(global.ty).unwrap_or(0));
                    self.ranges(node, Some(bits), RangeUse::AbsoluteSymbol)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn referenced_pointer(&self, node: MetadataId, kind: &str) -> Check<Value> {
        let &[operand] = self.node_operands(node) else {
            return Err(fault!("{kind} metadata must have one operand"));
        };
        let value =
            self.field_value(operand).ok_or_else(|| fault!("{kind} metadata must be ValueAsMetadata"))?;
        ensure!(self.types.is_pointer(self.module.type_of(value)), "{kind} value must be pointer typed");
        Ok(self.module.base_pointer(value, Through::Aliases))
    }

    fn variable(&mut self, id: GlobalId, variable: &Variable) -> Check {
        let (module, global) = (self.module, &self.module[id]);
        let ty = global.value_type;
        if let Some(initializer) = variable.initializer {
            ensure!(
                module.type_of(initializer) == ty,
                "Global variable initializer type does not match global variable type!"
            );
            ensure!(self.is_sized(ty), "Global variable initializer must be sized");
            if global.linkage == Linkage::Common {
                ensure!(module.is_zero(initializer), "'common' global must have a zero initializer!");
                ensure!(!variable.constant, "'common' global may not be marked constant!");
                ensure!(global.comdat.is_none(), "'common' global may not be in a Comdat!");
            }
        }
        let name = String::from_utf8_lossy(module.name_bytes(id.into()));
        if let "llvm.global_ctors" | "llvm.global_dtors" | "llvm.used" | "llvm.compiler.used" = &*name {
            self.list_for_linker(id, &name, variable.initializer)?;
        }
        self.variable_debug_info(global);
        ensure!(!self.type_is(ty, TypeFacts::SCALABLE), "Globals cannot contain scalable types");
        ensure!(!self.type_is(ty, TypeFacts::NOT_GLOBAL), "Global @{name} has illegal target extension type");
        Ok(())
    }

    fn list_for_linker(&self, id: GlobalId, name: &str, initializer: Option<Value>) -> Check {
        let (module, global) = (self.module, &self.module[id]);
        let appends = initializer.is_none() || global.linkage == Linkage::Appending;
        ensure!(appends, "invalid linkage for intrinsic global variable");
        let is_used = module.is_used(id.into()) || self.held_globals.contains(id);
        ensure!(!is_used, "invalid uses of intrinsic global variable");
        let Type::Array { element, .. } = self.types[global.value_type] else { return Ok(()) };
        if name.starts_with("llvm.global_") {
            return self.constructor_entry(element);
        }
        ensure!(self.types.is_pointer(element), "wrong type for intrinsic global variable");
        let Some(initializer) = initializer else { return Ok(()) };
        let Some(Constant::Aggregate(members)) = module.constant(initializer) else {
            return Err(fault!("wrong initializer for intrinsic global variable"));
        };
        for &member in members {
            let member = self.module.base_pointer(member, Through::ZeroOffsets);
            let kind = member.as_global().map(|member| &module[member].kind);
            ensure!(!matches!(kind, None | Some(GlobalKind::IFunc { .. })), "invalid {name} member");
            ensure!(module.name(member).is_some(), "members of {name} must be named");
        }
        Ok(())
    }

    fn constructor_entry(&self, entry: TypeId) -> Check {
        let is_code = |&ty| self.types.address_space(ty) == Some(self.layout.program_address_space);
        match self.types.structure(entry).map(|body| &*body.fields) {
            Some([TypeId::I32, function, data]) if is_code(function) && self.types.is_pointer(*data) => {
                Ok(())
            }
            Some([TypeId::I32, function]) if is_code(function) => Err(fault!(
                "the third field of the element type is mandatory, specify ptr null to migrate from the \
                 obsoleted 2-field form"
            )),
            _ => {
                Err(fault!("wrong type for intrinsic global variable")
                    .note("each entry is { i32, ptr, ptr }"))
            }
        }
    }
}

fn targets_coff(triple: &str) -> bool {
    let system = triple.split('-').nth(2).unwrap_or_default();
    let by_default = ["windows", "win32", "uefi"].iter().any(|name| system.starts_with(name));
    let states = |format| triple.ends_with(format);
    !["elf", "macho", "xcoff"].into_iter().any(states) && (by_default || states("coff"))
}
