//! `expand-reductions`: turns `llvm.vector.reduce.*` calls that the target lacks into shuffles, or, where the
//! order of a float sum or product matters, into one step for each lane.

use irpad_ir::{
    Builder, CastOp, Flags, FloatPredicate, InstId, IntPredicate, MAX_WRITTEN_LANES, Module, Reduction,
    TypeId, Value, VpOp,
};
use irpad_source::Diagnostic;
use irpad_target::{Target, Triple};

use crate::facts::calls::intrinsic_name;
use crate::target::with_target;
use crate::{Context, Remark};

const HALVE: &str = "half of the lanes joined with the other half";
const IN_ORDER: &str = "lanes joined in order";
const AS_BITS: &str = "mask tested as an integer";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Plan {
    InOrder,
    AsBits,
    Halves,
    Pairs,
}

pub(crate) fn expand_reductions(module: &mut Module, context: &mut Context) {
    let arch = Triple::new(&module.triple).back_end();
    let (mut chosen, mut reasons) = (Vec::new(), Vec::new());
    for function in context.functions_to_lower(module) {
        with_target(module, arch, function, |target| {
            for (call, reduction) in module.function_insts(function).filter_map(|inst| read(module, inst)) {
                match plan(module, call, reduction, target) {
                    Ok(_) if lane_count(module, call) > MAX_WRITTEN_LANES => {
                        let message =
                            format!("irpad expands reductions of at most {MAX_WRITTEN_LANES} lanes");
                        context.diagnostics.push(Diagnostic::error(module.source_span(call), message));
                    }
                    Ok(plan) => chosen.push((call, reduction, plan)),
                    Err(reason) => reasons.extend((!reasons.contains(&reason)).then_some(reason)),
                }
            }
        });
    }
    let remark = |reason| Remark { message: format!("The pass keeps reductions {reason}."), remedy: None };
    context.remarks.extend(reasons.into_iter().map(remark));
    let Some(&(first, ..)) = chosen.first() else { return };
    let b = &mut Builder::before(module, first, HALVE);
    for (call, reduction, plan) in chosen {
        b.move_before(call);
        if b.types.is_scalable(b.type_of(operands(b, call).1)) {
            let message = "LLVM 22 expands this reduction as if vscale were 1, which leaves out lanes";
            context.diagnostics.push(Diagnostic::warning(b.source_span(call), message));
        }
        b.fast_math = b[call].flags & Flags::FAST;
        let result = match plan {
            Plan::InOrder => in_order(b, reduction),
            Plan::AsBits => as_bits(b, reduction),
            Plan::Halves | Plan::Pairs => by_shuffles(b, reduction, plan),
        };
        b.replace_all_uses(call.into(), result);
        b.erase_inst(call);
    }
}

fn read(module: &Module, inst: InstId) -> Option<(InstId, Reduction)> {
    Some((inst, Reduction::from_keyword(intrinsic_name(module, inst).strip_prefix("vector.reduce.")?)?))
}

/// The start value, if the reduction has one, and the vector.
fn operands(module: &Module, call: InstId) -> (Option<Value>, Value) {
    let (&vector, before) = module.call_args(call).split_last().expect("a reduction's vector");
    (before.first().copied(), vector)
}

fn lane_count(module: &Module, call: InstId) -> u32 {
    module.types.lanes(module.type_of(operands(module, call).1)).map_or(0, |lanes| lanes.min)
}

