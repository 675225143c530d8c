//! The rules that turn a VP call into plain IR, and `expand-vp`, the pass that applies all of them.
//! LLVM's pass, in [`crate::pre_isel`], shares those that it has right.

mod call;
pub(crate) mod lanewise;
pub(crate) mod length;
pub(crate) mod memory;
mod permute;
pub(crate) mod reduce;
pub(crate) mod strict;

pub(crate) use call::{Callee, VpCall};
use irpad_ir::{Builder, InstId, Module, Value, VpOp};
use rustc_hash::FxHashMap;

use crate::Context;

/// The names that new instructions carry in their origins.
pub mod rule {
    pub const LENGTH_TO_MASK: &str = "EVL turned into a mask";
    pub const JOIN_MASKS: &str = "EVL folded into the mask";
    pub const FULL_LENGTH: &str = "EVL set to all lanes";
    pub const UNPREDICATED: &str = "operation on all lanes";
    pub const SAFE_DIVISOR: &str = "safe divisor";
    pub const SAFE_DIVIDEND: &str = "safe dividend";
    pub const SAFE_OPERAND: &str = "operand that raises no exception";
    pub const NEUTRAL_ELEMENT: &str = "neutral element";
    pub const REDUCTION: &str = "reduction of all lanes";
    pub const MEMORY: &str = "masked memory access";
    pub const STRIDE: &str = "address of each lane";
    pub const FIRST_LANE: &str = "only the first lane is read";
    pub const COUNT: &str = "least index of a set lane";
    pub const PERMUTE: &str = "lanes moved by the EVL";
}

/// About how many instructions take the place of a call.
pub(crate) const INSTS_PER_CALL: usize = 6;

/// Expands every VP call, in the order of the text and whatever the target.
pub(crate) fn expand_vp(module: &mut Module, context: &mut Context) {
    let callees: FxHashMap<_, _> =
        Callee::all(module, context).into_iter().map(|c| (c.function, c)).collect();
    let callee_of = |inst| Some((inst, callees.get(&module.called_function(inst)?)?));
    let insts = module.functions().flat_map(|function| module.function_insts(function));
    let calls: Vec<(InstId, &Callee)> = insts.filter_map(callee_of).collect();
    let Some(&(first, _)) = calls.first() else { return };
    module.reserve_insts(calls.len() * INSTS_PER_CALL);
    let b = &mut Builder::before(module, first, rule::UNPREDICATED);
    for (inst, callee) in calls {
        let Some(mut call) = VpCall::read(b, inst, callee) else { continue };
        b.move_before(inst);
        let is_strict = strict::is_strict(b, inst);
        b.strict_fp = is_strict;
        let result = if is_strict { strict::expand(b, &mut call) } else { None };
        let result = result.unwrap_or_else(|| expand(b, &mut call));
        context.announce(b);
        b.replace_anchor(result);
    }
}

fn expand(b: &mut Builder, call: &mut VpCall) -> Value {
    let op = call.op();
    let reads_evl_itself = matches!(op, VpOp::Reverse | VpOp::Splice | VpOp::LoadFirstFault);
    if lanewise::may_speculate(b, call) {
        lanewise::enable_all_lanes(b, call);
    } else if !reads_evl_itself {
        length::restrict_mask(b, call);
    }
    match op {
        VpOp::Reverse => permute::expand_reverse(b, call),
        VpOp::Splice => permute::expand_splice(b, call),
        VpOp::Reduce(reduction) => reduce::expand_reduction(b, call, reduction),
        VpOp::CountTrailingZeros => reduce::expand_count(b, call),
        VpOp::Load | VpOp::Store => memory::expand_contiguous(b, call),
        VpOp::LoadFirstFault => memory::expand_first_fault_load(b, call),
        VpOp::StridedLoad | VpOp::StridedStore => memory::expand_strided(b, call),
        VpOp::Gather | VpOp::Scatter => {
            let natural = b.layout().abi_align(&b.types, memory::element_type(b, call));
            memory::expand_indexed(b, call, natural)
        }
        _ => {
            lanewise::guard_dividend(b, call);
            lanewise::expand(b, call)
        }
    }
}
