//! Comdats, variables, aliases, ifuncs and functions.

use indexmap::IndexSet;
use irpad_ir::text::write_name;
use irpad_ir::{
    BlockId, CallingConv, Function, Global, GlobalId, GlobalKind, Linkage, Name, TlsModel, Variable,
    Visibility,
};

use super::Printer;

/// The column of `; preds =` comments.
const COMMENT_COLUMN: usize = 50;

impl Printer<'_> {
    pub(super) fn globals_but_functions(&mut self) {
        let module = self.module;
        let used = module.functions().chain(module.variables()).filter_map(|global| module[global].comdat);
        for name in used.collect::<IndexSet<Name, rustc_hash::FxBuildHasher>>() {
            self.text("\n$");
            write_name(&mut self.out, &module.names[name]);
            self.text(" = comdat ");
            self.text(module.comdats[&name].keyword());
            self.text("\n");
        }
        self.section(module.variables(), Self::data);
        self.section(module.aliases(), Self::data);
        self.section(module.ifuncs(), Self::data);
    }

    fn linkage(&mut self, global: &Global) {
        let words = [
            (global.linkage != Linkage::External).then(|| global.linkage.keyword()),
            (global.dso_local && !global.is_implicitly_dso_local()).then_some("dso_local"),
            (global.visibility != Visibility::Default).then(|| global.visibility.keyword()),
            global
                .dll_storage
                .map(|storage| storage.keyword())
                .filter(|_| !matches!(global.kind, GlobalKind::IFunc { .. })),
        ];
        words.into_iter().flatten().for_each(|word| self.word(word));
    }

    /// Any global but a function.
    fn data(&mut self, id: GlobalId) {
        let global = &self.module[id];
        self.mapped(id, |printer| {
            printer.value(id.into());
            printer.text(if global.is_declaration() && global.linkage == Linkage::External {
                " = external "
            } else {
                " = "
            });
            printer.linkage(global);
            if !matches!(global.kind, GlobalKind::IFunc { .. }) {
                match global.thread_local {
                    Some(TlsModel::GeneralDynamic) => printer.word("thread_local"),
                    Some(model) => printer.word(&format!("thread_local({})", model.keyword())),
                    None => {}
                }
                global.unnamed_addr.into_iter().for_each(|unnamed| printer.word(unnamed.keyword()));
            }
            match &global.kind {
                GlobalKind::Variable(variable) => printer.variable(id, variable),
                _ => printer.alias_or_ifunc(global),
            }
        });
    }

    fn variable(&mut self, id: GlobalId, variable: &Variable) {
        let global = &self.module[id];
        if let Some(address_space @ 1..) = self.module.types.address_space(global.ty) {
            self.word(&format!("addrspace({address_space})"));
        }
        if variable.externally_initialized {
            self.word("externally_initialized");
        }
        self.word(if variable.constant { "constant" } else { "global" });
        match variable.initializer {
            Some(initializer) => self.operand(initializer),
            None => self.ty(global.value_type),
        }
        self.property(", section ", global.section);
        self.property(", partition ", global.partition);
        if let Some(model) = variable.code_model {
            self.quoted(", code_model ", model.keyword().as_bytes());
        }
        for sanitizer in &variable.sanitizers {
            self.text(", ");
            self.text(sanitizer.keyword());
        }
        self.comdat_and_alignment(id, ", ");
        self.attachments(", ", &global.attachments);
        self.group_reference(variable.attributes);
    }

    fn alias_or_ifunc(&mut self, global: &Global) {
        self.word(if matches!(global.kind, GlobalKind::Alias { .. }) { "alias" } else { "ifunc" });
        self.ty(global.value_type);
        self.text(", ");
        for target in global.operands() {
            match self.module.constant(target) {
                Some(irpad_ir::Constant::Expr(_)) => self.value(target),
                _ => self.operand(target),
            }
        }
        self.property(", partition ", global.partition);
        self.attachments(", ", &global.attachments);
    }

    fn property(&mut self, before: &str, value: Option<Name>) {
        if let Some(value) = value {
            self.quoted(before, &self.module.names[value]);
        }
    }

    fn comdat_and_alignment(&mut self, id: GlobalId, separator: &str) {
        let global = &self.module[id];
        if let Some(comdat) = global.comdat {
            self.text(separator);
            self.text("comdat");
            if self.module.name(id.into()) != Some(comdat) {
                self.text("($");
                write_name(&mut self.out, &self.module.names[comdat]);
                self.text(")");
            }
        }
        if let Some(align) = global.align {
            self.text(separator);
            self.numbered("align ", align.bytes());
        }
    }

    pub(super) fn function(&mut self, id: GlobalId) {
        let function = self.module.function(id);
        self.slots.add_function(self.module, id);
        self.text("\n");
        let attributes = &self.module.attributes[function.attributes.function];
        let mut named = attributes.iter().filter(|attribute| attribute.kind().is_some()).peekable();
        if named.peek().is_some() {
            self.text("; Function Attrs: ");
            self.separated(" ", named, |printer, attribute| printer.attribute(attribute, false));
            self.text("\n");
        }
        if function.intrinsic.is_none() && self.module.name_bytes(id.into()).starts_with(b"llvm.") {
            self.text("; Unknown intrinsic\n");
        }
        self.mapped(id, |printer| printer.function_header(id, function));
        if function.blocks.is_empty() {
            return self.text("\n");
        }
        self.text(" {");
        for (index, &block) in function.blocks.iter().enumerate() {
            self.label(block, index == 0);
            self.module.block_insts(block).for_each(|inst| self.instruction_line(inst));
        }
        self.text("}\n");
    }

    fn function_header(&mut self, id: GlobalId, function: &Function) {
        let (global, is_definition) = (&self.module[id], !function.blocks.is_empty());
        self.text(if is_definition { "define" } else { "declare" });
        if !is_definition {
            self.attachments(" ", &global.attachments);
        }
        self.text(" ");
        self.linkage(global);
        self.out.pop();
        self.calling_convention(function.convention);
        self.attributes(function.attributes.ret);
        self.text(" ");
        self.signature(id, function);
        if let Some(unnamed) = global.unnamed_addr {
            self.text(" ");
            self.text(unnamed.keyword());
        }
        self.code_address_space(global.ty);
        self.group_reference(function.attributes.function);
        self.property(" section ", global.section);
        self.property(" partition ", global.partition);
        self.comdat_and_alignment(id, " ");
        self.property(" gc ", function.gc);
        for (keyword, value) in [
            (" prefix ", function.prefix),
            (" prologue ", function.prologue),
            (" personality ", function.personality),
        ] {
            value.into_iter().for_each(|value| self.enclosed(keyword, &[value], ""));
        }
        if is_definition {
            self.attachments(" ", &global.attachments);
        }
    }

    fn signature(&mut self, id: GlobalId, function: &Function) {
        let signature = self.module.types.signature(self.module[id].value_type);
        self.ty(signature.ret);
        self.text(" ");
        self.value(id.into());
        self.text("(");
        self.separated(", ", signature.params.iter().enumerate(), |printer, (index, &ty)| {
            printer.ty(ty);
            printer.attributes(function.attributes.param(index));
            if !function.blocks.is_empty() {
                printer.text(" ");
                printer.value(function.arguments[index].into());
            }
        });
        if signature.variadic {
            self.text(if signature.params.is_empty() { "..." } else { ", ..." });
        }
        self.text(")");
    }

    /// With a space before it; nothing for C's.
    pub(super) fn calling_convention(&mut self, convention: CallingConv) {
        if convention == CallingConv::C {
            return;
        }
        self.text(" ");
        match (convention.keyword(), convention.0.wrapping_sub(CallingConv::RISCV_VLS_32.0)) {
            // LLVM's table has a stray space after these two.
            (Some(keyword @ ("avr_intrcc" | "avr_signalcc")), _) => self.word(keyword),
            (Some(keyword), _) => self.text(keyword),
            (None, doublings @ 0..12) => self.text(&format!("riscv_vls_cc({})", 32 << doublings)),
            (None, _) => self.numbered("cc", convention.0),
        }
    }

    fn label(&mut self, block: BlockId, is_entry: bool) {
        if !is_entry || self.module.name(block.into()).is_some() {
            self.text("\n");
            let start = self.out.len();
            self.mapped(block, |printer| {
                printer.name_or_number(block.into());
                printer.text(":");
            });
            if !is_entry {
                self.out.resize((start + COMMENT_COLUMN).max(self.out.len() + 1), b' ');
                let mut predecessors = self.module.predecessors(block).peekable();
                self.text(if predecessors.peek().is_some() { "; preds = " } else { "; No predecessors!" });
                self.separated(", ", predecessors, |printer, predecessor| printer.value(predecessor.into()));
            }
        }
        self.text("\n");
    }
}
