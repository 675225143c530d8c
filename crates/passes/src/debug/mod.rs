//! Keeping debug info true while instructions change. New nodes may equal old ones, so a pass that makes any ends
//! with [`irpad_ir::Module::unique_metadata`].

mod computation;
pub(crate) mod expression;
pub(crate) mod locations;
pub(crate) mod salvage;

use irpad_ir::metadata::{Field, Key, NodeKind};
use irpad_ir::{MetadataId, Module};

/// Positions among a record's operands.
pub(crate) const VARIABLE: usize = 1;
pub(crate) const EXPRESSION: usize = 2;
pub(crate) const ASSIGN_ID: usize = 3;
const ADDRESS: usize = 4;
const ADDRESS_EXPRESSION: usize = 5;

/// Bounds walks along scopes and types, which distinct nodes can close into a ring.
const MAX_CHAIN: usize = 1 << 12;

pub(crate) fn field(module: &Module, node: MetadataId, key: Key) -> Field {
    module.metadata.node(node).map_or(Field::Null, |node| node.field(key))
}

/// `first`, and each node that the field `key` of the one before refers to.
pub(crate) fn chain(
    module: &Module,
    first: Option<MetadataId>,
    key: Key,
) -> impl Iterator<Item = MetadataId> {
    std::iter::successors(first, move |&node| field(module, node, key).as_ref()).take(MAX_CHAIN)
}

/// LLVM's `DIVariable::getSizeInBits`. Only a derived type has its base's size: an array without one has none.
pub(crate) fn variable_bits(module: &Module, variable: MetadataId) -> Option<u64> {
    let size = |ty| field(module, ty, Key::Size).as_int().filter(|&bits| bits != 0);
    let mut types = chain(module, field(module, variable, Key::Type).as_ref(), Key::BaseType);
    size(types.find(|&ty| size(ty).is_some() || module.metadata.kind_of(ty) != Some(NodeKind::DerivedType))?)
}
