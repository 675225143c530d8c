//! Whether anything in a function may write what a load then reads.

use irpad_ir::attributes::MemoryLocation;
use irpad_ir::{AtomicOrdering, AttrKind, Flags, InstId, MdKind, Module, Op};
use rustc_hash::FxHashSet;

use super::alias::{Aliases, Place};

/// As in LLVM, a load with more writes than this before it counts as clobbered.
const MAX_WRITES: usize = 100;

/// They order memory accesses, but make none.
const BARRIERS: [&str; 8] = [
    "llvm.amdgcn.s.barrier",
    "llvm.amdgcn.s.cluster.barrier",
    "llvm.amdgcn.s.get.barrier.state",
    "llvm.amdgcn.s.wakeup.barrier",
    "llvm.amdgcn.wave.barrier",
    "llvm.amdgcn.sched.barrier",
    "llvm.amdgcn.sched.group.barrier",
    "llvm.amdgcn.iglp.opt",
];

pub(super) fn is_clobbered(module: &Module, aliases: &Aliases, load: InstId) -> bool {
    let read = aliases.place_of(load, module.operands(load)[0], module[load].ty);
    if module[load].attachments.get(MdKind::INVARIANT_LOAD).is_some() || aliases.is_constant(&read) {
        return false;
    }
    let (mut seen, mut writes) = (FxHashSet::default(), 0);
    let mut pending = Vec::from_iter(module[load].block().map(|block| (block, module[load].previous())));
    while let Some((block, last)) = pending.pop() {
        for inst in std::iter::successors(last, |&inst| module[inst].previous()) {
            writes += usize::from(matches!(module[inst].op, Op::Store { .. }));
            if writes >= MAX_WRITES || may_clobber(module, aliases, inst, load, &read) {
                return true;
            }
        }
        let sources = module.predecessors(block).filter(|&source| seen.insert(source));
        pending.extend(sources.map(|source| (source, module[source].last())));
    }
    false
}

fn may_clobber(module: &Module, aliases: &Aliases, inst: InstId, load: InstId, read: &Place) -> bool {
    use AtomicOrdering::*;
    let operands = module.operands(inst);
    let is_volatile = |inst: InstId| module[inst].flags.contains(Flags::VOLATILE);
    let overlaps =
        |address, value| aliases.may_overlap(read, &aliases.place_of(inst, address, module.type_of(value)));
    match module[inst].op {
        Op::Load { atomic, .. } => {
            is_volatile(inst) && is_volatile(load)
                || atomic.is_some_and(|it| matches!(it.ordering, Acquire | SeqCst))
        }
        Op::Store { atomic, .. } => {
            atomic.is_some_and(|it| it.ordering != Unordered) || overlaps(operands[1], operands[0])
        }
        Op::AtomicRmw { .. } | Op::CmpXchg { .. } => overlaps(operands[0], operands[1]),
        Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => call_may_clobber(module, aliases, inst, read),
        _ => false,
    }
}

fn call_may_clobber(module: &Module, aliases: &Aliases, call: InstId, read: &Place) -> bool {
    let name = module.called_intrinsic(call).map_or("", |intrinsic| intrinsic.name());
    if BARRIERS.iter().any(|barrier| name.starts_with(barrier)) {
        return false;
    }
    let effects = module.call_effects(call);
    let is_only_read = |index| {
        [AttrKind::ReadOnly, AttrKind::ReadNone]
            .iter()
            .any(|&kind| module.call_argument_has(call, index, kind))
    };
    let mut written = (module.call_args(call).iter().enumerate())
        .filter(|&(index, &arg)| module.types.is_pointer(module.type_of(arg)) && !is_only_read(index));
    effects.writes(MemoryLocation::Other) && !aliases.is_private(read.base)
        || effects.writes(MemoryLocation::Argument)
            && written.any(|(_, &arg)| aliases.may_overlap(read, &aliases.around(arg)))
}
