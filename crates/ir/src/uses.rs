//! Operands, and for each value the list of places that use it.
//!
//! As in LLVM, a new use goes to the front of its list. That order shows in the output: it decides `; preds =`
//! comments, and which call a pass meets first. Uses by constants and initializers are not listed.

use cranelift_entity::SecondaryMap;

use crate::{ArgId, BlockId, GlobalId, InstId, Module, Value};

/// Operand number `index` of `user`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub user: InstId,
    pub index: usize,
}

/// An instruction's run of slots.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Operands {
    start: u32,
    len: u32,
}

impl Operands {
    fn slots(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    user: InstId,
    previous: u32,
    next: u32,
}

/// One slot for each operand in the module. The slots that hold one value are linked in a list.
#[derive(Clone)]
pub(crate) struct Uses {
    values: Vec<Value>,
    links: Vec<Link>,
    inst_heads: SecondaryMap<InstId, u32>,
    arg_heads: SecondaryMap<ArgId, u32>,
    block_heads: SecondaryMap<BlockId, u32>,
    global_heads: SecondaryMap<GlobalId, u32>,
}

impl Default for Uses {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            links: Vec::new(),
            inst_heads: SecondaryMap::with_default(END),
            arg_heads: SecondaryMap::with_default(END),
            block_heads: SecondaryMap::with_default(END),
            global_heads: SecondaryMap::with_default(END),
        }
    }
}

impl Uses {
    fn head(&self, value: Value) -> u32 {
        match value {
            Value::Inst(id) => self.inst_heads[id],
            Value::Arg(id) => self.arg_heads[id],
            Value::Block(id) => self.block_heads[id],
            Value::Global(id) => self.global_heads[id],
            Value::Const(_) | Value::Metadata(_) => END,
        }
    }

    /// Returns the old head.
    #[inline]
    fn replace_head(&mut self, value: Value, slot: u32) -> u32 {
        let head = match value {
            Value::Inst(id) => &mut self.inst_heads[id],
            Value::Arg(id) => &mut self.arg_heads[id],
            Value::Block(id) => &mut self.block_heads[id],
            Value::Global(id) => &mut self.global_heads[id],
            Value::Const(_) | Value::Metadata(_) => return END,
        };
        std::mem::replace(head, slot)
    }

    /// Puts `slot` at the front of the list of `value`, and returns its link.
    #[inline]
    fn link(&mut self, slot: usize, user: InstId, value: Value) -> Link {
        let next = self.replace_head(value, slot as u32);
        if next != END {
            self.links[next as usize].previous = slot as u32;
        }
        Link { user, previous: END, next }
    }

    #[inline]
    fn unlink(&mut self, slot: usize) {
        let Link { previous, next, .. } = self.links[slot];
        match previous {
            END => _ = self.replace_head(self.values[slot], next),
            _ => self.links[previous as usize].next = next,
        }
        if next != END {
            self.links[next as usize].previous = previous;
        }
    }

    fn set(&mut self, slot: usize, value: Value) {
        self.unlink(slot);
        self.values[slot] = value;
        self.links[slot] = self.link(slot, self.links[slot].user, value);
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        self.values.reserve(count);
        self.links.reserve(count);
    }

    pub(crate) fn add(&mut self, user: InstId, values: &[Value]) -> Operands {
        let operands = Operands { start: self.values.len() as u32, len: values.len() as u32 };
        for &value in values {
            let link = self.link(self.values.len(), user, value);
            self.values.push(value);
            self.links.push(link);
        }
        operands
    }

    /// The slots that follow a run, and name its instruction as their user, are room for it to grow in.
    fn push(&mut self, user: InstId, mut operands: Operands, value: Value) -> Operands {
        if self.links.get(operands.slots().end).is_some_and(|link| link.user != user) {
            let values = self.values[operands.slots()].to_vec();
            self.release(operands);
            operands = self.add(user, &values);
        }
        let slot = operands.slots().end;
        if slot == self.values.len() {
            let end = slot + 1 + operands.len as usize / 2;
            self.values.resize(end, value);
            self.links.resize(end, Link { user, previous: END, next: END });
        }
        self.values[slot] = value;
        self.links[slot] = self.link(slot, user, value);
        Operands { len: operands.len + 1, ..operands }
    }

    pub(crate) fn release(&mut self, operands: Operands) {
        operands.slots().for_each(|slot| self.unlink(slot));
    }

    /// Rewrites operands that are metadata, which has no use lists.
    pub(crate) fn metadata_operands(&mut self) -> impl Iterator<Item = &mut crate::MetadataId> {
        self.values
            .iter_mut()
            .filter_map(|value| if let Value::Metadata(id) = value { Some(id) } else { None })
    }
}

impl Module {
    /// An erased instruction still shows the operands that it had.
    #[inline]
    pub fn operands(&self, inst: InstId) -> &[Value] {
        &self.uses.values[self[inst].operands.slots()]
    }

    pub fn set_operand(&mut self, inst: InstId, index: usize, value: Value) {
        let slot = self[inst].operands.slots().nth(index).expect("an operand's index");
        self.uses.set(slot, value);
    }

    /// Replaces all operands, by any number of new ones.
    pub fn set_operands(&mut self, inst: InstId, values: &[Value]) {
        self.uses.release(self[inst].operands);
        self[inst].operands = self.uses.add(inst, values);
    }

    pub(crate) fn push_operand(&mut self, inst: InstId, value: Value) {
        self[inst].operands = self.uses.push(inst, self[inst].operands, value);
    }

    pub(crate) fn truncate_operands(&mut self, inst: InstId, len: usize) {
        self[inst].operands.slots().skip(len).for_each(|slot| self.uses.unlink(slot));
        self[inst].operands.len = len as u32;
    }

    /// The newest use first.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        let present = |slot| (slot != END).then_some(slot as usize);
        let slots = std::iter::successors(present(self.uses.head(value)), move |&slot| {
            present(self.uses.links[slot].next)
        });
        slots.map(|slot| {
            let user = self.uses.links[slot].user;
            Use { user, index: slot - self[user].operands.start as usize }
        })
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.uses.head(value) != END
    }

    /// Moves the uses one at a time from the front, so they end up reversed, as in LLVM. Metadata follows.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        while old != new && self.is_used(old) {
            self.uses.set(self.uses.head(old) as usize, new);
        }
        self.metadata.replace_value(old, new);
    }

    /// Puts these uses of one value at the front of its list, in this order.
    pub fn reorder_uses(&mut self, order: &[Use]) {
        for &Use { user, index } in order.iter().rev() {
            self.set_operand(user, index, self.operands(user)[index]);
        }
    }
}
