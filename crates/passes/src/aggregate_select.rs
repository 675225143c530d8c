//! `split-aggregate-select`: a `select` of structs or arrays becomes a `select` of each member.

use irpad_ir::{Builder, Flags, InstId, MemberPath, Module, Op, TypeId};
use irpad_source::Diagnostic;

use crate::Context;
use crate::freeze::freeze;

const TAKE: &str = "member of an operand";
const SELECT: &str = "select of one member";
const REBUILD: &str = "members put together again";

/// Of one type, at all depths. Each member costs four instructions.
const MAX_MEMBERS: u64 = 1 << 16;

pub(crate) fn split_selects(module: &mut Module, context: &mut Context) {
    for function in context.functions_to_optimize(module) {
        let is_chosen =
            |&inst: &InstId| module[inst].op == Op::Select && module.types.is_aggregate(module[inst].ty);
        for select in Vec::from_iter(module.function_insts(function).filter(is_chosen)) {
            match leaves(module, module[select].ty) {
                Some(leaves) => split(&mut Builder::before(module, select, SELECT), leaves),
                None => {
                    let message = format!("irpad splits a select of at most {MAX_MEMBERS} members");
                    context.diagnostics.push(Diagnostic::error(module.source_span(select), message));
                }
            }
        }
    }
    module.unique_metadata();
}

/// A member that is no aggregate: the indices that lead to it, and its type.
type Leaf = (MemberPath, TypeId);

/// In order. Absent past the limit.
fn leaves(module: &Module, ty: TypeId) -> Option<Vec<Leaf>> {
    let (mut leaves, mut pending, mut seen) = (Vec::new(), vec![(MemberPath::new(), ty)], 0u64);
    while let Some((path, ty)) = pending.pop() {
        if !module.types.is_aggregate(ty) {
            leaves.push((path, ty));
            continue;
        }
        // An opaque struct has no members to count.
        let count = module.types.member_count(ty).unwrap_or(0);
        seen = seen.checked_add(count).filter(|&seen| seen <= MAX_MEMBERS)?;
        for index in (0..count).rev() {
            pending.push(([&path[..], &[index as u32]].concat().into(), module.types.member(ty, index)?));
        }
    }
    Some(leaves)
}

fn split(b: &mut Builder, leaves: Vec<Leaf>) {
    let select = b.anchor();
    let &[condition, yes, no] = b.operands(select) else { return };
    let (ty, fast_math) = (b[select].ty, b[select].flags);
    // An `undef` condition may read differently at each use, which would mix the members of both operands.
    let condition = if leaves.len() > 1 { freeze(b, condition) } else { condition };
    let mut result = if leaves.is_empty() { yes } else { b.poison(ty) };
    for (path, member_type) in leaves {
        b.rule = TAKE;
        let [yes, no] = [yes, no]
            .map(|whole| b.make(Op::ExtractValue(path.clone()), Flags::empty(), member_type, &[whole]));
        b.rule = SELECT;
        let member =
            if yes == no { yes } else { b.make(Op::Select, fast_math, member_type, &[condition, yes, no]) };
        // Folding would write out the whole constant again for each member.
        b.rule = REBUILD;
        result = b.insert(Op::InsertValue(path), Flags::empty(), ty, &[result, member]).into();
    }
    // Only unreachable code can select itself.
    let result = if result == select.into() { b.poison(ty) } else { result };
    b.replace_anchor(result);
}
