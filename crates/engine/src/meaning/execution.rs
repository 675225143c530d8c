//! A traced run, as rows of cells.

use irpad_interp::{self as interp, Datum, Inputs, LaneState, Outcome, RunOptions, Stop};
use irpad_ir::{GlobalId, InstId, Module, Op, Origin};
use irpad_protocol::meaning::{Cell, CellState, Execution, Step};
use irpad_source::Span;
use rustc_hash::FxHashMap;

use super::{MAX_CELLS, Side, signs};

/// About a tenth of a second.
const FUEL: u64 = 2_000_000;
const MAX_STEPS: usize = 500;
const MAX_PRINTED_BYTES: usize = 10_000;

pub struct Run<'a> {
    side: &'a Side,
    inputs: &'a Inputs,
    returns_unsigned: bool,
    outcome: Outcome,
}

impl<'a> Run<'a> {
    pub fn new(side: &'a Side, function: GlobalId, inputs: &'a Inputs) -> Self {
        let options = RunOptions { trace: true, ..RunOptions::new(FUEL) };
        let module = &*side.module;
        let mut returns = module.function_insts(function).filter(|&inst| module[inst].op == Op::Ret);
        let returns_unsigned = returns.any(|inst| signs::is_unsigned(module, inst.into()));
        Self { side, inputs, returns_unsigned, outcome: interp::run(&side.module, function, inputs, options) }
    }

    /// So that both sides show their results alike.
    pub fn with_sign_of(self, other: &Run) -> Self {
        Self { returns_unsigned: other.returns_unsigned, ..self }
    }

    /// What a pass made of a call in `original` shows its lanes as they were in that call.
    pub fn execution(&self, original: Option<&Run>) -> Execution {
        let (module, trace) = (&*self.side.module, &self.outcome.trace);
        let predicated = original.map(Run::predicated_lanes).unwrap_or_default();
        let mut times_run = FxHashMap::<InstId, usize>::default();
        let unfinished = self.unfinished_step();
        let step = |(index, step): (usize, &interp::Step)| {
            let time = *times_run.entry(step.inst).and_modify(|times| *times += 1).or_default();
            let is_made = matches!(module.origin(step.inst), Origin::Made { .. });
            let inherited = predicated
                .get(&module.source_span(step.inst))
                .and_then(|runs| runs.get(time))
                .filter(|_| is_made);
            let shown = self.step(step, inherited.copied().unwrap_or_default());
            if Some(index) == unfinished {
                Step { cells: Vec::new(), note: rule(module, step).unwrap_or_default(), ..shown }
            } else {
                shown
            }
        };
        let printed = [&self.outcome.stdout[..], &self.outcome.stderr].concat();
        Execution {
            steps: trace.steps.iter().take(MAX_STEPS).enumerate().map(step).collect(),
            truncated: trace.truncated || trace.steps.len() > MAX_STEPS,
            stopped: self.outcome.end.as_ref().err().map(ToString::to_string),
            results: self.results(),
            printed: String::from_utf8_lossy(&printed[..printed.len().min(MAX_PRINTED_BYTES)]).into(),
        }
    }

    /// The step that stopped the run. It has operands, but made no values.
    fn unfinished_step(&self) -> Option<usize> {
        let Outcome { end, call_stack, trace, .. } = &self.outcome;
        let is_cut_short = matches!(end, Err(Stop::Undefined(_) | Stop::Unsupported(_) | Stop::Limit(_)));
        let inst = *call_stack.first().filter(|_| is_cut_short && !trace.truncated)?;
        trace.steps.iter().rposition(|step| step.inst == inst)
    }

    /// For each predicated call in the text, its lanes each time that it ran.
    fn predicated_lanes(&self) -> FxHashMap<Span, Vec<&[LaneState]>> {
        let mut calls = FxHashMap::<_, Vec<_>>::default();
        for step in self.outcome.trace.steps.iter().filter(|step| !step.lanes.is_empty()) {
            calls.entry(self.side.module.source_span(step.inst)).or_default().push(&step.lanes[..]);
        }
        calls
    }

    fn results(&self) -> Vec<(String, Vec<Cell>)> {
        // After undefined behaviour, nothing can be said of memory either.
        if matches!(self.outcome.end, Err(Stop::Undefined(_))) {
            return Vec::new();
        }
        let module = &*self.side.module;
        let result =
            self.outcome.end.iter().map(|result| {
                ("returns".to_owned(), cells(module, result.lanes(), &[], self.returns_unsigned))
            });
        let buffers = self.outcome.buffers.iter().zip(&self.inputs.buffers).enumerate();
        let written = buffers.filter(|(_, (now, then))| now != then).map(|(index, (now, then))| {
            let mut row = cells(module, &now.values, &[], false);
            for ((cell, _), old) in
                row.iter_mut().zip(&now.values).zip(&then.values).filter(|((_, new), old)| new != old)
            {
                cell.state = CellState::Replaced(old.show(module));
            }
            (format!("leaves &{index}"), row)
        });
        result.filter(|(_, cells)| !cells.is_empty()).chain(written).collect()
    }

