//! When a result for all definite inputs also holds for `undef`, which may be another value at each use.

use irpad_ir::{AttrKind, BlockId, Module, Op, Use, Value};
use rustc_hash::FxHashSet;

use super::Side;

/// If After looks at each argument once, all that it does with `undef` is what it does with one of its values.
pub fn follows_from_definite_inputs(before: Side, after: Side) -> bool {
    let module = after.module;
    let arguments = before.module.function(before.function).arguments.iter();
    let mut pending: Vec<_> = arguments
        .zip(&module.function(after.function).arguments)
        .filter(|&(&old, _)| !before.module.argument_has(old, AttrKind::NoUndef))
        .map(|(_, &new)| Value::Arg(new))
        .collect();
    if pending
        .iter()
        .any(|&value| matches!(value, Value::Arg(new) if module.argument_has(new, AttrKind::NoUndef)))
    {
        return false;
    }
    let (may_loop, mut seen) = (may_loop(after), FxHashSet::default());
    while let Some(value) = pending.pop() {
        let mut uses = module.uses(value);
        let Some(edge) = uses.next() else { continue };
        if may_loop || uses.next().is_some() || !reads_once(module, edge) {
            return false;
        }
        match module[edge.user].op {
            Op::Freeze => {}
            // The result is as loose as `undef`, and Before's must be so too.
            Op::Ret if may_freeze(before) => return false,
            _ => pending.extend(seen.insert(edge.user).then_some(Value::Inst(edge.user))),
        }
    }
    true
}

/// Whether the use takes one value for `undef`, and is not undefined behaviour merely because it is `undef`.
fn reads_once(module: &Module, Use { user, index }: Use) -> bool {
    let demands = |set| module.attributes.has(set, AttrKind::NoUndef);
    match &module[user].op {
        Op::FNeg
        | Op::Binary(_)
        | Op::Cast(_)
        | Op::ICmp(_)
        | Op::FCmp(_)
        | Op::Select
        | Op::Phi
        | Op::Freeze => true,
        Op::ExtractElement | Op::InsertElement | Op::ExtractValue(_) | Op::InsertValue(_) => true,
        Op::Ret => {
            module.function_of(user.into()).is_some_and(|id| !demands(module.function(id).attributes.ret))
        }
        Op::Call(call) => {
            let is_plain = |callee| {
                let attributes = &module.function(callee).attributes;
                module.attributes.has(attributes.function, AttrKind::Speculatable)
                    && !demands(attributes.param(index))
            };
            module.called_intrinsic(user).and(module.called_function(user)).is_some_and(is_plain)
                && !demands(call.attributes.param(index))
                && !demands(call.attributes.ret)
                && module[user].attachments.get(irpad_ir::MdKind::NOUNDEF).is_none()
        }
        _ => false,
    }
}

fn may_loop(Side { module, function }: Side) -> bool {
    let mut earlier = FxHashSet::<BlockId>::default();
    module.function(function).blocks.iter().any(|&block| {
        earlier.insert(block);
        module.successors(block).any(|next| earlier.contains(&next))
    })
}

fn may_freeze(Side { module, function }: Side) -> bool {
    let has_body = |inst: irpad_ir::InstId| {
        module[inst].op.as_call().is_some() && module.called_intrinsic(inst).is_none()
    };
    module.function_insts(function).any(|inst| module[inst].op == Op::Freeze || has_body(inst))
}
