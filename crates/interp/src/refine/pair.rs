//! Both functions, ready to run at one `vscale`, and what one input says about them.

use std::borrow::Cow;

use irpad_ir::{AttrKind, BlockId, GlobalId, InstId, MdKind, Value};
use irpad_source::Fuel;
use rustc_hash::FxHashSet;

use super::compare::{Run, difference, difference_so_far};
use super::coverage::{self, Gap, GapKind, Subject};
use super::{Counterexample, Side, aliasing, callees, promises};
use crate::choice::Choices;
use crate::inputs::survey::{Parameter, Role, Survey};
use crate::libc::Library;
use crate::machine::Machine;
use crate::outcome::run_program;
use crate::program::{Program, constructors, reachable};
use crate::{Datum, Inputs, Object, RunOptions, Stop};

pub struct Pair<'m> {
    pub vscale: u32,
    pub before: Program<'m>,
    pub after: Program<'m>,
    pub(crate) survey: Survey,
    /// The variables that both modules have, and either function can reach.
    variables: Vec<(GlobalId, GlobalId)>,
    /// What is not modelled in Before, and in After.
    pub gaps: [Vec<Gap>; 2],
}

/// How many ways through Before's choices are followed for one input.
const MOST_PATHS: usize = 32;

pub enum Judgement {
    /// `certain` if After had no choice but to.
    Agrees {
        certain: bool,
    },
    /// They differ in this way, but Before has choices that may allow it.
    Open(String),
    /// Before has this undefined behaviour.
    Undefined(Stop),
    /// The run passed this limit.
    Unfinished(Stop),
    Unknown(String),
    Differs(String),
}

/// The fuel of a whole search, and how much of it one run of Before may have.
pub struct Allowance {
    pub left: u64,
    pub per_run: u64,
}

impl Allowance {
    /// After may take longer than Before, as when a vector operation becomes a loop.
    pub fn for_after(&self) -> u64 {
        self.per_run.saturating_mul(4)
    }

    fn run<'p>(&mut self, program: &'p Program, inputs: &Inputs, choices: Choices, most: u64) -> Run<'p> {
        let mut machine = Machine::new(program, choices, Fuel::new(most), Library::default());
        let end = machine.run(inputs);
        let steps = most - machine.world.fuel.left();
        let setting_up = 16
            + program.memory.live_bytes() / 64
            + program.parameters.iter().map(|shape| shape.weight).sum::<u64>();
        self.left = self.left.saturating_sub(steps + setting_up);
        Run { program, machine, end, steps }
    }
}

