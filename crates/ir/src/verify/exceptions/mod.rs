//! Exception handling: landing pads, and the nested pads of funclets.

mod edges;

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::calls::CallSite;
use super::{Check, Verifier};
use crate::{BlockId, Constant, FxIndexMap, InstId, Op, Through, Type, TypeId, Value};

#[derive(Default)]
pub struct Memory {
    /// What the function's `landingpad`s give and its `resume`s take.
    exception_type: Option<TypeId>,
    /// For each pad that unwinds to a pad with the same parent, that pad.
    sibling_targets: FxIndexMap<InstId, InstId>,
    funclet_blocks: OnceCell<FxHashSet<BlockId>>,
}

#[rustfmt::skip]
const FUNCLET_PERSONALITIES: &[&[u8]] = &[
    b"_except_handler3", b"_except_handler4", b"__C_specific_handler", b"__CxxFrameHandler3",
    b"ProcessCLRException", b"__gxx_wasm_personality_v0",
];

impl Verifier<'_> {
    /// The normal block and the unwind block.
    pub(super) fn invoke_targets(&self, inst: InstId) -> Option<(BlockId, BlockId)> {
        match (&self.module[inst].op, self.module.operands(inst)) {
            (Op::Invoke(_), &[.., Value::Block(normal), Value::Block(unwind), _]) => Some((normal, unwind)),
            _ => None,
        }
    }

    /// Absent if it unwinds to the caller, or not at all.
    fn unwind_block(&self, inst: InstId) -> Option<BlockId> {
        match self.module[inst].op {
            Op::CleanupRet | Op::CatchSwitch { has_unwind: true } => {
                self.module.operands(inst).get(1)?.as_block()
            }
            _ => self.invoke_targets(inst).map(|(_, unwind)| unwind),
        }
    }

    pub(super) fn pad_of(&self, block: BlockId) -> Option<InstId> {
        self.first_after_phis(block).filter(|&inst| self.module[inst].op.is_pad())
    }

    /// `none`, or the pad that it is `within`. Absent for what is no pad of a funclet.
    fn parent_pad(&self, pad: impl Into<Value>) -> Option<Value> {
        let pad = pad.into().as_inst()?;
        match self.module[pad].op {
            Op::CatchSwitch { .. } => self.module.operands(pad).first().copied(),
            Op::CatchPad | Op::CleanupPad => self.module.operands(pad).last().copied(),
            _ => None,
        }
    }

    pub(super) fn is_funclet(&self, value: Value) -> bool {
        matches!(self.op_of(value), Some(Op::CatchPad | Op::CleanupPad))
    }

    pub(super) fn pad(&mut self, pad: InstId) -> Check {
        let (module, op) = (self.module, &self.module[pad].op);
        let Some(block) = module[pad].block() else { return Ok(()) };
        let name = match op {
            Op::CatchPad => "CatchPadInst",
            Op::CleanupPad => "CleanupPadInst",
            Op::CatchSwitch { .. } => "CatchSwitchInst",
            _ => "LandingPadInst",
        };
        if let &Op::LandingPad { cleanup } = op {
            self.landing_pad(pad, block, cleanup)?;
        }
        ensure!(self.caller().personality.is_some(), "{name} needs to be in a function with a personality.");
        let parent = self.parent_pad(pad);
        if *op == Op::CatchPad {
            let in_switch =
                matches!(parent.and_then(|parent| self.op_of(parent)), Some(Op::CatchSwitch { .. }));
            ensure!(in_switch, "{name} needs to be directly nested in a CatchSwitchInst.");
        }
        ensure!(
            self.first_after_phis(block) == Some(pad),
            "{name} not the first non-PHI instruction in the block."
        );
        let Some(parent) = parent else { return Ok(()) };
        let is_nested = *op == Op::CatchPad || module.is_zero(parent) || self.is_funclet(parent);
        ensure!(is_nested, "{name} has an invalid parent.");
        if let Op::CatchSwitch { .. } = op {
            self.catch_switch(pad, block)?;
        }
        self.report(self.span(pad), |this| this.edges_into(pad, block));
        if self.is_funclet(pad.into()) { self.edges_out_of(pad) } else { Ok(()) }
    }

    fn landing_pad(&mut self, pad: InstId, block: BlockId, cleanup: bool) -> Check {
        let (module, clauses) = (self.module, self.module.operands(pad));
        ensure!(
            cleanup || !clauses.is_empty(),
            "LandingPadInst needs at least one clause or to be a cleanup."
        );
        self.report(self.span(pad), |this| this.edges_into(pad, block));
        self.exception_type("landingpad", module[pad].ty)?;
        for &clause in clauses {
            match self.types[module.type_of(clause)] {
                Type::Pointer { .. } => {}
                Type::Array { .. } => ensure!(
                    matches!(module.constant(clause), Some(Constant::Aggregate(_) | Constant::Zero)),
                    "Filter operand is not an array of constants!"
                ),
                _ => return Err(fault!("Catch operand does not have pointer type!")),
            }
        }
        Ok(())
    }

    fn exception_type(&mut self, keyword: &str, ty: TypeId) -> Check {
        let first = *self.body.exceptions.exception_type.get_or_insert(ty);
        if first == ty {
            return Ok(());
        }
        let fault =
            fault!("The {keyword} instruction should have a consistent result type inside a function.");
        Err(fault.note(format!("the function's first exception has type {}", self.module.type_text(first))))
    }

    fn catch_switch(&mut self, switch: InstId, block: BlockId) -> Check {
        if let Some(target) = self.funclet_target(switch, "CatchSwitchInst")? {
            self.remember_if_sibling(switch, target);
        }
        let skipped = usize::from(self.unwind_block(switch).is_some());
        let mut handlers = self.module.successors(block).skip(skipped).peekable();
        ensure!(handlers.peek().is_some(), "CatchSwitchInst cannot have empty handler list");
        ensure!(
            handlers
                .all(|handler| self.pad_of(handler).is_some_and(|pad| self.module[pad].op == Op::CatchPad)),
            "CatchSwitchInst handlers must be catchpads"
        );
        Ok(())
    }

    /// The pad that a `catchswitch` or a `cleanupret` unwinds to.
    fn funclet_target(&self, inst: InstId, name: &str) -> Check<Option<InstId>> {
        let Some(block) = self.unwind_block(inst) else { return Ok(None) };
        let pad = self.pad_of(block).filter(|&pad| self.parent_pad(pad).is_some());
        ensure!(pad.is_some(), "{name} must unwind to an EH block which is not a landingpad.");
        Ok(pad)
    }

    fn remember_if_sibling(&mut self, pad: InstId, target: InstId) {
        if self.parent_pad(pad) == self.parent_pad(target) {
            self.body.exceptions.sibling_targets.insert(pad, target);
        }
    }

    pub(super) fn exit_from_pad(&mut self, inst: InstId) -> Check {
        let operand = self.module.operands(inst)[0];
        match self.module[inst].op {
            Op::Resume => {
                let has_personality = self.caller().personality.is_some();
                ensure!(has_personality, "ResumeInst needs to be in a function with a personality.");
                self.exception_type("resume", self.module.type_of(operand))?;
            }
            Op::CatchRet => {
                ensure!(
                    self.op_of(operand) == Some(&Op::CatchPad),
                    "CatchReturnInst needs to be provided a CatchPad"
                );
            }
            _ => {
                let in_cleanup = self.op_of(operand) == Some(&Op::CleanupPad);
                ensure!(in_cleanup, "CleanupReturnInst needs to be provided a CleanupPad");
                self.funclet_target(inst, "CleanupReturnInst")?;
            }
        }
        Ok(())
    }

    /// An intrinsic that becomes a real call needs the bundle that such a call needs.
    pub(super) fn funclet_token(&self, site: CallSite, intrinsic: &str) -> Check {
        let Some(personality) = self.caller().personality.filter(|_| is_runtime_call(intrinsic)) else {
            return Ok(());
        };
        let name = self.module.name_bytes(self.module.base_pointer(personality, Through::ZeroOffsets));
        if FUNCLET_PERSONALITIES.contains(&name) && site.bundle("funclet").is_none() {
            let blocks = self.body.exceptions.funclet_blocks.get_or_init(|| self.funclet_blocks());
            let in_funclet = self.module[site.inst].block().is_some_and(|block| blocks.contains(&block));
            ensure!(!in_funclet, "Missing funclet token on intrinsic call");
        }
        Ok(())
    }

    fn funclet_blocks(&self) -> FxHashSet<BlockId> {
        let module = self.module;
        let (mut pending, mut seen) = (vec![(self.caller().blocks[0], false)], FxHashSet::default());
        while let Some((block, inherited)) = pending.pop() {
            let mut inside = self.pad_of(block).map_or(inherited, |pad| self.is_funclet(pad.into()));
            if !seen.insert((block, inside)) {
                continue;
            }
            if let Some(exit) = module.terminator(block).filter(|&exit| module[exit].op == Op::CatchRet) {
                let switch = self.parent_pad(module.operands(exit)[0]);
                inside = switch
                    .and_then(|switch| self.parent_pad(switch))
                    .is_some_and(|outer| self.is_funclet(outer));
            }
            pending.extend(module.successors(block).map(|next| (next, inside)));
        }
        seen.into_iter().filter_map(|(block, inside)| inside.then_some(block)).collect()
    }
}

/// Whether an intrinsic, named without `llvm.`, is a call of Objective-C's runtime.
fn is_runtime_call(intrinsic: &str) -> bool {
    let others = ["clang.arc.", "arc.annotation.", "claimAutoreleasedReturnValue"];
    intrinsic.strip_prefix("objc.").is_some_and(|name| !others.iter().any(|other| name.starts_with(other)))
}
