//! Convergence control tokens, which say which threads execute a call together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::CallSite;
use super::{Check, Fault, OrFail, Verifier};
use crate::{AttrKind, BlockId, CycleId, Cycles, InstId, TypeId};

#[derive(Default)]
pub struct Memory {
    /// Whether the function's convergent calls have tokens. Absent before the first of them.
    controlled: Option<bool>,
    block_has_convergent_call: bool,
    /// The token that each call uses.
    tokens: FxHashMap<InstId, InstId>,
}

impl Memory {
    pub fn start_block(&mut self) {
        self.block_has_convergent_call = false;
    }
}

impl Verifier<'_> {
    /// `entry`, `anchor` or `loop`, for a call that makes a token.
    fn token_kind(&self, inst: InstId) -> Option<&'static str> {
        self.intrinsic_of(inst)?.strip_prefix("experimental.convergence.")
    }

    pub(super) fn convergence(&mut self, site: CallSite) -> Check {
        let (token, is_convergent) = (self.token_used(site)?, site.function_has(AttrKind::Convergent));
        if token.is_none() && !is_convergent {
            return Ok(());
        }
        let kind = self.token_kind(site.inst);
        let is_first = !self.body.convergence.block_has_convergent_call;
        if kind == Some("entry") {
            let in_convergent = self.has(self.caller().attributes.function, AttrKind::Convergent);
            ensure!(in_convergent, "Entry intrinsic can occur only in a convergent function.");
            let in_entry = self.module[site.inst].block() == Some(self.caller().blocks[0]);
            ensure!(in_entry, "Entry intrinsic can occur only in the entry block.");
            ensure!(
                is_first,
                "Entry intrinsic cannot be preceded by a convergent operation in the same basic block."
            );
        }
        if kind == Some("loop") {
            ensure!(token.is_some(), "Loop intrinsic must have a convergencectrl token operand.");
            ensure!(
                is_first,
                "Loop intrinsic cannot be preceded by a convergent operation in the same basic block."
            );
        } else if kind.is_some() {
            ensure!(
                token.is_none(),
                "Entry or anchor intrinsic cannot have a convergencectrl token operand."
            );
        }
        let memory = &mut self.body.convergence;
        memory.block_has_convergent_call |= is_convergent;
        memory.tokens.extend(token.map(|token| (site.inst, token)));
        let controlled = token.is_some() || kind.is_some();
        ensure!(
            *memory.controlled.get_or_insert(controlled) == controlled,
            "Cannot mix controlled and uncontrolled convergence in the same function."
        );
        Ok(())
    }

    fn token_used(&self, site: CallSite) -> Check<Option<InstId>> {
        let Some(operands) = site.bundle("convergencectrl") else { return Ok(None) };
        let is_single = site.bundle_count("convergencectrl") == 1;
        ensure!(is_single, "The 'convergencectrl' bundle can occur at most once on a call");
        ensure!(
            matches!(operands, &[token] if self.module.type_of(token) == TypeId::TOKEN),
            "The 'convergencectrl' bundle requires exactly one token use."
        );
        let token = operands[0].as_inst().filter(|&token| self.token_kind(token).is_some());
        token.map(Some).or_fail(
            "Convergence control tokens can only be produced by calls to the convergence control intrinsics.",
        )
    }

    /// A token's region reaches from its definition to its uses. Regions must nest, with each other and with
    /// cycles.
    pub(super) fn convergence_regions(&mut self) {
        if self.body.convergence.tokens.is_empty() {
            return;
        }
        let (module, dominators) = (self.module, self.dominators());
        let cycles = Cycles::new(self.module, self.module[dominators.graph.preorder()[0]].function);
        let (mut hearts, mut faults) = (FxHashSet::default(), Vec::new());
        // The tokens whose regions are open where each block starts, the outermost first.
        let mut open_at = FxHashMap::<BlockId, Vec<InstId>>::default();
        for block in dominators.graph.reverse_postorder() {
            let mut open = open_at.remove(&block).unwrap_or_default();
            for inst in module.block_insts(block) {
                if let Some(&token) = self.body.convergence.tokens.get(&inst) {
                    let nests = self
                        .close_inner_regions(token, block, &mut open)
                        .and_then(|()| self.token_in_cycles(token, inst, &cycles, &mut hearts));
                    let explain = |fault: Fault| fault.note_at(self.span(token), "the token is defined here");
                    faults.extend(nests.err().map(|fault| explain(fault).at(self.span(inst))));
                }
                open.extend(self.token_kind(inst).map(|_| inst));
            }
            for next in module.successors(block) {
                let reaches = |token: &InstId| {
                    module[*token].block().is_some_and(|home| dominators.dominates(home, next))
                };
                (open_at.entry(next).and_modify(|known| known.retain(|token| open.contains(token))))
                    .or_insert_with(|| open.iter().copied().take_while(reaches).collect());
            }
        }
        self.faults.extend(faults);
    }

    fn close_inner_regions(&self, token: InstId, block: BlockId, open: &mut Vec<InstId>) -> Check {
        let dominates =
            self.module[token].block().is_some_and(|home| self.dominators().dominates(home, block));
        ensure!(dominates, "Convergence control token must dominate all its uses.");
        let depth = open.iter().rposition(|&other| other == token);
        open.truncate(depth.or_fail("Convergence region is not well-nested.")? + 1);
        Ok(())
    }

    /// A token enters a cycle only through the cycle's one heart: a `loop` call in its header.
    fn token_in_cycles(
        &self,
        token: InstId,
        user: InstId,
        cycles: &Cycles,
        hearts: &mut FxHashSet<CycleId>,
    ) -> Check {
        let (Some(home), Some(block)) = (self.module[token].block(), self.module[user].block()) else {
            return Ok(());
        };
        let around_token: FxHashSet<_> = cycles.around(home).collect();
        let Some(entered) = cycles.around(block).take_while(|cycle| !around_token.contains(cycle)).last()
        else {
            return Ok(());
        };
        ensure!(
            self.token_kind(user) == Some("loop"),
            "Convergence token used by an instruction other than llvm.experimental.convergence.loop in a \
             cycle that does not contain the token's definition."
        );
        let cycle = &cycles[entered];
        ensure!(
            cycle.reducible && cycle.header == block,
            "Cycle heart must dominate all blocks in the cycle."
        );
        ensure!(
            hearts.insert(entered),
            "Two static convergence token uses in a cycle that does not contain either token's definition."
        );
        Ok(())
    }
}
