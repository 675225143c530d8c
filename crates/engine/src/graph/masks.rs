//! The masks that `predicate` gave the blocks and edges of Before.

use irpad_ir::{BlockId, GlobalId, Module};
use irpad_passes::{Mask, Pipeline};
use irpad_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pane::Pane;
use crate::opt;
use crate::test::Test;

/// Formulas, by a block and the target of its edge.
#[derive(Default)]
pub struct Masks(FxHashMap<(BlockId, Option<BlockId>), String>);

impl Masks {
    /// Only of regions that lost their branches: not in an `optnone` function, nor in a loop that was not widened.
    pub fn of(test: &Test, before: &Pane, function: GlobalId) -> Self {
        let line = test.selected_line();
        let pipeline = line.run.passes().and_then(|passes| Pipeline::parse(&passes).ok()).unwrap_or_default();
        let predicates = pipeline.stages.iter().any(|stage| stage.pass.name.starts_with("predicate"));
        let made =
            line.result.commands.iter().find_map(opt::record).and_then(|record| record.module.as_ref());
        let Some(made) = made.filter(|_| predicates) else { return Self::default() };

        let blocks = made.definitions().flat_map(|function| &made.function(function).blocks);
        let kept: FxHashSet<_> =
            blocks.filter_map(|&block| choice(made, block)).map(|span| span.start).collect();
        let is_kept =
            |mask: &Mask| choice(before.module(), mask.block).is_some_and(|span| kept.contains(&span.start));
        let regions = irpad_passes::masks(before.module(), function, &before.namer());
        let converted = regions.into_iter().filter(|masks| !masks.iter().any(is_kept));
        Self(converted.flatten().map(|mask| ((mask.block, mask.successor), mask.formula)).collect())
    }

    pub fn get(&self, block: BlockId, successor: Option<BlockId>) -> Option<&str> {
        self.0.get(&(block, successor)).map(String::as_str)
    }
}

/// Where in the input a block's terminator comes from, if it chooses among edges.
fn choice(module: &Module, block: BlockId) -> Option<Span> {
    module.successors(block).nth(1).and(module.terminator(block)).map(|inst| module.source_span(inst))
}
