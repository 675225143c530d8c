//! Which values may differ between the threads of a wave, which branches may divide them, and why.

mod explain;
mod sources;
mod sync;

use std::rc::Rc;

pub use explain::{Divergent, divergent_values};
use irpad_ir::{BlockId, CycleId, Cycles, Dominators, GlobalId, InstId, Module, Value};
use irpad_target::{Triple, Variance};
use rustc_hash::{FxHashMap, FxHashSet};
use sources::Sources;
use sync::SyncDependence;

use super::Analyses;
use crate::target::with_target;

#[derive(Clone, Copy, Debug)]
enum Cause {
    /// In the target's words.
    Source(&'static str),
    Operand(Value),
    /// A phi where the paths from this branch meet.
    Join(InstId),
    /// It uses `value` after a cycle that threads leave at different times, because of `branch`.
    Temporal {
        value: InstId,
        branch: InstId,
    },
    /// It is in an irreducible cycle that this branch lets threads enter at different blocks.
    Irreducible(InstId),
}

/// A use outside a cycle with a divergent exit, of a value from inside.
pub(crate) struct LateUse {
    pub value: InstId,
    pub user: InstId,
    pub cycle: CycleId,
}

/// Of one function. A terminator counts as divergent if its threads may take different edges.
#[derive(Default)]
pub(crate) struct Uniformity {
    causes: FxHashMap<Value, Cause>,
    pub cycles: Rc<Cycles>,
    /// Irreducible cycles in which all values count as divergent.
    pub assumed_divergent: Vec<CycleId>,
    pub with_divergent_exit: Vec<CycleId>,
    pub late_uses: Vec<LateUse>,
}

impl Uniformity {
    pub fn new(module: &Module, function: GlobalId, analyses: &mut Analyses) -> Self {
        with_target(module, Triple::new(&module.triple).arch(), function, |target| {
            let Some(sources) = Sources::new(module, function, target) else { return Self::default() };
            let cycles = analyses.cycles(module, function);
            let mut spread = Spread {
                module,
                cycles: &cycles,
                dominators: analyses.dominators(module, function),
                sync: SyncDependence::new(module, &cycles, module.function(function).blocks[0]),
                immune: FxHashSet::default(),
                pending: Vec::new(),
                found: Self::default(),
            };
            spread.start(function, &sources);
            spread.run();
            let found = spread.found;
            Self { cycles, ..found }
        })
    }

    pub fn is_divergent(&self, value: impl Into<Value>) -> bool {
        self.causes.contains_key(&value.into())
    }

    pub fn is_all_uniform(&self) -> bool {
        self.causes.is_empty()
    }
}

struct Spread<'a> {
    module: &'a Module,
    cycles: &'a Cycles,
    dominators: Rc<Dominators>,
    sync: SyncDependence<'a>,
    /// Uniform whatever their operands are.
    immune: FxHashSet<InstId>,
    /// Divergent, with consequences yet to be drawn.
    pending: Vec<InstId>,
    found: Uniformity,
}

