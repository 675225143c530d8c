//! Moves the blocks of each region into its first, and joins the blocks that then simply follow each other.

use irpad_ir::{
    AttrKind, BlockId, Builder, ControlFlow, Flags, GlobalId, InstId, MdKind, Module, Op, Origin, TypeId,
    Value,
};
use rustc_hash::FxHashSet;

use super::masking::{self, BLEND, BLOCK_MASK, EDGE_MASK, Masks, is_made_by};
use super::regions::{Region, condition};
use super::{guard, sweep, terminator};
use crate::facts::calls::intrinsic_name;

const ONE_WAY: &str = "the one way out of the region";

pub(super) fn convert(
    module: &mut Module,
    function: GlobalId,
    regions: &[Region],
    pinned: &FxHashSet<BlockId>,
) {
    let mut emptied = Vec::new();
    let Some(first) = module.function_insts(function).next() else { return };
    let is_strict = module.attributes.has(module.function(function).attributes.function, AttrKind::StrictFp);
    let b = &mut Builder::before(module, first, BLEND);
    b.strict_fp = is_strict;
    for region in regions {
        linearize(b, region);
        emptied.extend(&region.blocks[1..]);
    }
    module.erase_blocks(function, &emptied);
    join_blocks(module, function, pinned);
    let insts = Vec::from_iter(module.function_insts(function));
    let masks: FxHashSet<_> = insts
        .iter()
        .filter(|&&inst| [BLOCK_MASK, EDGE_MASK].iter().any(|rule| is_made_by(module, inst, rule)))
        .collect();
    sweep(module, insts.clone(), |inst| masks.contains(&inst));
}

fn linearize(b: &mut Builder, region: &Region) {
    let entry = region.blocks[0];
    let branch = terminator(b, entry);
    b.move_before(branch);
    let mut masks = Masks::new(b, TypeId::I1);
    let mut returned = Vec::new();
    for &block in &region.blocks {
        let mask = if block == entry { masks.always } else { move_block(b, &masks, block) };
        let end = terminator(b, block);
        if b[end].op == Op::Ret {
            returned.push((mask, end));
        }
        let tested = condition(b, end);
        masks.leave(b, block, mask, tested);
    }
    let (op, operand) = match region.exit {
        Some(exit) => {
            blend_exit(b, &masks, region, exit);
            (Op::Br, Some(exit.into()))
        }
        None if returned.is_empty() => (Op::Unreachable, None),
        None => {
            (b.rule, b.source) = (BLEND, returned[0].1);
            let results = Vec::from_iter(
                returned.iter().filter_map(|&(mask, ret)| Some((mask, *b.operands(ret).first()?))),
            );
            (Op::Ret, masking::blend(b, results.into_iter()))
        }
    };
    (b.rule, b.source) = (ONE_WAY, branch);
    let way_out = b.insert(op, Flags::empty(), TypeId::VOID, operand.as_slice());
    for &block in &region.blocks {
        let end = terminator(b, block);
        if let Some(hints) = b[end].attachments.get(MdKind::LOOP).filter(|_| region.exit.is_some()) {
            b[way_out].attachments.set(MdKind::LOOP, hints);
        }
        b.erase_inst(end);
    }
}

/// Moves all but the terminator, and gives the block's mask. Debug records stay behind: they would no longer
/// depend on the mask.
fn move_block(b: &mut Builder, masks: &Masks, block: BlockId) -> Value {
    let mask = masks.enter(b, block);
    while let Some(inst) = b[block].first().filter(|&inst| !b[inst].op.is_terminator()) {
        b[inst].records.clear();
        if b[inst].op == Op::Phi {
            let entries = b.incoming(inst).collect();
            let blended = masks.blend(b, inst, entries);
            replace_phi(b, inst, blended);
        } else {
            guard::move_guarded(b, inst, mask);
        }
    }
    mask
}

/// Leaves each phi of the exit with one entry for the whole region.
fn blend_exit(b: &mut Builder, masks: &Masks, region: &Region, exit: BlockId) {
    let inside: FxHashSet<_> = region.blocks.iter().collect();
    for phi in Vec::from_iter(b.phis(exit)) {
        let (ours, mut others): (Vec<_>, Vec<_>) =
            b.incoming(phi).partition(|(_, from)| inside.contains(from));
        others.push((masks.blend(b, phi, ours), region.blocks[0]));
        b.set_incoming(phi, others);
    }
}

fn replace_phi(module: &mut Module, phi: InstId, value: Value) {
    let is_its_blend = |inst: InstId| module.origin(inst) == Origin::Made { from: phi, rule: BLEND };
    if value.as_inst().is_some_and(is_its_blend) {
        module.take_name(value, phi.into());
    }
    module.replace_all_uses(phi.into(), value);
    module.erase_inst(phi);
}

/// Appends each block to its only predecessor, if that leads nowhere else.
fn join_blocks(module: &mut Module, function: GlobalId, pinned: &FxHashSet<BlockId>) {
    let mut emptied = Vec::new();
    for block in Vec::from_iter(ControlFlow::new(module, function).reverse_postorder()) {
        while let Some((jump, next)) =
            sole_successor(module, block).filter(|(_, next)| !pinned.contains(next))
        {
            for phi in Vec::from_iter(module.phis(next)) {
                replace_phi(module, phi, module.operands(phi)[0]);
            }
            while let Some(inst) = module[next].first() {
                module.detach_inst(inst);
                module.append_inst(block, inst);
            }
            module.erase_inst(jump);
            module.redirect_phis(next, block);
            emptied.push(next);
        }
    }
    module.erase_blocks(function, &emptied);
}

/// With the jump that leads there.
fn sole_successor(module: &Module, block: BlockId) -> Option<(InstId, BlockId)> {
    let jump = module.terminator(block).filter(|&jump| module[jump].op == Op::Br)?;
    let &[Value::Block(next)] = module.operands(jump) else { return None };
    // No other convergent call may come before this one in its block.
    let must_lead = |inst| intrinsic_name(module, inst) == "experimental.convergence.loop";
    (module.predecessors(next).nth(1).is_none() && !module.block_insts(next).any(must_lead))
        .then_some((jump, next))
}
