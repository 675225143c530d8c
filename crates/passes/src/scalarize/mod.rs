//! `scalarize-masked-mem-intrin`: turns masked memory intrinsics that the target lacks into a branch and a scalar
//! access for each lane.

mod access;
mod expansion;

use access::Access;
use expansion::Expansion;
use irpad_ir::{AttrKind, BlockId, Builder, GlobalId, InstId, Module, attributes::Pair};
use irpad_source::Diagnostic;
use irpad_target::{Target, Triple};

use crate::target::with_target;
use crate::{Context, Remark};

/// The output grows with the square of the lanes, as each tests a mask of as many bits.
const MAX_LANES: u32 = 1 << 12;

pub(crate) fn scalarize_accesses(module: &mut Module, context: &mut Context) {
    let arch = Triple::new(&module.triple).back_end();
    let mut pass = Pass { context, kept: 0, scalable: 0 };
    for function in pass.context.functions_to_lower(module) {
        let Some(first) = module.function_insts(function).next() else { continue };
        let b = &mut Builder::before(module, first, expansion::TEST);
        let (chosen, mask_as_integer) = with_target(b, arch, function, |target| {
            (pass.choose(b, function, target), !target.has_divergence())
        });
        let mut chosen = chosen.into_iter().peekable();
        let mut blocks = Vec::new();
        for block in b.function(function).blocks.clone() {
            blocks.push(block);
            let in_block =
                std::iter::from_fn(|| chosen.next_if(|access| b[access.call].block() == Some(block)));
            let accesses = Vec::from_iter(in_block);
            expand_in(b, block, &accesses, mask_as_integer, &mut blocks);
        }
        b.function_mut(function).blocks = blocks;
    }
    pass.explain(module);
}

/// Empties the block from the first access on and refills it, so that no split has to move what follows.
fn expand_in(
    b: &mut Builder,
    block: BlockId,
    accesses: &[Access],
    mask_as_integer: bool,
    blocks: &mut Vec<BlockId>,
) {
    let insts: Vec<InstId> =
        std::iter::successors(accesses.first().map(|access| access.call), |&inst| b[inst].next()).collect();
    insts.iter().for_each(|&inst| b.detach_inst(inst));
    let (mut pending, mut last) = (accesses.iter().peekable(), block);
    for inst in insts {
        b.append_inst(last, inst);
        if let Some(access) = pending.next_if(|access| access.call == inst) {
            b.move_before(inst);
            Expansion { b, access, blocks }.run(mask_as_integer);
            last = blocks[blocks.len() - 1];
        }
    }
    // Only now does an instruction follow each call, to take over its debug records.
    accesses.iter().for_each(|access| b.erase_inst(access.call));
    if last != block {
        b.redirect_phis(block, last);
    }
}

struct Pass<'a> {
    context: &'a mut Context,
    /// How many accesses the target has instructions for.
    kept: usize,
    scalable: usize,
}

impl Pass<'_> {
    fn choose(&mut self, b: &Builder, function: GlobalId, target: Target) -> Vec<Access> {
        let range = b.attributes.int(b.function(function).attributes.function, AttrKind::VScaleRange);
        let least_vscale = range.map_or(1, |range| Pair::unpack(range).0);
        let mut chosen = Vec::new();
        for access in b.function_insts(function).filter_map(|inst| Access::read(b, inst)) {
            let span = b.source_span(access.call);
            let is_kept =
                access.shape(b, least_vscale).map_or(Some(false), |shape| target.keeps_masked_access(shape));
            match is_kept {
                _ if access.lanes.scalable => self.scalable += 1,
                Some(true) => self.kept += 1,
                _ if access.lanes.min > MAX_LANES => {
                    let message = format!("irpad scalarizes at most {MAX_LANES} lanes");
                    self.context.diagnostics.push(Diagnostic::error(span, message));
                }
                Some(false) => chosen.push(access),
                None => {
                    let message = "irpad does not model this vector unit, for which LLVM may keep the call";
                    self.context.diagnostics.push(Diagnostic::warning(span, message));
                    chosen.push(access);
                }
            }
        }
        chosen
    }

    fn explain(self, module: &Module) {
        let of_target = format!("the target ({}) has instructions for them", module.triple);
        let reasons =
            [(self.kept, &*of_target), (self.scalable, "a scalable vector's lanes cannot be written out")];
        for (count, reason) in reasons.into_iter().filter(|&(count, _)| count > 0) {
            let message = format!("The pass keeps {count} of the masked accesses: {reason}.");
            self.context.remarks.push(Remark { message, remedy: None });
        }
    }
}
