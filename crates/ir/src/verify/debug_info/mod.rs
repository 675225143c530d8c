//! Debug info. A fault here costs a module its debug info, and nothing more.

mod expressions;
mod nodes;
mod records;
mod strip;
mod subject;
mod types;

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
pub use strip::strip;

use super::calls::CallSite;
use super::metadata::Chains;
use super::{Check, Fault, OrFail, Verifier};
use crate::metadata::{Key, Node, NodeKind};
use crate::{Global, GlobalId, MdKind, MetadataId};

/// The only "Debug Info Version" that LLVM keeps debug info for.
pub const VERSION: u64 = 3;

#[derive(Default)]
pub struct Memory {
    described_functions: FxHashMap<MetadataId, GlobalId>,
    listed_units: Option<FxHashSet<MetadataId>>,
    subprograms: Chains<Option<MetadataId>>,
    /// For a location, the scope of the call that it was inlined at in the end.
    outermost_scopes: Chains<Option<MetadataId>>,
    type_sizes: Chains<Option<u64>>,
    assignments: records::Assignments,
}

#[derive(Default)]
pub struct FunctionMemory {
    subprogram: Option<MetadataId>,
    /// The variable that stands for each parameter, by its number.
    parameters: FxHashMap<u64, MetadataId>,
}

impl<'m> Verifier<'m> {
    fn node_of_kind(&self, id: MetadataId, kind: NodeKind) -> Option<&'m Node> {
        self.module.metadata.node(id).filter(|node| node.kind == kind)
    }

    /// The subprogram that a node's `scope:` is in.
    fn subprogram_around(&mut self, node: &Node) -> Option<MetadataId> {
        self.subprogram_of(node.reference(Key::Scope)?)
    }

    fn subprogram_of(&mut self, scope: MetadataId) -> Option<MetadataId> {
        let store = &self.module.metadata;
        self.debug_info.subprograms.follow(scope, |id| {
            match store.node(id).map(|node| (node.kind, node.reference(Key::Scope))) {
                Some((NodeKind::Subprogram, _)) => ControlFlow::Break(Some(id)),
                Some((NodeKind::LexicalBlock | NodeKind::LexicalBlockFile, Some(outer))) => {
                    ControlFlow::Continue(outer)
                }
                _ => ControlFlow::Break(None),
            }
        })
    }

    pub(super) fn subprogram_of_definition(&mut self, id: MetadataId, repeats: bool) -> Check {
        ensure!(!repeats, "function must have a single !dbg attachment");
        let node = self
            .node_of_kind(id, NodeKind::Subprogram)
            .or_fail("function !dbg attachment must be a subprogram")?;
        ensure!(node.distinct, "function definition may only have a distinct !dbg attachment");
        if let Some(other) = self.debug_info.described_functions.insert(id, self.current()) {
            let fault = fault!("DISubprogram attached to more than one function");
            return Err(fault.note_at(self.span(other), "this function has it too"));
        }
        self.body.debug_info.subprogram = Some(id);
        Ok(())
    }

    /// Each location must be in the function's own subprogram, or inlined into it.
    pub(super) fn locations_are_in_function(&mut self) -> Check {
        let Some(subprogram) = self.body.debug_info.subprogram else { return Ok(()) };
        let module = self.module;
        for inst in module.function_insts(self.current()) {
            let attachments = &module[inst].attachments;
            let of_loop = attachments.get(MdKind::LOOP).map_or(&[][..], |node| self.node_operands(node));
            for id in attachments
                .get(MdKind::DBG)
                .into_iter()
                .chain(of_loop.iter().skip(1).filter_map(|field| field.as_ref()))
            {
                self.location_is_in(id, subprogram).map_err(|fault| {
                    fault
                        .at(module.source_span(inst))
                        .note_at(module.metadata.span(id), "its location is here")
                })?;
            }
        }
        Ok(())
    }

    fn location_is_in(&mut self, id: MetadataId, subprogram: MetadataId) -> Check {
        let Some(location) = self.node_of_kind(id, NodeKind::Location) else { return Ok(()) };
        let store = &self.module.metadata;
        let scope = location.reference(Key::Scope).and_then(|scope| store.kind_of(scope));
        ensure!(scope.is_some_and(subject::is_local_scope), "DILocation's scope must be a DILocalScope");
        let outermost = self.debug_info.outermost_scopes.follow(id, |id| {
            let node = store.node(id);
            let call = node.and_then(|node| node.reference(Key::InlinedAt));
            call.map_or(
                ControlFlow::Break(node.and_then(|node| node.reference(Key::Scope))),
                ControlFlow::Continue,
            )
        });
        let home = outermost.and_then(|scope| self.subprogram_of(scope));
        ensure!(home == Some(subprogram), "!dbg attachment points at wrong subprogram for function");
        Ok(())
    }

    /// An instruction's `!dbg`.
    pub(super) fn location(&mut self, id: MetadataId) -> Check {
        let location =
            self.node_of_kind(id, NodeKind::Location).or_fail("invalid !dbg metadata attachment")?;
        if location.int(Key::AtomGroup) != 0 {
            let subprogram = self.subprogram_around(location).and_then(|id| self.module.metadata.node(id));
            ensure!(
                subprogram.is_none_or(|subprogram| subprogram.int(Key::KeyInstructions) != 0),
                "DbgLoc uses atomGroup but DISubprogram doesn't have Key Instructions enabled"
            );
        }
        Ok(())
    }

    /// Inlining needs a location to hang the callee's locations from.
    pub(super) fn inlinable_call_has_location(&self, site: CallSite) -> Check {
        let module = self.module;
        let is_inlinable = |callee: GlobalId| {
            module[callee].attachments.get(MdKind::DBG).is_some()
                && !module[callee].is_declaration()
                && !self.is_interposable(callee)
        };
        let lacks_location = self.body.debug_info.subprogram.is_some()
            && module[site.inst].attachments.get(MdKind::DBG).is_none();
        if lacks_location && site.direct.is_some_and(is_inlinable) {
            return Err(fault!(
                "inlinable function call in a function with debug info must have a !dbg location"
            )
            .in_debug_info());
        }
        Ok(())
    }

    /// LLVM looks no deeper than the variable here: the compile unit leads to the rest.
    pub(super) fn variable_debug_info(&mut self, global: &Global) {
        let store = &self.module.metadata;
        for (_, id) in global.attachments.iter().filter(|attachment| attachment.0 == MdKind::DBG) {
            let check = match self.node_of_kind(id, NodeKind::GlobalVariableExpression) {
                Some(node) => self.debug_node(id, node).map_err(|fault| fault.at(store.span(id))),
                None => {
                    Err(fault!("!dbg attachment of global variable must be a DIGlobalVariableExpression"))
                }
            };
            self.report(global.span, |_| check.map_err(Fault::in_debug_info));
        }
    }

    pub(super) fn named_debug_info(&self, name: &str, nodes: &[MetadataId]) -> Check {
        if let Some(kind) = name.strip_prefix("llvm.dbg.") {
            ensure!(kind == "cu", "unrecognized named metadata node in the llvm.dbg namespace");
            ensure!(
                nodes.iter().all(|&id| self.node_of_kind(id, NodeKind::CompileUnit).is_some()),
                "invalid compile unit"
            );
        }
        Ok(())
    }
}
