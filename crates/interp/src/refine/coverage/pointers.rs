//! Where a function's pointers come from and where they go, as far as its text shows.

use irpad_ir::attributes::{Captures, MemoryAccess, MemoryEffects, MemoryLocation};
use irpad_ir::{AttrKind, AttrSet, CastOp, Constant, GlobalId, InstId, IntPredicate, Module, Op, Use, Value};
use rustc_hash::FxHashSet;

use super::attributes::allocates;

const READ: u8 = MemoryAccess::Read as u8;
const WRITE: u8 = MemoryAccess::Write as u8;
/// Bits of [`Captures`].
const IS_NULL: u64 = 1;
const ADDRESS: u64 = 3;
const EVERYTHING: u64 = 15;

#[derive(Clone, Copy)]
pub enum Root {
    Argument,
    Alloca,
    Global(GlobalId),
    Result(InstId),
    Other,
}

/// Whether the result of an instruction points into what this operand points into.
fn passes_on(module: &Module, Use { user, index }: Use) -> bool {
    match module[user].op {
        Op::GetElementPtr { .. } | Op::ExtractElement => index == 0,
        Op::Select => index != 0,
        Op::InsertElement | Op::ShuffleVector => index < 2,
        Op::Phi => index % 2 == 0,
        Op::Cast(CastOp::BitCast) => true,
        _ => {
            index == 0 && module.called_intrinsic(user).is_some_and(|callee| callee.name() == "llvm.ptrmask")
        }
    }
}

/// What a pointer may have been made from. Null and poison have no root.
pub fn roots(module: &Module, pointer: Value) -> Vec<Root> {
    let (mut pending, mut seen, mut roots) = (vec![pointer], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        match (value, module.constant(value)) {
            _ if !seen.insert(value) => {}
            (Value::Arg(_), _) => roots.push(Root::Argument),
            (Value::Global(id), _) => roots.push(Root::Global(id)),
            (Value::Inst(user), _) => {
                let operands = module.operands(user).iter().enumerate();
                let sources: Vec<_> =
                    operands.filter(|&(index, _)| passes_on(module, Use { user, index })).collect();
                match module[user].op {
                    _ if !sources.is_empty() => {
                        pending.extend(sources.into_iter().map(|(_, &source)| source))
                    }
                    Op::Alloca { .. } => roots.push(Root::Alloca),
                    Op::Call(_) => roots.push(Root::Result(user)),
                    _ => roots.push(Root::Other),
                }
            }
            (_, Some(Constant::Expr(expr))) if matches!(expr.op, Op::GetElementPtr { .. }) => {
                pending.push(expr.operands[0]);
            }
            (_, Some(Constant::Zero | Constant::Poison | Constant::Undef)) => {}
            _ => roots.push(Root::Other),
        }
    }
    roots
}

/// The uses of a pointer and of all that is made from it, other than to make another.
fn final_uses(module: &Module, pointer: Value) -> Vec<Use> {
    let (mut pending, mut seen, mut uses) = (vec![pointer], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        for edge in module.uses(value) {
            if !passes_on(module, edge) {
                uses.push(edge);
            } else if seen.insert(edge.user) {
                pending.push(edge.user.into());
            }
        }
    }
    uses
}

/// The attribute sets that a call and its callee give an argument.
fn argument_sets(module: &Module, Use { user, index }: Use) -> impl Iterator<Item = AttrSet> {
    module.call_attributes(user).map(move |list| list.param(index))
}

/// Bits of [`MemoryAccess`]: what the instruction itself may do through this operand.
fn access(module: &Module, edge: Use) -> u8 {
    let has = |kind| argument_sets(module, edge).any(|set| module.attributes.has(set, kind));
    match (&module[edge.user].op, edge.index) {
        (Op::Load { .. }, 0) => READ,
        (Op::Store { .. }, 1) => WRITE,
        (Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg, 0) => READ | WRITE,
        (op, _) if op.as_call().is_none() || module.is_callee(edge) || has(AttrKind::ReadNone) => 0,
        _ if has(AttrKind::ByVal) => READ,
        (_, index) if let Some(address) = vector_address(module, edge.user) => match address {
            _ if index != address => 0,
            0 => READ,
            _ => WRITE,
        },
        _ => {
            let allowed = module.call_effects(edge.user).at(MemoryLocation::Argument) as u8;
            let ruled_out = |kind, bit| if has(kind) { bit } else { 0 };
            allowed & !ruled_out(AttrKind::ReadOnly, WRITE) & !ruled_out(AttrKind::WriteOnly, READ)
        }
    }
}

/// The position of the addresses that a VP access, a gather or a scatter goes by, and of no others.
fn vector_address(module: &Module, inst: InstId) -> Option<usize> {
    match module.called_intrinsic(inst)?.name() {
        "llvm.masked.gather" => Some(0),
        "llvm.masked.scatter" => Some(1),
        _ => module.vp_callee(inst)?.op.pointer(),
    }
}

