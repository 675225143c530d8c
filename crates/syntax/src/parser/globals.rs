//! Global variables, aliases and ifuncs, and what functions share with them.

use irpad_ir::{
    CodeModel, DllStorage, Global, GlobalId, GlobalKind, Linkage, Name, Sanitizer, TlsModel, TypeId,
    UnnamedAddr, Value, Variable, Visibility,
};
use irpad_source::{ColdSort, Diagnostic, Span};

use super::attributes::Holder;
use super::{Id, Parser, Result};
use crate::lexer::Kind;

impl Parser<'_> {
    /// `@name = …`.
    pub(super) fn global_definition(&mut self) -> Result {
        let (span, written) = (self.token.span, self.id()?);
        let id = self.id_or_next(Some(written), &self.globals);
        self.global_after_name(id, span).inspect_err(|_| self.globals.mark_broken(id))
    }

    fn global_after_name(&mut self, id: Id, span: Span) -> Result {
        self.check_number(id, span, "global", "@")?;
        self.expect(b'=', "expected '=' in global variable")?;
        let has_linkage = Linkage::from_keyword(self.word()).is_some();
        let mut global = self.linkage(span)?;
        if self.eat_word("thread_local") {
            let model = |parser: &mut Self| {
                parser.keyword(TlsModel::from_keyword, "expected localdynamic, initialexec or localexec")
            };
            global.thread_local =
                Some(if self.at(b'(') { self.parenthesized(model)? } else { TlsModel::GeneralDynamic });
        }
        global.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        match self.word() {
            "alias" | "ifunc" => self.alias_or_ifunc(id, global),
            _ => self.variable(id, has_linkage && global.linkage.suits_declaration(), global),
        }
    }

    /// The keywords that every global starts with, in a global whose kind and types are still to be set.
    pub(super) fn linkage(&mut self, span: Span) -> Result<Global> {
        let mut global =
            Global::new(GlobalKind::Variable(Variable::default()), TypeId::PTR, TypeId::VOID, span);
        global.linkage = self.eat_keyword(Linkage::from_keyword).unwrap_or(Linkage::External);
        global.dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        global.visibility = self.eat_keyword(Visibility::from_keyword).unwrap_or(Visibility::Default);
        global.dll_storage = self.eat_keyword(DllStorage::from_keyword);
        let imported = global.dll_storage == Some(DllStorage::Import);
        self.require(
            !(global.dso_local && imported),
            self.token.span,
            "dso_location and DLL-StorageClass mismatch",
        )?;
        if global.linkage.is_local() {
            let is_visible = global.visibility == Visibility::Default;
            self.require(is_visible, span, "symbol with local linkage must have default visibility")?;
            let message = "symbol with local linkage cannot have a DLL storage class";
            self.require(global.dll_storage.is_none(), span, message)?;
        }
        global.dso_local |= global.is_implicitly_dso_local();
        Ok(global)
    }

    /// Adds a global to the module, in the place of its stand-in if it was used ahead of time.
    pub(super) fn define_global(&mut self, id: Id, global: Global) -> Result<GlobalId> {
        let (span, is_function) = (global.span, global.as_function().is_some());
        if let Some(first) = self.find_global(id) {
            let name = self.id_text('@', id);
            let message = match is_function && self.module[first].as_function().is_some() {
                true => format!("invalid redefinition of function '{}'", &name[1..]),
                false => {
                    format!("redefinition of {} '{name}'", if is_function { "function" } else { "global" })
                }
            };
            return Err(self.redefinition(span, message, first.into()));
        }
        let defined = match self.globals.ahead.remove(&id) {
            Some((Value::Global(stand_in), first_use)) => {
                if self.module[stand_in].ty != global.ty {
                    let error = self.address_space_mismatch(id, &global, self.module[stand_in].ty, first_use);
                    return Err(self.report(error));
                }
                self.module.define_global(stand_in, global);
                // LLVM replaces its stand-in, which reverses the uses.
                let mut uses: Vec<_> = self.module.uses(stand_in.into()).collect();
                uses.reverse();
                self.module.reorder_uses(&uses);
                stand_in
            }
            _ => self.module.new_global(global),
        };
        self.module.place_global(defined);
        match id {
            Id::Name(name) => _ = self.module.claim_name(defined.into(), name),
            Id::Number(number) => self.globals.number(number, defined.into()),
        }
        Ok(defined)
    }

    fn address_space_mismatch(&self, id: Id, global: &Global, used: TypeId, first_use: Span) -> Diagnostic {
        let [used, defined] = [used, global.ty].map(|ty| self.module.type_text(ty));
        let what = match global.kind {
            GlobalKind::Function(_) => {
                let name = &self.id_text('@', id)[1..];
                let message = format!(
                    "invalid forward reference to function '{name}' with wrong type: expected '{defined}' but was '{used}'"
                );
                return Diagnostic::error(first_use, message).with_note_at(global.span, "it is defined here");
            }
            GlobalKind::Variable(_) => "global",
            _ => "alias",
        };
        Diagnostic::error(
            global.span,
            format!("forward reference and definition of {what} have different types"),
        )
        .with_note_at(first_use, format!("it is first used here, as '{used}'"))
    }

    fn variable(&mut self, id: Id, is_declaration: bool, mut global: Global) -> Result {
        let address_space = self.address_space(0)?;
        global.ty = self.module.types.pointer(address_space);
        let mut variable = Variable {
            externally_initialized: self.eat_word("externally_initialized"),
            ..Variable::default()
        };
        variable.constant = self.eat_word("constant");
        if !variable.constant && !self.eat_word("global") {
            return self.fail_suggesting("expected 'global' or 'constant'", ["global", "constant"]);
        }
        let (type_span, ty) = (self.token.span, self.ty()?);
        global.value_type = ty;
        variable.initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
        self.require(self.is_storage_type(ty), type_span, "invalid type for global variable")?;
        while self.eat(b',') {
            self.variable_property(id, &mut global, &mut variable)?;
        }
        variable.sanitizers.cold_sort();
        variable.sanitizers.dedup();
        let attributes = self.function_attributes(false)?;
        variable.attributes = attributes.set;
        global.kind = GlobalKind::Variable(variable);
        let defined = self.define_global(id, global)?;
        self.groups.refer(Holder::Global(defined), attributes.groups);
        Ok(())
    }

    fn variable_property(&mut self, id: Id, global: &mut Global, variable: &mut Variable) -> Result {
        if self.eat_word("section") {
            self.require(self.token.kind == Kind::String, self.token.span, "expected global section string")?;
            global.section = self.optional_name()?;
        } else if self.eat_word("partition") {
            global.partition = self.optional_name()?;
        } else if self.eat_word("align") {
            global.align = Some(self.alignment()?);
        } else if self.eat_word("code_model") {
            variable.code_model = CodeModel::from_keyword(&String::from_utf8_lossy(&self.string()?));
            self.require(variable.code_model.is_some(), self.previous, "expected global code model string")?;
        } else if self.at_word("comdat") {
            global.comdat = self.comdat_use(id)?;
        } else if let Some(sanitizer) = self.eat_keyword(Sanitizer::from_keyword) {
            variable.sanitizers.push(sanitizer);
        } else if self.token.kind == Kind::MetadataName {
            let (kind, node) = self.attachment()?;
            global.attachments.add(kind, node);
        } else {
            return self.fail_suggesting(
                "unknown global variable property!",
                ["section", "partition", "align", "comdat"],
            );
        }
        Ok(())
    }

    /// An optional `comdat` or `comdat($name)` of the global `owner`.
    pub(super) fn comdat_use(&mut self, owner: Id) -> Result<Option<Name>> {
        if !self.eat_word("comdat") {
            return Ok(None);
        }
        let (mut span, mut id) = (self.previous, owner);
        if self.eat(b'(') {
            self.require(self.token.kind == Kind::Comdat, self.token.span, "expected comdat variable")?;
            (span, id) = (self.token.span, self.id()?);
            self.expect(b')', "expected ')' after comdat var")?;
        }
        let Id::Name(name) = id else { return self.fail("comdat cannot be unnamed") };
        if !self.module.comdats.contains_key(&name) {
            self.comdat_uses.entry(name).or_insert(span);
        }
        Ok(Some(name))
    }

    fn alias_or_ifunc(&mut self, id: Id, mut global: Global) -> Result {
        let is_alias = self.at_word("alias");
        self.bump();
        self.require(
            !is_alias || global.linkage.suits_alias(),
            global.span,
            "invalid linkage type for alias",
        )?;
        global.value_type = self.pointee_type("alias or ifunc")?;
        let start = self.token.span;
        let target = match self.word() {
            "bitcast" | "getelementptr" | "addrspacecast" | "inttoptr" => self.constant_expr(TypeId::PTR)?,
            _ => self.constant_operand()?.value,
        };
        global.ty = self.module.type_of(target);
        self.require(
            self.module.types.is_pointer(global.ty),
            start,
            "An alias or ifunc must have pointer type",
        )?;
        global.kind = if is_alias {
            GlobalKind::Alias { aliasee: target }
        } else {
            GlobalKind::IFunc { resolver: target }
        };
        while self.eat(b',') {
            if !is_alias && self.token.kind == Kind::MetadataName {
                let (kind, node) = self.attachment()?;
                global.attachments.add(kind, node);
            } else {
                self.expect_word("partition", "unknown alias or ifunc property!")?;
                global.partition = self.optional_name()?;
            }
        }
        self.define_global(id, global).map(drop)
    }
}
