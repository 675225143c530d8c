use std::io::Write;

use irpad_ir::metadata::vocabulary::{ENCODINGS, OPERATIONS, Vocabulary};
use irpad_ir::metadata::{Field, FieldType, Node, NodeKind, Shown};
use irpad_ir::{Attachments, Metadata, MetadataId};

use super::Printer;

impl Printer<'_> {
    pub(super) fn named_metadata(&mut self) {
        let module = self.module;
        self.section(&module.metadata.named, |printer, (&name, named)| {
            printer.metadata_name(&module.names[name]);
            printer.text(" = !{");
            printer.separated(", ", named.nodes.iter().copied(), Self::metadata);
            printer.text("}");
        });
    }

    pub(super) fn node_definition(&mut self, id: MetadataId) {
        let (Some(number), Some(node)) = (self.slots.of_node(id), self.module.metadata.node(id)) else {
            return;
        };
        self.numbered(if number == 0 { "\n!" } else { "!" }, number);
        self.text(if node.distinct { " = distinct " } else { " = " });
        self.node(node);
        self.text("\n");
    }

    /// Each with `separator` before it.
    pub(super) fn attachments(&mut self, separator: &str, attachments: &Attachments) {
        for (kind, node) in attachments.iter() {
            self.text(separator);
            self.metadata_name(self.module.metadata.kind_name(kind));
            self.text(" ");
            self.metadata(node);
        }
    }

    fn metadata_name(&mut self, name: &[u8]) {
        self.text("!");
        for (index, &byte) in name.iter().enumerate() {
            if byte.is_ascii_alphabetic() || b"-$._".contains(&byte) || index > 0 && byte.is_ascii_digit() {
                self.out.push(byte);
            } else {
                _ = write!(self.out, "\\{byte:02X}");
            }
        }
    }

    /// Metadata where it is used.
    pub(super) fn metadata(&mut self, id: MetadataId) {
        if let Some(number) = self.slots.of_node(id) {
            return self.numbered("!", number);
        }
        match &self.module.metadata[id] {
            &Metadata::String(text) => self.quoted("!", &self.module.names[text]),
            &Metadata::Value(value) => self.operand(value),
            Metadata::Node(node) => self.node(node),
        }
    }

    fn node(&mut self, node: &Node) {
        self.text("!");
        self.text(node.kind.keyword());
        if node.kind == NodeKind::Tuple {
            return self.operand_list(node.operands());
        }
        self.text("(");
        match node.kind {
            NodeKind::Expression => self.dwarf_expression(node),
            NodeKind::ArgList => self.separated(", ", node.operands().iter().copied(), Self::plain_field),
            _ => self.named_fields(node),
        }
        self.text(")");
    }

    fn operand_list(&mut self, operands: &[Field]) {
        self.text("{");
        self.separated(", ", operands.iter().copied(), Self::plain_field);
        self.text("}");
    }

    fn plain_field(&mut self, field: Field) {
        match field {
            Field::Null => self.text("null"),
            Field::Ref(id) => self.metadata(id),
            Field::Int(number) => self.number(number),
        }
    }

    fn dwarf_expression(&mut self, node: &Node) {
        let Some(operations) = node.operations() else {
            return self.separated(", ", node.operands().iter().copied(), Self::plain_field);
        };
        self.separated(", ", operations, |printer, operation| {
            printer.text(OPERATIONS.prefix);
            printer.text(operation.name);
            for (index, &argument) in operation.arguments.iter().enumerate() {
                printer.text(", ");
                match (operation.name, index, argument) {
                    ("LLVM_convert", 1, Field::Int(encoding)) => printer.named_number(&ENCODINGS, encoding),
                    _ => printer.plain_field(argument),
                }
            }
        });
    }

    fn named_fields(&mut self, node: &Node) {
        let shown =
            node.kind.fields().iter().zip(&node.fields).filter(|((_, spec), field)| match spec.shown {
                Shown::Always => true,
                Shown::UnlessDefault if matches!(spec.ty, FieldType::UnsignedOrNode) => {
                    !matches!(field, Field::Null | Field::Int(0))
                }
                Shown::UnlessDefault => **field != spec.default,
                Shown::Never => false,
            });
        self.separated(", ", shown, |printer, ((key, spec), &field)| {
            printer.text(key.keyword());
            printer.text(": ");
            printer.typed_field(spec.ty, field);
        });
        if !node.operands().is_empty() {
            self.text(", operands: ");
            self.operand_list(node.operands());
        }
    }

    fn typed_field(&mut self, ty: FieldType, field: Field) {
        let module = self.module;
        match (ty, field) {
            (FieldType::String { .. }, _) => {
                self.quoted("", field.as_ref().and_then(|id| module.metadata_string(id)).unwrap_or_default());
            }
            (FieldType::Wide, Field::Ref(id)) => {
                module.metadata_int(id).into_iter().for_each(|int| self.signed(int))
            }
            (FieldType::Bool, Field::Int(value)) => self.text(if value == 0 { "false" } else { "true" }),
            (FieldType::Signed { .. } | FieldType::SignedOrNode { .. }, Field::Int(value)) => {
                self.number(value as i64)
            }
            (FieldType::Named { vocabulary, .. }, Field::Int(value)) => self.named_number(vocabulary, value),
            (FieldType::Flags(vocabulary), Field::Int(flags @ 1..)) => self.named_flags(vocabulary, flags),
            _ => self.plain_field(field),
        }
    }

    fn named_number(&mut self, vocabulary: &Vocabulary, number: u64) {
        match vocabulary.word(number) {
            Some(word) => [vocabulary.prefix, word].into_iter().for_each(|part| self.text(part)),
            None => self.number(number),
        }
    }

    /// Bits that have no name come last, as one number.
    fn named_flags(&mut self, vocabulary: &Vocabulary, mut rest: u64) {
        let mut parts = smallvec::SmallVec::<[u64; 8]>::new();
        for flag in vocabulary.words.iter().map(|&(_, flag)| u64::from(flag)) {
            if flag != 0 && rest & flag == flag {
                rest &= !flag;
                parts.push(flag);
            }
        }
        parts.extend((rest != 0).then_some(rest));
        self.separated(" | ", parts, |printer, flag| printer.named_number(vocabulary, flag));
    }
}
