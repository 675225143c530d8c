//! LLVM's pass also lowers intrinsics that have nothing to do with VP. irpad lacks that part.

use irpad_ir::{InstId, Module};
use irpad_source::Diagnostic;
use irpad_target::{Arch, Triple};

use crate::Context;
use crate::target::with_target;

/// Warns once for each declaration, at its first call that LLVM would lower.
pub(super) fn refuse_other_intrinsics(module: &Module, context: &mut Context) {
    let arch = Triple::new(&module.triple).back_end();
    for function in module.functions().filter(|&function| module.vp_intrinsic(function).is_none()) {
        let Some(name) = module.function(function).intrinsic.map(|intrinsic| intrinsic.name()) else {
            continue;
        };
        let calls = module.uses(function.into()).map(|call| call.user);
        let lowered = calls.filter(|&call| is_lowered(module, arch, name, call).unwrap_or(false));
        if let Some(span) = lowered.map(|call| module.source_span(call)).min() {
            context.lacks.get_or_insert_with(|| format!("lowering {name}"));
            let warning = Diagnostic::warning(span, format!("LLVM's pass would also lower {name}"));
            context.diagnostics.push(warning.with_note("irpad lowers only VP intrinsics, as expand-vp does"));
        }
    }
}

fn is_lowered(module: &Module, arch: Option<Arch>, name: &str, call: InstId) -> Option<bool> {
    let size = || module.call_args(call).get(2).and_then(|&size| module.as_u64(size));
    Some(match name.strip_prefix("llvm.")? {
        "is.constant" | "objectsize" | "load.relative" | "protected.field.ptr" => true,
        "experimental.memset.pattern" => true,
        "memcpy.inline" | "memset.inline" => size().is_none(),
        "memcpy" | "memmove" | "memset" => {
            let function = module.function_of(call.into())?;
            let limit = with_target(module, arch, function, |target| target.memory_intrinsic_limit())?;
            size().is_none_or(|size| size > limit)
        }
        "exp" | "exp2" | "log" => arch.is_some() && module.types.lanes(module[call].ty)?.scalable,
        name => {
            let runtime_call = name.strip_prefix("objc.")?;
            !runtime_call.starts_with("arc.") && !runtime_call.starts_with("clang.")
        }
    })
}
