//! Old forms of the target-independent intrinsics.

use irpad_ir::{Align, AttrKind, CastOp, Module, Op, TypeId, Value};

use super::rule::{Rule, adapted, convert, expanded, renamed};
use super::site::Site;

pub const RULES: &[Rule] = &[
    adapted("masked.{load,gather}*", "masked.$1", &[0, 1], masked).when(|old| old.params.len() == 4),
    adapted("masked.{store,scatter}*", "masked.$1", &[1, 2], masked).when(|old| old.params.len() == 4),
    // LLVM 22 overloads this declaration on the old size, so it stays behind unused.
    adapted("lifetime.{start,end}*", "lifetime.$1", &[1], lifetime).when(|old| old.params.len() == 2),
    adapted("mem{cpy,move}.*", "mem$1", &[1, 2, 3], memory).when(|old| old.params.len() == 5),
    adapted("mem{set}.*", "memset", &[1, 3], memory).when(|old| old.params.len() == 5),
    adapted("{ctlz,cttz}.*", "$1", &[1], convert).when(|old| old.params.len() == 1),
    adapted("coro.end", "coro.end", &[], coroutine_end).when(|old| old.params.len() == 2),
    adapted("objectsize.*", "objectsize", &[0, 1], convert).when(|old| matches!(old.params.len(), 2 | 3)),
    adapted("ptr.annotation.*", "ptr.annotation", &[1, 2], convert).when(|old| old.params.len() == 4),
    adapted("var.annotation", "var.annotation", &[1, 2], convert).when(|old| old.params.len() == 4),
    adapted("thread.pointer", "thread.pointer", &[0], convert).always(),
    renamed("experimental.vector.extract.{v,nxv}*", "vector.extract", &[0, 1]),
    renamed("experimental.vector.insert.*", "vector.insert", &[1, 2]),
    renamed("experimental.vector.{reverse,deinterleave2}.*", "vector.$1", &[1]),
    renamed("experimental.vector.interleave2.*", "vector.interleave2", &[0]),
    renamed("experimental.vector.partial.reduce.add*", "vector.partial.reduce.add", &[1, 2]),
    renamed(
        "experimental.vector.reduce.{add,mul,and,or,xor,smax,smin,umax,umin,fmax,fmin}.{v,i,f}*",
        "vector.reduce.$1",
        &[1],
    ),
    renamed("experimental.vector.reduce.v2.{fadd,fmul}.{f,i}*", "vector.reduce.$1", &[2]),
    renamed("experimental.stepvector.*", "stepvector", &[0]),
    renamed("flt.rounds*", "get.rounding", &[]),
    renamed("invariant.group.barrier*", "launder.invariant.group", &[1]),
    expanded("experimental.vector.splice* vector.splice vector.splice.{v,nxv}*", splice),
    expanded("stackprotectorcheck", |site| site.nothing()),
];

/// The alignment was the argument after the address.
fn masked(site: &mut Site) -> Option<Value> {
    let (address, data) =
        if site.is(1, "load") || site.is(1, "gather") { (0, site.arg(3)?) } else { (1, site.arg(0)?) };
    let align = match site.immediate(address + 1) {
        Some(0) if site.is(1, "gather") || site.is(1, "scatter") => {
            site.abi_align(site.scalar(site.type_of(data)))
        }
        Some(0) => return site.refuse("Invalid zero alignment argument"),
        bytes => bytes.and_then(Align::new).or_else(|| site.refuse("Invalid alignment argument"))?,
    };
    let mut args = site.args(..)?;
    args.remove(address + 1);
    let call = site.call_successor(&args)?;
    site.set_alignment(call, address, Some(align));
    let (old, new) = (site.old, call.as_inst()?);
    let module = site.module_mut();
    module[new].attachments = module[old].attachments.clone();
    module[new].op.as_call_mut()?.tail = module[old].op.as_call()?.tail;
    Some(call)
}

/// It once gave an `i1`, which nothing replaces. So the old call may have neither a name nor a use.
fn coroutine_end(site: &mut Site) -> Option<Value> {
    let old = Value::from(site.old);
    if site.module().is_used(old) || site.module().name(old).is_some() {
        return site.refuse("llvm.coro.end no longer has a result");
    }
    site.call_declared(&site.args(..)?)?;
    Some(site.poison(site.ty))
}

/// A marker took a size and any pointer. Now it takes only an `alloca`, and others are dropped.
fn lifetime(site: &mut Site) -> Option<Value> {
    let pointer = without_casts(site.module(), site.arg(1)?);
    if !pointer.as_inst().is_some_and(|inst| matches!(site.module()[inst].op, Op::Alloca { .. })) {
        return site.nothing();
    }
    site.call(site.successor, TypeId::VOID, &[pointer])
}

fn without_casts(module: &Module, pointer: Value) -> Value {
    /// Casts may form a cycle in a block that is never reached.
    const MOST_CASTS: usize = 1000;
    let source = |value: &Value| {
        let inst = value.as_inst()?;
        let operands = module.operands(inst);
        match &module[inst].op {
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => Some(operands[0]),
            Op::GetElementPtr { .. } => {
                operands[1..].iter().all(|&index| module.is_zero(index)).then(|| operands[0])
            }
            Op::Call(call) => {
                let declared = module.called_function(inst).map(|callee| &module.function(callee).attributes);
                let lists = || [&call.attributes].into_iter().chain(declared);
                let is_returned = |&at: &usize| {
                    lists().any(|list| module.attributes.has(list.param(at), AttrKind::Returned))
                };
                (0..call.arg_count as usize).find(is_returned).map(|at| operands[at])
            }
            _ => None,
        }
    };
    std::iter::successors(Some(pointer), source).take(MOST_CASTS).last().unwrap_or(pointer)
}

/// One alignment for both pointers was the fourth argument.
fn memory(site: &mut Site) -> Option<Value> {
    let align = match site.immediate(3) {
        Some(0) => None,
        bytes => Some(bytes.and_then(Align::new).or_else(|| site.refuse("Invalid alignment argument"))?),
    };
    let call = site.call_successor(&[site.arg(0)?, site.arg(1)?, site.arg(2)?, site.arg(4)?])?;
    let mut attributes = site.module()[site.old].op.as_call()?.attributes.clone();
    if attributes.params.len() > 3 {
        attributes.params.remove(3);
    }
    site.module_mut()[call.as_inst()?].op.as_call_mut()?.attributes = attributes;
    site.set_alignment(call, 0, align);
    if !site.is(1, "set") {
        site.set_alignment(call, 1, align);
    }
    Some(call)
}

/// The offset's sign gave the direction.
fn splice(site: &mut Site) -> Option<Value> {
    let offset = site.module().as_int(site.arg(2)?).and_then(|offset| offset.to_i64());
    let offset = offset.or_else(|| site.refuse("Invalid llvm.vector.splice offset argument"))?;
    let distance = site.int(TypeId::I32, offset.wrapping_abs())?;
    let name = if offset < 0 { "vector.splice.right" } else { "vector.splice.left" };
    site.call(name, site.ty, &[site.arg(0)?, site.arg(1)?, distance])
}