impl<'m> Pair<'m> {
    pub fn load(before: Side<'m>, after: Side<'m>, vscale: u32) -> Result<Self, String> {
        let (variables, same_interface) =
            (shared_variables(before, after), coverage::same_interface(before, after));
        if before.module.data_layout != after.module.data_layout {
            return Err("the data layouts differ".into());
        }
        if !variables.is_empty() && constructors(before.module).len() != constructors(after.module).len() {
            return Err("the constructors differ, so the variables may start with other values".into());
        }
        let (in_before, in_after): (Vec<_>, Vec<_>) = variables.iter().copied().unzip();
        let load = |side: Side<'m>, extra| {
            Program::load(side.module, side.function, vscale, extra).map_err(|stop| stop.to_string())
        };
        let mut survey =
            Survey::of(before.module, before.function, vscale).map_err(|stop| stop.to_string())?;
        let (before, after) = (load(before, &in_before)?, load(after, &in_after)?);
        let shapes =
            |program: &Program| [&program.parameters[..], std::slice::from_ref(&program.result)].concat();
        let (old, new) = (shapes(&before), shapes(&after));
        if old.len() != new.len() || old.iter().zip(&new).any(|(old, new)| !old.holds_the_same_as(new)) {
            return Err("the two functions' types differ".into());
        }
        if !same_interface {
            return Err("the two functions take or return values in different ways".into());
        }
        let is_shared = |id| in_before.contains(&id);
        survey.add_surroundings(&before, vscale, is_shared).map_err(|stop| stop.to_string())?;
        let gaps = [&before, &after].map(coverage::gaps);
        survey.has_free_callees =
            gaps.iter().all(Vec::is_empty) && [&before, &after].into_iter().all(callees::are_free);
        Ok(Self { vscale, before, after, survey, variables, gaps })
    }

    /// Plain inputs, each with one argument `undef`.
    pub fn inputs_with_undef(&self) -> impl Iterator<Item = Inputs> {
        let [Side { module, function }, _] = self.sides();
        let plain = Inputs::sensible(module, function, Some(self.vscale)).ok();
        let may_be_undef =
            |(_, parameter): &(usize, &Parameter)| parameter.may_be_poison && parameter.role == Role::Plain;
        self.survey.parameters.iter().enumerate().filter(may_be_undef).filter_map(
            move |(position, parameter)| {
                let mut inputs = Inputs { stand_ins: true, ..plain.clone()? };
                inputs.arguments[position] = parameter.shape.build(&mut |_| Datum::Undef);
                Some(inputs)
            },
        )
    }

    pub fn sides(&self) -> [Side<'m>; 2] {
        [&self.before, &self.after]
            .map(|program| Side { module: program.module, function: program.routines[0].function })
    }

    fn for_after<'i>(&self, inputs: &'i Inputs) -> Option<Cow<'i, Inputs>> {
        let namesake =
            |id: GlobalId| self.after.module.global_named(self.before.module.name_bytes(id.into()));
        inputs.translated(|id| namesake(id).filter(|id| self.after.addresses.contains_key(id)))
    }

    pub(super) fn counterexample(
        &self,
        inputs: Inputs,
        mut reason: String,
        allowance: &Allowance,
    ) -> Box<Counterexample> {
        if inputs.values().any(|value| value.any_leaf(Datum::is_poison)) {
            reason += " (an input is poison)";
        } else if inputs.values().any(|value| value.any_leaf(Datum::is_undef)) {
            reason += " (an input is undef)";
        }
        let run =
            |program, inputs: &Inputs| run_program(program, inputs, RunOptions::new(allowance.for_after()));
        let (before, after) = (
            run(&self.before, &inputs),
            run(&self.after, self.for_after(&inputs).as_deref().unwrap_or(&inputs)),
        );
        Box::new(Counterexample { inputs, reason, before, after })
    }

    /// What keeps the check from any verdict.
    pub fn obstacle(&self) -> Option<String> {
        let unknown = self.gaps.iter().flatten().find(|gap| gap.kind == GapKind::Unknown);
        unknown.map(|gap| format!("not modelled: {}", gap.name))
    }

    /// A promise of After's that may be a fault, as Before makes none like it.
    pub fn new_promise(&self) -> Option<String> {
        let [before, after] = self.sides();
        let is_new = |gap: &&Gap| {
            matches!(gap.kind, GapKind::Promise | GapKind::Aliasing)
                && !self.gaps[0].contains(gap)
                && !matches!(gap.subject, Subject::OwnAttribute(kind) if coverage::same_attributes(before, after, kind))
        };
        self.gaps[1].iter().find(is_new).map(|gap| format!("not modelled: {}, which After adds", gap.name))
    }

    pub(super) fn judge(&self, inputs: &Inputs, allowance: &mut Allowance) -> Judgement {
        let judgement = match self.compare(inputs, allowance) {
            Judgement::Agrees { .. } | Judgement::Open(_)
                if let Some(how) = self.broken_promise(inputs, allowance) =>
            {
                Judgement::Differs(format!("After has undefined behaviour, and Before has none: {how}"))
            }
            judgement => judgement,
        };
        let gap = |kind| self.gaps[0].iter().find(|gap| gap.kind == kind);
        match judgement {
            // A variable that only this module can reach may never hold these values.
            Judgement::Differs(_) | Judgement::Open(_) if self.reaches_into_module(inputs) => {
                Judgement::Undefined(Stop::BadInput("the inputs reach an internal variable".into()))
            }
            Judgement::Differs(_) | Judgement::Open(_)
                if (inputs.last_call.is_some() || !inputs.results.is_empty())
                    && !callees::are_alike(&self.before, &self.after) =>
            {
                Judgement::Unknown(
                    "not modelled: a 'memory' attribute on only some calls of a declared function".into(),
                )
            }
            Judgement::Differs(_) if let Some(gap) = gap(GapKind::Promise) => Judgement::Unknown(format!(
                "not modelled: {}, which may allow a difference that was found",
                gap.name
            )),
            Judgement::Differs(_)
                if gap(GapKind::Aliasing).is_some() && !self.keeps_aliasing(inputs, allowance) =>
            {
                Judgement::Undefined(Stop::Undefined("accesses overlap that are marked as apart".into()))
            }
            _ => judgement,
        }
    }

    /// One of After's, on an input where Before has no promise to break and no choice to make.
    fn broken_promise(&self, inputs: &Inputs, allowance: &mut Allowance) -> Option<&'static str> {
        let [old, new] = &self.gaps;
        let is_worth_a_trace =
            old.is_empty() && !new.is_empty() && new.iter().all(|gap| gap.kind == GapKind::Promise);
        if !is_worth_a_trace {
            return None;
        }
        let before = allowance.run(&self.before, inputs, Choices::sample(inputs.seed), allowance.per_run);
        let options = RunOptions { trace: true, ..RunOptions::new(allowance.per_run) };
        let after = run_program(&self.after, &*self.for_after(inputs)?, options);
        allowance.left = allowance.left.saturating_sub(after.steps);
        let how = promises::broken(self.after.module, self.after.routines[0].function, &after.trace);
        how.filter(|_| !before.machine.world.choices.made)
    }

    fn reaches_into_module(&self, inputs: &Inputs) -> bool {
        let set = inputs.variables.iter().map(|(id, _)| *id);
        set.chain(inputs.globals()).any(|id| self.before.module[id].linkage.is_local())
    }

    fn keeps_aliasing(&self, inputs: &Inputs, allowance: &mut Allowance) -> bool {
        let module = self.before.module;
        let parameters = &module.function(self.before.routines[0].function).arguments;
        let is_shared = |object| {
            matches!(object, Object::Global(_))
                || object != Object::None && inputs.pointers().filter(|it| it.object == object).count() > 1
        };
        let breaks_noalias = |(&parameter, argument): (_, &Datum)| {
            module.argument_has(parameter, AttrKind::NoAlias)
                && matches!(argument, Datum::Pointer(pointer) if is_shared(pointer.object))
        };
        if parameters.iter().zip(&inputs.arguments).any(breaks_noalias) {
            return false;
        }
        let is_marked = |inst: InstId| {
            [MdKind::TBAA, MdKind::NOALIAS, MdKind::INVARIANT_LOAD]
                .iter()
                .any(|&kind| module[inst].attachments.get(kind).is_some())
        };
        if !self
            .before
            .routines
            .iter()
            .flat_map(|routine| module.function_insts(routine.function))
            .any(is_marked)
        {
            return true;
        }
        let traced = run_program(
            &self.before,
            inputs,
            RunOptions { trace: true, ..RunOptions::new(allowance.per_run) },
        );
        allowance.left = allowance.left.saturating_sub(traced.steps);
        aliasing::is_kept(module, &traced.trace)
    }

    fn compare(&self, inputs: &Inputs, allowance: &mut Allowance) -> Judgement {
        let before = allowance.run(&self.before, inputs, Choices::sample(inputs.seed), allowance.per_run);
        match &before.end {
            Err(stop @ Stop::Undefined(_)) => return Judgement::Undefined(stop.clone()),
            Err(stop @ (Stop::Limit(_) | Stop::OutOfFuel)) => return Judgement::Unfinished(stop.clone()),
            Err(stop @ (Stop::Unsupported(_) | Stop::BadInput(_))) => {
                return Judgement::Unknown(stop.to_string());
            }
            Ok(_) | Err(Stop::Exit(_) | Stop::Abort) => {}
        }
        let Some(own_inputs) = self.for_after(inputs) else {
            return Judgement::Undefined(Stop::BadInput("the inputs name a global that After lacks".into()));
        };
        let after =
            allowance.run(&self.after, &own_inputs, Choices::sample(inputs.seed), allowance.for_after());
        match &after.end {
            // A run that is cut short has still made its calls.
            Err(Stop::OutOfFuel)
                if !before.machine.world.choices.made
                    && let Some(reason) = difference_so_far(&before, &after) =>
            {
                return Judgement::Differs(reason);
            }
            Err(Stop::OutOfFuel)
                if before.end.is_ok() && !before.machine.world.choices.made && is_stuck(&after) =>
            {
                return Judgement::Differs("After never returns, and Before does".into());
            }
            Err(Stop::OutOfFuel) if before.steps > after.steps / 256 => {
                return Judgement::Unfinished(Stop::OutOfFuel);
            }
            Err(Stop::OutOfFuel) => {
                return Judgement::Unknown("After runs far longer than Before, perhaps for ever".into());
            }
            Err(stop @ (Stop::Limit(_) | Stop::Unsupported(_) | Stop::BadInput(_))) => {
                return Judgement::Unknown(format!("in After, {stop}"));
            }
            _ => {}
        }
        match difference(&before, &after, &self.variables) {
            None => agreement(&before, &after),
            Some(reason) if !before.machine.world.choices.made => Judgement::Differs(reason),
            Some(reason) => {
                self.judge_by_other_choices(inputs, &after, allowance).unwrap_or(Judgement::Open(reason))
            }
        }
    }

    /// Before may yet allow what After did, if it chooses otherwise.
    fn judge_by_other_choices<'p>(
        &'p self,
        inputs: &Inputs,
        after: &Run<'p>,
        allowance: &mut Allowance,
    ) -> Option<Judgement> {
        let mut before_with = |choices| allowance.run(&self.before, inputs, choices, allowance.per_run);
        for other in
            [0, 1].into_iter().filter(|&seed| seed != inputs.seed).map(Choices::sample).map(&mut before_with)
        {
            if let Err(stop @ Stop::Undefined(_)) = other.end {
                return Some(Judgement::Undefined(stop));
            } else if other.finished() && difference(&other, after, &self.variables).is_none() {
                return Some(agreement(&other, after));
            }
        }
        let (mut path, mut first_reason) = (Vec::new(), None);
        for _ in 0..MOST_PATHS {
            let covering = before_with(Choices::cover(path));
            let choices = &covering.machine.world.choices;
            // No pass can count on an allocation to fail, so what goes wrong after that excuses nothing.
            if !(choices.starved && matches!(covering.end, Err(Stop::Undefined(_)))) {
                match covering.finished().then(|| difference(&covering, after, &self.variables)).flatten() {
                    Some(reason) => _ = first_reason.get_or_insert(reason),
                    None => break,
                }
            }
            match choices.next_path() {
                Some(next) => path = next,
                None => return first_reason.map(Judgement::Differs),
            }
        }
        None
    }

    /// The same inputs, with each buffer cut where Before's accesses to it end.
    pub(super) fn tighten(&self, inputs: &Inputs, allowance: &mut Allowance) -> Option<Inputs> {
        let most = Some(allowance.per_run).filter(|_| !inputs.buffers.is_empty())?;
        let before = Some(allowance.run(&self.before, inputs, Choices::sample(inputs.seed), most))
            .filter(Run::finished)?;
        let mut tight = inputs.clone();
        for (buffer, &start) in tight.buffers.iter_mut().zip(&before.machine.buffers) {
            let reached = before.machine.world.memory.object(start)?.reached;
            buffer.values.truncate(reached.div_ceil(buffer.element.size() as usize));
        }
        Some(tight)
    }
}

