//! The numbers that LLVM gives to whatever has no name.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use irpad_ir::{
    ArgId, AttrSet, BlockId, GlobalId, InstId, MetadataId, Module, NamedStructId, Type, TypeId, Value,
};

#[derive(Default)]
pub struct Slots {
    pub structs: SecondaryMap<NamedStructId, u32>,
    /// In the order of their numbers.
    pub groups: IndexSet<AttrSet, rustc_hash::FxBuildHasher>,
    /// In the order of their numbers.
    pub nodes: Vec<MetadataId>,
    node_numbers: SecondaryMap<MetadataId, Option<u32>>,
    globals: SecondaryMap<GlobalId, Option<u32>>,
    arguments: SecondaryMap<ArgId, Option<u32>>,
    blocks: SecondaryMap<BlockId, Option<u32>>,
    insts: SecondaryMap<InstId, Option<u32>>,
}

/// How many attribute groups and nodes have numbers.
#[derive(Clone, Copy)]
pub struct Watermark(usize, usize);

impl Slots {
    pub fn new(module: &Module, structs: &[TypeId]) -> Self {
        let mut slots = Self::outside_functions(module, structs);
        module.functions().for_each(|function| slots.add_function(module, function));
        slots
    }

    pub fn outside_functions(module: &Module, structs: &[TypeId]) -> Self {
        let mut slots = Self::default();
        // Those without a name come first.
        for (number, &ty) in structs.iter().enumerate() {
            if let Type::Named(id) = module.types[ty] {
                slots.structs[id] = number as u32;
            }
        }
        let data = module.variables().chain(module.aliases()).chain(module.ifuncs());
        slots.number(module, data.clone().chain(module.functions()).map(Value::from));
        for global in data {
            slots.add_nodes(module, module[global].attachments.iter().map(|(_, node)| node));
            slots.add_group(
                module[global].as_variable().map_or(AttrSet::EMPTY, |variable| variable.attributes),
            );
        }
        slots.add_nodes(module, module.metadata.named.values().flat_map(|named| named.nodes.iter().copied()));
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
            Value::Inst(id) => self.insts[id],
            Value::Arg(id) => self.arguments[id],
            Value::Block(id) => self.blocks[id],
            Value::Global(id) => self.globals[id],
            Value::Const(_) | Value::Metadata(_) => None,
        }
    }

    pub fn of_node(&self, id: MetadataId) -> Option<u32> {
        self.node_numbers[id]
    }

    fn number(&mut self, module: &Module, values: impl Iterator<Item = Value>) {
        let unnamed =
            values.filter(|&value| module.name(value).is_none() && module.type_of(value) != TypeId::VOID);
        for (number, value) in (0..).map(Some).zip(unnamed) {
            match value {
                Value::Inst(id) => self.insts[id] = number,
                Value::Arg(id) => self.arguments[id] = number,
                Value::Block(id) => self.blocks[id] = number,
                Value::Global(id) => self.globals[id] = number,
                Value::Const(_) | Value::Metadata(_) => {}
            }
        }
    }

    pub fn add_function(&mut self, module: &Module, id: GlobalId) {
        let function = module.function(id);
        let with_insts =
            |&block: &BlockId| [block.into()].into_iter().chain(module.block_insts(block).map(Value::from));
        let arguments = function.arguments.iter().map(|&argument| argument.into());
        self.number(module, arguments.chain(function.blocks.iter().flat_map(with_insts)));

        self.add_nodes(module, module[id].attachments.iter().map(|(_, node)| node));
        for id in module.function_insts(id) {
            let inst = &module[id];
            for record in &inst.records {
                self.add_nodes(module, record.operands.iter().copied().chain(record.location));
            }
            if let Some(call) = inst.op.as_call() {
                self.add_group(call.attributes.function);
            }
            self.add_nodes(module, module.operands(id).iter().filter_map(|operand| operand.as_metadata()));
            self.add_nodes(module, inst.attachments.iter().map(|(_, node)| node));
        }
    }

    fn add_group(&mut self, set: AttrSet) {
        if !set.is_empty() {
            self.groups.insert(set);
        }
    }

    /// Depth first, each node before those that it refers to.
    fn add_nodes(&mut self, module: &Module, roots: impl Iterator<Item = MetadataId>) {
        let mut pending = smallvec::SmallVec::<[MetadataId; 16]>::new();
        for root in roots {
            pending.push(root);
            while let Some(id) = pending.pop() {
                let node = module.metadata.node(id).filter(|node| !node.kind.is_inline());
                if let (Some(node), None) = (node, self.node_numbers[id]) {
                    self.node_numbers[id] = Some(self.nodes.len() as u32);
                    self.nodes.push(id);
                    pending.extend(node.references().rev());
                }
            }
        }
    }
}
