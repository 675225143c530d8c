//! `predicate<vf=N>`: an innermost counted loop becomes one block of VP calls that runs N iterations at a time.
//!
//! A [`Plan`] is made first, without a change to the module, so that a refusal leaves the loop as it was.

mod addresses;
mod count;
mod dependence;
mod emit;
mod extremum;
mod lanes;
mod linear;
mod reduction;
mod shape;

use irpad_ir::{BlockId, DataLayout, Dominators, GlobalId, InstId, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use self::count::TripCount;
use self::dependence::Access;
use self::linear::Evolution;
use self::reduction::Chain;
use self::shape::Shape;
use super::guard::{self, Guard};
use super::{Obstacle, blocks_with_address, refuse, remove_unreachable};
use crate::analysis::Loop;
use crate::{Context, Remark};

type FxIndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

const MAX_LANES: u32 = 1024;

/// The N of `predicate<vf=N>`.
pub(crate) fn parse_lanes(name: &str) -> Result<u32, String> {
    let number = name.strip_prefix("predicate<vf=").and_then(|rest| rest.strip_suffix('>')?.parse().ok());
    let lanes = number.filter(|lanes| (1..=MAX_LANES).contains(lanes));
    lanes.ok_or_else(|| {
        format!("invalid pass '{name}': expected predicate<vf=N>, with N from 1 to {MAX_LANES}")
    })
}

pub(crate) fn widen_loops(module: &mut Module, context: &mut Context) {
    let known: FxHashSet<_> = module.functions().collect();
    let pass = Widening {
        lanes: context.lanes.unwrap_or(4),
        layout: module.layout(),
        pinned: blocks_with_address(module),
    };
    let functions = context.functions_to_optimize(module);
    let loops: usize = functions.iter().map(|&function| pass.run(module, function, context)).sum();
    if loops == 0 && !functions.is_empty() {
        let message =
            "There is no loop to widen. Without <vf=N>, predicate converts the branches of any code.".into();
        context.remarks.push(Remark { message, remedy: None });
    }
    // Some were declared for calls that proved needless.
    for unused in
        Vec::from_iter(module.functions().filter(|id| !known.contains(id) && !module.is_used((*id).into())))
    {
        module.erase_global(unused);
    }
    module.unique_metadata();
}

struct Widening {
    lanes: u32,
    layout: DataLayout,
    pinned: FxHashSet<BlockId>,
}

/// All that is known of a loop that can be widened.
struct Plan {
    lanes: u32,
    shape: Shape,
    evolution: Evolution,
    count: TripCount,
    chains: Vec<Chain>,
    accesses: FxHashMap<InstId, Access>,
    /// The instructions whose values are used after the loop.
    results: FxIndexSet<InstId>,
}

impl Widening {
    /// Gives the number of loops that it met.
    fn run(&self, module: &mut Module, function: GlobalId, context: &mut Context) -> usize {
        remove_unreachable(module, function, &self.pinned);
        context.analyses.forget(function);
        let dominators = context.analyses.dominators(module, function);
        let loops = context.analyses.loops(module, function);
        let mut refusals = irreducible(module, &dominators);
        let (mut replacements, mut emptied) = (FxHashMap::default(), Vec::new());
        for id in Vec::from_iter(loops.ids()).into_iter().rev() {
            match self.plan(module, &dominators, &loops[id]) {
                Ok(plan) => {
                    replacements.insert(loops[id].header, emit::widen(module, &plan));
                    emptied.extend(plan.shape.blocks);
                }
                Err(obstacle) => refusals.push((loops[id].header, obstacle)),
            }
        }
        let blocks = module.function(function).blocks.iter();
        let blocks = blocks.flat_map(|block| replacements.get(block).into_iter().flatten().chain([block]));
        module.function_mut(function).blocks = blocks.copied().collect();
        module.erase_blocks(function, &emptied);
        let count = replacements.len() + refusals.len();
        for (header, obstacle) in refusals {
            context.diagnostics.push(obstacle.remark(
                module,
                "this loop is not widened",
                module[header].span,
            ));
        }
        count
    }

    fn plan(&self, module: &Module, dominators: &Dominators, found: &Loop) -> Result<Plan, Obstacle> {
        if found.blocks.iter().any(|block| self.pinned.contains(block)) {
            return refuse("the address of one of its blocks is taken", None);
        }
        let shape = Shape::of(module, dominators, found)?;
        let mut evolution = Evolution::of(module, &self.layout, &shape);
        shape
            .insts(module)
            .filter(|&inst| !evolution.is_invariant(inst.into()))
            .try_for_each(|inst| check(module, inst))?;
        let count = TripCount::of(module, &shape, &mut evolution)?;
        let carried = module.phis(shape.header()).filter(|phi| !evolution.inductions.contains_key(phi));
        let chains = carried.map(|phi| Chain::of(module, &shape, phi)).collect::<Result<Vec<_>, _>>()?;
        let accesses = dependence::accesses(module, &self.layout, &shape, &evolution, self.lanes)?;
        let results = results(module, &shape, &evolution, &chains)?;
        Ok(Plan { lanes: self.lanes, shape, evolution, count, chains, accesses, results })
    }
}

/// The cycles that are no loops, each by one of its entries.
fn irreducible(module: &Module, dominators: &Dominators) -> Vec<(BlockId, Obstacle)> {
    let (mut seen, mut entries) = (FxHashSet::default(), FxIndexSet::default());
    for block in dominators.graph.reverse_postorder() {
        seen.insert(block);
        entries.extend(
            module.successors(block).filter(|&to| seen.contains(&to) && !dominators.dominates(to, block)),
        );
    }
    let obstacle = || Obstacle { reason: "it has more than one entry".into(), culprits: Vec::new() };
    entries.into_iter().map(|entry| (entry, obstacle())).collect()
}

/// Whether an instruction that differs between iterations can be done for many at once.
fn check(module: &Module, inst: InstId) -> Result<(), Obstacle> {
    match guard::needed(module, inst)? {
        Guard::DropHint => return Ok(()),
        Guard::DropLifetime => return refuse("it has a variable in memory; mem2reg may help", Some(inst)),
        _ => {}
    }
    let is_call = matches!(module[inst].op, Op::Call(_));
    if is_call && lanes::vp_form(module, inst).is_none() {
        return refuse("it calls an intrinsic that has no VP form", Some(inst));
    }
    let values =
        module.operands(inst).iter().copied().chain([inst.into()]).filter(|value| value.as_block().is_none());
    let mut types = values.map(|value| module.type_of(value)).filter(|&ty| ty != irpad_ir::TypeId::VOID);
    if types.any(|ty| !guard::fits_a_lane(module, ty)) {
        return refuse("a lane can only hold an integer, a float or a pointer", Some(inst));
    }
    Ok(())
}

/// The instructions whose values are used after the loop, if all those values can be had.
fn results(
    module: &Module,
    shape: &Shape,
    evolution: &Evolution,
    chains: &[Chain],
) -> Result<FxIndexSet<InstId>, Obstacle> {
    let mut available = FxHashSet::default();
    for inst in shape.insts(module) {
        let chain = chains.iter().find(|chain| chain.links.contains(&inst));
        let is_known = |&value: &Value| {
            evolution.is_invariant(value) || value.as_inst().is_some_and(|inst| available.contains(&inst))
        };
        let is_available = match chain {
            _ if evolution.is_invariant(inst.into()) => true,
            Some(chain) if shape.is_top_tested => inst == chain.phi,
            Some(chain) => shape.next(module, chain.phi) == inst.into(),
            // No lane holds the last test's values, so they must follow from the phis.
            None if shape.is_top_tested => {
                evolution.inductions.contains_key(&inst)
                    || guard::is_pure(module, inst) && module.operands(inst).iter().all(is_known)
            }
            None => true,
        };
        if is_available {
            available.insert(inst);
        }
    }
    let escapes = |&inst: &InstId| module.uses(inst.into()).any(|found| !shape.holds(module, found.user));
    let results = FxIndexSet::from_iter(shape.insts(module).filter(escapes));
    match results.iter().find(|&inst| !available.contains(inst)) {
        Some(&inst) => refuse("a value is used after it that the widened loop would not have", Some(inst)),
        None => Ok(results),
    }
}
