//! The one owner of the analyses that depend only on a function's control flow.

use std::rc::Rc;

use irpad_ir::{Cycles, Dominators, GlobalId, Module, PostDominators};
use rustc_hash::FxHashMap;

use super::Loops;

/// Computes each when it is first asked for. A pass that has changed a function's edges must [`forget`](Self::forget)
/// the function before it asks again.
#[derive(Default)]
pub struct Analyses {
    functions: FxHashMap<GlobalId, Known>,
    is_preserved: bool,
}

#[derive(Default)]
struct Known {
    dominators: Option<Rc<Dominators>>,
    post_dominators: Option<Rc<PostDominators>>,
    loops: Option<Rc<Loops>>,
    cycles: Option<Rc<Cycles>>,
}

impl Analyses {
    pub fn dominators(&mut self, module: &Module, function: GlobalId) -> Rc<Dominators> {
        self.of(function).dominators.get_or_insert_with(|| Dominators::new(module, function).into()).clone()
    }

    pub fn post_dominators(&mut self, module: &Module, function: GlobalId) -> Rc<PostDominators> {
        let known = &mut self.of(function).post_dominators;
        known.get_or_insert_with(|| PostDominators::new(module, function).into()).clone()
    }

    pub fn loops(&mut self, module: &Module, function: GlobalId) -> Rc<Loops> {
        let dominators = self.dominators(module, function);
        self.of(function).loops.get_or_insert_with(|| Loops::new(module, &dominators).into()).clone()
    }

    pub fn cycles(&mut self, module: &Module, function: GlobalId) -> Rc<Cycles> {
        self.of(function).cycles.get_or_insert_with(|| Cycles::new(module, function).into()).clone()
    }

    pub fn forget(&mut self, function: GlobalId) {
        self.functions.remove(&function);
    }

    /// A pass that changes no edge says so, as with LLVM's `PreservedAnalyses`.
    pub fn preserve(&mut self) {
        self.is_preserved = true;
    }

    /// Nothing, unless the pass that has just run preserved them.
    pub fn for_next_pass(self) -> Self {
        if self.is_preserved { Self { is_preserved: false, ..self } } else { Self::default() }
    }

    fn of(&mut self, function: GlobalId) -> &mut Known {
        self.functions.entry(function).or_default()
    }
}
