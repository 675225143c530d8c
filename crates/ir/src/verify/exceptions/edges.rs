//! The edges by which exceptions enter and leave pads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::is_runtime_call;
use crate::verify::calls::CallSite;
use crate::verify::{Check, OrFail, Verifier};
use crate::{AttrKind, BlockId, InstId, Op, Value};

impl Verifier<'_> {
    pub(super) fn edges_into(&self, pad: InstId, block: BlockId) -> Check {
        let module = self.module;
        ensure!(block != self.caller().blocks[0], "EH pad cannot be in entry block.");
        if module[pad].op == Op::CatchPad {
            let Some(Value::Inst(switch)) = self.parent_pad(pad) else { return Ok(()) };
            ensure!(
                module.predecessors(block).all(|source| Some(source) == module[switch].block()),
                "Block containg CatchPadInst must be jumped to only by its catchswitch."
            );
            ensure!(
                self.unwind_block(switch) != Some(block),
                "Catchswitch cannot unwind to one of its catchpads"
            );
            return Ok(());
        }
        module.predecessors(block).filter_map(|source| module.terminator(source)).try_for_each(|jump| {
            self.edge_into(pad, block, jump)
                .map_err(|fault| fault.note_at(self.span(jump), "the edge starts here"))
        })
    }

    fn edge_into(&self, pad: InstId, block: BlockId, jump: InstId) -> Check {
        let module = self.module;
        let is_unwinding_invoke = self.invoke_targets(jump).is_some_and(|(normal, _)| normal != block);
        let Some(parent) = self.parent_pad(pad) else {
            ensure!(
                is_unwinding_invoke,
                "Block containing LandingPadInst must be jumped to only by the unwind edge of an invoke."
            );
            return Ok(());
        };
        // The pad that the edge starts in, if any.
        let mut source = match (&module[jump].op, self.call_site(jump)) {
            (_, Some(site)) if is_unwinding_invoke && self.never_unwinds(site) => return Ok(()),
            (_, Some(site)) if is_unwinding_invoke => site.bundle("funclet").and_then(<[_]>::first).copied(),
            (Op::CleanupRet, _) => {
                ensure!(module.operands(jump)[0] != parent, "A cleanupret must exit its cleanup");
                Some(module.operands(jump)[0])
            }
            (Op::CatchSwitch { .. }, _) => Some(jump.into()),
            _ => return Err(fault!("EH pad must be jumped to via an unwind edge")),
        };
        let mut left = FxHashSet::default();
        while let Some(current) = source.filter(|&source| !module.is_zero(source)) {
            ensure!(current != pad.into(), "EH pad cannot handle exceptions raised within it");
            if current == parent {
                return Ok(());
            }
            ensure!(left.insert(current), "EH pad jumps through a cycle of pads");
            source =
                Some(self.parent_pad(current).or_fail("Parent pad must be catchpad/cleanuppad/catchswitch")?);
        }
        ensure!(module.is_zero(parent), "A single unwind edge may only enter one EH pad");
        Ok(())
    }

    fn never_unwinds(&self, site: CallSite) -> bool {
        site.direct.is_some_and(|callee| self.is_reserved(callee))
            && site.function_has(AttrKind::NoUnwind)
            && !self.intrinsic_of(site.inst).is_some_and(is_runtime_call)
    }

    /// Every edge that leaves a funclet, from it or from a cleanup inside it, must lead to the same place.
    pub(super) fn edges_out_of(&mut self, funclet: InstId) -> Check {
        let module = self.module;
        let (mut pending, mut inside) = (vec![funclet], FxHashSet::default());
        // The first edge out, and the pad that it leads to unless that is in the caller.
        let mut first = None;
        while let Some(pad) = pending.pop() {
            ensure!(inside.insert(Value::Inst(pad)), "FuncletPadInst must not be nested within itself");
            for user in module.uses(pad.into()).map(|edge| edge.user) {
                let is_outside =
                    |target| self.parent_pad(target).is_some_and(|parent| !inside.contains(&parent));
                let target = match (&module[user].op, self.unwind_block(user).map(|block| self.pad_of(block)))
                {
                    (_, Some(Some(target))) if is_outside(target) => Some(target),
                    (Op::CleanupRet, None) => None,
                    (Op::CleanupPad, None) => {
                        pending.push(user);
                        continue;
                    }
                    (Op::CatchSwitch { .. } | Op::Call(_) | Op::CatchRet, _) | (_, Some(_)) => continue,
                    _ => return Err(fault!("Bogus funclet pad use").at(self.span(user))),
                };
                let (first_user, first_target) = *first.get_or_insert((user, target));
                if target != first_target {
                    let fault = fault!("Unwind edges out of a funclet pad must have the same unwind dest");
                    let fault = fault.note_at(self.span(user), "this edge leads to one place");
                    return Err(fault.note_at(self.span(first_user), "and this one to another"));
                }
                // An inner cleanup's edges are compared with each other in its own turn.
                if pad != funclet {
                    break;
                }
            }
        }
        first.map_or(Ok(()), |(_, target)| self.funclet_unwinds_to(funclet, target))
    }

    fn funclet_unwinds_to(&mut self, funclet: InstId, target: Option<InstId>) -> Check {
        match (&self.module[funclet].op, self.parent_pad(funclet)) {
            (Op::CatchPad, Some(Value::Inst(switch))) => ensure!(
                self.unwind_block(switch).and_then(|block| self.first_after_phis(block)) == target,
                "Unwind edges out of a catch must have the same unwind dest as the parent catchswitch"
            ),
            _ => target.into_iter().for_each(|target| self.remember_if_sibling(funclet, target)),
        }
        Ok(())
    }

    pub(in crate::verify) fn sibling_pads(&self) -> Check {
        let targets = &self.body.exceptions.sibling_targets;
        // For each pad that a walk has passed, where that walk began.
        let mut walks = FxHashMap::default();
        for &start in targets.keys() {
            for pad in std::iter::successors(Some(start), |pad| targets.get(pad).copied()) {
                match walks.insert(pad, start) {
                    Some(walk) if walk == start => {
                        return Err(fault!("EH pads can't handle each other's exceptions").at(self.span(pad)));
                    }
                    Some(_) => break,
                    None => {}
                }
            }
        }
        Ok(())
    }
}
