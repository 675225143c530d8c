//! What is to become of a VP call: the target's answer, or that of the two override flags.

use irpad_ir::{GlobalId, Module, Reduction, TypeId, VpOp};
use irpad_source::Diagnostic;
use irpad_target::{Arch, Triple, VpSupport};
use rustc_hash::FxHashMap;

use crate::target::with_target;
use crate::vp::VpCall;
use crate::{Context, Remark, Remedy};

pub const EVL_OVERRIDE_FLAG: &str = "expandvp-override-evl-transform";
pub const MASK_OVERRIDE_FLAG: &str = "expandvp-override-mask-transform";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    /// Keep it.
    Legal,
    /// Of an EVL: set it to the number of lanes. An operation cannot be discarded, and is kept.
    Discard,
    /// Of an EVL: fold it into the mask. Of an operation: replace it with plain IR.
    Convert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strategy {
    pub evl: Transform,
    pub operation: Transform,
}

impl Strategy {
    const KEEP: Self = Self { evl: Transform::Legal, operation: Transform::Legal };
    const EXPAND: Self = Self { evl: Transform::Discard, operation: Transform::Convert };

    /// Plain IR has no EVL, and an EVL may simply go only where disabled lanes are harmless.
    pub(super) fn made_safe(self, may_speculate: bool) -> Self {
        let must_go = self.operation == Transform::Convert || self.evl == Transform::Discard;
        let evl = if may_speculate { Transform::Discard } else { Transform::Convert };
        if must_go { Self { evl, ..self } } else { self }
    }
}

pub(super) struct Targets {
    arch: Option<Arch>,
    forced: Option<Strategy>,
    support: FxHashMap<GlobalId, VpSupport>,
    kept_calls: usize,
}

impl Targets {
    pub fn new(module: &Module, forced: Option<Strategy>) -> Self {
        Self {
            arch: Triple::new(&module.triple).back_end(),
            forced,
            support: FxHashMap::default(),
            kept_calls: 0,
        }
    }

    pub fn strategy(&mut self, module: &Module, call: &VpCall, context: &mut Context) -> Strategy {
        if let Some(forced) = self.forced {
            return forced;
        }
        let function = module.function_of(call.inst.into()).expect("a call in a function");
        if self.support.is_empty() && self.arch.is_none() && Triple::new(&module.triple).arch().is_some() {
            let message =
                format!("LLVM 22 has no back end for '{}', so VP calls are expanded", module.triple);
            context.diagnostics.push(Diagnostic::warning(module.source_span(call.inst), message));
        }
        let support = self.support.entry(function).or_insert_with(|| {
            with_target(module, self.arch, function, |target| {
                if target.has_unknown_cpu() {
                    let message =
                        format!("LLVM 22 has no processor '{}', so it has no vector unit", target.cpu);
                    context.diagnostics.push(Diagnostic::warning(module[function].span, message));
                }
                target.vp_support()
            })
        });
        let is_kept = match support {
            VpSupport::None => false,
            VpSupport::AllButProduct => call.op() != VpOp::Reduce(Reduction::Mul) || call.ty == TypeId::I1,
            VpSupport::All => true,
        };
        self.kept_calls += usize::from(is_kept);
        if is_kept { Strategy::KEEP } else { Strategy::EXPAND }
    }

    pub fn remark(&self, module: &Module) -> Option<Remark> {
        let calls = match self.kept_calls {
            0 => return None,
            1 => "the VP call".into(),
            count => format!("{count} VP calls"),
        };
        let target = if self.arch == Some(Arch::Ve) { "VE" } else { "RISC-V with a vector extension" };
        let message = format!(
            "The pass keeps {calls}: {target} ({}) has masks and a vector length in hardware.",
            module.triple
        );
        let flags = [EVL_OVERRIDE_FLAG, MASK_OVERRIDE_FLAG].map(|flag| format!("--{flag}=Convert")).into();
        Some(Remark { message, remedy: Some(Remedy::Flags("Expand anyway", flags)) })
    }
}
