//! Whether a function can end in a given way on given inputs, by any of its choices.

use irpad_interp::decoded::Program;
use irpad_interp::refine::coverage::GapKind;
use irpad_interp::refine::{Counterexample, Pair, Side};
use irpad_interp::{Datum, Inputs, Object, Scalar, Stop};
use irpad_ir::Int;
use irpad_ir::attributes::{MemoryAccess, MemoryEffects};

use crate::encode::{Call, Encoder};
use crate::term::{self, Answer, Question, Term, Terms};
use crate::value::{Lane, Value};
use crate::world::{Name, Scope, World};
use crate::{Result, Solver};

/// The bytes of a larger buffer are left open.
const MOST_FIXED_BYTES: u64 = 256;

/// Whether the solver shows that no choice of Before's lets it do what After did.
pub fn rules_out(pair: &Pair, found: &Counterexample, solver: &mut dyn Solver, effort: u64) -> Result<bool> {
    let may_be_excused =
        pair.gaps[0].iter().any(|gap| matches!(gap.kind, GapKind::Promise | GapKind::Aliasing));
    let end = match &found.after.end {
        _ if may_be_excused => return Ok(false),
        Ok(_) | Err(Stop::Undefined(_)) => &found.after.end,
        Err(_) => return Ok(false),
    };
    // Readers of the reference differ on where `undef` may be poison, so a poison lane is not held against After.
    Ok(program_allows(&pair.before, &found.inputs, (end, &found.after.calls), true, solver, effort)?
        == Some(false))
}

/// Whether the encoding of a function allows an end that a run came to. Undefined behaviour allows any, and
/// poison any value. Absent if the solver cannot tell.
pub fn allows(
    side: Side,
    inputs: &Inputs,
    end: &std::result::Result<Datum, Stop>,
    solver: &mut dyn Solver,
    effort: u64,
) -> Result<Option<bool>> {
    let program =
        Program::load(side.module, side.function, inputs.vscale, &[]).map_err(|stop| stop.to_string())?;
    program_allows(&program, inputs, (end, &[]), false, solver, effort)
}

fn program_allows(
    program: &Program,
    inputs: &Inputs,
    (end, calls): (&std::result::Result<Datum, Stop>, &[(String, Datum)]),
    ignores_poison: bool,
    solver: &mut dyn Solver,
    effort: u64,
) -> Result<Option<bool>> {
    let terms = Terms::default();
    let world = World::new(&terms, program, program, Scope { undef: true, writing_calls: false })?;
    let run = Encoder::run(&world, program, term::Side::Before, None)?;
    let unfollowed = run.unfollowed.iter().map(|&(condition, _)| condition);
    let mut is_allowed = terms.any(run.undefined.iter().copied().chain(unfollowed));
    if let (Ok(given), Some(result)) = (end, &run.result) {
        let mut does_alike = run.path.reached & may_be(result, given, ignores_poison, &terms);
        // Only calls that no pass may move or drop have the same numbers in a run and in the encoding.
        let module = program.module;
        let fixed_callee = |call: &Call| {
            let is_fixed =
                module.call_effects(call.inst) == MemoryEffects::everywhere(MemoryAccess::ReadWrite);
            module.called_function(call.inst).filter(|&id| is_fixed && program.is_missing(id))
        };
        let callees: Option<Vec<_>> = run.calls.iter().map(fixed_callee).collect();
        let names = Vec::from_iter(callees.into_iter().flatten().map(|id| module.name_bytes(id.into())));
        let calls = if calls.iter().all(|(name, _)| names.contains(&name.as_bytes())) { calls } else { &[] };
        for (number, (name, given)) in (0..).zip(calls) {
            for (call, _) in run.calls.iter().zip(&names).filter(|(_, own)| **own == name.as_bytes()) {
                let (path, arguments) =
                    (&call.moment.path, Value::list(call.operands.members()[1..].to_vec()));
                let is_this_call = path.reached & path.calls.equals(path.calls.number(number));
                does_alike = does_alike & (!is_this_call | may_be(&arguments, given, ignores_poison, &terms));
            }
        }
        is_allowed = is_allowed | does_alike;
    }
    let surroundings = are_inputs(&world, program, inputs) & run.layout() & world.facts();
    Ok(match Question::new(is_allowed & surroundings).ask(solver, effort)? {
        // That says nothing if no surroundings fit the inputs at all.
        Answer::No => {
            matches!(Question::new(surroundings).ask(solver, effort)?, Answer::Yes(_)).then_some(false)
        }
        Answer::Yes(_) => Some(true),
        Answer::OutOfBudget => None,
    })
}

