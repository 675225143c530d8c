//! `#dbg_` records, and the ids that link `#dbg_assign` to instructions.

use irpad_source::Span;
use rustc_hash::FxHashMap;

use super::subject::Subject;
use crate::metadata::{Key, Node, NodeKind};
use crate::verify::{Check, Fault, OrFail, Verifier};
use crate::{DebugRecord, GlobalId, InstId, Metadata, MetadataId, Op, RecordKind};

#[derive(Default)]
pub struct Assignments {
    /// The function whose instructions carry each id; absent if several functions do.
    owners: FxHashMap<MetadataId, Option<GlobalId>>,
    records: Vec<(MetadataId, GlobalId, Span)>,
}

impl<'m> Verifier<'m> {
    pub(in crate::verify) fn debug_records(&mut self, inst: InstId) {
        let inst = &self.module[inst];
        for record in &inst.records {
            self.report(record.span, |this| this.record(record, &inst.op).map_err(Fault::in_debug_info));
        }
    }

    fn record(&mut self, record: &DebugRecord, next: &Op) -> Check {
        ensure!(*next != Op::Phi, "PHI Node must not have any attached DbgRecords");
        if let Some(location) =
            record.location.filter(|&id| self.node_of_kind(id, NodeKind::Location).is_some())
        {
            self.node_graph(location, true);
        }
        match (record.kind, &record.operands[..]) {
            (RecordKind::Label, &[label]) => self.label_record(label, record.location),
            (_, &[value, variable, expression, ref assignment @ ..]) => {
                self.described_value(value, record.kind)?;
                let described =
                    self.operand_of_kind(variable, NodeKind::LocalVariable, "invalid #dbg record variable")?;
                let expression =
                    self.operand_of_kind(expression, NodeKind::Expression, "invalid #dbg record expression")?;
                if let &[id, address, expression] = assignment {
                    self.assignment_record(id, address, expression, record.span)?;
                }
                self.variable_location(variable, described, record.location)?;
                let operations = expression.operations().unwrap_or_default();
                self.fragment(Subject { module: self.module, node: described }, &operations)?;
                self.entry_value(value, &operations)
            }
            _ => Err(fault!("invalid #dbg record type")),
        }
    }

    fn operand_of_kind(&mut self, id: MetadataId, kind: NodeKind, message: &str) -> Check<&'m Node> {
        let node = self.node_of_kind(id, kind).or_fail(message)?;
        self.node_graph(id, false);
        Ok(node)
    }

    /// Whether it is a value, or the empty node that stands for a lost one.
    fn is_place(&self, id: MetadataId) -> bool {
        match &self.module.metadata[id] {
            Metadata::Value(_) => true,
            Metadata::Node(node) => node.fields.is_empty() || node.kind == NodeKind::Expression,
            Metadata::String(_) => false,
        }
    }

    fn described_value(&mut self, id: MetadataId, kind: RecordKind) -> Check {
        ensure!(
            self.is_place(id) || self.node_of_kind(id, NodeKind::ArgList).is_some(),
            "invalid #dbg record address/value"
        );
        if let Some(value) = self.module.metadata.value(id).filter(|_| kind == RecordKind::Declare) {
            let ty = self.module.type_of(value);
            ensure!(
                self.types.is_pointer(ty) || self.types.is_int(ty),
                "location of #dbg_declare must be a pointer or int"
            );
        }
        self.metadata_operand(id)
    }

    fn label_record(&mut self, label: MetadataId, location: Option<MetadataId>) -> Check {
        let label =
            self.node_of_kind(label, NodeKind::Label).or_fail("invalid #dbg_label intrinsic variable")?;
        let location = location.or_fail("#dbg_label record requires a !dbg attachment")?;
        let agree = self
            .node_of_kind(location, NodeKind::Location)
            .is_none_or(|location| self.share_subprogram(label, location));
        ensure!(agree, "mismatched subprogram between #dbg_label label and !dbg attachment");
        Ok(())
    }

    /// True too if either scope is broken, which is a fault of that node.
    fn share_subprogram(&mut self, first: &Node, second: &Node) -> bool {
        self.subprogram_around(first)
            .zip(self.subprogram_around(second))
            .is_none_or(|(first, second)| first == second)
    }

    fn variable_location(&mut self, id: MetadataId, variable: &Node, location: Option<MetadataId>) -> Check {
        let location = location.and_then(|location| self.node_of_kind(location, NodeKind::Location));
        let location = location.or_fail("invalid #dbg record DILocation")?;
        ensure!(
            self.share_subprogram(variable, location),
            "mismatched subprogram between #dbg record variable and DILocation"
        );
        let (memory, number) = (&mut self.body.debug_info, variable.int(Key::Arg));
        let is_own_parameter =
            number != 0 && memory.subprogram.is_some() && location.reference(Key::InlinedAt).is_none();
        match is_own_parameter.then(|| memory.parameters.insert(number, id)).flatten() {
            Some(other) if other != id => Err(fault!("conflicting debug info for argument")
                .note_at(self.module.metadata.span(other), format!("this variable is also `arg: {number}`"))),
            _ => Ok(()),
        }
    }

    fn assignment_record(
        &mut self,
        id: MetadataId,
        address: MetadataId,
        expression: MetadataId,
        span: Span,
    ) -> Check {
        self.operand_of_kind(id, NodeKind::AssignId, "invalid #dbg_assign DIAssignID")?;
        ensure!(self.is_place(address), "invalid #dbg_assign address");
        self.operand_of_kind(expression, NodeKind::Expression, "invalid #dbg_assign address expression")?;
        self.debug_info.assignments.records.push((id, self.current(), span));
        Ok(())
    }

    /// An instruction's `!DIAssignID`.
    pub(in crate::verify) fn assignment(&mut self, inst: InstId, id: MetadataId) -> Check {
        let is_intrinsic = self.module.called_function(inst).is_some_and(|callee| self.is_reserved(callee));
        ensure!(
            is_intrinsic || matches!(self.module[inst].op, Op::Alloca { .. } | Op::Store { .. }),
            "!DIAssignID attached to unexpected instruction kind"
        );
        let function = Some(self.current());
        let owner = self.debug_info.assignments.owners.entry(id).or_insert(function);
        *owner = function.filter(|_| *owner == function);
        Ok(())
    }

    pub(in crate::verify) fn assignments_across_functions(&mut self) {
        let Assignments { owners, records } = &self.debug_info.assignments;
        for &(id, function, span) in records {
            if owners.get(&id).is_some_and(|&owner| owner != Some(function)) {
                self.faults.push(fault!("inst not in same function as #dbg_assign").at(span).in_debug_info());
            }
        }
    }
}
