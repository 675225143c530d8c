//! `structurizecfg`: rewrites control flow so that every branch either skips ahead or closes a loop, and all of
//! them nest. A GPU can then run both sides of a branch one after the other, under a mask.
//!
//! Regions are done from the inside out. A region's nodes, which are its blocks and the regions directly inside
//! it, are strung together in one [`order`]. [`predicates`] notes when each node has to run, [`wiring`] puts a
//! `Flow` block before each that may be skipped, [`conditions`] gives those blocks their conditions, and [`phis`]
//! leads the values along the new paths. A node goes by the name of its first block.

mod conditions;
mod cost;
mod hoist;
mod order;
mod phis;
mod predicates;
mod regions;
mod tree;
mod wiring;

use irpad_ir::{BlockId, GlobalId, InstId, Module, Op, Origin};
use irpad_source::Diagnostic;
use regions::{RegionId, Regions};
use rustc_hash::{FxHashMap, FxHashSet};
use tree::Tree;

use crate::Context;
use crate::amdgpu::{STRUCTURIZED_UNIFORM, has_tag, tag};
use crate::analysis::uniformity::Uniformity;

mod rule {
    pub const FLOW: &str = "branch of the structured order";
    pub const LOOP: &str = "single latch of a loop";
    pub const CONDITION: &str = "whether the block is to run";
    pub const VALUE: &str = "value carried past a skipped block";
}

pub fn structurize(module: &mut Module, context: &mut Context) {
    run(module, context, false);
}

/// Leaves alone the regions whose branches are all uniform.
pub fn structurize_divergent(module: &mut Module, context: &mut Context) {
    run(module, context, true);
}

fn run(module: &mut Module, context: &mut Context, skips_uniform: bool) {
    for function in context.functions_to_lower(module) {
        let analyses = &mut context.analyses;
        let uniformity = skips_uniform.then(|| Uniformity::new(module, function, analyses));
        let dominators = analyses.dominators(module, function);
        let mut regions = Regions::new(module, &dominators, &analyses.post_dominators(module, function));
        let mut tree = Tree::new(&dominators);
        analyses.forget(function);
        for region in regions.inside_out() {
            let mut structurizer = Structurizer::new(module, function, &mut regions, &mut tree, region);
            if uniformity.as_ref().is_some_and(|uniformity| structurizer.tag_if_uniform(uniformity)) {
                continue;
            }
            if let Some(refusal) = structurizer.refusal() {
                return context.diagnostics.push(refusal);
            }
            structurizer.run();
            context.diagnostics.extend(structurizer.warning);
        }
    }
    module.unique_metadata();
    context.require_valid(module, "structurizecfg");
}

/// The work on one region.
struct Structurizer<'a> {
    module: &'a mut Module,
    function: GlobalId,
    regions: &'a mut Regions,
    tree: &'a mut Tree,
    region: RegionId,
    /// The nodes that are not yet wired, the next one last.
    remaining: Vec<BlockId>,
    /// The nodes that the current walk has passed.
    passed: FxHashSet<BlockId>,
    predicates: predicates::Predicates,
    /// What was moved out of an else block, and where to.
    hoisted: FxHashMap<InstId, BlockId>,
    wiring: wiring::Wiring,
    phis: phis::PhiEdits,
    /// The first reason why the result may be wrong.
    warning: Option<Diagnostic>,
}

impl<'a> Structurizer<'a> {
    fn new(
        module: &'a mut Module,
        function: GlobalId,
        regions: &'a mut Regions,
        tree: &'a mut Tree,
        region: RegionId,
    ) -> Self {
        let (remaining, passed, predicates, hoisted, wiring, phis) = Default::default();
        let mut this = Self {
            module,
            function,
            regions,
            tree,
            region,
            remaining,
            passed,
            predicates,
            hoisted,
            wiring,
            phis,
            warning: None,
        };
        this.remaining = order::backwards(this.regions[region].entry, |node| {
            this.targets(node).into_iter().filter(|&target| target != this.exit()).collect()
        });
        this
    }

    fn run(&mut self) {
        self.gather_predicates();
        self.wire();
        self.insert_conditions();
        self.reroute_phis();
        self.forward_hoisted();
        self.fold_negations();
        self.simplify_phis();
        self.repair_dominance();
    }

    fn refusal(&self) -> Option<Diagnostic> {
        let other = self.own_terminators().find(|&inst| self.module[inst].op != Op::Br)?;
        let op = &self.module[other].op;
        let message = format!("structurizecfg takes only two-way branches, not '{}'", op.keyword());
        let error = Diagnostic::error(self.module.source_span(other), message);
        Some(if *op == Op::Switch { error.with_note("run lower-switch first") } else { error })
    }

    /// With a divergent branch in an inner region, one uniform branch around it is all that may stay.
    fn tag_if_uniform(&mut self, uniformity: &Uniformity) -> bool {
        let module = &*self.module;
        let is_conditional = |&inst: &InstId| module[inst].op == Op::Br && module.operands(inst).len() == 3;
        let own: Vec<_> = self.own_terminators().collect();
        let inner_regions = self.remaining.iter().filter_map(|&node| self.inner(node));
        let inner_blocks = inner_regions.flat_map(|inner| self.regions.blocks(module, inner));
        let mut inner = inner_blocks.filter_map(|block| module.terminator(block)).filter(is_conditional);
        let is_uniform = !own.iter().any(|inst| is_conditional(inst) && uniformity.is_divergent(*inst))
            && (own.iter().copied().filter(is_conditional).count() <= 1
                || inner.all(|inst| has_tag(module, inst, STRUCTURIZED_UNIFORM)));
        drop(inner);
        if is_uniform {
            own.into_iter().for_each(|inst| tag(self.module, inst, STRUCTURIZED_UNIFORM));
        }
        is_uniform
    }

    fn warn(&mut self, block: BlockId, message: &str, note: &str) {
        self.warning.get_or_insert(Diagnostic::warning(self.module[block].span, message).with_note(note));
    }

    fn own_terminators(&self) -> impl Iterator<Item = InstId> {
        let blocks = self.remaining.iter().rev().filter(|&&node| self.inner(node).is_none());
        blocks.filter_map(|&block| self.module.terminator(block))
    }

    fn exit(&self) -> BlockId {
        self.regions[self.region].exit
    }

    /// The inner region that holds one of this region's blocks.
    fn inner(&self, block: BlockId) -> Option<RegionId> {
        self.regions.child_holding(self.region, block)
    }

    fn targets(&self, node: BlockId) -> Vec<BlockId> {
        match self.inner(node) {
            Some(inner) => vec![self.regions[inner].exit],
            None => self.module.successors(node).collect(),
        }
    }

    fn entry_block(&self) -> BlockId {
        self.module.function(self.function).blocks[0]
    }
}

fn made(from: InstId, rule: &'static str) -> Origin {
    Origin::Made { from, rule }
}
