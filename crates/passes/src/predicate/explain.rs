//! The masks of `predicate` as formulas, for a graph of its input.

use irpad_ir::{BlockId, GlobalId, Module, Value};
use rustc_hash::FxHashMap;

use super::masking::cases;
use super::regions::{self, Region, condition};
use super::{blocks_with_address, terminator};
use crate::analysis::Analyses;

/// A block's mask that is longer than this stands as `mask(%block)` in those of its edges.
const MAX_INLINED: usize = 32;
const ALWAYS: &str = "true";

/// When a block runs, or when the edge from it to `successor` is taken, given that its region is entered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    pub block: BlockId,
    pub successor: Option<BlockId>,
    /// Such as `%a && !%b` or `%x == 1 || %x == 2`.
    pub formula: String,
}

/// For each region that `predicate` would convert, the masks of its blocks and edges. `name` spells a value.
pub fn masks(module: &Module, function: GlobalId, name: &dyn Fn(Value) -> String) -> Vec<Vec<Mask>> {
    let (regions, _) =
        regions::find(module, function, &blocks_with_address(module), &mut Analyses::default());
    regions.iter().map(|region| of_region(module, name, region)).collect()
}

fn of_region(module: &Module, name: &dyn Fn(Value) -> String, region: &Region) -> Vec<Mask> {
    let (mut masks, mut entering) = (Vec::new(), FxHashMap::<BlockId, Vec<String>>::default());
    for &block in &region.blocks {
        let formula = entering.remove(&block).map_or(ALWAYS.into(), |edges| edges.join(" || "));
        let short = if formula.len() > MAX_INLINED {
            format!("mask({})", name(block.into()))
        } else {
            formula.clone()
        };
        masks.push(Mask { block, successor: None, formula });
        for (target, holds) in conditions(module, name, block) {
            let formula = match (&*short, &*holds) {
                (ALWAYS, only) | (only, ALWAYS) => only.into(),
                _ => format!("{} && {}", as_factor(&short), as_factor(&holds)),
            };
            entering.entry(target).or_default().push(formula.clone());
            masks.push(Mask { block, successor: Some(target), formula });
        }
    }
    masks
}

/// What must hold for each edge out of a block that runs.
fn conditions(module: &Module, name: &dyn Fn(Value) -> String, block: BlockId) -> Vec<(BlockId, String)> {
    let branch = terminator(module, block);
    let Some(tested) = condition(module, branch).map(name) else {
        return module.successors(block).map(|target| (target, ALWAYS.into())).collect();
    };
    let (cases, default) = cases(module, branch);
    let (mut edges, mut misses) = (Vec::new(), Vec::new());
    for (target, values) in cases {
        let (hits, others): (Vec<_>, Vec<_>) = values
            .into_iter()
            .map(|value| match value.map(name) {
                Some(value) => (format!("{tested} == {value}"), format!("{tested} != {value}")),
                None => (tested.clone(), format!("!{tested}")),
            })
            .unzip();
        edges.push((target, hits.join(" || ")));
        misses.extend(others);
    }
    edges.push((default, if misses.is_empty() { ALWAYS.into() } else { misses.join(" && ") }));
    edges
}

fn as_factor(formula: &str) -> String {
    if formula.contains(" || ") { format!("({formula})") } else { formula.into() }
}
