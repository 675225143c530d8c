//! Questions about values that several topics ask.

use irpad_source::Span;

use super::Verifier;
use crate::{
    AttrKind, AttrSet, BlockId, CastOp, Constant, Flags, GlobalId, GlobalKind, InstId, Linkage, Op, Value,
};

/// What to look through besides casts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Through {
    ZeroOffsets,
    InBoundsOffsets,
    Aliases,
}

/// Aliases, and instructions in unreachable code, can form a cycle.
const LONGEST_CAST_CHAIN: usize = 1024;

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

    /// The pointer that `value` is a mere disguise of.
    pub(super) fn strip_casts(&self, value: Value, through: Through) -> Value {
        let chain = std::iter::successors(Some(value), |&value| self.undisguised(value, through));
        chain.take(LONGEST_CAST_CHAIN).last().unwrap_or(value)
    }

    fn undisguised(&self, value: Value, through: Through) -> Option<Value> {
        let module = self.module;
        let (op, flags, operands) = match (value, module.constant(value)) {
            (Value::Inst(inst), _) => (&module[inst].op, module[inst].flags, module.operands(inst)),
            (_, Some(Constant::Expr(expr))) => (&expr.op, expr.flags, &expr.operands[..]),
            (Value::Global(global), _) if through == Through::Aliases => {
                return if let GlobalKind::Alias { aliasee } = module[global].kind {
                    Some(aliasee)
                } else {
                    None
                };
            }
            _ => return None,
        };
        let (&base, indices) = operands.split_first()?;
        let transparent = match op {
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => true,
            Op::GetElementPtr { .. } if through == Through::InBoundsOffsets => {
                flags.contains(Flags::INBOUNDS)
            }
            Op::GetElementPtr { .. } => indices.iter().all(|&index| module.is_zero(index)),
            Op::Call(_) | Op::Invoke(_) => {
                let site = self.call_site(value.as_inst()?)?;
                let returned = (0..site.args.len()).find(|&index| site.param_has(index, AttrKind::Returned));
                return returned.map(|index| site.args[index]);
            }
            _ => false,
        };
        (transparent && self.types.is_pointer(module.type_of(base))).then_some(base)
    }
}