    fn step(&self, step: &interp::Step, inherited: &[LaneState]) -> Step {
        let module = &*self.side.module;
        let mut notes = Vec::from_iter(rule(module, step));
        let result = step.result.as_ref().map_or(&[][..], Datum::lanes);
        // A store or a reduction has its lanes in an operand.
        let is_wide = |lanes: &&[Datum]| lanes.len() == step.lanes.len();
        let operand =
            || step.operands.iter().map(Datum::lanes).find(is_wide).filter(|_| !step.lanes.is_empty());
        let shown = Some(result).filter(is_wide).filter(|lanes| !lanes.is_empty()).or_else(operand);
        let shown = shown.or(step.accesses.first().map(|access| access.datum.lanes())).unwrap_or(result);
        let is_unsigned = signs::is_unsigned(module, step.inst.into());
        if let Some(result) = step.result.as_ref().filter(|_| !result.is_empty() && shown != result) {
            notes.push(format!("gives {}", signs::show(module, result, is_unsigned)));
        }
        let states = if step.lanes.is_empty() { inherited } else { &step.lanes };
        let mut cells =
            cells(module, shown, if states.len() == shown.len() { states } else { &[] }, is_unsigned);
        mark_replaced(module, step, &mut cells);
        let written = self.side.written.get(&step.inst);
        let (line, number) =
            (written.map(|written| written.line), written.and_then(|written| written.number));
        Step {
            line,
            title: title(module, step.inst, number),
            note: notes.join("; "),
            depth: step.depth as u32,
            cells,
        }
    }
}

/// Why a pass made the step's instruction, if one did.
fn rule(module: &Module, step: &interp::Step) -> Option<String> {
    if let Origin::Made { rule, .. } = module.origin(step.inst) { Some(rule.into()) } else { None }
}

fn cells(module: &Module, lanes: &[Datum], states: &[LaneState], is_unsigned: bool) -> Vec<Cell> {
    let cell = |(index, lane): (usize, &Datum)| Cell {
        text: signs::show(module, lane, is_unsigned),
        state: match states.get(index) {
            Some(LaneState::MaskedOff) => CellState::MaskedOff,
            Some(LaneState::PastEvl) => CellState::PastEvl,
            Some(LaneState::Poison) => CellState::Poison,
            _ if *lane == Datum::Poison => CellState::Poison,
            Some(LaneState::Enabled) => CellState::Enabled,
            None => CellState::Plain,
        },
    };
    let rest = lanes.len().saturating_sub(MAX_CELLS);
    let more = (rest > 0).then(|| Cell { text: format!("and {rest} more"), state: CellState::Plain });
    lanes.iter().take(MAX_CELLS).enumerate().map(cell).chain(more).collect()
}

/// A `select` that a pass made, with a constant for the lanes that are off, fills them: with a safe divisor, say.
fn mark_replaced(module: &Module, step: &interp::Step, cells: &mut [Cell]) {
    let inst = &module[step.inst];
    let fills = inst.op == Op::Select
        && matches!(module.origin(step.inst), Origin::Made { .. })
        && module.operands(step.inst)[2].is_constant();
    let ([condition, kept, _], true) =
        (&step.operands[..], fills && module.types.scalar(inst.ty) != irpad_ir::TypeId::I1)
    else {
        return;
    };
    for ((cell, bit), old) in cells.iter_mut().take(MAX_CELLS).zip(condition.lanes()).zip(kept.lanes()) {
        if matches!(bit, Datum::Int(bit) if bit.is_zero()) {
            cell.state = CellState::Replaced(old.show(module));
        }
    }
}

fn title(module: &Module, inst: InstId, number: Option<u32>) -> String {
    let intrinsic = module
        .called_intrinsic(inst)
        .map(|intrinsic| intrinsic.name().trim_start_matches("llvm.").to_owned());
    let callee = intrinsic.or_else(|| module.name_text(module.callee(inst)?));
    let operation = callee.unwrap_or_else(|| module[inst].op.keyword().into());
    let result = module.name_text(inst.into()).or(number.map(|number| format!("%{number}")));
    result.map_or_else(|| operation.clone(), |name| format!("{name} = {operation}"))
}
