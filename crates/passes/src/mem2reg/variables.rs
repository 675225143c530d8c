//! Debug records that place a variable in a slot become records of each value that the slot takes.

use irpad_ir::metadata::{Field, Key};
use irpad_ir::{
    DataLayout, DebugRecord, GlobalId, InstId, MdKind, MetadataId, Module, Op, RecordKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::content_type;
use crate::debug::{self, ASSIGN_ID, EXPRESSION, VARIABLE, expression, locations};

pub(super) struct Variables<'a> {
    layout: &'a DataLayout,
    /// The records whose value is an alloca, the last first.
    of_slot: FxHashMap<InstId, Vec<DebugRecord>>,
    /// The `#dbg_assign`s of each `!DIAssignID`, the last first.
    of_assignment: FxHashMap<MetadataId, Vec<DebugRecord>>,
    /// For each alloca, one of its `#dbg_assign`s for each piece of a variable.
    tracked: FxHashMap<InstId, Vec<DebugRecord>>,
    removed_assignments: FxHashSet<MetadataId>,
}

impl<'a> Variables<'a> {
    pub fn new(module: &Module, function: GlobalId, layout: &'a DataLayout) -> Self {
        let (of_slot, of_assignment, tracked, removed_assignments) = Default::default();
        let mut variables = Self { layout, of_slot, of_assignment, tracked, removed_assignments };
        let records = Vec::from_iter(module.function_insts(function).flat_map(|inst| &module[inst].records));
        for record in records.into_iter().rev() {
            if record.kind == RecordKind::Assign {
                variables.of_assignment.entry(record.operands[ASSIGN_ID]).or_default().push(record.clone());
            } else if let Some(slot) = described_slot(module, record) {
                variables.of_slot.entry(slot).or_default().push(record.clone());
            }
        }
        for slot in module.block_insts(module.function(function).blocks[0]) {
            let mut pieces = FxHashSet::default();
            let is_new =
                |record: &&DebugRecord| pieces.insert((instance(module, record), fragment(module, record)));
            let records = Vec::from_iter(variables.linked_to(module, slot).iter().filter(is_new).cloned());
            variables.tracked.extend((!records.is_empty()).then_some((slot, records)));
        }
        variables
    }

    fn linked_to(&self, module: &Module, inst: InstId) -> &[DebugRecord] {
        let id = module[inst].attachments.get(MdKind::ASSIGN_ID);
        id.and_then(|id| self.of_assignment.get(&id)).map_or(&[], Vec::as_slice)
    }

    /// The records that say that a variable lives in the slot.
    fn residents(&self, slot: InstId) -> impl Iterator<Item = &DebugRecord> {
        let declared = self.of_slot.get(&slot).into_iter().flatten();
        let tracked = self.tracked.get(&slot).into_iter().flatten();
        tracked.chain(declared.filter(|record| record.kind == RecordKind::Declare))
    }

    pub fn describe_store(&mut self, module: &mut Module, slot: InstId, store: InstId) {
        let mut told = Vec::new();
        if self.tracked.contains_key(&slot) {
            told.extend(self.linked_to(module, store).iter().map(|record| instance(module, record)));
            self.removed_assignments.extend(module[store].attachments.get(MdKind::ASSIGN_ID));
        }
        for record in self.residents(slot) {
            if record.kind == RecordKind::Assign && told.contains(&instance(module, record)) {
                continue;
            }
            let is_exact = match &expression::read(module, record.operands[EXPRESSION]).unwrap_or_default()[..]
            {
                [("deref", _), rest @ ..] => rest.is_empty(),
                _ => self.fills_variable(module, slot, record),
            };
            let stored = module.operands(store)[0];
            let value = if is_exact { stored } else { module.poison(module.type_of(stored)) };
            let record = value_record(module, record, value);
            module[store].records.push(record);
        }
    }

    /// With a single store, a `#dbg_value` that reads through the slot's address can be kept as well.
    pub fn describe_only_store(&self, module: &mut Module, slot: InstId, store: InstId) {
        for record in self.of_slot.get(&slot).into_iter().flatten() {
            if record.kind == RecordKind::Value
                && let Some([("deref", _), rest @ ..]) =
                    expression::read(module, record.operands[EXPRESSION]).as_deref()
            {
                let mut record = value_record(module, record, module.operands(store)[0]);
                record.operands[EXPRESSION] = expression::write(module, rest);
                module[store].records.push(record);
            }
        }
    }