/// An `undef` must be able to read as two values.
fn may_be<'t>(value: &Value<'t>, given: &Datum, ignores_poison: bool, terms: &'t Terms) -> Term<'t> {
    let look = |undef: bool| {
        let lanes = value.reread(terms).lanes().into_iter().zip(given.leaves());
        terms.all(lanes.map(|(lane, given)| match (given, lane.scalar) {
            (Datum::Poison, _) => lane.poison | terms.bool(ignores_poison),
            (_, Scalar::Pointer(_)) => terms.bool(true),
            _ if !lane.scalar.holds(given) => terms.bool(true),
            _ => {
                lane.poison
                    | lane.bits.equals(bits_of(given, terms).unwrap_or(lane.bits.number(undef.into())))
            }
        }))
    };
    look(false) & look(true)
}

fn bits_of<'t>(datum: &Datum, terms: &'t Terms) -> Option<Term<'t>> {
    match datum {
        Datum::Int(int) => Some(terms.constant(int.clone())),
        Datum::Float(float) => Some(terms.constant(Int::from_big(float.kind.bits(), &float.bits.into()))),
        _ => None,
    }
}

/// Fixes the arguments and the numbers in their buffers. All else stays open, which can only allow more.
fn are_inputs<'t>(world: &World<'t>, program: &Program, inputs: &Inputs) -> Term<'t> {
    let terms = world.terms;
    let buffer_object = |index: u64| world.object(world.globals.len() as u64 + 1 + index);
    let is_lane = |lane: Lane<'t>, undef: Term<'t>, given: &Datum| match given {
        Datum::Poison => lane.poison,
        Datum::Undef => !lane.poison & undef,
        Datum::Pointer(pointer) => {
            let object = match pointer.object {
                Object::Buffer(index) => buffer_object(index.into()),
                Object::Global(id) => world.named(&Name::of(program.module, id)),
                _ => world.object(0),
            };
            !lane.poison
                & !undef
                & lane.object.equals(object)
                & lane.bits.equals(world.offset(pointer.offset as u64))
        }
        _ => !lane.poison & !undef & lane.bits.equals(bits_of(given, terms).unwrap_or(lane.bits)),
    };
    let mut facts = Vec::new();
    for (argument, given) in world.arguments.iter().zip(&inputs.arguments) {
        let lanes = argument.value.lanes().into_iter().zip(&argument.undef).zip(given.leaves());
        facts.extend(lanes.map(|((lane, &undef), given)| is_lane(lane, undef, given)));
    }
    for (index, buffer) in (0..).zip(&inputs.buffers) {
        let object = buffer_object(index);
        let low_bits = world.address(object) & world.offset(2 * buffer.align - 1);
        facts.extend([
            world.size(object).equals(world.offset(buffer.size())),
            low_bits.equals(world.offset(buffer.align)),
        ]);
        facts.extend(["alive", "writable"].map(|name| world.property(name, object)));
        let size = buffer.element.size();
        for at in
            (0..buffer.size()).filter(|_| buffer.size() <= MOST_FIXED_BYTES && buffer.element.fills_bytes())
        {
            let (given, byte) =
                (&buffer.values[(at / size) as usize], world.initial_byte(object, world.offset(at)));
            let rank = if world.big_endian { size - 1 - at % size } else { at % size };
            let is_number =
                |bits: Term<'t>| byte.data.equals(bits.extract(8 * rank as u32, 8)) & byte.object.is_zero();
            facts.extend(bits_of(given, terms).map(|bits| is_number(bits) & !byte.poison & !byte.undef));
            facts.extend((*given == Datum::Poison).then_some(byte.poison));
        }
    }
    terms.all(facts)
}
