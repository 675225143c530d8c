//! Many edits of phis, each in logarithmic time, where a search of the entries for each would be quadratic.

use std::collections::{BTreeMap, BTreeSet};

use irpad_ir::{BlockId, InstId, Module, Value};
use rustc_hash::FxHashMap;

/// The module sees the new entries only at [`Self::apply`].
#[derive(Default)]
pub(crate) struct PhiEdits {
    open: BTreeMap<InstId, Entries>,
    /// What took the place of each phi that is gone.
    replaced: FxHashMap<Value, Value>,
}

#[derive(Default)]
pub(crate) struct Entries {
    list: Vec<(Value, BlockId)>,
    positions: BTreeSet<(BlockId, usize)>,
}

impl Entries {
    /// Of the entries for edges from `block`, in order.
    pub fn positions(&self, block: BlockId) -> impl Iterator<Item = usize> {
        self.positions.range((block, 0)..=(block, usize::MAX)).map(|&(_, position)| position)
    }

    pub fn first(&self, block: BlockId) -> Option<usize> {
        self.positions(block).next()
    }

    pub fn value(&self, position: usize) -> Value {
        self.list[position].0
    }

    pub fn push(&mut self, value: Value, block: BlockId) {
        self.positions.insert((block, self.list.len()));
        self.list.push((value, block));
    }

    pub fn set_block(&mut self, position: usize, block: BlockId) {
        self.positions.remove(&(std::mem::replace(&mut self.list[position].1, block), position));
        self.positions.insert((block, position));
    }

    /// The last entry fills the gap, as in LLVM.
    pub fn remove(&mut self, position: usize) {
        self.positions.remove(&(self.list.swap_remove(position).1, position));
        if let Some(&(_, moved)) = self.list.get(position) {
            self.positions.remove(&(moved, self.list.len()));
            self.positions.insert((moved, position));
        }
    }

    /// Keeps the first `kept` entries for edges from `block`.
    pub fn remove_all_but(&mut self, kept: usize, block: BlockId) {
        Vec::from_iter(self.positions(block).skip(kept))
            .into_iter()
            .rev()
            .for_each(|position| self.remove(position));
    }

    pub fn remove_first(&mut self, block: BlockId) {
        self.first(block).into_iter().for_each(|position| self.remove(position));
    }
}

impl PhiEdits {
    /// Edits each phi of a block.
    pub fn edit(&mut self, module: &Module, block: BlockId, mut edit: impl FnMut(&mut Entries)) {
        for phi in module.phis(block) {
            edit(self.open.entry(phi).or_insert_with(|| {
                let mut entries = Entries::default();
                module.incoming(phi).for_each(|(value, from)| entries.push(value, from));
                entries
            }));
        }
    }

    /// A phi's entries as they are by now.
    pub fn incoming(&self, module: &Module, phi: InstId) -> impl Iterator<Item = (Value, BlockId)> {
        let edited = self
            .open
            .get(&phi)
            .map(|entries| entries.list.iter().map(|&(value, from)| (self.current(value), from)));
        let unedited = edited.is_none().then(|| module.incoming(phi));
        edited.into_iter().flatten().chain(unedited.into_iter().flatten())
    }

    /// Forgets one edge. A phi that is left with one value gives way to it.
    pub fn remove_edge(&mut self, module: &mut Module, from: BlockId, to: BlockId) {
        self.edit(module, to, |entries| entries.remove_first(from));
        for phi in Vec::from_iter(module.phis(to)) {
            let values = self.open[&phi].list.iter().map(|&(value, _)| self.current(value));
            let mut others = values.filter(|&value| value != phi.into());
            let first = others.next();
            if others.all(move |value| Some(value) == first) {
                let value = first.unwrap_or_else(|| module.poison(module[phi].ty));
                module.replace_all_uses(phi.into(), value);
                module.erase_inst(phi);
                self.open.remove(&phi);
                self.replaced.insert(phi.into(), value);
            }
        }
    }

    fn current(&self, mut value: Value) -> Value {
        while let Some(&next) = self.replaced.get(&value) {
            value = next;
        }
        value
    }

    pub fn apply(self, module: &mut Module) {
        for (&phi, entries) in &self.open {
            module.set_incoming(phi, entries.list.iter().map(|&(value, block)| (self.current(value), block)));
        }
    }
}
