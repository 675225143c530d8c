//! Strings the nodes together. The new branches get their conditions later.

use irpad_ir::{BlockId, InstId, MdKind, Op, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Structurizer, made, rule};

#[derive(Default)]
pub(super) struct Wiring {
    /// The node whose way out is still open.
    previous: Option<BlockId>,
    /// The branch that each block lost.
    old_branches: FxHashMap<BlockId, InstId>,
    pub flow_blocks: FxHashSet<BlockId>,
    /// They go to a node if true, and skip it if false.
    pub guards: Vec<InstId>,
    /// They leave a loop if true, and go round it if false.
    pub latches: Vec<InstId>,
}

/// A construct that has begun, and takes in nodes until it ends.
#[derive(Clone, Copy)]
enum Open {
    /// `node`, and what only it leads to, may be skipped in favour of `next`.
    Guard {
        node: BlockId,
        next: BlockId,
        loop_end: Option<BlockId>,
    },
    Loop {
        start: BlockId,
        end: BlockId,
        may_use_exit: bool,
    },
}

impl Structurizer<'_> {
    pub(super) fn wire(&mut self) {
        let (entry, exit) = (self.regions[self.region].entry, self.exit());
        // Other ways lead to an exit that the region does not dominate, so its paths must meet before that.
        let owns_exit = self.tree.dominates(entry, exit);
        let mut open = Vec::new();
        loop {
            let next = self.remaining.last().copied();
            match (open.last().copied(), next) {
                (None, None) => break,
                (None, Some(node)) => self.begin(node, owns_exit, None, &mut open),
                (Some(Open::Guard { node, loop_end, .. }), Some(next))
                    if !loop_end.is_some_and(|end| self.passed.contains(&end))
                        && self.only_leads_to(node, next) =>
                {
                    self.begin(next, false, loop_end, &mut open)
                }
                (Some(Open::Loop { end, .. }), Some(next)) if !self.passed.contains(&end) => {
                    self.begin(next, false, Some(end), &mut open)
                }
                (Some(construct), _) => {
                    open.pop();
                    self.end(construct);
                }
            }
        }
        self.lead_previous_to(exit, owns_exit);
    }

    fn begin(
        &mut self,
        node: BlockId,
        mut may_use_exit: bool,
        mut loop_end: Option<BlockId>,
        open: &mut Vec<Open>,
    ) {
        if let Some(&end) = self.predicates.loop_ends.get(&node) {
            let start = match self.wiring.previous.filter(|_| !self.always_runs(node)) {
                Some(previous) => self.guard_loop(previous, node),
                None => node,
            };
            open.push(Open::Loop { start, end, may_use_exit });
            (may_use_exit, loop_end) = (false, Some(end));
        }
        self.remaining.pop();
        match self.wiring.previous.filter(|_| !self.always_runs(node)) {
            Some(previous) => {
                let flow = self.open_end(previous, false);
                let next = self.block_after(flow, may_use_exit);
                let guard = self.branch(flow, [node, next], rule::FLOW);
                self.wiring.guards.push(guard);
                self.add_edge(flow, node);
                self.tree.set_parent(node, flow);
                open.push(Open::Guard { node, next, loop_end });
            }
            None => self.lead_previous_to(node, true),
        }
        self.passed.insert(node);
        self.wiring.previous = Some(node);
    }

    /// LLVM starts the loop at a block before the header, and then asks the wrong edges for the latch's condition.
    fn guard_loop(&mut self, previous: BlockId, header: BlockId) -> BlockId {
        let note = "LLVM's back end gives each loop a single exit first, with unify-loop-exits";
        self.warn(header, "LLVM 22's structurizecfg loses the edges back to this loop's header", note);
        self.open_end(previous, true)
    }

    fn end(&mut self, construct: Open) {
        let next = match construct {
            Open::Guard { next, .. } => {
                self.lead_previous_to(next, false);
                next
            }
            Open::Loop { start, may_use_exit, .. } => {
                let previous = self.wiring.previous.expect("the loop's last node");
                let end = self.open_end(previous, false);
                let next = self.block_after(end, may_use_exit);
                let latch = self.branch(end, [next, start], rule::LOOP);
                self.wiring.latches.push(latch);
                self.add_edge(end, start);
                next
            }
        };
        self.wiring.previous = (next != self.exit()).then_some(next);
    }

    /// Whether every way to `next` passes `node`.
    fn only_leads_to(&self, node: BlockId, next: BlockId) -> bool {
        let mut sources = self.predicates.forward.get(&next).into_iter().flat_map(|edges| edges.keys());
        sources.all(|&source| self.tree.dominates(node, source))
    }

    /// Whether it is sure to run once the previous node has.
    fn always_runs(&self, node: BlockId) -> bool {
        let edges = || self.predicates.forward.get(&node).into_iter().flatten();
        let has_run =
            |source| self.wiring.previous.is_some_and(|previous| self.tree.dominates(source, previous));
        edges().all(|(_, predicate)| self.module.as_u64(predicate.value) == Some(1))
            && edges().any(|(&source, _)| has_run(source))
    }

    /// A block without a terminator that comes after `previous`: that itself, if it will do.
    fn open_end(&mut self, previous: BlockId, must_be_empty: bool) -> BlockId {
        if self.inner(previous).is_none() {
            self.cut(previous);
            let is_empty = self.module.block_insts(previous).all(|inst| self.module[inst].op == Op::Phi);
            if is_empty || !must_be_empty {
                return previous;
            }
            // LLVM forgets the location here.
            let old = self.wiring.old_branches.get(&previous);
            old.inspect(|&&old| self.module[old].attachments.remove(MdKind::DBG));
        }
        let flow = self.new_flow(previous);
        self.lead_previous_to(flow, true);
        self.wiring.previous = Some(flow);
        flow
    }

    /// Where a construct that `flow` decides on ends.
    fn block_after(&mut self, flow: BlockId, may_use_exit: bool) -> BlockId {
        if !may_use_exit || !self.remaining.is_empty() {
            return self.new_flow(flow);
        }
        self.tree.set_parent(self.exit(), flow);
        self.add_edge(flow, self.exit());
        self.exit()
    }

    fn new_flow(&mut self, dominator: BlockId) -> BlockId {
        let before = self.remaining.last().copied().unwrap_or(self.exit());
        let flow = self.module.new_block(self.function, self.module[dominator].span);
        let blocks = &mut self.module.function_mut(self.function).blocks;
        blocks.insert(blocks.iter().position(|&block| block == before).unwrap_or(blocks.len()), flow);
        self.module.set_name(flow.into(), "Flow");
        self.wiring.flow_blocks.insert(flow);
        self.tree.set_parent(flow, dominator);
        self.regions.add_block(self.region, flow);
        flow
    }

    fn lead_previous_to(&mut self, target: BlockId, is_only_way: bool) {
        let Some(previous) = self.wiring.previous else { return };
        let sources = match self.inner(previous) {
            None => {
                self.cut(previous);
                self.branch(previous, [target], rule::FLOW);
                self.add_edge(previous, target);
                vec![previous]
            }
            Some(inner) => {
                let old = self.regions[inner].exit;
                let sources = self.regions.exiting_blocks(self.module, inner);
                sources.iter().for_each(|&source| self.remove_edges(source, old));
                for &source in &sources {
                    self.module.redirect_edge(source, old, target);
                    self.add_edge(source, target);
                }
                self.regions.set_exit(inner, target);
                sources
            }
        };
        let dominator = sources.into_iter().reduce(|one, other| self.tree.common(one, other).unwrap_or(one));
        dominator.filter(|_| is_only_way).inspect(|&dominator| self.tree.set_parent(target, dominator));
    }

    /// Takes away a block's terminator.
    fn cut(&mut self, block: BlockId) {
        if let Some(branch) = self.module.terminator(block) {
            self.targets(block).into_iter().for_each(|target| self.remove_edges(block, target));
            self.module.erase_inst(branch);
            self.wiring.old_branches.insert(block, branch);
        }
    }

    fn branch<const N: usize>(
        &mut self,
        block: BlockId,
        targets: [BlockId; N],
        rule: &'static str,
    ) -> InstId {
        let condition = (N == 2).then(|| self.module.poison(TypeId::I1));
        let operands: Vec<_> = condition.into_iter().chain(targets.map(Value::from)).collect();
        let old = self.wiring.old_branches.get(&block).copied();
        let from = old.unwrap_or_else(|| self.reason_for(targets[N - 1], targets[0]));
        let branch = self.module.new_inst(Op::Br, TypeId::VOID, &operands, made(from, rule));
        self.module.append_inst(block, branch);
        if let Some(old) = old {
            self.module[branch].records = std::mem::take(&mut self.module[old].records);
            let location = self.module[old].attachments.get(MdKind::DBG);
            location.inspect(|&location| self.module[branch].attachments.set(MdKind::DBG, location));
        }
        branch
    }

    /// An old branch that a flow block's stands for: one that led to either target, or else the region's first.
    fn reason_for(&self, skip_or_header: BlockId, node: BlockId) -> InstId {
        let edges = self
            .predicates
            .backward
            .get(&skip_or_header)
            .into_iter()
            .chain(self.predicates.forward.get(&node));
        let source = edges.flat_map(|edges| edges.keys().min()).next();
        let block = source.copied().unwrap_or(self.regions[self.region].entry);
        let old = self.wiring.old_branches.get(&block).copied();
        old.or(self.module.terminator(block)).expect("a block that has or had a terminator")
    }
}
