//! Metadata: the walk through its graph, and the attachments and named nodes that LLVM gives a meaning.

mod attachments;
mod chains;
mod module_flags;
mod profile;
mod ranges;
mod scopes;
mod tbaa;

pub use chains::Chains;
use cranelift_entity::EntitySet;
pub use ranges::{Interval, RangeUse};
use rustc_hash::FxHashMap;

use super::{Check, Fault, Verifier};
use crate::metadata::{Field, Node, NodeKind};
use crate::{Int, MdKind, Metadata, MetadataId, Value};

#[derive(Default)]
pub struct Memory<'m> {
    visited: EntitySet<MetadataId>,
    pending: Vec<MetadataId>,
    /// On the attachments whose rules do not depend on the instruction.
    verdicts: FxHashMap<(MdKind, MetadataId), Check>,
    tbaa: tbaa::Memory<'m>,
}

impl<'m> Verifier<'m> {
    /// Empty unless it is a tuple.
    pub(super) fn node_operands(&self, id: MetadataId) -> &'m [Field] {
        self.module.metadata.tuple(id).unwrap_or_default()
    }

    fn field_node(&self, field: Field) -> Option<MetadataId> {
        field.as_ref().filter(|&id| self.module.metadata.node(id).is_some())
    }

    pub(super) fn field_value(&self, field: Field) -> Option<Value> {
        self.module.metadata.value(field.as_ref()?)
    }

    pub(super) fn field_int(&self, field: Field) -> Option<&'m Int> {
        self.module.metadata_int(field.as_ref()?)
    }

    pub(super) fn field_string(&self, field: Field) -> Option<&'m [u8]> {
        self.module.metadata_string(field.as_ref()?)
    }

    /// Reports on each node that `root` leads to and that no earlier walk has met.
    pub(super) fn node_graph(&mut self, root: MetadataId, allows_locations: bool) {
        if self.metadata.visited.contains(root) {
            return;
        }
        let store = &self.module.metadata;
        self.metadata.pending.push(root);
        while let Some(id) = self.metadata.pending.pop() {
            let Some(node) = store.node(id) else { continue };
            if !self.metadata.visited.insert(id) {
                continue;
            }
            self.report(store.span(id), |this| this.debug_node(id, node).map_err(Fault::in_debug_info));
            self.report(store.span(id), |this| this.references(node, allows_locations));
            self.report(store.span(id), |this| this.estimated_trip_count(id));
        }
    }

    fn references(&mut self, node: &Node, allows_locations: bool) -> Check {
        for id in node.references().rev() {
            match &self.module.metadata[id] {
                Metadata::Value(value) => ensure!(!value.is_local(), "Invalid operand for global metadata!"),
                Metadata::Node(node) if node.kind == NodeKind::Location && !allows_locations => {
                    return Err(fault!("DILocation not allowed within this metadata node").in_debug_info());
                }
                Metadata::Node(_) if !self.metadata.visited.contains(id) => self.metadata.pending.push(id),
                _ => {}
            }
        }
        Ok(())
    }

    fn estimated_trip_count(&self, id: MetadataId) -> Check {
        if let [name, rest @ ..] = self.node_operands(id)
            && self.field_string(*name) == Some(b"llvm.loop.estimated_trip_count")
        {
            let &[count] = rest else { return Err(fault!("Expected two operands")) };
            let bits =
                self.field_value(count).and_then(|count| self.types.int_bits(self.module.type_of(count)));
            ensure!(
                matches!(bits, Some(..=32)),
                "Expected second operand to be an integer constant of type i32 or smaller"
            );
        }
        Ok(())
    }

    /// Metadata that an intrinsic or a debug record takes, which may wrap the function's own values.
    pub(super) fn metadata_operand(&mut self, id: MetadataId) -> Check {
        match &self.module.metadata[id] {
            &Metadata::Value(value) => self.wrapped_value(value),
            Metadata::Node(node) if node.kind == NodeKind::ArgList => node
                .operands()
                .iter()
                .filter_map(|&field| self.field_value(field))
                .try_for_each(|value| self.wrapped_value(value)),
            _ => {
                self.node_graph(id, false);
                Ok(())
            }
        }
    }

    fn wrapped_value(&self, value: Value) -> Check {
        let is_ours = !value.is_local() || self.module.function_of(value) == Some(self.current());
        ensure!(is_ours, "function-local metadata used in wrong function");
        Ok(())
    }

    pub(super) fn named_metadata(&mut self) {
        let module = self.module;
        for (&name, named) in &module.metadata.named {
            let name = module.names.text(name);
            self.report(named.span, |this| {
                this.named_debug_info(&name, &named.nodes).map_err(Fault::in_debug_info)?;
                named.nodes.iter().for_each(|&node| this.node_graph(node, true));
                Ok(())
            });
            if name == "llvm.errno.tbaa" && named.nodes.is_empty() {
                self.faults.push(fault!("llvm.errno.tbaa must have at least one operand").at(named.span));
            }
        }
        self.module_flags();
        for name in ["llvm.ident", "llvm.commandline"] {
            for &node in module.named_metadata(name) {
                self.report(module.metadata.span(node), |this| this.lone_string(node, name));
            }
        }
        for &tag in module.named_metadata("llvm.errno.tbaa") {
            self.report(module.metadata.span(tag), |this| this.access_tag(tag));
        }
    }

    fn lone_string(&self, node: MetadataId, name: &str) -> Check {
        let &[operand] = self.node_operands(node) else {
            return Err(fault!("incorrect number of operands in {name} metadata"));
        };
        ensure!(
            self.field_string(operand).is_some(),
            "invalid value for {name} metadata entry operand(the operand should be a string)"
        );
        Ok(())
    }
}
