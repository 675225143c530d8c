//! SSA form: each use sees its definition, and each `phi` has a value for each edge.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Check, Fault, Verifier};
use crate::{BlockId, Constant, InstId, Op, TypeId, Use, Value};

/// Finding a path takes a walk through the function, so only the first faults get one.
const EXPLAINED_FAULTS: usize = 20;
/// How many blocks of a long path are shown at each end.
const PATH_ENDS: usize = 4;

impl Verifier<'_> {
    pub(super) fn operands(&mut self, inst: InstId, block: BlockId) -> Check {
        let module = self.module;
        let yields_metadata = module[inst].ty == TypeId::METADATA && module[inst].op.as_call().is_none();
        ensure!(!yields_metadata, "Invalid use of metadata!");
        ensure!(
            module[inst].ty == TypeId::VOID || self.types.is_first_class(module[inst].ty),
            "Instruction returns a non-scalar type!"
        );
        for (index, &operand) in module.operands(inst).iter().enumerate() {
            let edge = Use { user: inst, index };
            let is_foreign = || module.function_of(operand) != Some(self.current());
            match operand {
                Value::Inst(definition) if module[definition].block() == Some(block) => {
                    if !self.visited_insts.contains(definition) || matches!(module[inst].op, Op::Phi) {
                        self.dominates_use(definition, edge, block)?;
                    }
                }
                Value::Inst(definition) => {
                    ensure!(!is_foreign(), "Referring to an instruction in another function!");
                    self.dominates_use(definition, edge, block)?;
                }
                Value::Arg(_) => ensure!(!is_foreign(), "Referring to an argument in another function!"),
                Value::Block(_) => ensure!(!is_foreign(), "Referring to a basic block in another function!"),
                Value::Global(global) if self.is_reserved(global) => self.use_of_intrinsic(global, edge)?,
                Value::Const(id) => {
                    let is_assembly = matches!(module[id], Constant::InlineAsm(_));
                    ensure!(
                        !is_assembly || self.module.is_callee(edge),
                        "Cannot take the address of an inline asm!"
                    );
                    let is_first_class = self.types.is_first_class(module.type_of(operand));
                    ensure!(is_first_class, "Instruction operands must be first-class values!");
                    if !self.visited_constants.contains(id) {
                        self.constant(operand)?;
                    }
                }
                Value::Global(_) | Value::Metadata(_) => {}
            }
        }
        Ok(())
    }

    /// For any use but a plain one below its definition in the same block.
    fn dominates_use(&self, definition: InstId, Use { user, index }: Use, block: BlockId) -> Check {
        let module = self.module;
        let Some(home) = module[definition].block() else { return Ok(()) };
        // A phi reads its operand at the end of the block that the edge leaves.
        let edge_source = matches!(module[user].op, Op::Phi).then(|| module.operands(user).get(index + 1));
        let edge_source = edge_source.flatten().and_then(|source| source.as_block());
        let place = edge_source.unwrap_or(block);
        let dominated = match self.invoke_targets(definition) {
            Some((normal, unwind)) => {
                normal == unwind
                    || edge_source == Some(home) && block == normal
                    || self.dominators().edge_dominates(home, normal, place)
            }
            None if place == home => edge_source.is_some() || !self.dominators().graph.is_reachable(block),
            None => self.dominators().dominates(home, place),
        };
        if dominated {
            return Ok(());
        }
        ensure!(definition != user || edge_source.is_some(), "Only PHI nodes may reference their own value!");
        let name = self.local_name(definition);
        let fault = fault!("Instruction does not dominate all uses!");
        Err(self.explain_path(fault, definition, place, edge_source.map(|_| block)).note_at(
            self.span(definition),
            match self.invoke_targets(definition) {
                Some((normal, _)) => {
                    format!("{name} is defined only on the edge to {}", self.local_name(normal))
                }
                None if place == home => format!("{name} is defined here, later in the same block"),
                None => format!("{name} is defined here, in {}", self.local_name(home)),
            },
        ))
    }

    fn explain_path(&self, fault: Fault, definition: InstId, place: BlockId, phi: Option<BlockId>) -> Fault {
        if self.faults.len() >= EXPLAINED_FAULTS {
            return fault;
        }
        let mut path = self.path_avoiding(definition, place);
        path.extend(phi);
        if path.len() < 2 {
            return fault;
        }
        let mut names: Vec<_> = path.into_iter().map(|block| self.local_name(block)).collect();
        if names.len() > 2 * PATH_ENDS + 1 {
            names.splice(PATH_ENDS..names.len() - PATH_ENDS, ["...".into()]);
        }
        let name = self.local_name(definition);
        fault.note(format!("the path {} reaches this use without defining {name}", names.join(" -> ")))
    }

    /// A shortest path from the entry to `goal` on which `definition` gives no value.
    fn path_avoiding(&self, definition: InstId, goal: BlockId) -> Vec<BlockId> {
        let (home, entry) = (self.module[definition].block(), self.caller().blocks[0]);
        let unwind = self.invoke_targets(definition).map(|(_, unwind)| unwind);
        let mut came_from = FxHashMap::from_iter([(entry, None)]);
        let mut pending = VecDeque::from([entry]);
        while let Some(block) = pending.pop_front().filter(|&block| block != goal) {
            for next in
                self.module.successors(block).filter(|&next| Some(block) != home || Some(next) == unwind)
            {
                came_from.entry(next).or_insert_with(|| {
                    pending.push_back(next);
                    Some(block)
                });
            }
        }
        let mut path: Vec<_> = std::iter::successors(Some(goal), |block| *came_from.get(block)?).collect();
        path.reverse();
        path
    }

    pub(super) fn phis_match_predecessors(&self, block: BlockId) -> Check {
        let module = self.module;
        let mut phis =
            module.block_insts(block).take_while(|&inst| matches!(module[inst].op, Op::Phi)).peekable();
        if phis.peek().is_none() {
            return Ok(());
        }
        let mut predecessors: SmallVec<[_; 8]> = module.predecessors(block).collect();
        predecessors.sort_unstable();
        phis.try_for_each(|phi| {
            self.phi_entries(phi, &predecessors).map_err(|fault| fault.at(self.span(phi)))
        })
    }

    fn phi_entries(&self, phi: InstId, predecessors: &[BlockId]) -> Check {
        let mut entries: SmallVec<[_; 8]> =
            self.module.incoming(phi).map(|(value, from)| (from, value)).collect();
        entries.sort_unstable();
        let clash = entries.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1);
        let fault = if entries.len() != predecessors.len() {
            fault!("PHINode should have one entry for each predecessor of its parent basic block!")
        } else if let Some(pair) = clash {
            let fault = fault!(
                "PHI node has multiple entries for the same basic block with different incoming values!"
            );
            return Err(fault.note(format!("the entries for {} differ", self.local_name(pair[0].0))));
        } else if !entries.iter().map(|entry| &entry.0).eq(predecessors) {
            fault!("PHI node entries do not match predecessors!")
        } else {
            return Ok(());
        };
        let sources: Vec<_> = entries.iter().map(|entry| entry.0).collect();
        Err(self.explain_entries(fault, &sources, predecessors))
    }

    /// Names the first block that has more edges than entries, and the first that has fewer. Both lists are
    /// sorted.
    fn explain_entries(&self, mut fault: Fault, entries: &[BlockId], edges: &[BlockId]) -> Fault {
        let count = |list: &[BlockId], block| {
            list.partition_point(|&other| other <= block) - list.partition_point(|&other| other < block)
        };
        for (more, fewer) in [(edges, entries), (entries, edges)] {
            let Some(&block) = more.iter().find(|&&block| count(more, block) > count(fewer, block)) else {
                continue;
            };
            let name = self.local_name(block);
            let note = match (count(edges, block), count(entries, block)) {
                (0, _) => format!("{name} has an entry, but does not branch to the phi's block"),
                (_, 0) => format!("{name} branches to the phi's block, but has no entry"),
                (edges, entries) => format!("{name} needs an entry for each edge: {edges}, not {entries}"),
            };
            fault = fault.note_at(
                self.module.terminator(block).map_or(self.span(block), |jump| self.span(jump)),
                note,
            );
        }
        fault
    }
}
