//! Erasing dead instructions while the debug records that name them keep their meaning.

use irpad_ir::metadata::{Field, Node, NodeKind};
use irpad_ir::{DataLayout, DebugRecord, GlobalId, InstId, Module, RecordKind, Value};
use rustc_hash::FxHashMap;

use super::computation::Computation;
use super::expression::{self, Step};
use super::{ADDRESS, ADDRESS_EXPRESSION, EXPRESSION};

/// Past these sizes LLVM gives a variable up.
const MAX_VALUES: usize = 16;
const MAX_EXPRESSION_LENGTH: usize = 128;

/// Holds a function's records apart from its instructions, where each has a fixed place to be found at.
pub(crate) struct Removal<'a> {
    layout: &'a DataLayout,
    records: Vec<DebugRecord>,
    /// Each instruction, with the number of records up to it.
    order: Vec<(InstId, usize)>,
    mentions: FxHashMap<Value, Vec<usize>>,
}

impl<'a> Removal<'a> {
    pub fn begin(module: &mut Module, function: GlobalId, layout: &'a DataLayout) -> Self {
        let mut this =
            Self { layout, records: Vec::new(), order: Vec::new(), mentions: FxHashMap::default() };
        for inst in Vec::from_iter(module.function_insts(function)) {
            this.records.extend(std::mem::take(&mut module[inst].records));
            this.order.push((inst, this.records.len()));
        }
        (0..this.records.len()).for_each(|index| this.note_mentions(module, index));
        this
    }

    /// Puts each record back before the first instruction after it that is left.
    pub fn end(self, module: &mut Module) {
        let (mut records, mut placed) = (self.records.into_iter(), 0);
        for (inst, count) in self.order {
            if module[inst].block().is_some() {
                module[inst].records.extend(records.by_ref().take(count - placed));
                placed = count;
            }
        }
    }

    fn note_mentions(&mut self, module: &Module, index: usize) {
        let record = &self.records[index];
        for value in values(module, record).into_iter().chain(address(module, record)) {
            self.mentions.entry(value).or_default().push(index);
        }
    }

    pub fn erase(&mut self, module: &mut Module, inst: InstId) {
        for index in self.mentions.remove(&inst.into()).unwrap_or_default() {
            let record = &mut self.records[index];
            let (is_address, is_value) =
                (address(module, record) == Some(inst.into()), values(module, record).contains(&inst.into()));
            if is_address {
                salvage_address(module, self.layout, record, inst);
            }
            if is_value && salvage_value(module, self.layout, record, inst).is_none() {
                let lost = Vec::from_iter(
                    values(module, record).iter().map(|&old| module.poison(module.type_of(old))),
                );
                set_values(module, record, &lost);
            }
            if is_address || is_value {
                self.note_mentions(module, index);
            }
        }
        module.erase_inst(inst);
    }
}

fn address(module: &Module, record: &DebugRecord) -> Option<Value> {
    module.metadata.value(*record.operands.get(ADDRESS)?)
}

/// Its one value, or those of its `DIArgList`.
fn values(module: &Module, record: &DebugRecord) -> Vec<Value> {
    match module.metadata.node(record.operands[0]).filter(|node| node.kind == NodeKind::ArgList) {
        Some(list) => list.references().filter_map(|id| module.metadata.value(id)).collect(),
        None => Vec::from_iter(module.metadata.value(record.operands[0])),
    }
}

fn set_values(module: &mut Module, record: &mut DebugRecord, values: &[Value]) {
    let ids = Vec::from_iter(values.iter().map(|&value| module.metadata.add_value(value)));
    record.operands[0] = match ids[..] {
        [only] if module.metadata.value(record.operands[0]).is_some() => only,
        _ => {
            let fields = ids.into_iter().map(Field::Ref).collect();
            module.metadata.add_node(Node { kind: NodeKind::ArgList, distinct: false, fields }, record.span)
        }
    };
}

/// On failure the record's values are to be given up.
fn salvage_value(
    module: &mut Module,
    layout: &DataLayout,
    record: &mut DebugRecord,
    inst: InstId,
) -> Option<()> {
    let is_value = record.kind != RecordKind::Declare;
    let mut steps = expression::read(module, record.operands[EXPRESSION])?;
    let (mut values, mut more) = (values(module, record), Vec::new());
    for (argument, value) in (0..).zip(&mut values).filter(|(_, value)| **value == inst.into()) {
        let computation = Computation::of(module, layout, inst, expression::argument_count(&steps))?;
        steps = expression::apply_to_argument(&steps, argument, &computation.steps, is_value);
        more.extend(computation.more_values);
        *value = module.operands(inst)[0];
    }
    let steps = expression::fold(steps);
    let length: usize = steps.iter().map(|step: &Step| 1 + step.1.len()).sum();
    let fits = length <= MAX_EXPRESSION_LENGTH
        && (more.is_empty() || is_value && values.len() + more.len() <= MAX_VALUES);
    if fits {
        values.extend(more);
        record.operands[EXPRESSION] = expression::write(module, &steps);
    }
    set_values(module, record, &values);
    fits.then_some(())
}

/// An address that stays as it is turns to poison when the instruction is erased.
fn salvage_address(module: &mut Module, layout: &DataLayout, record: &mut DebugRecord, inst: InstId) {
    if let Some(computation) =
        Computation::of(module, layout, inst, 0).filter(|found| found.more_values.is_empty())
        && let Some(steps) = expression::read(module, record.operands[ADDRESS_EXPRESSION])
    {
        let steps = expression::fold(expression::apply_to_argument(&steps, 0, &computation.steps, false));
        let base = module.operands(inst)[0];
        record.operands[ADDRESS] = module.metadata.add_value(base);
        record.operands[ADDRESS_EXPRESSION] = expression::write(module, &steps);
    }
}
