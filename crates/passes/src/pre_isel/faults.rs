//! The calls that LLVM 22's expander gets wrong. `docs/llvm-faults.md` has the evidence for each kind.

use cranelift_entity::EntitySet;
use irpad_ir::{Builder, Constant, InstId, Module, Use, Value, VpIntrinsic, VpOp};
use irpad_source::{ColdSort, Diagnostic};
use rustc_hash::FxHashMap;

use super::{Strategy, Transform, has_rule};
use crate::DEFAULT_PASS;
use crate::facts::poison::passes_poison_on;
use crate::vp::{Callee, VpCall, lanewise, length, memory, strict};

pub(super) struct Faults {
    /// Each VP call whose mask inherits the poison lanes of a VP load, with that load.
    tainted: FxHashMap<InstId, InstId>,
    warnings: Vec<Diagnostic>,
}

impl Faults {
    /// For the module as it is before any call is expanded.
    pub fn new(module: &Module, callees: &[Callee]) -> Self {
        let loads = callees.iter().filter(|callee| callee.intrinsic.op.pointer() == Some(0));
        let loads = loads.flat_map(|callee| module.uses(callee.function.into()));
        let mut pending: Vec<_> = loads.map(|load| (load.user, load.user)).collect();
        let intrinsics: FxHashMap<_, _> = callees.iter().map(|it| (it.function, it.intrinsic)).collect();
        let (mut seen, mut tainted) = (EntitySet::new(), FxHashMap::default());
        while let Some((value, load)) = pending.pop() {
            for Use { user, index } in module.uses(value.into()) {
                let intrinsic =
                    module.called_function(user).and_then(|callee| intrinsics.get(&callee).copied());
                let spreads = intrinsic.map_or_else(|| passes_poison_on(module, user, index), is_lanewise);
                if intrinsic.is_some_and(|intrinsic| intrinsic.mask_or_condition() == index) {
                    tainted.insert(user, load);
                } else if spreads && seen.insert(user) {
                    pending.push((user, load));
                }
            }
        }
        Self { tainted, warnings: Vec::new() }
    }

    pub fn check(&mut self, b: &Builder, call: &VpCall, strategy: Strategy) {
        let is_short = !length::covers_all_lanes(b, call);
        let folds_evl = is_short && strategy.evl == Transform::Convert;
        let is_replaced = strategy.operation == Transform::Convert && has_rule(call.op());
        let warning = |cause: &str| {
            let message = format!("LLVM 22 expands this {} wrongly: {cause}", call.intrinsic.name);
            Diagnostic::warning(b.source_span(call.inst), message)
        };
        if folds_evl && let Some(cause) = lost_length(b, call) {
            self.warnings.push(warning(cause));
        }
        if (folds_evl || is_short && is_replaced) && depends_on_disabled_lanes(call.op()) {
            let poison =
                || warning("its mask is poison past the EVL, and the expansion lets that poison through");
            if let Some(&load) = self.tainted.get(&call.inst) {
                let note = "the mask comes from this load, whose disabled lanes are poison";
                self.warnings.push(poison().with_note_at(b.source_span(load), note));
            } else if has_poison_past_evl(b, call) {
                self.warnings.push(poison());
            }
        }
        if is_replaced && let Some(cause) = excess_alignment(b, call) {
            self.warnings.push(warning(&cause));
        }
        let has_disabled_lanes = is_short || !length::is_all_true(b, call.mask());
        if is_replaced && has_disabled_lanes && lanewise::has_no_safe_divisor(b, call) {
            self.warnings.push(warning("disabled lanes divide by one, which in i1 is -1 and can overflow"));
        }
        if is_replaced && strict::is_strict(b, call.inst) && strict::constrained_form(call.op()).is_some() {
            let cause =
                "in a strictfp function it becomes unconstrained, and disabled lanes can raise exceptions";
            self.warnings.push(warning(cause));
        }
    }

    /// In the order of the text.
    pub fn into_warnings(mut self) -> impl Iterator<Item = Diagnostic> {
        self.warnings.cold_sort_by_key(|warning| warning.span);
        self.warnings
            .into_iter()
            .map(|warning| warning.with_note(format!("-passes={DEFAULT_PASS} gets it right")))
    }
}

/// Where the EVL is more than a mask, what setting it to the number of lanes does.
fn lost_length(module: &Module, call: &VpCall) -> Option<&'static str> {
    match call.op() {
        VpOp::Reverse => Some("it will reverse all lanes, not those below the EVL"),
        VpOp::CountTrailingZeros if module.is_zero(call.args[1]) => {
            Some("with no lane set it will return the number of lanes, not the EVL")
        }
        VpOp::LoadFirstFault => Some("it can now report more lanes read than the EVL allows"),
        _ => None,
    }
}

/// Whether a poison mask bit does more harm than a poison lane in the result, which a disabled lane is anyway.
fn depends_on_disabled_lanes(op: VpOp) -> bool {
    match op {
        VpOp::Binary(op) => op.is_division(),
        VpOp::Reduce(_) | VpOp::Merge | VpOp::CountTrailingZeros => true,
        _ => op.pointer().is_some(),
    }
}

/// Whether each lane of the result is made from the same lane of the operands.
fn is_lanewise(intrinsic: &VpIntrinsic) -> bool {
    use VpOp::*;
    matches!(intrinsic.op, FNeg | Binary(_) | Cast(_) | ICmp | FCmp | Call(_))
}

fn has_poison_past_evl(module: &Module, call: &VpCall) -> bool {
    let enabled = module.as_u64(call.evl()).unwrap_or(0) as usize;
    let is_poison = |lane: &Value| module.is_poison(*lane);
    match module.constant(call.mask()) {
        Some(Constant::Aggregate(lanes)) => lanes.iter().skip(enabled).any(is_poison),
        _ => is_poison(&call.mask()),
    }
}

fn excess_alignment(b: &Builder, call: &VpCall) -> Option<String> {
    if !matches!(call.op(), VpOp::Gather | VpOp::Scatter) || call.align(b).is_some() {
        return None;
    }
    let (element, layout) = (memory::element_type(b, call), b.layout());
    let claimed = layout.preferred_align(&b.types, element).bytes();
    let promised = layout.abi_align(&b.types, element).bytes();
    let name = b.type_text(element);
    (claimed > promised)
        .then(|| format!("it claims `align {claimed}`, but {name} needs only `align {promised}`"))
}
