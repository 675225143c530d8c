//! Metadata: strings, wrapped values, tuples and debug-info nodes, and what attaches them to the IR.

mod attachments;
mod expression;
mod schema;
mod unique;
pub mod vocabulary;

use std::ops::Index;

pub use attachments::{Attachments, MdKind};
use cranelift_entity::{PrimaryMap, SecondaryMap};
pub use expression::Operation;
use irpad_source::Span;
use rustc_hash::FxHashMap;
pub use schema::{FieldSpec, FieldType, Key, NodeKind, Shown};
use smallvec::SmallVec;

use crate::{FxIndexMap, FxIndexSet, Module, Name, Value};

id!(MetadataId);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Metadata {
    String(Name),
    Value(Value),
    Node(Node),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: NodeKind,
    /// Whether it stays apart from nodes with the same contents.
    pub distinct: bool,
    /// One for each row of [`NodeKind::fields`], then the operands of a kind that has a list of them.
    pub fields: Box<[Field]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// `null`, an empty string, or an optional number that is not given.
    Null,
    Ref(MetadataId),
    /// A number, a flag or an enumerator; a signed one in two's complement.
    Int(u64),
}

impl Field {
    pub fn as_ref(self) -> Option<MetadataId> {
        if let Self::Ref(id) = self { Some(id) } else { None }
    }

    pub fn as_int(self) -> Option<u64> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }
}

impl From<Option<MetadataId>> for Field {
    fn from(id: Option<MetadataId>) -> Self {
        id.map_or(Self::Null, Self::Ref)
    }
}

impl Node {
    /// `Null` if this kind of node has no such field.
    pub fn field(&self, key: Key) -> Field {
        self.kind.position(key).map_or(Field::Null, |position| self.fields[position])
    }

    pub fn reference(&self, key: Key) -> Option<MetadataId> {
        self.field(key).as_ref()
    }

    /// Zero if the field holds no number.
    pub fn int(&self, key: Key) -> u64 {
        self.field(key).as_int().unwrap_or(0)
    }

    pub fn set(&mut self, key: Key, field: Field) {
        self.fields[self.kind.position(key).expect("a field of this kind of node")] = field;
    }

    /// Whether a subprogram's `spFlags:` has `DISPFlagDefinition`.
    pub fn is_subprogram_definition(&self) -> bool {
        self.int(Key::SpFlags) & 1 << 3 != 0
    }

    /// The list of a tuple, a `DIExpression`, a `DIArgList` or a `GenericDINode`.
    pub fn operands(&self) -> &[Field] {
        &self.fields[self.kind.fields().len()..]
    }

    /// The metadata that it refers to, in the order that LLVM numbers it.
    pub fn references(&self) -> impl DoubleEndedIterator<Item = MetadataId> {
        let named = self.kind.numbering_order().iter().map(|&key| self.field(key));
        named.chain(self.operands().iter().copied()).filter_map(Field::as_ref)
    }
}

/// `!name = !{…}`.
#[derive(Clone, Debug, Default)]
pub struct NamedMetadata {
    pub nodes: Vec<MetadataId>,
    pub span: Span,
}

/// All metadata of a module. Equal nodes have one id only after [`Module::unique_metadata`].
#[derive(Clone, Default)]
pub struct MetadataStore {
    pub named: FxIndexMap<Name, NamedMetadata>,
    items: PrimaryMap<MetadataId, Metadata>,
    spans: SecondaryMap<MetadataId, Span>,
    strings: FxHashMap<Name, MetadataId>,
    /// Several ids wrap one value once a replacement has merged two values.
    values: FxHashMap<Value, SmallVec<[MetadataId; 1]>>,
    /// Kinds of attachment beyond LLVM's fixed ones, in the order of their first use.
    custom_kinds: FxIndexSet<Box<[u8]>>,
    changed_since_uniquing: bool,
    merges: unique::Merges,
}

impl Index<MetadataId> for MetadataStore {
    type Output = Metadata;

