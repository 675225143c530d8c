//! Pointers that cannot be null.

use irpad_ir::{AttrKind, Dominators, InstId, IntPredicate, Linkage, MdKind, Module, Op, Through, Value};

use super::calls::{intrinsic_name, value_attribute};

/// How far LLVM follows operands, and how many uses it looks at.
const MAX_DEPTH: usize = 6;
const MAX_USES: usize = 20;

pub(crate) fn is_never_null(module: &Module, tree: &Dominators, pointer: Value, at: InstId) -> bool {
    let bases = module.pointer_chain(pointer, Through::InBoundsOffsets).take(MAX_DEPTH);
    // A cast to another address space may give null.
    let ty = module.type_of(pointer);
    let mut bases = bases.take_while(|&base| module.type_of(base) == ty);
    bases.any(|base| is_by_definition(module, base) || is_assumed(module, tree, base, at))
}

fn is_by_definition(module: &Module, pointer: Value) -> bool {
    let has = |kind| value_attribute(module, pointer, kind).is_some();
    let is_object = match pointer {
        Value::Global(global) => module[global].linkage != Linkage::ExternWeak,
        Value::Inst(inst) if module[inst].attachments.get(MdKind::NONNULL).is_some() => return true,
        Value::Inst(inst) if matches!(module[inst].op, Op::Alloca { .. }) => true,
        _ => has(AttrKind::Dereferenceable) || has(AttrKind::ByVal),
    };
    has(AttrKind::NonNull) || is_object && module.types.address_space(module.type_of(pointer)) == Some(0)
}

/// Whether an `llvm.assume` of `pointer != null` has run before `at`.
fn is_assumed(module: &Module, tree: &Dominators, pointer: Value, at: InstId) -> bool {
    let users = |value| module.uses(value).take(MAX_USES).map(|found| found.user);
    let is_test = |&test: &InstId| {
        module[test].op == Op::ICmp(IntPredicate::Ne) && module.is_zero(module.operands(test)[1])
    };
    let precedes = |assume: InstId| match (module[assume].block(), module[at].block()) {
        (Some(above), Some(below)) if above != below => tree.dominates(above, below),
        _ => std::iter::successors(Some(at), |&inst| module[inst].previous()).any(|inst| inst == assume),
    };
    let mut uses_of_tests = users(pointer).filter(is_test).flat_map(|test| users(test.into()));
    uses_of_tests.any(|user| intrinsic_name(module, user) == "assume" && precedes(user))
}