/// What may be learnt of a pointer through this use of it.
fn capture(module: &Module, edge: Use) -> u64 {
    let name = module.called_intrinsic(edge.user).map_or("", |callee| callee.name());
    let is_vector_access = vector_address(module, edge.user) == Some(edge.index);
    match (&module[edge.user].op, edge.index) {
        (Op::Load { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. }, 0) | (Op::Store { .. }, 1) => 0,
        _ if is_vector_access || name == "llvm.assume" || module.is_callee(edge) => 0,
        (Op::ICmp(IntPredicate::Eq | IntPredicate::Ne), index) => {
            let operands = module.operands(edge.user);
            let is_null_test = module.is_zero(operands[1 - index]) && operands[index].as_inst().is_none();
            if is_null_test { IS_NULL } else { ADDRESS }
        }
        (Op::ICmp(_) | Op::Cast(CastOp::PtrToAddr), _) => ADDRESS,
        (Op::Call(_) | Op::Invoke(_), _) => argument_sets(module, edge).fold(EVERYTHING, |bits, set| {
            match module.attributes.int(set, AttrKind::Captures).map(Captures::unpack) {
                _ if module.attributes.has(set, AttrKind::ByVal) => 0,
                Some(Captures { other, ret }) => bits & (other | ret),
                None => bits,
            }
        }),
        _ => EVERYTHING,
    }
}

/// Whether later code may access memory through a copy that this use makes.
fn leaks(module: &Module, edge: Use) -> bool {
    module[edge.user].op != Op::Ret && capture(module, edge) & !ADDRESS != 0
}

pub fn keeps_captures(module: &Module, pointer: Value, allowed: Captures) -> bool {
    final_uses(module, pointer).into_iter().all(|edge| {
        let bits = if module[edge.user].op == Op::Ret { allowed.ret } else { allowed.other };
        capture(module, edge) & !bits == 0
    })
}

pub fn keeps_access(module: &Module, pointer: Value, allowed: MemoryAccess) -> bool {
    let keeps = |edge| access(module, edge) & !(allowed as u8) == 0 && !leaks(module, edge);
    final_uses(module, pointer).into_iter().all(keeps)
}

pub fn keeps_effects(module: &Module, function: GlobalId, allowed: MemoryEffects) -> bool {
    use MemoryLocation::{Argument, Other};
    let through = |root| match root {
        Root::Alloca => READ | WRITE,
        Root::Argument => allowed.at(Argument) as u8,
        Root::Global(id) if module[id].as_variable().is_some_and(|variable| variable.constant) => {
            READ | WRITE
        }
        Root::Global(_) => allowed.at(Other) as u8,
        Root::Result(_) | Root::Other => allowed.at(Other) as u8 & allowed.at(Argument) as u8,
    };
    let keeps_operand = |edge: Use, pointer: Value| {
        let needed =
            if module.types.is_pointer_or_vector(module.type_of(pointer)) { access(module, edge) } else { 0 };
        needed == 0 || roots(module, pointer).into_iter().all(|root| needed & !through(root) == 0)
    };
    module.function_insts(function).all(|user| {
        let name = module.called_intrinsic(user).map_or("", |callee| callee.name());
        // These claim an effect only so that they stay in place.
        let is_marker = matches!(name, "llvm.assume" | "llvm.experimental.noalias.scope.decl");
        let beyond_arguments = module.call_effects(user).with(Argument, MemoryAccess::None).0 & !allowed.0;
        let mut operands = module.operands(user).iter().enumerate();
        is_marker
            || (module[user].op.as_call().is_none()
                || beyond_arguments == 0
                || vector_address(module, user).is_some())
                && operands.all(|(index, &operand)| keeps_operand(Use { user, index }, operand))
    })
}

/// Whether a call may access an alloca or a `byval` argument of the function that it is in.
pub fn may_reach_callers_stack(module: &Module, call: InstId) -> bool {
    let is_marker =
        module.called_intrinsic(call).is_some_and(|callee| callee.name().starts_with("llvm.lifetime."));
    let Some(function) =
        module.function_of(call.into()).filter(|_| module.touches_memory(call) && !is_marker)
    else {
        return false;
    };
    let is_passed = |edge: Use| {
        edge.user == call
            && !argument_sets(module, edge).any(|set| module.attributes.has(set, AttrKind::ByVal))
    };
    own_stack(module, function)
        .flat_map(|object| final_uses(module, object))
        .any(|edge| is_passed(edge) || leaks(module, edge))
}

pub fn returns_own_stack(module: &Module, function: GlobalId) -> bool {
    let mut uses = own_stack(module, function).flat_map(|object| final_uses(module, object));
    uses.any(|edge| module[edge.user].op == Op::Ret || leaks(module, edge))
}

fn own_stack(module: &Module, function: GlobalId) -> impl Iterator<Item = Value> {
    let arguments = module.function(function).arguments.iter().copied();
    let copies = arguments.filter(|&argument| module.argument_has(argument, AttrKind::ByVal)).map(Value::Arg);
    let allocas =
        module.function_insts(function).filter(|&inst| matches!(module[inst].op, Op::Alloca { .. }));
    copies.chain(allocas.map(Value::Inst))
}

/// Whether a call allocates memory to which no pointer is left behind.
pub fn is_fresh_until_returned(module: &Module, call: InstId) -> bool {
    module.called_function(call).is_some_and(|callee| allocates(module, callee))
        && !final_uses(module, call.into()).into_iter().any(|edge| leaks(module, edge))
}
