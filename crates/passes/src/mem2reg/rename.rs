//! The depth-first walk that knows what each slot holds, and so removes its loads and stores.

use irpad_ir::{BlockId, Flags, InstId, MdKind, MetadataId, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Promotion, slots};
use crate::debug::locations;

#[derive(Clone, Copy)]
struct Content {
    value: Value,
    /// Of the last store.
    location: Option<MetadataId>,
}

/// What each slot holds, with a log to go back by when the walk does.
struct Contents {
    now: FxHashMap<InstId, Content>,
    log: Vec<(InstId, Content)>,
}

impl Contents {
    fn set(&mut self, slot: InstId, content: Content) {
        self.log.extend(self.now.insert(slot, content).map(|old| (slot, old)));
    }

    fn rewind(&mut self, length: usize) {
        self.now.extend(self.log.drain(length..).rev());
    }
}

struct NewPhi {
    inst: InstId,
    slot: InstId,
    incoming: Vec<(Value, BlockId)>,
}

/// All edges from one block to another, and the length of the log at the end of the first.
struct Step {
    from: BlockId,
    to: BlockId,
    edges: usize,
    log_length: usize,
}

impl Promotion<'_> {
    pub(super) fn rename(&mut self, slots: &[InstId], phis: &[(InstId, InstId)]) {
        let mut contents = Contents { now: FxHashMap::default(), log: Vec::new() };
        for &slot in slots {
            let value = self.module.undef(slots::content_type(self.module, slot));
            contents.set(slot, Content { value, location: None });
        }
        let mut phis_in = FxHashMap::<_, Vec<_>>::default();
        for &(inst, slot) in phis.iter().rev() {
            phis_in.entry(self.block(inst)).or_default().push(NewPhi { inst, slot, incoming: Vec::new() });
        }
        let entry = self.module.function(self.function).blocks[0];
        let mut pending = vec![Step { from: entry, to: entry, edges: 0, log_length: 0 }];
        let mut visited = FxHashSet::default();
        while let Some(step) = pending.pop() {
            contents.rewind(step.log_length);
            for phi in phis_in.get_mut(&step.to).into_iter().flatten() {
                self.enter_phi(phi, &step, &mut contents);
            }
            if visited.insert(step.to) {
                self.rename_in(step.to, &mut contents);
                pending.extend(self.steps_from(step.to, contents.log.len()));
            }
        }
        for &(phi, _) in phis.iter().rev() {
            for phi in phis_in.remove(&self.block(phi)).unwrap_or_default() {
                self.module.add_incoming(phi.inst, phi.incoming);
            }
        }
    }

    /// The last edge first, so that the walk takes them in order. Repeated edges count where the last one stands.
    fn steps_from(&self, from: BlockId, log_length: usize) -> Vec<Step> {
        let (mut steps, mut known) = (Vec::new(), FxHashMap::default());
        for to in Vec::from_iter(self.module.successors(from)).into_iter().rev() {
            let index = *known.entry(to).or_insert_with(|| {
                steps.push(Step { from, to, edges: 0, log_length });
                steps.len() - 1
            });
            steps[index].edges += 1;
        }
        steps
    }

    fn enter_phi(&mut self, phi: &mut NewPhi, step: &Step, contents: &mut Contents) {
        let content = contents.now[&phi.slot];
        let location = if phi.incoming.is_empty() {
            self.variables.describe_phi(self.module, phi.slot, phi.inst);
            self.inherit_flags(phi.inst);
            content.location
        } else {
            let both = self.module[phi.inst].attachments.get(MdKind::DBG).zip(content.location);
            both.map(|(old, new)| locations::merge(self.module, old, new))
        };
        match location {
            Some(location) => self.module[phi.inst].attachments.set(MdKind::DBG, location),
            None => self.module[phi.inst].attachments.remove(MdKind::DBG),
        }
        phi.incoming.extend(std::iter::repeat_n((content.value, step.from), step.edges));
        contents.set(phi.slot, Content { value: phi.inst.into(), ..content });
    }

    fn inherit_flags(&mut self, phi: InstId) {
        let attributes = self.module.function(self.function).attributes.function;
        if self.module.attributes.string(attributes, "no-signed-zeros-fp-math") == Some(b"true")
            && self.module.types.takes_fast_math(self.module[phi].ty)
        {
            self.module[phi].flags |= Flags::NSZ;
        }
    }

    fn rename_in(&mut self, block: BlockId, contents: &mut Contents) {
        for inst in Vec::from_iter(self.module.block_insts(block)) {
            match (&self.module[inst].op, self.module.operands(inst)) {
                (Op::Load { .. }, [Value::Inst(slot)]) if contents.now.contains_key(slot) => {
                    self.replace_load(inst, contents.now[slot].value);
                }
                (Op::Store { .. }, &[value, Value::Inst(slot)]) if contents.now.contains_key(&slot) => {
                    contents.set(
                        slot,
                        Content { value, location: self.module[inst].attachments.get(MdKind::DBG) },
                    );
                    self.remove_store(slot, inst);
                }
                _ => {}
            }
        }
    }
}