    #[inline]
    fn index(&self, id: MetadataId) -> &Metadata {
        &self.items[id]
    }
}

impl MetadataStore {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn add_string(&mut self, text: Name) -> MetadataId {
        *self.strings.entry(text).or_insert_with(|| self.items.push(Metadata::String(text)))
    }

    pub fn add_value(&mut self, value: Value) -> MetadataId {
        self.values.entry(value).or_insert_with(|| [self.items.push(Metadata::Value(value))].into())[0]
    }

    pub fn add_node(&mut self, node: Node, span: Span) -> MetadataId {
        let id = self.items.push(Metadata::Node(node));
        self.spans[id] = span;
        self.changed_since_uniquing = true;
        id
    }

    pub fn add_tuple(&mut self, operands: impl IntoIterator<Item = Field>, span: Span) -> MetadataId {
        let fields = operands.into_iter().collect();
        self.add_node(Node { kind: NodeKind::Tuple, distinct: false, fields }, span)
    }

    /// Gives a node new contents and a new place in the text. All that refers to it sees the change.
    pub fn replace_node(&mut self, id: MetadataId, node: Node, span: Span) {
        self.items[id] = Metadata::Node(node);
        self.spans[id] = span;
        self.changed_since_uniquing = true;
    }

    pub fn node(&self, id: MetadataId) -> Option<&Node> {
        if let Metadata::Node(node) = &self[id] { Some(node) } else { None }
    }

    pub fn kind_of(&self, id: MetadataId) -> Option<NodeKind> {
        self.node(id).map(|node| node.kind)
    }

    /// The operands of `!{…}`.
    pub fn tuple(&self, id: MetadataId) -> Option<&[Field]> {
        self.node(id).filter(|node| node.kind == NodeKind::Tuple).map(Node::operands)
    }

    pub fn value(&self, id: MetadataId) -> Option<Value> {
        if let Metadata::Value(value) = self[id] { Some(value) } else { None }
    }

    /// Where a node is defined.
    pub fn span(&self, id: MetadataId) -> Span {
        self.spans[id]
    }

    pub(crate) fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.spans.values_mut().chain(self.named.values_mut().map(|named| &mut named.span))
    }

    pub fn refers_to(&self, value: Value) -> bool {
        !self.values.is_empty() && self.values.contains_key(&value)
    }

    pub(crate) fn replace_value(&mut self, old: Value, new: Value) {
        if self.refers_to(old)
            && let Some(ids) = self.values.remove(&old)
        {
            ids.iter().for_each(|&id| self.items[id] = Metadata::Value(new));
            self.values.entry(new).or_default().extend(ids);
        }
    }
}

impl Module {
    pub fn add_metadata_string(&mut self, text: impl AsRef<[u8]>) -> MetadataId {
        let name = self.names.intern(text);
        self.metadata.add_string(name)
    }

    pub fn metadata_string(&self, id: MetadataId) -> Option<&[u8]> {
        if let Metadata::String(name) = self.metadata[id] { Some(&self.names[name]) } else { None }
    }

    /// The integer in an operand such as `i32 1`.
    pub fn metadata_int(&self, id: MetadataId) -> Option<&crate::Int> {
        self.as_int(self.metadata.value(id)?)
    }

    /// The nodes of `!name`; none if the module lacks it.
    pub fn named_metadata(&self, name: &str) -> &[MetadataId] {
        let named = self.names.get(name).and_then(|name| self.metadata.named.get(&name));
        named.map_or(&[], |named| &named.nodes)
    }

    /// The value of an entry of `!llvm.module.flags`.
    pub fn module_flag(&self, key: &str) -> Option<MetadataId> {
        self.named_metadata("llvm.module.flags").iter().find_map(|&flag| match self.metadata.tuple(flag)? {
            &[_, Field::Ref(name), value, ..] if self.metadata_string(name)? == key.as_bytes() => {
                value.as_ref()
            }
            _ => None,
        })
    }
}
