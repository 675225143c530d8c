//! Merging nodes that have the same contents, as LLVM does while it reads them.

use std::hash::{BuildHasher, Hash, Hasher};

use cranelift_entity::{EntitySet, SecondaryMap};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Field, Key, Metadata, MetadataId, MetadataStore, Node, NodeKind};
use crate::Module;

const TAG_MEMBER: u64 = 0x0d;

/// For each node that was merged away, the one that took its place.
#[derive(Clone, Default)]
pub(super) struct Merges(SecondaryMap<MetadataId, Option<MetadataId>>);

impl Merges {
    fn resolve(&self, id: &mut MetadataId) {
        while let Some(survivor) = self.0[*id] {
            *id = survivor;
        }
    }
}

impl Module {
    /// Gives equal nodes one id, unless they are `distinct`. It costs nothing if no node has changed.
    pub fn unique_metadata(&mut self) {
        if !std::mem::take(&mut self.metadata.changed_since_uniquing) {
            return;
        }
        let mut merges = std::mem::take(&mut self.metadata.merges);
        let order = self.metadata.operands_first();
        while self.metadata.merge_round(&order, &mut merges) {}
        if merges.0.is_empty() {
            return;
        }
        let resolve = |id: &mut MetadataId| merges.resolve(id);
        for item in self.metadata.items.values_mut() {
            references_mut(item).for_each(resolve);
        }
        self.metadata.named.values_mut().flat_map(|named| &mut named.nodes).for_each(resolve);
        self.globals.values_mut().flat_map(|global| global.attachments.nodes_mut()).for_each(resolve);
        self.uses.metadata_operands().for_each(resolve);
        for inst in self.insts.values_mut() {
            inst.attachments.nodes_mut().for_each(resolve);
            for record in &mut inst.records {
                record.operands.iter_mut().chain(&mut record.location).for_each(resolve);
            }
        }
    }
}

fn references_mut(item: &mut Metadata) -> impl Iterator<Item = &mut MetadataId> {
    let fields = if let Metadata::Node(node) = item { &mut node.fields[..] } else { &mut [] };
    fields.iter_mut().filter_map(|field| if let Field::Ref(id) = field { Some(id) } else { None })
}

impl MetadataStore {
    /// Has the next [`Module::unique_metadata`] put `survivor` in the place of `id`, whatever they hold.
    pub fn merge(&mut self, id: MetadataId, survivor: MetadataId) {
        self.merges.0[id] = Some(survivor);
        self.changed_since_uniquing = true;
    }

    fn mergeable(&self, id: MetadataId) -> Option<&Node> {
        self.node(id).filter(|node| !node.distinct)
    }

    /// The nodes that may merge, each after those that it refers to, as far as cycles allow.
    fn operands_first(&self) -> Vec<MetadataId> {
        let (mut order, mut pending) = (Vec::new(), Vec::new());
        let mut seen = EntitySet::with_capacity(self.items.len());
        for root in self.items.keys() {
            pending.push((root, false));
            while let Some((id, operands_done)) = pending.pop() {
                if operands_done {
                    order.push(id);
                } else if let Some(node) = self.mergeable(id).filter(|_| !seen.contains(id)) {
                    seen.insert(id);
                    pending.push((id, true));
                    let unseen = node
                        .fields
                        .iter()
                        .filter_map(|field| field.as_ref())
                        .filter(|&operand| !seen.contains(operand));
                    unseen.for_each(|operand| pending.push((operand, false)));
                }
            }
        }
        order
    }

    /// Returns whether a node merged after another had been compared by its id, which calls for another round.
    fn merge_round(&mut self, order: &[MetadataId], merges: &mut Merges) -> bool {
        let mut survivors = HashTable::<(MetadataId, u64)>::with_capacity(order.len());
        let mut referred_to = EntitySet::with_capacity(self.items.len());
        let mut stale = false;
        for &id in order {
            if merges.0[id].is_some() {
                continue;
            }
            let mut refers_to_itself = false;
            for operand in references_mut(&mut self.items[id]) {
                merges.resolve(operand);
                referred_to.insert(*operand);
                refers_to_itself |= *operand == id;
            }
            if let Metadata::Node(node) = &mut self.items[id] {
                node.distinct |= refers_to_itself;
            }
            let Some(identity) = self.identity(id) else { continue };
            let hash = FxBuildHasher.hash_one(&identity);
            match survivors.find(hash, |&(other, its_hash)| {
                its_hash == hash && self.identity(other).as_ref() == Some(&identity)
            }) {
                Some(&(survivor, _)) => {
                    merges.0[id] = Some(survivor);
                    stale |= referred_to.contains(id);
                    // Members of one type may differ and still merge. The one that is read first stays.
                    if matches!(identity, Identity::Member(..)) && self.spans[id] < self.spans[survivor] {
                        self.items[survivor] = self.items[id].clone();
                        self.spans[survivor] = self.spans[id];
                    }
                }
                None => _ = survivors.insert_unique(hash, (id, hash), |&(_, hash)| hash),
            }
        }
        stale
    }

    fn identity(&self, id: MetadataId) -> Option<Identity<'_>> {
        let node = self.mergeable(id)?;
        let name = match node.kind {
            NodeKind::DerivedType if node.int(Key::Tag) == TAG_MEMBER => node.reference(Key::Name),
            NodeKind::Subprogram if !node.is_subprogram_definition() => node.reference(Key::LinkageName),
            _ => None,
        };
        let has_identifier =
            |&scope: &_| self.node(scope).is_some_and(|s| s.reference(Key::Identifier).is_some());
        Some(match (name, name.and(node.reference(Key::Scope)).filter(has_identifier)) {
            (Some(name), Some(scope)) => {
                Identity::Member(node.kind, scope, name, node.field(Key::TemplateParams))
            }
            _ => Identity::Contents(node),
        })
    }
}

/// What two nodes must share to be one.
#[derive(PartialEq, Eq)]
enum Identity<'a> {
    Contents(&'a Node),
    /// By C++'s one-definition rule, a type with an identifier has one member of each name.
    Member(NodeKind, MetadataId, MetadataId, Field),
}

impl Hash for Identity<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            // One word for each field, as this is much of the time that debug info takes.
            Self::Contents(node) => node.fields.iter().for_each(|field| match *field {
                Field::Null => state.write_u64(node.kind as u64),
                Field::Ref(id) => state.write_u64(!u64::from(id.as_u32())),
                Field::Int(number) => state.write_u64(number),
            }),
            Self::Member(_, scope, name, _) => (scope, name).hash(state),
        }
    }
}
