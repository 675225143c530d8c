//! Which allocas can be promoted.

use irpad_ir::{CastOp, Flags, GlobalId, InstId, Module, Op, TypeId, Use};

use crate::facts::calls::{intrinsic_name, is_lifetime_marker};

/// The allocas of the entry block that are accessed whole, and whose address goes nowhere.
pub(super) fn promotable(module: &Module, function: GlobalId) -> Vec<InstId> {
    let is_promotable = |&inst: &InstId| match module[inst].op {
        Op::Alloca { allocated, .. } => {
            module.uses(inst.into()).all(|found| is_tame(module, found, allocated))
        }
        _ => false,
    };
    module.block_insts(module.function(function).blocks[0]).filter(is_promotable).collect()
}

/// What the slot holds.
pub(super) fn content_type(module: &Module, slot: InstId) -> TypeId {
    let Op::Alloca { allocated, .. } = module[slot].op else { unreachable!("a slot is an alloca") };
    allocated
}

fn is_tame(module: &Module, Use { user, index }: Use, content: TypeId) -> bool {
    let is_marker = |inst| is_lifetime_marker(module, inst) || intrinsic_name(module, inst) == "assume";
    let mut next_users = module.uses(user.into()).map(|found| found.user);
    let operands = module.operands(user);
    match module[user].op {
        _ if module[user].flags.contains(Flags::VOLATILE) => false,
        Op::Load { .. } => module[user].ty == content,
        Op::Store { .. } => index == 1 && module.type_of(operands[0]) == content,
        Op::Call(_) => is_marker(user) || intrinsic_name(module, user) == "fake.use",
        Op::Cast(CastOp::BitCast) => next_users.all(is_marker),
        Op::Cast(CastOp::AddrSpaceCast) => next_users.all(|next| is_lifetime_marker(module, next)),
        Op::GetElementPtr { .. } => {
            operands[1..].iter().all(|&index| module.is_zero(index)) && next_users.all(is_marker)
        }
        _ => false,
    }
}

/// Leaves only loads and stores among the users of a promotable slot.
pub(super) fn remove_markers(module: &mut Module, address: InstId) {
    for Use { user, index } in Vec::from_iter(module.uses(address.into())) {
        match module[user].op {
            Op::Load { .. } | Op::Store { .. } => {}
            _ if intrinsic_name(module, user) == "assume" => ignore_bundle(module, user, index),
            _ => {
                // A cast's users are all calls, so this goes one level deep.
                remove_markers(module, user);
                module.erase_inst(user);
            }
        }
    }
}

fn ignore_bundle(module: &mut Module, assume: InstId, index: usize) {
    let poison = module.poison(module.type_of(module.operands(assume)[index]));
    module.set_operand(assume, index, poison);
    let ignore = module.names.intern("ignore");
    let call = module[assume].op.as_call_mut().expect("a call");
    let bundle = call.bundle_ranges().position(|(_, operands)| operands.contains(&index));
    bundle.into_iter().for_each(|bundle| call.bundles[bundle].tag = ignore);
}
