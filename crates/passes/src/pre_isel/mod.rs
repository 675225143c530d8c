//! LLVM 22's `pre-isel-intrinsic-lowering`, as far as VP intrinsics go, byte for byte.
//!
//! It takes two steps for each call. First it rids the call of its EVL, and then, if it has a rule, of its mask.

mod faults;
mod others;
mod schedule;
mod strategy;

use irpad_ir::{BinaryOp, Builder, Module, Value, VpOp};
use schedule::Schedule;
use strategy::Targets;
pub use strategy::{EVL_OVERRIDE_FLAG, MASK_OVERRIDE_FLAG, Strategy, Transform};

use crate::Context;
use crate::vp::{Callee, INSTS_PER_CALL, VpCall, lanewise, length, memory, reduce, rule};

pub(crate) fn lower_intrinsics(module: &mut Module, context: &mut Context) {
    others::refuse_other_intrinsics(module, context);
    if context.lacks.is_some() {
        return;
    }
    let mut targets = Targets::new(module, context.options.vp_override);
    let callees = Callee::all(module, context);
    let mut faults = faults::Faults::new(module, &callees);
    let schedule = Schedule::new(module, &callees);
    let Some((first, _)) = schedule.calls().next() else { return };
    module.reserve_insts(schedule.calls().count() * INSTS_PER_CALL);
    let b = &mut Builder::before(module, first, rule::UNPREDICATED);
    for (inst, callee) in schedule.calls() {
        let Some(mut call) = VpCall::read(b, inst, callee) else { continue };
        b.move_before(inst);
        let strategy = targets.strategy(b, &call, context).made_safe(lanewise::may_speculate(b, &call));
        faults.check(b, &call, strategy);
        if strategy.evl != Transform::Legal && !length::covers_all_lanes(b, &call) {
            remove_evl(b, &mut call, strategy.evl, context);
        }
        if strategy.operation == Transform::Convert
            && let Some(result) = remove_mask(b, &call)
        {
            context.announce(b);
            b.replace_anchor(result);
        }
    }
    schedule.order_new_declarations(module);
    context.diagnostics.extend(faults.into_warnings());
    context.remarks.extend(targets.remark(module));
}

/// Makes the EVL the number of lanes. To convert it, first clears the mask past it.
fn remove_evl(b: &mut Builder, call: &mut VpCall, transform: Transform, context: &Context) {
    if transform == Transform::Convert {
        b.rule = rule::LENGTH_TO_MASK;
        let within = length::lanes_below(b, call.lanes, call.evl());
        b.rule = rule::JOIN_MASKS;
        let mask = b.binary(BinaryOp::And, within, call.mask());
        context.announce(b);
        set_argument(b, call, call.intrinsic.mask_or_condition(), mask);
    }
    b.rule = rule::FULL_LENGTH;
    let all = length::lane_count(b, call.lanes);
    context.announce(b);
    set_argument(b, call, call.intrinsic.evl, all);
}

fn set_argument(module: &mut Module, call: &mut VpCall, position: usize, value: Value) {
    call.args[position] = value;
    module.set_operand(call.inst, position, value);
}

fn remove_mask(b: &mut Builder, call: &VpCall) -> Option<Value> {
    has_rule(call.op()).then(|| match call.op() {
        VpOp::Reduce(reduction) => reduce::expand_reduction(b, call, reduction),
        VpOp::Load | VpOp::Store => memory::expand_contiguous(b, call),
        VpOp::Gather | VpOp::Scatter => {
            let preferred = b.layout().preferred_align(&b.types, memory::element_type(b, call));
            memory::expand_indexed(b, call, preferred)
        }
        _ => lanewise::expand(b, call),
    })
}

/// LLVM has no rule for 19 of the 94 intrinsics. Their calls stay, without an EVL.
fn has_rule(op: VpOp) -> bool {
    #[rustfmt::skip]
    const LEFT: [&str; 13] = [
        "llvm.ceil", "llvm.floor", "llvm.round", "llvm.roundeven", "llvm.trunc", "llvm.rint", "llvm.nearbyint",
        "llvm.lrint", "llvm.llrint", "llvm.copysign", "llvm.minimum", "llvm.maximum", "llvm.is.fpclass",
    ];
    match op {
        VpOp::Call(name) => !LEFT.contains(&name),
        VpOp::Reverse | VpOp::Splice | VpOp::CountTrailingZeros => false,
        VpOp::StridedLoad | VpOp::StridedStore | VpOp::LoadFirstFault => false,
        _ => true,
    }
}
