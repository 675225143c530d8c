//! The rules for each kind of node, types apart.

use super::subject::{Subject, is, is_entity, is_local_scope, is_scope, is_type};
use crate::MetadataId;
use crate::metadata::{Field, Key, Node, NodeKind, vocabulary};
use crate::verify::{Check, OrFail, Verifier};

impl<'m> Verifier<'m> {
    pub(in crate::verify) fn debug_node(&mut self, id: MetadataId, node: &'m Node) -> Check {
        use NodeKind::*;
        let it = Subject { module: self.module, node };
        match node.kind {
            Tuple | ArgList | Enumerator => {}
            Expression => ensure!(node.operations().is_some(), "invalid expression"),
            AssignId => ensure!(node.distinct, "DIAssignID must be distinct"),
            Generic => ensure!(node.int(Key::Tag) != 0, "invalid tag"),
            Location => it.location()?,
            Subrange => it.subrange()?,
            GenericSubrange => it.generic_subrange()?,
            BasicType => it.basic_type()?,
            FixedPointType => it.fixed_point_type()?,
            StringType => it.tag_is(&["string_type"])?,
            DerivedType => it.derived_type()?,
            SubrangeType => it.subrange_type()?,
            CompositeType => it.composite_type()?,
            SubroutineType => it.subroutine_type()?,
            File => it.checksum()?,
            CompileUnit => it.compile_unit().and_then(|()| self.unit_is_listed(id))?,
            Subprogram => self.subprogram(id, it)?,
            LexicalBlock | LexicalBlockFile => it.lexical_block()?,
            Namespace | CommonBlock => {
                it.optional(Key::Scope, is_scope, "invalid scope ref")?;
                it.optional(Key::Declaration, is(GlobalVariable), "invalid declaration")?;
            }
            Macro | MacroFile => it.macro_node()?,
            Module => ensure!(it.has(Key::Name), "anonymous module"),
            TemplateTypeParameter => it.type_reference()?,
            TemplateValueParameter => {
                it.type_reference()?;
                it.tag_is(&[
                    "template_value_parameter",
                    "GNU_template_template_param",
                    "GNU_template_parameter_pack",
                ])?;
            }
            GlobalVariable => it.global_variable()?,
            LocalVariable | Label => it.local()?,
            GlobalVariableExpression => self.global_variable_expression(it)?,
            ObjCProperty => it.type_reference().and(it.file())?,
            ImportedEntity => {
                it.tag_is(&["imported_module", "imported_declaration"])?;
                it.optional(Key::Scope, is_scope, "invalid scope for imported entity")?;
                it.optional(Key::Entity, is_entity, "invalid imported entity")?;
            }
        }
        Ok(())
    }

    /// Where types are merged, one may lead to the unit of another module.
    fn unit_is_listed(&mut self, unit: MetadataId) -> Check {
        let listed = || self.module.named_metadata("llvm.dbg.cu").iter().copied().collect();
        let is_listed = self.debug_info.listed_units.get_or_insert_with(listed).contains(&unit);
        ensure!(is_listed || self.module.merges_types, "DICompileUnit not listed in llvm.dbg.cu");
        Ok(())
    }

    fn global_variable_expression(&mut self, it: Subject<'m>) -> Check {
        let variable = it.required(Key::Var, is(NodeKind::GlobalVariable), "missing variable")?;
        variable.global_variable()?;
        let Some(expression) = it.child(Key::Expr) else { return Ok(()) };
        self.fragment(variable, &expression.node.operations().or_fail("invalid expression")?)
    }

    fn subprogram(&mut self, id: MetadataId, it: Subject<'m>) -> Check {
        it.scope()?;
        it.file()?;
        ensure!(it.has(Key::File) || it.node.int(Key::Line) == 0, "line specified with no file");
        it.optional(Key::Type, is(NodeKind::SubroutineType), "invalid subroutine type")?;
        it.optional(Key::ContainingType, is_type, "invalid containing type")?;
        it.template_parameters()?;
        let declares = !it.has(Key::Declaration)
            || it.child(Key::Declaration).is_some_and(Subject::is_declared_subprogram);
        ensure!(declares, "invalid subprogram declaration");
        for &retained in it.list(Key::RetainedNodes, "invalid retained nodes list")? {
            let span = retained.as_ref().map(|node| self.module.metadata.span(node)).unwrap_or_default();
            self.retained_node(id, it, retained)
                .map_err(|fault| fault.note_at(span, "the retained node is here"))?;
        }
        it.reference_flags()?;
        if it.node.is_subprogram_definition() {
            it.defined_subprogram()?;
        } else {
            ensure!(!it.has(Key::Unit), "subprogram declarations must not have a compile unit");
            ensure!(!it.has(Key::Declaration), "subprogram declaration must not have a declaration field");
        }
        it.list_of(
            Key::ThrownTypes,
            |ty| is_type(ty.kind()),
            ["invalid thrown types list", "invalid thrown type"],
        )?;
        ensure!(
            it.node.is_subprogram_definition() || !it.has_flag("DIFlagAllCallsDescribed"),
            "DIFlagAllCallsDescribed must be attached to a definition"
        );
        Ok(())
    }

