//! A whole run of the passes, and which of them made, changed and removed each value.

use std::hash::BuildHasher;
use std::rc::Rc;

use irpad_ir::{BlockId, Module, Op, Value};
use irpad_passes::Stage;
use irpad_tools::Replay;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::compare::lineage;
use super::rules::{self, Application};

pub struct History {
    pub input: Rc<Module>,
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

/// Enough of a value to tell what a pass did to it. The numbers are hashes.
#[derive(Default)]
struct State {
    /// With a function's arguments.
    names: u64,
    operands: u64,
    /// With its flags.
    operation: u64,
    block: Option<BlockId>,
}

impl History {
    pub fn of(replay: &Replay) -> Self {
        let (made, edited, removed) = Default::default();
        let input = &replay.input;
        let mut history = Self {
            input: input.clone(),
            output: Module::clone(input),
            passes: Vec::new(),
            made,
            edited,
            removed,
        };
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
    let blocks = module.definitions().flat_map(|function| &module.function(function).blocks);
    let locals = blocks.flat_map(|&block| module.block_insts(block).map(Value::Inst).chain([block.into()]));
    module.globals().map(Value::Global).chain(locals).map(|value| (value, state(module, value))).collect()
}

fn state(module: &Module, value: Value) -> State {
    let function = value.as_global().and_then(|global| module[global].as_function());
    let arguments = function.iter().flat_map(|function| &function.arguments);
    let argument_names = Vec::from_iter(arguments.map(|&argument| module.name(argument.into())));
    let names = FxBuildHasher.hash_one((module.name(value), argument_names));
    let Some(inst) = value.as_inst() else { return State { names, ..State::default() } };
    State {
        names,
        operands: FxBuildHasher.hash_one(module.operands(inst)),
        operation: FxBuildHasher.hash_one((&module[inst].op, module[inst].flags.bits())),
        block: module[inst].block(),
    }
}

fn edit(module: &Module, value: Value, old: &State, new: &State) -> Option<&'static str> {
    Some(match value.as_inst().map(|inst| &module[inst].op) {
        Some(Op::Phi) if old.operands != new.operands => "incoming values changed",
        Some(Op::Br | Op::Switch) if old.operands != new.operands => "condition or target changed",
        _ if old.operands != new.operands => "operand replaced",
        Some(Op::ICmp(_) | Op::FCmp(_)) if old.operation != new.operation => "predicate or flags changed",
        _ if old.operation != new.operation => "flags or attributes changed",
        _ if old.block != new.block => "moved to another block",
        _ if old.names != new.names => "renamed",
        _ => return None,
    })
}