    pub fn describe_phi(&self, module: &mut Module, slot: InstId, phi: InstId) {
        let mut told = FxHashSet::default();
        for record in self.residents(slot) {
            if told.insert(&record.operands[VARIABLE..=EXPRESSION])
                && self.fills_variable(module, slot, record)
                && let Some(first) = first_plain_inst(module, phi)
            {
                let record = value_record(module, record, phi.into());
                module[first].records.insert(0, record);
            }
        }
    }

    /// Whether a value of the slot's type has all the bits that the record speaks of.
    fn fills_variable(&self, module: &Module, slot: InstId, record: &DebugRecord) -> bool {
        let bits = self.layout.alloc_size(&module.types, content_type(module, slot)).saturating_mul(8);
        match described_bits(module, record) {
            Some(needed) => bits >= needed,
            // The size of the slot stands in for that of the variable.
            None => {
                let count = module.as_u64(module.operands(slot)[0]);
                record.kind == RecordKind::Declare && count.is_some_and(|count| count <= 1)
            }
        }
    }

    /// Drops the records that speak of these slots' memory. The `#dbg_assign` of a removed store keeps its value.
    pub fn forget(&self, module: &mut Module, function: GlobalId, slots: &[InstId]) {
        let ids: FxHashSet<_> =
            slots.iter().filter_map(|&slot| module[slot].attachments.get(MdKind::ASSIGN_ID)).collect();
        let slots: FxHashSet<_> = slots.iter().collect();
        for inst in Vec::from_iter(module.function_insts(function)) {
            let mut records = std::mem::take(&mut module[inst].records);
            records.retain_mut(|record| match record.kind {
                RecordKind::Assign if self.removed_assignments.contains(&record.operands[ASSIGN_ID]) => {
                    record.kind = RecordKind::Value;
                    record.operands.truncate(ASSIGN_ID);
                    true
                }
                RecordKind::Assign => !ids.contains(&record.operands[ASSIGN_ID]),
                _ if described_slot(module, record).is_none_or(|slot| !slots.contains(&slot)) => true,
                RecordKind::Declare => false,
                _ => {
                    let steps = expression::read(module, record.operands[EXPRESSION]);
                    !matches!(steps.as_deref(), Some([("deref", _), ..]))
                }
            });
            module[inst].records = records;
        }
    }
}

fn described_slot(module: &Module, record: &DebugRecord) -> Option<InstId> {
    let inst = module.metadata.value(record.operands[0])?.as_inst()?;
    matches!(module[inst].op, Op::Alloca { .. }).then_some(inst)
}

/// A variable, and the call that it was inlined for.
fn instance(module: &Module, record: &DebugRecord) -> (MetadataId, Option<Field>) {
    (
        record.operands[VARIABLE],
        record.location.map(|location| debug::field(module, location, Key::InlinedAt)),
    )
}

fn fragment(module: &Module, record: &DebugRecord) -> Option<expression::Step> {
    expression::read(module, record.operands[EXPRESSION])?.pop().filter(|step| step.0 == "LLVM_fragment")
}

/// The size of the variable, or of the part of it that the record's expression picks.
fn described_bits(module: &Module, record: &DebugRecord) -> Option<u64> {
    let whole = debug::variable_bits(module, record.operands[VARIABLE]);
    let ty = debug::field(module, record.operands[VARIABLE], Key::Type).as_ref();
    let encoding = ty.and_then(|ty| debug::field(module, ty, Key::Encoding).as_int());
    let encoding = encoding.and_then(|number| irpad_ir::metadata::vocabulary::ENCODINGS.word(number));
    let steps = expression::read(module, record.operands[EXPRESSION]).unwrap_or_default();
    steps.iter().fold(whole, |bits, (name, arguments)| match (*name, encoding) {
        ("LLVM_fragment", _)
        | ("LLVM_extract_bits_sext", Some("signed" | "signed_char"))
        | ("LLVM_extract_bits_zext", Some("unsigned" | "unsigned_char")) => {
            Some(arguments[1].min(bits.unwrap_or(u64::MAX)))
        }
        _ => whole,
    })
}

/// A `#dbg_value` for the same variable, at no line.
fn value_record(module: &mut Module, model: &DebugRecord, value: Value) -> DebugRecord {
    let operands = [module.metadata.add_value(value), model.operands[VARIABLE], model.operands[EXPRESSION]];
    let location = model.location.map(|location| locations::without_line(module, location));
    DebugRecord { kind: RecordKind::Value, operands: operands[..].into(), location, span: model.span }
}

/// The first after the phis and the pad. A `catchswitch` leaves no room for one.
fn first_plain_inst(module: &Module, phi: InstId) -> Option<InstId> {
    let mut insts = std::iter::successors(Some(phi), |&inst| module[inst].next());
    insts.find(|&inst| module[inst].op != Op::Phi && !module[inst].op.is_pad())
}