    fn retained_node(&mut self, id: MetadataId, subprogram: Subject, retained: Field) -> Check {
        ensure!(retained != Field::Null, "nullptr in retained nodes");
        let is_retainable = |it: &Subject| {
            matches!(it.kind(), NodeKind::LocalVariable | NodeKind::Label | NodeKind::ImportedEntity)
        };
        let retained = (subprogram.follow(retained).filter(is_retainable))
            .or_fail("invalid retained nodes, expected DILocalVariable, DILabel or DIImportedEntity")?;
        retained.required(
            Key::Scope,
            is_local_scope,
            "invalid retained nodes, retained node is not local",
        )?;
        let is_own = self.subprogram_around(retained.node) == Some(id);
        ensure!(is_own, "invalid retained nodes, retained node does not belong to subprogram");
        Ok(())
    }
}

impl Subject<'_> {
    fn is_declared_subprogram(self) -> bool {
        self.kind() == NodeKind::Subprogram && !self.node.is_subprogram_definition()
    }

    fn defined_subprogram(self) -> Check {
        ensure!(self.node.distinct, "subprogram definitions must be distinct");
        ensure!(self.has(Key::Unit), "subprogram definitions must have a compile unit");
        self.required(Key::Unit, is(NodeKind::CompileUnit), "invalid unit type")?;
        ensure!(
            !self.module.merges_types
                || self.has(Key::Declaration)
                || !self.child(Key::Scope).is_some_and(|scope| scope.has(Key::Identifier)),
            "definition subprograms cannot be nested within DICompositeType when enabling ODR"
        );
        Ok(())
    }

    fn location(self) -> Check {
        let scope = self.required(Key::Scope, is_local_scope, "location requires a valid scope")?;
        self.optional(Key::InlinedAt, is(NodeKind::Location), "inlined-at should be a location")?;
        ensure!(!scope.is_declared_subprogram(), "scope points into the type hierarchy");
        Ok(())
    }

    fn lexical_block(self) -> Check {
        let scope = self.required(Key::Scope, is_local_scope, "invalid local scope")?;
        ensure!(!scope.is_declared_subprogram(), "scope points into the type hierarchy");
        ensure!(
            self.node.int(Key::Line) != 0 || self.node.int(Key::Column) == 0,
            "cannot have column info without line info"
        );
        Ok(())
    }

    fn checksum(self) -> Check {
        let digits = match vocabulary::CHECKSUM_KINDS.word(self.node.int(Key::ChecksumKind)) {
            Some("MD5") => 32,
            Some("SHA1") => 40,
            Some(_) => 64,
            None => return Ok(()),
        };
        ensure!(self.text(Key::Checksum).len() == digits, "invalid checksum length");
        ensure!(self.text(Key::Checksum).iter().all(u8::is_ascii_hexdigit), "invalid checksum");
        Ok(())
    }

    fn compile_unit(self) -> Check {
        ensure!(self.node.distinct, "compile units must be distinct");
        let file = self.required(Key::File, is(NodeKind::File), "invalid file")?;
        ensure!(file.has(Key::Filename), "invalid filename");
        self.list_of(Key::Enums, Self::is_enumeration, ["invalid enum list", "invalid enum type"])?;
        let is_retainable = |it: Self| is_type(it.kind()) || it.is_declared_subprogram();
        self.list_of(
            Key::RetainedTypes,
            is_retainable,
            ["invalid retained type list", "invalid retained type"],
        )?;
        let is_global = |it: Self| it.kind() == NodeKind::GlobalVariableExpression;
        self.list_of(
            Key::Globals,
            is_global,
            ["invalid global variable list", "invalid global variable ref"],
        )?;
        let is_import = |it: Self| it.kind() == NodeKind::ImportedEntity;
        self.list_of(
            Key::Imports,
            is_import,
            ["invalid imported entity list", "invalid imported entity ref"],
        )?;
        self.macros(Key::Macros)
    }

    fn macros(self, key: Key) -> Check {
        let is_macro = |it: Self| matches!(it.kind(), NodeKind::Macro | NodeKind::MacroFile);
        self.list_of(key, is_macro, ["invalid macro list", "invalid macro ref"])
    }

    fn macro_node(self) -> Check {
        match (self.kind(), vocabulary::MACRO_KINDS.word(self.node.int(Key::Type))) {
            (NodeKind::MacroFile, Some("start_file")) => self.file().and(self.macros(Key::Nodes)),
            (NodeKind::Macro, Some("define" | "undef")) => {
                self.node.reference(Key::Name).map(drop).or_fail("anonymous macro")
            }
            _ => Err(fault!("invalid macinfo type")),
        }
    }

    fn global_variable(self) -> Check {
        self.scope()?;
        self.file()?;
        self.type_reference()?;
        ensure!(self.has(Key::Type) || self.node.int(Key::IsDefinition) == 0, "missing global variable type");
        self.optional(Key::Declaration, is(NodeKind::DerivedType), "invalid static data member declaration")
    }

    /// A variable or a label.
    fn local(self) -> Check {
        self.scope()?;
        self.file()?;
        self.type_reference()?;
        let message = match self.kind() {
            NodeKind::Label => "label requires a valid scope",
            _ => "local variable requires a valid scope",
        };
        self.required(Key::Scope, is_local_scope, message)?;
        self.optional(Key::Type, |kind| kind != NodeKind::SubroutineType, "invalid type")
    }
}
