//! Operand bundles whose tags LLVM knows.

use super::CallSite;
use crate::verify::{Check, Verifier};
use crate::{AttrKind, TypeId, Value};

/// The functions that may follow a call to take over its result.
const RESULT_CLAIMS: &[&str] =
    &["retainAutoreleasedReturnValue", "claimAutoreleasedReturnValue", "unsafeClaimAutoreleasedReturnValue"];

impl Verifier<'_> {
    pub(super) fn bundles(&self, site: CallSite) -> Check {
        let mut seen = Vec::new();
        for (tag, operands) in site.bundles() {
            let name = match tag {
                "deopt" | "gc-transition" | "gc-live" | "funclet" | "ptrauth" | "kcfi" | "preallocated" => {
                    tag
                }
                "cfguardtarget" => "CFGuardTarget",
                "clang.arc.attachedcall" => "\"clang.arc.attachedcall\"",
                _ => continue,
            };
            ensure!(!seen.contains(&tag), "Multiple {name} operand bundles");
            seen.push(tag);
            self.bundle(site, tag, operands)?;
        }
        ensure!(
            site.direct.is_none() || !seen.contains(&"ptrauth"),
            "Direct call cannot have a ptrauth bundle"
        );
        Ok(())
    }

    fn bundle(&self, site: CallSite, tag: &str, operands: &[Value]) -> Check {
        let is_i32_constant = |value| self.module.as_int(value).is_some_and(|int| int.bits() == 32);
        match (tag, operands) {
            ("funclet", &[pad]) => {
                ensure!(self.is_funclet(pad), "Funclet bundle operands should correspond to a FuncletPadInst")
            }
            ("kcfi", &[hash]) => {
                ensure!(is_i32_constant(hash), "Kcfi bundle operand must be an i32 constant")
            }
            ("preallocated", &[token]) => ensure!(
                self.intrinsic_of(token) == Some("call.preallocated.setup"),
                "\"preallocated\" argument must be a token from llvm.call.preallocated.setup"
            ),
            ("cfguardtarget", [_]) => {}
            ("funclet" | "kcfi" | "preallocated" | "cfguardtarget", _) => {
                return Err(fault!("Expected exactly one {tag} bundle operand"));
            }
            ("ptrauth", &[key, discriminator]) => {
                ensure!(is_i32_constant(key), "Ptrauth bundle key operand must be an i32 constant");
                let is_i64 = self.module.type_of(discriminator) == TypeId::I64;
                ensure!(is_i64, "Ptrauth bundle discriminator operand must be an i64");
            }
            ("ptrauth", _) => return Err(fault!("Expected exactly two ptrauth bundle operands")),
            ("clang.arc.attachedcall", _) => self.attached_call(site, operands)?,
            _ => {}
        }
        Ok(())
    }

    fn attached_call(&self, site: CallSite, operands: &[Value]) -> Check {
        let result = site.signature.ret;
        ensure!(
            self.types.is_pointer(result) || result == TypeId::VOID && site.function_has(AttrKind::NoReturn),
            "a call with operand bundle \"clang.arc.attachedcall\" must call a function returning a \
             pointer or a non-returning function that has a void return type"
        );
        ensure!(
            matches!(operands, &[function] if self.as_function(function).is_some()),
            "operand bundle \"clang.arc.attachedcall\" requires one function as an argument"
        );
        let name = String::from_utf8_lossy(self.module.name_bytes(operands[0]));
        let claim = name.strip_prefix("llvm.objc.").or(name.strip_prefix("objc_"));
        ensure!(claim.is_some_and(|claim| RESULT_CLAIMS.contains(&claim)), "invalid function argument");
        Ok(())
    }
}
