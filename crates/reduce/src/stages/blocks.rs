//! Control flow. Blocks go when nothing leads to them any more.

use irpad_ir::{BlockId, ControlFlow, GlobalId, InstId, Module, Op, Origin, TypeId, Value};

use super::{Sites, free_definitions};

pub fn return_early(module: &mut Module, sites: &mut Sites) {
    change_chosen(
        module,
        sites,
        |module, block| module.successors(block).next().is_some(),
        |module, block| {
            let returned = module.types.signature(module[module[block].function].value_type).ret;
            let operands = Vec::from_iter((returned != TypeId::VOID).then(|| module.zero(returned)));
            replace_terminator(module, block, Op::Ret, &operands);
        },
    );
}

pub fn take_first_successor(module: &mut Module, sites: &mut Sites) {
    change_chosen(module, sites, has_choice, |module, block| {
        let target = Vec::from_iter(module.successors(block).next().map(Value::Block));
        replace_terminator(module, block, Op::Br, &target);
    });
}

pub fn take_last_successor(module: &mut Module, sites: &mut Sites) {
    change_chosen(module, sites, has_choice, |module, block| {
        let target = Vec::from_iter(module.successors(block).last().map(Value::Block));
        replace_terminator(module, block, Op::Br, &target);
    });
}

fn has_choice(module: &Module, block: BlockId) -> bool {
    let is_switch = module.terminator(block).is_some_and(|last| module[last].op == Op::Switch);
    is_switch || module.successors(block).nth(1).is_some()
}

pub fn remove_cases(module: &mut Module, sites: &mut Sites) {
    for function in free_definitions(module) {
        for block in module.function(function).blocks.clone() {
            let Some(switch) = module.terminator(block).filter(|&last| module[last].op == Op::Switch) else {
                continue;
            };
            let operands = module.operands(switch).to_vec();
            let mut kept = operands[..2].to_vec();
            for case in operands[2..].chunks(2) {
                match case[1].as_block() {
                    Some(target) if sites.takes() => remove_edge(module, block, target),
                    _ => kept.extend(case),
                }
            }
            module.set_operands(switch, &kept);
        }
        remove_unreachable(module, function);
    }
}

/// Joins a block to its only predecessor.
pub fn merge(module: &mut Module, sites: &mut Sites) {
    let only_predecessor =
        |module: &Module, block: BlockId| match Vec::from_iter(module.predecessors(block))[..] {
            [only] if only != block && jump_of(module, only).is_some() => Some(only),
            _ => None,
        };
    change_chosen(
        module,
        sites,
        |module, block| only_predecessor(module, block).is_some(),
        |module, block| {
            let Some(first) = only_predecessor(module, block) else { return };
            jump_of(module, first).into_iter().for_each(|jump| module.erase_inst(jump));
            for inst in Vec::from_iter(module.block_insts(block)) {
                if module[inst].op == Op::Phi {
                    module.replace_all_uses(inst.into(), module.operands(inst)[0]);
                    module.erase_inst(inst);
                } else {
                    module.detach_inst(inst);
                    module.append_inst(first, inst);
                }
            }
            module.redirect_phis(block, first);
        },
    );
}

/// Leads the edges into a block that only jumps on to its target.
pub fn skip_empty(module: &mut Module, sites: &mut Sites) {
    let target_of = |module: &Module, block: BlockId| {
        let jump = jump_of(module, block).filter(|&jump| module[block].first() == Some(jump))?;
        let target = module.operands(jump)[0].as_block().filter(|&target| target != block)?;
        module.predecessors(block).next().map(|_| target)
    };
    change_chosen(
        module,
        sites,
        |module, block| target_of(module, block).is_some(),
        |module, block| {
            let Some(target) = target_of(module, block) else { return };
            let sources = Vec::from_iter(module.predecessors(block));
            for phi in Vec::from_iter(module.phis(target)) {
                let value = module.incoming(phi).find(|&(_, from)| from == block).map(|(value, _)| value);
                module.add_incoming(phi, sources.iter().filter_map(|&source| Some((value?, source))));
            }
            sources.into_iter().for_each(|source| module.redirect_edge(source, block, target));
        },
    );
}

fn jump_of(module: &Module, block: BlockId) -> Option<InstId> {
    module.terminator(block).filter(|&last| module[last].op == Op::Br && module.operands(last).len() == 1)
}

fn change_chosen(
    module: &mut Module,
    sites: &mut Sites,
    is_site: impl Fn(&Module, BlockId) -> bool,
    change: impl Fn(&mut Module, BlockId),
) {
    for function in free_definitions(module) {
        let blocks = module.function(function).blocks.iter().copied();
        let chosen = sites.among(blocks.filter(|&block| is_site(module, block)));
        chosen.iter().for_each(|&block| change(module, block));
        if !chosen.is_empty() {
            remove_unreachable(module, function);
        }
    }
}

/// The new terminator may keep one of the old edges.
pub fn replace_terminator(module: &mut Module, block: BlockId, op: Op, operands: &[Value]) {
    let Some(old) = module.terminator(block) else { return };
    let mut targets = Vec::from_iter(module.successors(block));
    if let Some(kept) = targets.iter().position(|&target| operands == [target.into()]) {
        targets.swap_remove(kept);
    }
    targets.into_iter().for_each(|target| remove_edge(module, block, target));
    if module.is_used(old.into()) {
        let poison = module.poison(module[old].ty);
        module.replace_all_uses(old.into(), poison);
    }
    let origin = Origin::Source(module.source_span(old));
    module.erase_inst(old);
    let new = module.new_inst(op, TypeId::VOID, operands, origin);
    module.append_inst(block, new);
}

fn remove_edge(module: &mut Module, from: BlockId, to: BlockId) {
    for phi in Vec::from_iter(module.phis(to)) {
        module.remove_incoming(phi, from);
    }
}

pub fn remove_unreachable(module: &mut Module, function: GlobalId) {
    let flow = ControlFlow::new(module, function);
    let blocks = module.function(function).blocks.iter().copied();
    let unreachable = Vec::from_iter(blocks.filter(|&block| !flow.is_reachable(block)));
    for &block in &unreachable {
        Vec::from_iter(module.successors(block))
            .into_iter()
            .for_each(|target| remove_edge(module, block, target));
    }
    module.erase_blocks(function, &unreachable);
}
