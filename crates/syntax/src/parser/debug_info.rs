//! `!DI…(…)` nodes, read by the table of their fields.

use irpad_ir::Int;
use irpad_ir::metadata::vocabulary::{self, Vocabulary};
use irpad_ir::metadata::{Field, FieldType, Key, Node, NodeKind};
use irpad_source::Span;
use num_bigint::BigInt;

use super::{Parser, Result};
use crate::lexer::Kind;

const VIRTUALITY: u64 = 3;
const RATIONAL: u64 = 2;
const SIGNED_FIXED: u64 = 0x0d;
const OP_CONSTS: u64 = 0x11;

impl Parser<'_> {
    pub(super) fn specialized_node(&mut self, distinct: bool) -> Result<Node> {
        let (span, name) = (self.token.span, &self.token_text()[1..]);
        let Some(kind) = NodeKind::from_keyword(name).filter(|&kind| kind != NodeKind::ArgList) else {
            let known: Vec<_> = NodeKind::ALL.iter().map(|kind| format!("!{}", kind.keyword())).collect();
            return self.fail_suggesting(
                "expected metadata type",
                known.iter().map(String::as_str).filter(|known| known[1..] != *name),
            );
        };
        if matches!(kind, NodeKind::CompileUnit | NodeKind::AssignId) && !distinct {
            return self.fail(format!("missing 'distinct', required for !{name}"));
        }
        self.bump();
        self.expect(b'(', "expected '(' here")?;
        let fields = if kind == NodeKind::Expression { self.expression()? } else { self.named_fields(kind)? };
        let mut node = Node { kind, distinct, fields: fields.into() };
        self.settle(&mut node, span)?;
        Ok(node)
    }

    fn expression(&mut self) -> Result<Vec<Field>> {
        let mut elements = Vec::new();
        self.list(b')', "expected ')' here", |parser| {
            let number = match parser.word() {
                word if word.starts_with("DW_ATE_") => parser.named_number(&vocabulary::ENCODINGS)?,
                word if word.starts_with("DW_OP_") => parser.named_number(&vocabulary::OPERATIONS)?,
                _ => parser.unsigned_field("element", u64::MAX)?,
            };
            elements.push(Field::Int(number));
            Ok(())
        })?;
        Ok(elements)
    }

    fn named_fields(&mut self, kind: NodeKind) -> Result<Vec<Field>> {
        let specs = kind.fields();
        let mut fields: Vec<Field> = specs.iter().map(|(_, spec)| spec.default).collect();
        let (mut given, mut next, mut has_operands) = (0u64, 0, false);
        self.list(b')', "expected ')' here", |parser| {
            parser.require(
                parser.token.kind == Kind::Label,
                parser.token.span,
                "expected field label here",
            )?;
            let label = parser.token_text();
            let name = &label[..label.len() - 1];
            if kind == NodeKind::Generic && name == "operands" {
                if std::mem::replace(&mut has_operands, true) {
                    return parser.fail("field 'operands' cannot be specified more than once");
                }
                parser.bump();
                parser.expect(b'{', "expected '{' here")?;
                return parser.operand_list().map(|operands| fields.extend_from_slice(&operands));
            }
            // Fields mostly come in the order that they print.
            let is_named = |&position: &usize| specs[position].0.keyword().bytes().eq(name.bytes());
            let Some(position) = (next..specs.len()).find(is_named).or_else(|| (0..next).find(is_named))
            else {
                return parser.fail_suggesting(
                    &format!("invalid field '{name}'"),
                    specs.iter().map(|(key, _)| key.keyword()),
                );
            };
            if given & 1 << position != 0 {
                return parser.fail(format!("field '{name}' cannot be specified more than once"));
            }
            (given, next) = (given | 1 << position, position + 1);
            parser.bump();
            parser.field(name, specs[position].1.ty).map(|field| fields[position] = field)
        })?;
        match specs
            .iter()
            .enumerate()
            .find(|(position, (_, spec))| spec.required && given & 1 << position == 0)
        {
            Some((_, (key, _))) => {
                self.fail_at(self.previous, format!("missing required field '{}'", key.keyword()))
            }
            None => Ok(fields),
        }
    }

    fn field(&mut self, name: &str, ty: FieldType) -> Result<Field> {
        let is_int = self.token.kind == Kind::Int;
        Ok(Field::Int(match ty {
            FieldType::Node { nullable: false } | FieldType::SignedOrNode { nullable: false, .. }
                if self.at_word("null") =>
            {
                return self.fail(format!("'{name}' cannot be null"));
            }
            FieldType::Node { .. } if self.eat_word("null") => return Ok(Field::Null),
            FieldType::Node { .. } => return self.metadata().map(Field::Ref),
            FieldType::String { may_be_empty, keeps_empty } => {
                let text = self.string()?;
                if text.is_empty() && !may_be_empty {
                    return self.fail_at(self.previous, format!("'{name}' cannot be empty"));
                }
                return Ok((keeps_empty || !text.is_empty())
                    .then(|| self.module.add_metadata_string(text))
                    .into());
            }
            FieldType::Wide => return self.big_int().map(|value| self.wide_field(&value)),
            FieldType::Bool => {
                self.keyword(|word| word.parse::<bool>().ok(), "expected 'true' or 'false'")?.into()
            }
            FieldType::Unsigned { max } => self.unsigned_field(name, max)?,
            FieldType::Signed { min, max } => self.signed_field(name, min, max)?,
            FieldType::UnsignedOrNode if is_int => self.unsigned_field(name, u64::MAX)?,
            FieldType::SignedOrNode { min, .. } if is_int => self.signed_field(name, min, i64::MAX)?,
            FieldType::ConstantOrNode if is_int => {
                let constant = Int::new(64, self.signed_field(name, i64::MIN, i64::MAX)?);
                let constant = self.module.int_constant(constant);
                return Ok(Field::Ref(self.module.metadata.add_value(constant)));
            }
            FieldType::ConstantOrNode => return self.field(name, FieldType::Node { nullable: true }),
            FieldType::UnsignedOrNode | FieldType::SignedOrNode { .. } => {
                let field = self.field(name, FieldType::Node { nullable: true })?;
                let constant = field.as_ref().and_then(|id| self.module.metadata_int(id)?.to_i64());
                return Ok(constant.map_or(field, |value| Field::Int(value as u64)));
            }
            FieldType::Named { max: Some(max), .. } if is_int => self.unsigned_field(name, max)?,
            FieldType::Named { vocabulary, .. } => self.named_number(vocabulary)?,
            FieldType::Flags(vocabulary) => self.flags_field(vocabulary)?,
        }))
    }

    fn unsigned_field(&mut self, name: &str, max: u64) -> Result<u64> {
        self.require(self.at_unsigned(), self.token.span, "expected unsigned integer")?;
        let value = match self.eat_decimal() {
            None => u64::try_from(self.int()?).ok(),
            plain => plain,
        };
        match value {
            Some(value) if value <= max => Ok(value),
            _ => self.fail_at(self.previous, format!("value for '{name}' too large, limit is {max}")),
        }
    }

    fn signed_field(&mut self, name: &str, min: i64, max: i64) -> Result<u64> {
        self.require(self.token.kind == Kind::Int, self.token.span, "expected signed integer")?;
        match self.int()? {
            value if value < min.into() => {
                self.fail_at(self.previous, format!("value for '{name}' too small, limit is {min}"))
            }
            value if value > max.into() => {
                self.fail_at(self.previous, format!("value for '{name}' too large, limit is {max}"))
            }
            value => Ok(value as u64),
        }
    }

    fn wide_field(&mut self, value: &BigInt) -> Field {
        let constant = self.module.int_constant(Int::from_big(value.bits().max(63) as u32 + 1, value));
        Field::Ref(self.module.metadata.add_value(constant))
    }

    fn named_number(&mut self, vocabulary: &Vocabulary) -> Result<u64> {
        if let Some(number) = self.eat_keyword(|word| vocabulary.number(word)) {
            return Ok(number);
        }
        let (word, what) = (self.word(), vocabulary.what);
        let has_prefix = !word.is_empty() && word.starts_with(vocabulary.prefix);
        let message =
            if has_prefix { format!("invalid {what} '{word}'") } else { format!("expected {what}") };
        let known: Vec<_> =
            vocabulary.words.iter().map(|(word, _)| format!("{}{word}", vocabulary.prefix)).collect();
        self.fail_suggesting(&message, known.iter().map(String::as_str))
    }

    fn flags_field(&mut self, vocabulary: &Vocabulary) -> Result<u64> {
        let mut flags = 0;
        loop {
            flags |= if self.at_unsigned() { self.u32()?.into() } else { self.named_number(vocabulary)? };
            if !self.eat(b'|') {
                return Ok(flags);
            }
        }
    }

    /// The rules that tie one field to another. Afterwards, nodes that LLVM holds equal have equal fields.
    fn settle(&mut self, node: &mut Node, span: Span) -> Result {
        let has = |node: &Node, key| node.field(key) != Field::Null;
        match node.kind {
            NodeKind::Subprogram => {
                settle_subprogram(node);
                let valid = node.distinct || !node.is_subprogram_definition();
                return self.require(
                    valid,
                    span,
                    "missing 'distinct', required for !DISubprogram that is a Definition",
                );
            }
            NodeKind::File => {
                let paired = has(node, Key::ChecksumKind) == has(node, Key::Checksum);
                return self.require(paired, span, "'checksumkind' and 'checksum' must be provided together");
            }
            NodeKind::Enumerator => {
                let value = node.reference(Key::Value).and_then(|id| self.module.metadata_int(id));
                let valid = node.int(Key::IsUnsigned) == 0 || !value.is_some_and(Int::is_negative);
                return self.require(valid, span, "unsigned enumerator with negative value");
            }
            NodeKind::CompileUnit => {
                let (by_code, by_name) = (has(node, Key::Language), has(node, Key::SourceLanguageName));
                self.require(
                    by_code || by_name,
                    span,
                    "missing one of 'language' or 'sourceLanguageName', required for !DICompileUnit",
                )?;
                self.require(
                    !(by_code && by_name),
                    span,
                    "can only specify one of 'language' and 'sourceLanguageName' on !DICompileUnit",
                )?;
                let message =
                    "'sourceLanguageVersion' requires an associated 'sourceLanguageName' on !DICompileUnit";
                return self.require(by_name || node.int(Key::SourceLanguageVersion) == 0, span, message);
            }
            NodeKind::DerivedType => settle_derived_type(node),
            NodeKind::FixedPointType => self.settle_fraction(node),
            NodeKind::GenericSubrange => {
                for field in &mut node.fields {
                    let expression = field.as_ref().and_then(|id| self.module.metadata.node(id));
                    if let Some(&[Field::Int(OP_CONSTS), bound]) = expression.map(Node::operands) {
                        *field = bound;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// LLVM keeps each number in as few bits as it can, and then reads them by the type's sign: 1 becomes -1.
    fn settle_fraction(&mut self, node: &mut Node) {
        for key in [Key::Numerator, Key::Denominator] {
            let written = node.reference(key).and_then(|id| self.module.metadata_int(id)).map(Int::signed);
            let written = written.unwrap_or_default();
            let bits = if written < BigInt::ZERO { (!&written).bits() + 1 } else { written.bits().max(1) };
            let kept = Int::from_big(bits as u32, &written);
            let value = if node.int(Key::Encoding) == SIGNED_FIXED { kept.signed() } else { kept.unsigned() };
            let is_shown = node.int(Key::Kind) == RATIONAL;
            node.set(key, if is_shown { self.wide_field(&value) } else { Field::Null });
        }
    }
}

fn settle_subprogram(node: &mut Node) {
    let old_fields = [(Key::Virtuality, 0), (Key::IsLocal, 2), (Key::IsDefinition, 3), (Key::IsOptimized, 4)];
    let old_flags = old_fields.iter().map(|&(key, shift)| node.int(key) << shift).sum();
    let flags = node.field(Key::SpFlags).as_int().unwrap_or(old_flags);
    node.set(Key::SpFlags, Field::Int(flags));
    for (key, _) in old_fields {
        node.set(key, Field::Int((key == Key::IsDefinition).into()));
    }
    let index = node.int(Key::VirtualIndex);
    node.set(
        Key::VirtualIndex,
        if index != 0 || flags & VIRTUALITY != 0 { Field::Int(index) } else { Field::Null },
    );
}

fn settle_derived_type(node: &mut Node) {
    if node.int(Key::DwarfAddressSpace) == u32::MAX.into() {
        node.set(Key::DwarfAddressSpace, Field::Null);
    }
    let is_signed = node.int(Key::PtrAuthKey) != 0;
    for key in
        [Key::PtrAuthIsAddressDiscriminated, Key::PtrAuthIsaPointer, Key::PtrAuthAuthenticatesNullValues]
    {
        node.set(key, if is_signed { Field::Int(node.int(key)) } else { Field::Null });
    }
    if !is_signed {
        node.set(Key::PtrAuthExtraDiscriminator, Field::Int(0));
    }
}
