//! Function bodies: arguments, blocks, and the order of instructions.

use irpad_source::Span;
use thin_vec::ThinVec;

use crate::{
    ArgId, Attachments, BlockId, Flags, GlobalId, Inst, InstId, Module, Name, Op, Origin, TypeId, Use, Value,
};

#[derive(Clone, Debug)]
pub struct Argument {
    pub ty: TypeId,
    pub function: GlobalId,
    pub index: u32,
    pub span: Span,
    pub(crate) name: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub function: GlobalId,
    /// Its label, or where that would stand.
    pub span: Span,
    pub(crate) name: Option<Name>,
    first: Option<InstId>,
    last: Option<InstId>,
}

impl Block {
    pub fn first(&self) -> Option<InstId> {
        self.first
    }

    pub fn last(&self) -> Option<InstId> {
        self.last
    }
}

impl Module {
    /// An argument that is not yet in its function's list.
    pub fn new_argument(&mut self, function: GlobalId, index: usize, ty: TypeId, span: Span) -> ArgId {
        self.arguments.push(Argument { ty, function, index: index as u32, span, name: None })
    }

    /// A block that is not yet in its function's list.
    pub fn new_block(&mut self, function: GlobalId, span: Span) -> BlockId {
        self.blocks.push(Block { function, span, name: None, first: None, last: None })
    }

    /// An instruction that is not yet in a block. It already counts as a user of its operands.
    pub fn new_inst(&mut self, op: Op, ty: TypeId, operands: &[Value], origin: Origin) -> InstId {
        let operands = self.uses.add(self.insts.next_key(), operands);
        let origin = self.pack_origin(origin);
        self.insts.push(Inst {
            op,
            ty,
            flags: Flags::empty(),
            origin,
            attachments: Attachments::default(),
            records: ThinVec::new(),
            name: None.into(),
            operands,
            block: None.into(),
            previous: None.into(),
            next: None.into(),
        })
    }

    /// Makes room for more instructions at once. Room that stays unused costs no memory, and growing copies all.
    pub fn reserve_insts(&mut self, count: usize) {
        self.insts.reserve(count);
        self.uses.reserve(count * 4);
    }

    pub fn append_inst(&mut self, block: BlockId, inst: InstId) {
        self[inst].block = block.into();
        self.join(block, self[block].last, Some(inst));
        self.join(block, Some(inst), None);
    }

    /// Inserts before all else in a block, debug records included.
    pub fn prepend_inst(&mut self, block: BlockId, inst: InstId) {
        self[inst].block = block.into();
        self.join(block, Some(inst), self[block].first);
        self.join(block, None, Some(inst));
    }

    /// Inserts between `next` and the debug records before it, as LLVM does.
    pub fn insert_before(&mut self, next: InstId, inst: InstId) {
        let block = self[next].block().expect("an instruction in a block");
        self[inst].block = block.into();
        self.join(block, self[next].previous(), Some(inst));
        self.join(block, Some(inst), Some(next));
        self.move_records(next, inst);
    }

    /// Inserts before the debug records of what follows `previous`.
    pub fn insert_after(&mut self, previous: InstId, inst: InstId) {
        let block = self[previous].block().expect("an instruction in a block");
        self[inst].block = block.into();
        self.join(block, Some(inst), self[previous].next());
        self.join(block, Some(previous), Some(inst));
    }

    /// Moves an instruction within its function. Its debug records stay where they are.
    pub fn move_before(&mut self, next: InstId, inst: InstId) {
        self.unlink(inst);
        self.insert_before(next, inst);
    }

    fn unlink(&mut self, inst: InstId) {
        let next = self[inst].block().and(self[inst].next());
        self.detach_inst(inst);
        if let Some(next) = next {
            self.move_records(inst, next);
        }
    }

    /// Takes an instruction out for good. Its id stays readable, for the origins that name it.
    pub fn erase_inst(&mut self, inst: InstId) {
        if self[inst].block.is_none() {
            return;
        }
        let Inst { operands, ty, .. } = self[inst];
        self.clear_name(inst.into());
        self.uses.release(operands);
        self.unlink(inst);
        if self.metadata.refers_to(inst.into()) {
            let poison = self.poison(ty);
            self.metadata.replace_value(inst.into(), poison);
        }
    }

    /// Takes an instruction out, with its name, uses and debug records, to be put elsewhere in its function.
    pub fn detach_inst(&mut self, inst: InstId) {
        if let Some(block) = self[inst].block.take() {
            self.join(block, self[inst].previous(), self[inst].next());
        }
    }

