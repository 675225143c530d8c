//! A debug-info node under test, and the classes of node that its fields ask for.

use crate::Module;
use crate::metadata::{Field, Key, Node, NodeKind, vocabulary};
use crate::verify::{Check, Fault};

#[derive(Clone, Copy)]
pub struct Subject<'m> {
    pub module: &'m Module,
    pub node: &'m Node,
}

pub fn is_type(kind: NodeKind) -> bool {
    use NodeKind::*;
    matches!(
        kind,
        BasicType | FixedPointType | StringType | SubrangeType | DerivedType | CompositeType | SubroutineType
    )
}

pub fn is_local_scope(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::Subprogram | NodeKind::LexicalBlock | NodeKind::LexicalBlockFile)
}

pub fn is_scope(kind: NodeKind) -> bool {
    use NodeKind::*;
    is_type(kind)
        || is_local_scope(kind)
        || matches!(kind, File | CompileUnit | Namespace | CommonBlock | Module)
}

/// Whether it becomes an entry of DWARF's tree, and so has a tag.
pub fn is_entity(kind: NodeKind) -> bool {
    use NodeKind::*;
    !matches!(kind, Tuple | Expression | ArgList | Location | GlobalVariableExpression | Macro | MacroFile)
}

/// Whether it stands for a number that is known only when the program runs.
pub fn is_computed(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::Expression | NodeKind::LocalVariable | NodeKind::GlobalVariable)
}

pub fn is(wanted: NodeKind) -> impl Fn(NodeKind) -> bool + Copy {
    move |kind| kind == wanted
}

impl<'m> Subject<'m> {
    pub fn kind(self) -> NodeKind {
        self.node.kind
    }

    pub fn has(self, key: Key) -> bool {
        self.node.field(key) != Field::Null
    }

    /// The node that a field or an element refers to.
    pub fn follow(self, field: Field) -> Option<Self> {
        Some(Self { node: self.module.metadata.node(field.as_ref()?)?, ..self })
    }

    pub fn child(self, key: Key) -> Option<Self> {
        self.follow(self.node.field(key))
    }

    pub fn text(self, key: Key) -> &'m [u8] {
        self.node.reference(key).and_then(|id| self.module.metadata_string(id)).unwrap_or_default()
    }

    /// Without `DW_TAG_`.
    pub fn tag(self) -> &'static str {
        vocabulary::TAGS.word(self.node.int(Key::Tag)).unwrap_or_default()
    }

    /// Without `DW_ATE_`.
    pub fn encoding(self) -> &'static str {
        vocabulary::ENCODINGS.word(self.node.int(Key::Encoding)).unwrap_or_default()
    }

    pub fn has_flag(self, name: &str) -> bool {
        let flags = self.node.int(Key::Flags);
        flags != 0 && vocabulary::FLAGS.number(name).is_some_and(|flag| flags & flag == flag)
    }

    pub fn is_constant(self, field: Field) -> bool {
        field.as_int().is_some() || field.as_ref().is_some_and(|id| self.module.metadata.value(id).is_some())
    }

    fn fault_in(self, key: Key, field: Field, message: &str) -> Fault {
        let fault = fault!("{message}");
        match field {
            Field::Ref(id) => {
                fault.note_at(self.module.metadata.span(id), format!("its `{}:` leads here", key.keyword()))
            }
            _ => fault,
        }
    }

    pub fn required(self, key: Key, class: impl Fn(NodeKind) -> bool, message: &str) -> Check<Self> {
        let child = self.child(key).filter(|child| class(child.kind()));
        child.ok_or_else(|| self.fault_in(key, self.node.field(key), message))
    }

    pub fn optional(self, key: Key, class: impl Fn(NodeKind) -> bool, message: &str) -> Check {
        if self.has(key) { self.required(key, class, message).map(drop) } else { Ok(()) }
    }

    /// The elements of an optional tuple.
    pub fn list(self, key: Key, message: &str) -> Check<&'m [Field]> {
        self.optional(key, is(NodeKind::Tuple), message)?;
        Ok(self.child(key).map_or(&[], |list| list.node.operands()))
    }

    /// `messages` are for what is no tuple, and for an element that is `null` or fails `test`.
    pub fn list_of(self, key: Key, test: impl Fn(Self) -> bool, messages: [&str; 2]) -> Check {
        match self.list(key, messages[0])?.iter().find(|&&element| !self.follow(element).is_some_and(&test)) {
            Some(&element) => Err(self.fault_in(key, element, messages[1])),
            None => Ok(()),
        }
    }

    pub fn file(self) -> Check {
        self.optional(Key::File, is(NodeKind::File), "invalid file")
    }

    pub fn scope(self) -> Check {
        self.optional(Key::Scope, is_scope, "invalid scope")
    }

    pub fn type_reference(self) -> Check {
        self.optional(Key::Type, is_type, "invalid type ref")
    }

    pub fn template_parameters(self) -> Check {
        let is_parameter = |it: Self| {
            matches!(it.kind(), NodeKind::TemplateTypeParameter | NodeKind::TemplateValueParameter)
        };
        self.list_of(
            Key::TemplateParams,
            is_parameter,
            ["invalid template params", "invalid template parameter"],
        )
    }

    pub fn reference_flags(self) -> Check {
        for pair in [
            ["DIFlagLValueReference", "DIFlagRValueReference"],
            ["DIFlagTypePassByValue", "DIFlagTypePassByReference"],
        ] {
            ensure!(!pair.into_iter().all(|flag| self.has_flag(flag)), "invalid reference flags");
        }
        Ok(())
    }

    pub fn tag_is(self, tags: &[&str]) -> Check {
        ensure!(tags.contains(&self.tag()), "invalid tag");
        Ok(())
    }
}