impl Spread<'_> {
    fn start(&mut self, function: GlobalId, sources: &Sources) {
        for inst in self.module.function_insts(function) {
            match sources.of_instruction(inst) {
                Variance::Divergent(reason) => self.mark(inst, Cause::Source(reason)),
                Variance::Uniform => _ = self.immune.insert(inst),
                Variance::AsOperands => {}
            }
        }
        for &argument in &self.module.function(function).arguments {
            if let Variance::Divergent(reason) = sources.of_argument(argument) {
                self.found.causes.insert(argument.into(), Cause::Source(reason));
                self.mark_users(argument.into());
            }
        }
    }

    fn run(&mut self) {
        while let Some(inst) = self.pending.pop() {
            match self.module[inst].block().filter(|_| self.module[inst].op.is_terminator()) {
                Some(block) if self.dominators.graph.is_reachable(block) => self.follow_branch(inst, block),
                Some(_) => {}
                None => self.mark_users(inst.into()),
            }
        }
    }

    fn mark(&mut self, inst: InstId, cause: Cause) {
        if !self.immune.contains(&inst) && !self.found.is_divergent(inst) {
            self.found.causes.insert(inst.into(), cause);
            self.pending.push(inst);
        }
    }

    fn mark_users(&mut self, value: Value) {
        self.module.uses(value).for_each(|used| self.mark(used.user, Cause::Operand(value)));
    }

    fn follow_branch(&mut self, branch: InstId, block: BlockId) {
        let (module, cycles) = (self.module, self.cycles);
        let consequences = self.sync.of_branch(block);
        let mut tangled = Vec::new();
        for join in consequences.joins {
            match self.cycle_entered_apart(block, join) {
                Some(cycle) => tangled.push(cycle),
                None => (module.phis(join).filter(|&phi| merges_different_values(module, phi)))
                    .for_each(|phi| self.mark(phi, Cause::Join(branch))),
            }
        }
        tangled.sort_by_key(|&cycle| std::cmp::Reverse(cycles.depth(cycle)));
        for cycle in tangled {
            if !self.is_assumed_divergent(cycle) {
                self.found.assumed_divergent.push(cycle);
                let insts = cycles.blocks(cycle).flat_map(|block| module.block_insts(block));
                (insts.filter(|&inst| !module[inst].op.is_terminator()))
                    .for_each(|inst| self.mark(inst, Cause::Irreducible(branch)));
            }
        }
        for exit in consequences.exits {
            // The outermost cycle that is deeper than the exit; failing that, the branch's own.
            let depth = cycles.around(exit).count();
            let left =
                cycles.around(block).take(cycles.around(block).count().saturating_sub(depth).max(1)).last();
            if let Some(cycle) = left.filter(|cycle| !self.found.with_divergent_exit.contains(cycle)) {
                self.found.with_divergent_exit.push(cycle);
                if !self.is_assumed_divergent(cycle) {
                    self.mark_late_uses(cycle, branch);
                }
            }
        }
    }

    fn is_assumed_divergent(&self, cycle: CycleId) -> bool {
        let header = self.cycles[cycle].header;
        self.cycles.around(header).any(|around| self.found.assumed_divergent.contains(&around))
    }

    /// The largest irreducible cycle around `join` that the paths from `branch` may enter at different blocks.
    /// Which of its blocks run together then depends on the choice of its header.
    fn cycle_entered_apart(&self, branch: BlockId, join: BlockId) -> Option<CycleId> {
        let cycles = self.cycles;
        let is_above_join = |block| block != join && self.dominators.dominates(block, join);
        let lacks_branch = |&cycle: &CycleId| !cycles.contains(cycle, branch);
        let from_outside = cycles.around(join).take_while(lacks_branch).last();
        let mut shared = cycles.around(join).skip_while(lacks_branch).peekable();
        let is_tangled =
            shared.peek().is_some_and(|&cycle| !cycles[cycle].reducible) && !is_above_join(branch);
        let from_inside =
            shared.take_while(|&cycle| is_tangled && !is_above_join(cycles[cycle].header)).last();
        from_inside.or(from_outside.filter(|&cycle| !cycles[cycle].reducible))
    }

    /// Temporal divergence: each thread takes along the values of the iteration in which it left.
    fn mark_late_uses(&mut self, cycle: CycleId, branch: InstId) {
        let (module, cycles) = (self.module, self.cycles);
        let is_inside =
            |inst: InstId| module[inst].block().is_some_and(|block| cycles.contains(cycle, block));
        let exits = cycles.exits(module, cycle);
        for phi in exits.iter().flat_map(|&exit| module.phis(exit)) {
            if let Some(value) =
                module.incoming(phi).filter_map(|entry| entry.0.as_inst()).find(|&it| is_inside(it))
            {
                self.mark(phi, Cause::Temporal { value, branch });
            }
        }
        let mut above_exits = FxHashSet::default();
        for exit in exits {
            let mut next = Some(exit);
            while let Some(block) = next.filter(|&block| above_exits.insert(block)) {
                next = self.dominators.immediate(block).filter(|_| block != cycles[cycle].header);
            }
        }
        let blocks = cycles.blocks(cycle).filter(|block| above_exits.contains(block));
        for value in blocks.flat_map(|block| module.block_insts(block)) {
            for user in module.uses(value.into()).map(|used| used.user).filter(|&user| !is_inside(user)) {
                self.mark(user, Cause::Temporal { value, branch });
                self.found.late_uses.push(LateUse { value, user, cycle });
            }
        }
    }
}

fn merges_different_values(module: &Module, phi: InstId) -> bool {
    let values = module.incoming(phi).map(|entry| entry.0);
    let mut defined = values.filter(|&value| value != phi.into() && !module.is_undef_or_poison(value));
    defined.next().is_some_and(|first| defined.any(|other| other != first))
}
