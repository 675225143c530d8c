//! A whole run of the passes, and which of them made, changed and removed each value.

use std::hash::BuildHasher;

use irpad_ir::{BlockId, Flags, Module, Name, Op, Value};
use irpad_passes::Stage;
use irpad_tools::Replay;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::compare::lineage;
use super::rules::{self, Application};

pub struct History<'a> {
    pub input: &'a Module,
    pub output: Module,
    pub passes: Vec<PassRun>,
    /// The values that a pass made. Like the next two, it holds an index into `passes`.
    pub made: FxHashMap<Value, usize>,
    /// The latest change to a value, in a few words.
    pub edited: FxHashMap<Value, (usize, &'static str)>,
    /// The pass that last removed a value, or something that was made for it.
    pub removed: FxHashMap<Value, usize>,
}

pub struct PassRun {
    pub stage: Stage,
    /// The rules that an expander applied, in order.
    pub rules: Vec<Application>,
    /// Counts of instructions.
    pub added: usize,
    pub removed: usize,
}

impl PassRun {
    /// As the pipeline has it.
    pub fn name(&self) -> String {
        match self.stage {
            Stage { pass, lanes: Some(lanes) } => pass.name.replace("=4>", &format!("={lanes}>")),
            Stage { pass, .. } => pass.name.into(),
        }
    }
}

/// Enough of a value to tell what a pass did to it.
#[derive(Default)]
struct State {
    name: Option<Name>,
    operands: u64,
    flags: Option<Flags>,
    block: Option<BlockId>,
}

impl<'a> History<'a> {
    pub fn of(replay: &'a Replay) -> Self {
        let (made, edited, removed) = Default::default();
        let input = &replay.input;
        let mut history = Self { input, output: input.clone(), passes: Vec::new(), made, edited, removed };
        let mut old = census(input);
        for &stage in &replay.stages {
            let rules = rules::follow(replay, stage, &mut history.output, 0..0).applied;
            let new = census(&history.output);
            history.record(PassRun { stage, rules, added: 0, removed: 0 }, &old, &new);
            old = new;
        }
        history
    }

    fn record(&mut self, mut run: PassRun, old: &FxHashMap<Value, State>, new: &FxHashMap<Value, State>) {
        let (pass, module) = (self.passes.len(), &self.output);
        for (&value, state) in new {
            if let Some(was) = old.get(&value) {
                self.edited.extend(edit(module, value, was, state).map(|what| (value, (pass, what))));
            } else {
                self.made.insert(value, pass);
                run.added += usize::from(value.as_inst().is_some());
            }
        }
        for &value in old.keys().filter(|value| !new.contains_key(value)) {
            self.removed.extend(lineage(module, value).map(|ancestor| (ancestor, pass)));
            run.removed += usize::from(value.as_inst().is_some());
        }
        let survivors = run.rules.iter().filter(|&&(call, _)| module[call].block().is_some());
        self.edited.extend(survivors.map(|&(call, rule)| (call.into(), (pass, rule))));
        self.passes.push(run);
    }
}

fn census(module: &Module) -> FxHashMap<Value, State> {
    let named = |value| (value, State { name: module.name(value), ..State::default() });
    let mut census = FxHashMap::from_iter(module.globals().map(|global| named(global.into())));
    for &block in module.definitions().flat_map(|function| &module.function(function).blocks) {
        census.extend([named(block.into())]);
        for inst in module.block_insts(block) {
            let (name, operands) = (module.name(inst.into()), FxBuildHasher.hash_one(module.operands(inst)));
            census.insert(
                inst.into(),
                State { name, operands, flags: Some(module[inst].flags), block: Some(block) },
            );
        }
    }
    census
}

fn edit(module: &Module, value: Value, old: &State, new: &State) -> Option<&'static str> {
    Some(match value.as_inst().map(|inst| &module[inst].op) {
        Some(Op::Phi) if old.operands != new.operands => "incoming values changed",
        Some(Op::Br | Op::Switch) if old.operands != new.operands => "condition or target changed",
        _ if old.operands != new.operands => "operand replaced",
        _ if old.flags != new.flags => "flags changed",
        _ if old.block != new.block => "moved to another block",
        _ if old.name != new.name => "renamed",
        _ => return None,
    })
}