/// An error ends the sentence "The pass keeps reductions".
fn plan(module: &Module, call: InstId, reduction: Reduction, target: Target) -> Result<Plan, &'static str> {
    use Reduction::*;
    let (ty, flags) = (module.type_of(operands(module, call).1), module[call].flags);
    match reduction {
        _ if target.keeps_reduction(reduction.keyword(), module.types.primitive_bits(ty)) => {
            Err("that the target's back end handles itself")
        }
        FMaximum | FMinimum => Err("by fmaximum and fminimum, for which LLVM has no rule"),
        FAdd | FMul if !flags.contains(Flags::REASSOC) => Ok(Plan::InOrder),
        _ if module.types.is_scalable(ty) => Err("of scalable vectors, whose lanes cannot be written out"),
        _ if !lane_count(module, call).is_power_of_two() => Err("whose number of lanes is no power of two"),
        FMax | FMin if !flags.contains(Flags::NNAN) => Err("by fmax and fmin that lack the flag nnan"),
        And | Or if module[call].ty == TypeId::I1 => Ok(Plan::AsBits),
        _ if target.reduces_in_pairs(reduction.keyword()) => Ok(Plan::Pairs),
        _ => Ok(Plan::Halves),
    }
}

fn in_order(b: &mut Builder, reduction: Reduction) -> Value {
    b.rule = IN_ORDER;
    let (start, vector) = operands(b, b.anchor());
    (0..lane_count(b, b.anchor())).fold(start.expect("a start value"), |so_far, lane| {
        let index = b.int(TypeId::I32, lane.into());
        let next = b.extract_element(vector, index);
        join(b, reduction, so_far, next)
    })
}

fn as_bits(b: &mut Builder, reduction: Reduction) -> Value {
    b.rule = AS_BITS;
    let (count, (_, mask)) = (lane_count(b, b.anchor()), operands(b, b.anchor()));
    let ty = b.types.int(count);
    let bits = b.cast(CastOp::BitCast, mask, ty);
    let (predicate, bound) =
        if reduction == Reduction::And { (IntPredicate::Eq, -1) } else { (IntPredicate::Ne, 0) };
    let bound = b.int(ty, bound);
    b.icmp(predicate, bits, bound)
}

/// Each round halves the lanes that still matter, until the first has the result.
fn by_shuffles(b: &mut Builder, reduction: Reduction, plan: Plan) -> Value {
    b.rule = HALVE;
    let (count, (start, mut vector)) = (lane_count(b, b.anchor()), operands(b, b.anchor()));
    let ty = b.type_of(vector);
    let (blank, unused, mask_type) =
        (b.poison(ty), b.poison(TypeId::I32), b.types.with_shape_of(ty, TypeId::I32));
    for round in 0..count.ilog2() {
        let distance = if plan == Plan::Pairs { 1 << round } else { count >> (round + 1) };
        let matters =
            |lane: u32| if plan == Plan::Pairs { lane.is_multiple_of(2 * distance) } else { lane < distance };
        let source = |lane| if matters(lane) { b.int(TypeId::I32, (lane + distance).into()) } else { unused };
        let sources = Vec::from_iter((0..count).map(source));
        let mask = b.aggregate(mask_type, &sources);
        let moved = b.shuffle(vector, blank, mask);
        b.named(moved, "rdx.shuf");
        vector = join(b, reduction, vector, moved);
    }
    let first = b.zero(TypeId::I32);
    let result = b.extract_element(vector, first);
    start.map_or(result, |start| join(b, reduction, start, result))
}

fn join(b: &mut Builder, reduction: Reduction, left: Value, right: Value) -> Value {
    let (joined, name) = match (reduction, reduction.step()) {
        (Reduction::FMax | Reduction::FMin, _) => {
            let predicate =
                if reduction == Reduction::FMax { FloatPredicate::Ogt } else { FloatPredicate::Olt };
            let wins = b.fcmp(predicate, left, right);
            b.named(wins, "rdx.minmax.cmp");
            (b.select(wins, left, right), "rdx.minmax.select")
        }
        (_, VpOp::Binary(op)) => (b.binary(op, left, right), "bin.rdx"),
        (_, VpOp::Call(intrinsic)) => {
            (b.intrinsic(intrinsic, &[b.type_of(left)], &[left, right]), "rdx.minmax")
        }
        (_, op) => unreachable!("{op:?} joins no two values"),
    };
    b.named(joined, name)
}