/// Whether a run was cut short in a loop that has no way out and no call.
fn is_stuck(run: &Run) -> bool {
    let module = run.program.module;
    let next = |&block: &BlockId| match module.operands(module.terminator(block)?) {
        &[Value::Block(next)]
            if module.block_insts(block).all(|inst| module[inst].op.as_call().is_none()) =>
        {
            Some(next)
        }
        _ => None,
    };
    let start = run.machine.call_stack().first().and_then(|&inst| module[inst].block());
    let mut seen = FxHashSet::default();
    std::iter::successors(start, next).any(|block| !seen.insert(block))
}

fn agreement<'p>(before: &Run<'p>, after: &Run<'p>) -> Judgement {
    // Where a global lies is not for Before to choose.
    let has_globals = || {
        before.program.addresses.keys().any(|&id| {
            let module = before.program.module;
            module.uses(id.into()).any(|edge| !module.is_callee(edge)) || module[id].as_variable().is_some()
        })
    };
    let is_lucky = before.machine.world.choices.made && has_globals();
    Judgement::Agrees {
        certain: !after.machine.world.choices.made && !is_lucky && after.has_the_nans_of(before),
    }
}

fn shared_variables(before: Side, after: Side) -> Vec<(GlobalId, GlobalId)> {
    let names = [before, after].map(|side| {
        let globals = reachable(side.module, std::iter::once(side.function));
        globals.into_iter().map(|id| side.module.name_bytes(id.into())).collect::<Vec<_>>()
    });
    let mut names = names.concat();
    names.sort_unstable();
    names.dedup();
    let variable = |side: Side, name| {
        side.module.global_named(name).filter(|&id| side.module[id].as_variable().is_some())
    };
    names.into_iter().filter_map(|name| variable(before, name).zip(variable(after, name))).collect()
}
