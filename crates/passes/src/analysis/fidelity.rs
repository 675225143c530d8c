//! The inputs on which a pass may give other output than LLVM's pass of that name, as LLVM knows more.
//!
//! Each test is rough, and errs towards doubt.

use irpad_ir::{BinaryOp, InstId, MdKind, Module, Op, Value};
use irpad_target::{Arch, Triple};

use crate::target::with_target;

/// How near a pass's output is to LLVM's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fidelity {
    #[default]
    Exact,
    /// It is the same on all but rare inputs, and this may be one.
    Likely,
    /// It rests on something that irpad does not model.
    Unknown,
}

fn doubt_if(module: &Module, is_doubtful: impl FnMut(InstId) -> bool) -> Fidelity {
    let mut insts = module.definitions().flat_map(|function| module.function_insts(function));
    if insts.any(is_doubtful) { Fidelity::Likely } else { Fidelity::Exact }
}

fn calls(module: &Module, inst: InstId, prefixes: &[&str]) -> bool {
    let name = module.called_function(inst).map(|callee| module.name_bytes(callee.into()));
    name.is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes())))
}

/// LLVM has more proofs that a value is neither poison nor null.
pub fn of_promotion(module: &Module) -> Fidelity {
    doubt_if(module, |inst| {
        module[inst].attachments.get(MdKind::NONNULL).is_some() || calls(module, inst, &["llvm.assume"])
    })
}

/// LLVM has a list of library functions for each target.
pub fn of_dead_code(module: &Module) -> Fidelity {
    doubt_if(module, |inst| {
        let is_math = module.called_function(inst).is_some_and(|callee| module[callee].is_declaration())
            && module.called_intrinsic(inst).is_none()
            && module.types.float_kind(module[inst].ty).is_some();
        is_math || calls(module, inst, &["_Z", "??", "__", "str"])
    })
}

/// LLVM knows more ranges, though of an argument that only the switch uses there is nothing more to know.
pub fn of_switches(module: &Module) -> Fidelity {
    let is_opaque = |value: Value| matches!(value, Value::Arg(_)) && module.uses(value).nth(1).is_none();
    doubt_if(module, |inst| matches!(module[inst].op, Op::Switch) && !is_opaque(module.operands(inst)[0]))
}

/// LLVM works out the known bits of a mask on the thread's number.
pub fn of_uniformity(module: &Module) -> Fidelity {
    doubt_if(module, |inst| {
        let is_thread =
            |value: &Value| value.as_inst().is_some_and(|id| calls(module, id, &["llvm.amdgcn."]));
        let operands = module.operands(inst);
        matches!(module[inst].op, Op::Binary(BinaryOp::And))
            && operands.iter().any(is_thread)
            && !operands.iter().any(|operand| operand.is_constant())
    })
}

/// LLVM asks the target's cost model whether to hoist what a block hands to a phi.
pub fn of_hoisting(module: &Module) -> Fidelity {
    let is_computed_in = |(value, block): (Value, _)| {
        value.as_inst().is_some_and(|inst| module[inst].block() == Some(block))
            && module.as_phi(value).is_none()
            && module.successors(block).nth(1).is_none()
    };
    doubt_if(module, |inst| matches!(module[inst].op, Op::Phi) && module.incoming(inst).any(is_computed_in))
}

/// LLVM has more ways to tell a load's address from those that are written.
pub fn of_clobbers(module: &Module) -> Fidelity {
    doubt_if(module, |inst| matches!(module[inst].op, Op::Load { .. })).max(of_uniformity(module))
}

/// LLVM has no sound rule for a scalable vector.
pub fn of_reductions(module: &Module) -> Fidelity {
    let is_scalable = |&arg: &Value| module.types.lanes(module.type_of(arg)).is_some_and(|it| it.scalable);
    doubt_if(module, |inst| {
        calls(module, inst, &["llvm.vector.reduce."]) && module.call_args(inst).iter().any(is_scalable)
    })
}

/// The target decides which masked accesses stay, by more features than irpad reads.
pub fn of_masked_accesses(module: &Module) -> Fidelity {
    let Some(arch) = Triple::new(&module.triple).back_end() else { return Fidelity::Exact };
    let is_masked = |inst| calls(module, inst, &["llvm.masked.", "llvm.experimental.vector.histogram."]);
    let has_constant_mask = |inst| {
        let is_mask = |arg: Value| module.types.scalar(module.type_of(arg)) == irpad_ir::TypeId::I1;
        module.call_args(inst).iter().any(|&arg| arg.is_constant() && is_mask(arg))
    };
    let of_function = |function| {
        let is_unmodelled = with_target(module, Some(arch), function, |it| it.has_unmodelled_vectors());
        let is_nvptx = matches!(arch, Arch::Nvptx | Arch::Nvptx64);
        let accesses = module.function_insts(function).filter(|&inst| is_masked(inst));
        let of_access = |inst| match is_unmodelled || is_nvptx && has_constant_mask(inst) {
            true => Fidelity::Unknown,
            false => Fidelity::Likely,
        };
        accesses.map(of_access).max()
    };
    module.definitions().filter_map(of_function).max().unwrap_or_default()
}
