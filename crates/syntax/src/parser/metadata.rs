//! Metadata: definitions, references, tuples and attachments.

use irpad_ir::metadata::{Field, Key, Node, NodeKind};
use irpad_ir::{MdKind, MetadataId, TypeId};
use irpad_source::{ColdSort, Diagnostic, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Parser, Result, retired};
use crate::lexer::Kind;

const FORWARD_DECLARATION: u64 = 1 << 2;

#[derive(Default)]
pub struct NodeScope {
    /// Compilers number nodes from zero, so most are found by position. The others are in `far`.
    near: Vec<Option<Numbered>>,
    far: FxHashMap<u32, Option<Numbered>>,
    /// The composite type for each `identifier:`.
    identified_types: FxHashMap<MetadataId, MetadataId>,
}

/// A numbered node, and its first use as long as it is not defined.
type Numbered = (MetadataId, Option<Span>);

impl Parser<'_> {
    fn numbered_node(&mut self, number: u32) -> &mut Option<Numbered> {
        let (NodeScope { near, far, .. }, position) = (&mut self.nodes, number as usize);
        // A text has no room to define more, so the list stays in proportion to it.
        if position > self.text.len() / "!0 = !{}".len() {
            return far.entry(number).or_default();
        }
        if position >= near.len() {
            near.resize(position + 1, None);
        }
        &mut near[position]
    }

    fn placeholder(&mut self, span: Span) -> MetadataId {
        self.module
            .metadata
            .add_node(Node { kind: NodeKind::Tuple, distinct: true, fields: Box::default() }, span)
    }

    /// The node for the number after a `!`.
    fn node_reference(&mut self) -> Result<MetadataId> {
        let (mark, number) = (self.previous, self.u32()?);
        if let Some((id, _)) = *self.numbered_node(number) {
            return Ok(id);
        }
        let span = self.since(mark);
        let id = self.placeholder(span);
        *self.numbered_node(number) = Some((id, Some(span)));
        Ok(id)
    }

    /// `!0 = …`.
    pub(super) fn node_definition(&mut self) -> Result {
        let (start, number) = (self.bump(), self.u32()?);
        let (id, is_new) = match *self.numbered_node(number) {
            Some((id, first_use)) => (id, first_use.is_some()),
            None => (self.placeholder(start), true),
        };
        *self.numbered_node(number) = Some((id, None));
        self.expect(b'=', "expected '=' here")?;
        if self.at_word("metadata") {
            let error = Diagnostic::error(self.token.span, "unexpected type in metadata definition");
            return Err(self.report(error.with_note(retired::TYPED_METADATA)));
        }
        let distinct = self.eat_word("distinct");
        let node = if self.token.kind == Kind::MetadataName {
            self.specialized_node(distinct)?
        } else {
            self.expect(b'!', "Expected '!' here")?;
            Node { distinct, ..self.tuple()? }
        };
        if !is_new {
            let error = Diagnostic::error(self.token.span, "Metadata id is already used");
            return Err(
                self.report(error.with_note_at(start, format!("this is the second definition of !{number}")))
            );
        }
        self.define_node(id, node, self.since(start));
        Ok(())
    }

    /// `opt` keeps one composite type for each identifier, as a distinct node. A definition replaces a declaration.
    fn define_node(&mut self, id: MetadataId, mut node: Node, span: Span) {
        let store = &mut self.module.metadata;
        if let Some(identifier) = node.reference(Key::Identifier).filter(|_| self.module.merges_types) {
            let first = *self.nodes.identified_types.entry(identifier).or_insert(id);
            let is_declaration = |node: &Node| node.int(Key::Flags) & FORWARD_DECLARATION != 0;
            match store.node(first) {
                _ if first == id => node.distinct = true,
                Some(earlier) if earlier.field(Key::Tag) == node.field(Key::Tag) => {
                    if is_declaration(earlier) && !is_declaration(&node) {
                        store.replace_node(first, Node { distinct: true, ..node }, span);
                    }
                    return store.merge(id, first);
                }
                _ => {}
            }
        }
        store.replace_node(id, node, span);
    }

    /// `!name = !{…}`.
    pub(super) fn named_metadata(&mut self) -> Result {
        let name = self.module.names.intern(self.token_name());
        let start = self.bump();
        self.expect(b'=', "expected '=' here")?;
        self.expect(b'!', "Expected '!' here")?;
        self.expect(b'{', "Expected '{' here")?;
        let mut nodes = Vec::new();
        self.list(b'}', "expected end of metadata node", |parser| {
            nodes.push(match parser.token_text() {
                "!DIExpression" => parser.node()?,
                "!DIArgList" => return parser.fail("found DIArgList outside of function"),
                _ => parser.expect(b'!', "Expected '!' here").and_then(|()| parser.node_reference())?,
            });
            Ok(())
        })?;
        let span = self.since(start);
        let named = self.module.metadata.named.entry(name).or_default();
        named.nodes.extend(nodes);
        named.span = span;
        Ok(())
    }

    /// `!kind NODE`.
    pub(super) fn attachment(&mut self) -> Result<(MdKind, MetadataId)> {
        let kind = self.module.metadata.kind(&self.token_name());
        self.bump();
        Ok((kind, self.node()?))
    }

    /// A node, by number or written in place.
    pub(super) fn node(&mut self) -> Result<MetadataId> {
        let start = self.token.span;
        let node = if self.token.kind == Kind::MetadataName {
            self.nested(|parser| parser.specialized_node(false))?
        } else {
            self.expect(b'!', "expected '!' here")?;
            if !self.at(b'{') {
                return self.node_reference();
            }
            self.nested(Self::tuple)?
        };
        let id = self.placeholder(start);
        self.define_node(id, node, self.since(start));
        Ok(id)
    }

    fn tuple(&mut self) -> Result<Node> {
        self.expect(b'{', "expected '{' here")?;
        Ok(Node { kind: NodeKind::Tuple, distinct: false, fields: self.operand_list()?[..].into() })
    }

    /// What stands after the `{` of a tuple.
    pub(super) fn operand_list(&mut self) -> Result<SmallVec<[Field; 8]>> {
        let mut fields = SmallVec::new();
        self.list(b'}', "expected end of metadata node", |parser| {
            fields.push(if parser.eat_word("null") { Field::Null } else { Field::Ref(parser.metadata()?) });
            Ok(())
        })?;
        Ok(fields)
    }

    /// After a `!`, a cheaper look than [`Self::peek`].
    fn at_node_number(&self) -> bool {
        self.text.get(self.token.span.end as usize).is_some_and(u8::is_ascii_digit)
    }

    /// A node, a string or a constant.
    pub(super) fn metadata(&mut self) -> Result<MetadataId> {
        match self.token.kind {
            Kind::Punct(b'!') if !self.at_node_number() && self.peek().kind == Kind::String => {
                self.bump();
                let text = self.string()?;
                Ok(self.module.add_metadata_string(text))
            }
            Kind::Punct(b'!') | Kind::MetadataName => self.node(),
            _ => self.wrapped_value(false),
        }
    }

    /// What a call or a debug record may take: local values too.
    pub(super) fn metadata_argument(&mut self) -> Result<MetadataId> {
        if self.token_text() != "!DIArgList" {
            let is_value = !matches!(self.token.kind, Kind::Punct(b'!') | Kind::MetadataName);
            return if is_value { self.wrapped_value(true) } else { self.metadata() };
        }
        let (start, mut values) = (self.bump(), Vec::new());
        self.expect(b'(', "expected '(' here")?;
        self.list(b')', "expected ')' here", |parser| {
            parser.wrapped_value(true).map(|id| values.push(Field::Ref(id)))
        })?;
        let list = Node { kind: NodeKind::ArgList, distinct: false, fields: values.into() };
        Ok(self.module.metadata.add_node(list, self.since(start)))
    }

    fn wrapped_value(&mut self, may_be_local: bool) -> Result<MetadataId> {
        if matches!(self.token.kind, Kind::Int | Kind::String | Kind::End | Kind::Punct(b',' | b')' | b'}')) {
            return self.fail("expected metadata operand");
        }
        let (span, ty) = (self.token.span, self.ty()?);
        self.require(ty != TypeId::METADATA, span, "invalid metadata-value-metadata roundtrip")?;
        let value = if may_be_local { self.value(ty)? } else { self.constant(ty)? };
        Ok(self.module.metadata.add_value(value))
    }

    pub(super) fn report_undefined_nodes(&mut self) {
        let far = self.nodes.far.iter().map(|(&number, node)| (number, node));
        let undefined =
            (0..).zip(&self.nodes.near).chain(far).filter_map(|(number, node)| Some((number, (*node)?.1?)));
        let mut undefined: Vec<_> = undefined.collect();
        undefined.cold_sort();
        for (number, span) in undefined {
            _ = self.fail_at::<()>(span, format!("use of undefined metadata '!{number}'"));
        }
    }
}
