//! Where a text has divergent values and branches, and why.

use irpad_ir::{Module, Value};
use irpad_passes::analysis::{Divergent, divergent_values};
use irpad_protocol::graph::{Divergence, Mark};
use rustc_hash::FxHashMap;

use super::pane::Pane;

/// The page reads the marks on its own thread, where more would be felt.
const MAX_MARKS: usize = 5_000;

/// `None` if nothing is divergent.
pub fn marks(pane: &Pane) -> Option<Divergence> {
    let (module, name) = (pane.module(), pane.namer());
    let functions = module.definitions().filter(|_| pane.is_shown());
    let all: Vec<_> = functions.flat_map(|function| divergent_values(module, function, &name)).collect();
    let first = &all[..all.len().min(MAX_MARKS)];
    let positions: FxHashMap<_, _> = first.iter().map(|divergent| divergent.value).zip(0..).collect();
    let mark = |divergent: &Divergent| {
        Some(Mark {
            range: pane.range(pane.head(divergent.value))?,
            is_branch: divergent.is_branch,
            why: sentence(module, divergent, &name),
            cause: divergent.cause.and_then(|cause| positions.get(&cause).copied()),
        })
    };
    let branches = all.iter().filter(|divergent| divergent.is_branch).count();
    let marks = first.iter().map(mark).collect::<Option<_>>()?;
    (!all.is_empty()).then(|| Divergence {
        length: pane.length(),
        values: all.len() - branches,
        branches,
        marks,
    })
}

pub fn sentence(module: &Module, divergent: &Divergent, name: &dyn Fn(Value) -> String) -> String {
    let block =
        divergent.value.as_inst().filter(|_| divergent.is_branch).and_then(|inst| module[inst].block());
    let subject =
        block.map_or_else(|| name(divergent.value), |block| format!("The branch in {}", name(block.into())));
    format!("{subject} is divergent because {}.", divergent.reason)
}
