//! Questions about values that several topics ask.

use irpad_source::Span;

use super::Verifier;
use crate::{AttrKind, AttrSet, BlockId, GlobalId, InstId, Linkage, Op, Value};

impl<'m> Verifier<'m> {
    pub(super) fn span(&self, value: impl Into<Value>) -> Span {
        self.module.span_of(value.into()).unwrap_or_default()
    }

    pub(super) fn op_of(&self, value: Value) -> Option<&'m Op> {
        value.as_inst().map(|inst| &self.module[inst].op)
    }

    pub(super) fn has(&self, set: AttrSet, kind: AttrKind) -> bool {
        self.module.attributes.has(set, kind)
    }

    pub(super) fn as_function(&self, value: Value) -> Option<GlobalId> {
        value.as_global().filter(|&global| self.module[global].as_function().is_some())
    }

    /// Whether it is a function in LLVM's own namespace, known or not.
    pub(super) fn is_reserved(&self, global: GlobalId) -> bool {
        self.module[global].as_function().is_some()
            && self.module.name_bytes(global.into()).starts_with(b"llvm.")
    }

    /// The name, less `llvm.`, of the intrinsic that `value` is a call of.
    pub(super) fn intrinsic_of(&self, value: impl Into<Value>) -> Option<&'static str> {
        self.module.called_intrinsic(value.into().as_inst()?)?.name().strip_prefix("llvm.")
    }

    pub(super) fn argument_has(&self, value: Value, kind: AttrKind) -> bool {
        value.as_arg().is_some_and(|argument| self.module.argument_has(argument, kind))
    }

    /// Whether the linker or the loader may put another definition in its place.
    pub(super) fn is_interposable(&self, id: GlobalId) -> bool {
        use Linkage::*;
        let (module, global) = (self.module, &self.module[id]);
        let by_flag = || {
            let flag = module.module_flag("SemanticInterposition").and_then(|flag| module.metadata_int(flag));
            flag.is_some_and(|flag| !flag.is_zero())
        };
        matches!(global.linkage, Weak | LinkOnce | Common | ExternWeak)
            || !global.dso_local && !global.is_implicitly_dso_local() && by_flag()
    }

    pub(super) fn first_after_phis(&self, block: BlockId) -> Option<InstId> {
        self.module.block_insts(block).find(|&inst| self.module[inst].op != Op::Phi)
    }

    /// The one block that all edges into `block` come from.
    pub(super) fn unique_predecessor(&self, block: BlockId) -> Option<BlockId> {
        let mut predecessors = self.module.predecessors(block);
        predecessors.next().filter(|&first| predecessors.all(|other| other == first))
    }
}
