//! `musttail`: the callee takes over the caller's frame, so both must pass values alike.

use super::CallSite;
use crate::verify::{Check, Verifier};
use crate::{AttrKind, AttrList, AttrSet, Attribute, CastOp, InstId, Op, Value};

impl<'m> Verifier<'m> {
    pub(super) fn must_tail(&self, site: CallSite) -> Check {
        let (caller, ours, theirs) = (self.caller(), self.caller_type(), site.signature);
        let require = |same: bool, what: &str| match same {
            true => Ok(()),
            false => Err(fault!("cannot guarantee tail call due to mismatched {what}")
                .note_at(self.span(self.current()), "the call must agree with the function that it is in")),
        };
        ensure!(self.inline_asm(site).is_none(), "cannot use musttail call with inline asm");
        require(ours.variadic == theirs.variadic, "varargs")?;
        require(ours.ret == theirs.ret, "return types")?;
        require(caller.convention == site.call.convention, "calling conv")?;
        self.result_is_returned(site.inst)?;
        if let Some(convention @ ("tailcc" | "swifttailcc")) = caller.convention.keyword() {
            self.suits_tail_convention(&caller.attributes, convention, "caller")?;
            self.suits_tail_convention(&site.call.attributes, convention, "callee")?;
            ensure!(!ours.variadic, "cannot guarantee {convention} tail call for varargs function");
            return Ok(());
        }
        if self.intrinsic_of(site.inst).is_none() {
            require(ours.params.len() == theirs.params.len(), "parameter counts")?;
            require(ours.params == theirs.params, "parameter types")?;
        }
        let passed_alike = |index| {
            self.abi_attributes(caller.attributes.param(index))
                .eq(self.abi_attributes(site.call.attributes.param(index)))
        };
        require((0..ours.params.len()).all(passed_alike), "ABI impacting function attributes")
    }

    fn result_is_returned(&self, call: InstId) -> Check {
        let module = self.module;
        let mut last = call;
        if let Some(cast) = module[call].next().filter(|&next| module[next].op == Op::Cast(CastOp::BitCast)) {
            ensure!(
                module.operands(cast) == [call.into()],
                "bitcast following musttail call must use the call"
            );
            last = cast;
        }
        let Some(ret) = module[last].next().filter(|&next| module[next].op == Op::Ret) else {
            return Err(fault!("musttail call must precede a ret with an optional bitcast"));
        };
        let is_result = |&value: &Value| value == last.into() || self.module.is_undef_or_poison(value);
        ensure!(module.operands(ret).iter().all(is_result), "musttail call result must be returned");
        Ok(())
    }

    fn suits_tail_convention(&self, list: &AttrList, convention: &str, role: &str) -> Check {
        use AttrKind::*;
        for &set in &list.params {
            for kind in [InAlloca, InReg, SwiftError, Preallocated, ByRef] {
                ensure!(
                    !self.has(set, kind),
                    "{} attribute not allowed in {convention} musttail {role}",
                    kind.keyword()
                );
            }
        }
        Ok(())
    }

    fn abi_attributes(&self, set: AttrSet) -> impl Iterator<Item = &'m Attribute> + use<'m> {
        use AttrKind::*;
        let is_in_memory = self.has(set, ByVal) || self.has(set, ByRef);
        self.module.attributes[set].iter().filter(move |attribute| match attribute.kind() {
            Some(StructRet | ByVal | ByRef | InAlloca | InReg | Preallocated | StackAlignment) => true,
            Some(SwiftSelf | SwiftAsync | SwiftError) => true,
            Some(Alignment) => is_in_memory,
            _ => false,
        })
    }
}