    fn join(&mut self, block: BlockId, first: Option<InstId>, second: Option<InstId>) {
        match first {
            Some(first) => self[first].next = second.into(),
            None => self[block].first = second,
        }
        match second {
            Some(second) => self[second].previous = first.into(),
            None => self[block].last = first,
        }
    }

    /// Puts the records of `from` before those of `to`.
    fn move_records(&mut self, from: InstId, to: InstId) {
        if !self[from].records.is_empty() {
            let mut records = std::mem::take(&mut self[from].records);
            records.append(&mut self[to].records);
            self[to].records = records;
        }
    }

    pub fn block_insts(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self[block].first, |&inst| self[inst].next())
    }

    pub fn function_insts(&self, function: GlobalId) -> impl Iterator<Item = InstId> {
        self.function(function).blocks.iter().flat_map(|&block| self.block_insts(block))
    }

    /// Arguments, then each block and its instructions: the order in which they are numbered.
    pub fn locals(&self, function: GlobalId) -> impl Iterator<Item = Value> {
        let function = self.function(function);
        let with_insts =
            |&block| std::iter::once(Value::Block(block)).chain(self.block_insts(block).map(Value::Inst));
        function
            .arguments
            .iter()
            .map(|&argument| argument.into())
            .chain(function.blocks.iter().flat_map(with_insts))
    }

    /// The function that holds an instruction, an argument or a block.
    pub fn function_of(&self, value: Value) -> Option<GlobalId> {
        match value {
            Value::Inst(inst) => self[inst].block().map(|block| self[block].function),
            Value::Arg(argument) => Some(self[argument].function),
            Value::Block(block) => Some(self[block].function),
            _ => None,
        }
    }

    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self[block].last.filter(|&inst| self[inst].op.is_terminator())
    }

    /// One for each edge, in the terminator's order.
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let operands = self.terminator(block).map_or(&[][..], |inst| {
            &self.operands(inst)[self[inst].op.as_call().map_or(0, |call| call.data_operand_count())..]
        });
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// One for each edge, in use-list order.
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let users = self.uses(block.into()).map(|edge| &self[edge.user]);
        users.filter(|user| user.op.is_terminator()).filter_map(Inst::block)
    }

    /// Leads all edges from `from` to `old` to `new` instead. Phis are not told.
    pub fn redirect_edge(&mut self, from: BlockId, old: BlockId, new: BlockId) {
        let Some(jump) = self.terminator(from).filter(|_| old != new) else { return };
        for index in 0..self.operands(jump).len() {
            if self.operands(jump)[index] == old.into() {
                self.set_operand(jump, index, new.into());
            }
        }
    }

    pub fn argument_has(&self, argument: ArgId, kind: crate::AttrKind) -> bool {
        let Argument { function, index, .. } = self[argument];
        self.attributes.has(self.function(function).attributes.param(index as usize), kind)
    }

    /// Whether a call, or the function that it calls, gives this attribute to an argument.
    pub fn call_argument_has(&self, call: InstId, index: usize, kind: crate::AttrKind) -> bool {
        self.call_attributes(call).any(|list| self.attributes.has(list.param(index), kind))
    }

    /// A call's own, then those of the function that it calls. Empty for an instruction that is no call.
    pub fn call_attributes(&self, call: InstId) -> impl Iterator<Item = &crate::AttrList> {
        let of_callee = self.called_function(call).map(|callee| &self.function(callee).attributes);
        self[call].op.as_call().map(|call| &call.attributes).into_iter().chain(of_callee)
    }

    /// A `phi`'s values, each with the block that it comes from.
    pub fn incoming(&self, phi: InstId) -> impl Iterator<Item = (Value, BlockId)> {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    /// The arguments of a `call`, `invoke` or `callbr`; none for other instructions.
    pub fn call_args(&self, inst: InstId) -> &[Value] {
        &self.operands(inst)[..self[inst].op.as_call().map_or(0, |call| call.arg_count as usize)]
    }

    pub fn callee(&self, inst: InstId) -> Option<Value> {
        self[inst].op.as_call().and(self.operands(inst).last().copied())
    }

    /// Whether it is the use by which a call names its callee.
    pub fn is_callee(&self, Use { user, index }: Use) -> bool {
        self[user].op.as_call().is_some() && index + 1 == self.operands(user).len()
    }

    /// The function that is called directly, and with its own signature.
    pub fn called_function(&self, inst: InstId) -> Option<GlobalId> {
        let callee = self.callee(inst)?.as_global()?;
        let matches = self[callee].value_type == self[inst].op.as_call()?.signature;
        (matches && self[callee].as_function().is_some()).then_some(callee)
    }
}
