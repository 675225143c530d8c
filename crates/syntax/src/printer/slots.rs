//! The numbers that LLVM gives to whatever has no name.

use cranelift_entity::{EntitySet, SecondaryMap};
use indexmap::IndexSet;
use irpad_ir::{
    ArgId, Attachments, AttrSet, BlockId, Constant, GlobalId, InstId, MetadataId, Module, NamedStructId,
    Type, TypeId, Value,
};

#[derive(Default)]
pub struct Slots {
    pub structs: SecondaryMap<NamedStructId, u32>,
    /// In the order of their numbers.
    pub groups: IndexSet<AttrSet, rustc_hash::FxBuildHasher>,
    /// In the order of their numbers.
    pub nodes: Vec<MetadataId>,
    node_numbers: SecondaryMap<MetadataId, Option<u32>>,
    /// The work list of [`Self::add_node`], kept for its memory.
    pending: Vec<MetadataId>,
    globals: SecondaryMap<GlobalId, Option<u32>>,
    arguments: SecondaryMap<ArgId, Option<u32>>,
    blocks: SecondaryMap<BlockId, Option<u32>>,
    /// One more than the number, which halves the largest of these maps.
    insts: SecondaryMap<InstId, u32>,
}

/// How many attribute groups and nodes have numbers.
#[derive(Clone, Copy)]
pub struct Watermark(usize, usize);

impl Slots {
    /// For all that is outside functions. Each function is added as it is printed, while it is in the cache.
    pub fn new(module: &Module, structs: &[TypeId]) -> Self {
        let mut slots = Self::default();
        // Those without a name come first.
        for (number, &ty) in structs.iter().enumerate() {
            if let Type::Named(id) = module.types[ty] {
                slots.structs[id] = number as u32;
            }
        }
        let data = module.variables().chain(module.aliases()).chain(module.ifuncs());
        let mut next = 0;
        data.clone().chain(module.functions()).for_each(|id| slots.number(module, id.into(), &mut next));
        for global in data {
            slots.add_attachments(module, &module[global].attachments);
            slots.add_group(
                module[global].as_variable().map_or(AttrSet::EMPTY, |variable| variable.attributes),
            );
        }
        for named in module.metadata.named.values() {
            named.nodes.iter().for_each(|&node| slots.add_node(module, node));
        }
        module
            .functions()
            .for_each(|function| slots.add_group(module.function(function).attributes.function));
        slots
    }

    pub fn watermark(&self) -> Watermark {
        Watermark(self.groups.len(), self.nodes.len())
    }

    /// Takes back the numbers given since.
    pub fn rewind(&mut self, Watermark(groups, nodes): Watermark) {
        self.groups.truncate(groups);
        self.nodes.drain(nodes..).for_each(|node| self.node_numbers[node] = None);
    }

    pub fn of_value(&self, value: Value) -> Option<u32> {
        match value {
            Value::Inst(id) => self.insts[id].checked_sub(1),
            Value::Arg(id) => self.arguments[id],
            Value::Block(id) => self.blocks[id],
            Value::Global(id) => self.globals[id],
            Value::Const(_) | Value::Metadata(_) => None,
        }
    }

    pub fn of_node(&self, id: MetadataId) -> Option<u32> {
        self.node_numbers[id]
    }

    fn number(&mut self, module: &Module, value: Value, next: &mut u32) {
        if module.name(value).is_some() || module.type_of(value) == TypeId::VOID {
            return;
        }
        match value {
            Value::Inst(id) => self.insts[id] = *next + 1,
            Value::Arg(id) => self.arguments[id] = Some(*next),
            Value::Block(id) => self.blocks[id] = Some(*next),
            Value::Global(id) => self.globals[id] = Some(*next),
            Value::Const(_) | Value::Metadata(_) => {}
        }
        *next += 1;
    }

    /// A `blockaddress` may be printed before its function.
    pub fn add_addressed_blocks(&mut self, module: &Module) {
        let mut numbered = EntitySet::new();
        for id in module.constant_ids() {
            if let Constant::BlockAddress(block) = module[id]
                && module[module[block].function].as_function().is_some()
                && numbered.insert(module[block].function)
            {
                self.number_locals(module, module[block].function);
            }
        }
    }

    fn number_locals(&mut self, module: &Module, function: GlobalId) {
        let mut next = 0;
        module.locals(function).for_each(|value| self.number(module, value, &mut next));
    }

    pub fn add_function(&mut self, module: &Module, function: GlobalId) {
        self.number_locals(module, function);
        self.add_references(module, function);
    }

    /// The metadata and the attribute groups that a function refers to.
    pub fn add_references(&mut self, module: &Module, function: GlobalId) {
        self.add_attachments(module, &module[function].attachments);
        module.function_insts(function).for_each(|inst| self.add_inst(module, inst));
    }

    fn add_inst(&mut self, module: &Module, id: InstId) {
        let inst = &module[id];
        for record in &inst.records {
            record.operands.iter().chain(&record.location).for_each(|&node| self.add_node(module, node));
        }
        if let Some(call) = inst.op.as_call() {
            self.add_group(call.attributes.function);
        }
        let nodes = module.operands(id).iter().filter_map(|operand| operand.as_metadata());
        nodes.for_each(|node| self.add_node(module, node));
        self.add_attachments(module, &inst.attachments);
    }

    fn add_attachments(&mut self, module: &Module, attachments: &Attachments) {
        attachments.iter().for_each(|(_, node)| self.add_node(module, node));
    }

    fn add_group(&mut self, set: AttrSet) {
        if !set.is_empty() {
            self.groups.insert(set);
        }
    }

    /// Depth first, each node before those that it refers to.
    fn add_node(&mut self, module: &Module, root: MetadataId) {
        self.pending.push(root);
        while let Some(id) = self.pending.pop() {
            if self.node_numbers[id].is_none()
                && let Some(node) = module.metadata.node(id).filter(|node| !node.kind.is_inline())
            {
                self.node_numbers[id] = Some(self.nodes.len() as u32);
                self.nodes.push(id);
                node.references().rev().for_each(|reference| self.pending.push(reference));
            }
        }
    }
}
