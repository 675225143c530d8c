//! `call`, `invoke` and `callbr`.

mod bundles;
mod must_tail;
mod site;

pub use site::CallSite;

use super::attributes::{Owner, Subject};
use super::metadata::Interval;
use super::{Check, OrFail, Verifier};
use crate::{
    Align, AttrKind, Attribute, CallingConv, Constant, Flags, GlobalId, InlineAsm, InstId, Op, TailKind,
    Through, Type, TypeId, Value,
};

/// Conventions of functions that only the hardware, or a special intrinsic, may start.
#[rustfmt::skip]
const ENTRY_POINTS: &[&str] = &[
    "amdgpu_cs", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve", "amdgpu_es", "amdgpu_gfx_whole_wave",
    "amdgpu_gs", "amdgpu_hs", "amdgpu_kernel", "amdgpu_ls", "amdgpu_ps", "amdgpu_vs", "spir_kernel",
];

impl<'m> Verifier<'m> {
    pub(super) fn call(&mut self, inst: InstId) -> Check {
        let site = self.call_site(inst).or_fail("Called function must be a pointer!")?;
        let span = self.span(inst);
        self.arguments_fit(site)?;
        if let Op::CallBr(_) = self.module[inst].op {
            return self.call_branch(site);
        }
        self.report(span, |this| this.plain_call(site));
        if site.call.tail == Some(TailKind::MustTail) {
            self.report(span, |this| this.must_tail(site));
        }
        match self.invoke_targets(inst) {
            Some((_, unwind)) if self.pad_of(unwind).is_none() => {
                let fault = fault!("The unwind destination does not have an exception handling instruction!");
                Err(fault
                    .note_at(self.span(unwind), "this block must start with a landingpad or another pad"))
            }
            _ => Ok(()),
        }
    }

    fn arguments_fit(&self, CallSite { callee, args, signature, .. }: CallSite) -> Check {
        let (module, params) = (self.module, &signature.params);
        ensure!(self.types.is_pointer(module.type_of(callee)), "Called function must be a pointer!");
        match signature.variadic {
            true => ensure!(
                args.len() >= params.len(),
                "Called function requires more parameters than were provided!"
            ),
            false => ensure!(
                args.len() == params.len(),
                "Incorrect number of arguments passed to called function!"
            ),
        }
        let types_match = args.iter().zip(params).all(|(&argument, &ty)| module.type_of(argument) == ty);
        ensure!(types_match, "Call parameter type does not match function signature!");
        Ok(())
    }

    fn inline_asm(&self, site: CallSite) -> Option<&'m InlineAsm> {
        if let Constant::InlineAsm(assembly) = self.module.constant(site.callee)? {
            Some(assembly)
        } else {
            None
        }
    }

    fn plain_call(&mut self, site: CallSite<'m>) -> Check {
        let (module, call, span) = (self.module, site.call, self.span(site.inst));
        let callee = site
            .direct
            .or_else(|| self.as_function(self.module.base_pointer(site.callee, Through::ZeroOffsets)));
        let assembly = self.inline_asm(site);
        let owner = match callee.filter(|&callee| self.is_reserved(callee)) {
            Some(callee) if module[callee].value_type != call.signature => {
                let declared = format!("it is declared as {}", module.type_text(module[callee].value_type));
                return Err(fault!("Intrinsic called with incompatible signature")
                    .note_at(self.span(callee), declared));
            }
            Some(_) => Owner::Intrinsic,
            None if assembly.is_some() => Owner::InlineAsm,
            None => Owner::Plain,
        };
        let is_entry_point = call.convention != CallingConv::C
            && call.convention.keyword().is_some_and(|name| ENTRY_POINTS.contains(&name));
        ensure!(!is_entry_point, "calling convention does not permit calls");
        self.call_attributes(site, callee)?;
        self.report(span, |this| {
            this.attribute_list(Subject { list: &call.attributes, signature: call.signature, owner }, span)
        });
        (0..site.signature.params.len()).try_for_each(|index| self.argument(site, index, callee))?;
        if site.signature.variadic {
            self.variadic_attributes(site)?;
        }
        match owner {
            Owner::Intrinsic => self.report(span, |this| this.intrinsic_call(site)),
            _ => self.types_suit_real_call(site)?,
        }
        self.bundles(site)?;
        self.report(span, |this| this.inlinable_call_has_location(site));
        assembly.map_or(Ok(()), |assembly| self.constraints(site, assembly))?;
        self.convergence(site)
    }

    fn call_attributes(&self, site: CallSite, callee: Option<GlobalId>) -> Check {
        let set = site.call.attributes.function;
        ensure!(!self.has(set, AttrKind::JumpTable), "Attribute 'jumptable' requires 'unnamed_addr'");
        if self.has(set, AttrKind::Speculatable) {
            let declared = callee.map(|callee| self.module.function(callee).attributes.function);
            let agrees = declared.is_some_and(|declared| self.has(declared, AttrKind::Speculatable));
            ensure!(agrees, "speculatable attribute may not apply to call sites");
        }
        ensure!(
            !self.has(set, AttrKind::Preallocated)
                || self.intrinsic_of(site.inst) == Some("call.preallocated.arg"),
            "preallocated as a call site attribute can only be on llvm.call.preallocated.arg"
        );
        Ok(())
    }

    fn argument(&self, site: CallSite, index: usize, callee: Option<GlobalId>) -> Check {
        let (module, value) = (self.module, site.args[index]);
        let declared =
            callee.map(|callee| module.function(callee).attributes.param(index)).unwrap_or_default();
        if declared.is_empty() && site.call.attributes.param(index).is_empty() {
            return Ok(());
        }
        let alloca_flags = || {
            let slot =
                self.module.base_pointer(value, Through::InBoundsOffsets).as_inst().map(|inst| &module[inst]);
            slot.filter(|slot| matches!(slot.op, Op::Alloca { .. })).map(|slot| slot.flags)
        };
        if index + 1 == site.args.len() && site.param_has(index, AttrKind::InAlloca) {
            let marked = alloca_flags().is_none_or(|flags| flags.contains(Flags::INALLOCA));
            ensure!(marked, "inalloca argument for call has mismatched alloca");
        }
        if site.param_has(index, AttrKind::SwiftError) {
            self.swifterror_argument(value, alloca_flags())?;
        }
        if site.param_has(index, AttrKind::ImmArg) {
            ensure!(self.has(declared, AttrKind::ImmArg), "immarg may not apply only to call sites");
            self.immediate(site, index)?;
        }
        ensure!(
            !site.param_has(index, AttrKind::Preallocated)
                || site.bundle("preallocated").is_some() != (site.call.tail == Some(TailKind::MustTail)),
            "preallocated operand either requires a preallocated bundle or the call to be musttail (but \
             not both)"
        );
        Ok(())
    }

    fn swifterror_argument(&self, value: Value, alloca: Option<Flags>) -> Check {
        if let Some(flags) = alloca {
            ensure!(flags.contains(Flags::SWIFTERROR), "swifterror argument for call has mismatched alloca");
            return Ok(());
        }
        ensure!(value.as_arg().is_some(), "swifterror argument should come from an alloca or parameter");
        ensure!(
            self.argument_has(value, AttrKind::SwiftError),
            "swifterror argument for call has mismatched parameter"
        );
        Ok(())
    }

    fn immediate(&self, site: CallSite, index: usize) -> Check {
        match (self.module.constant(site.args[index]), site.param_attribute(index, AttrKind::Range)) {
            (Some(Constant::Int(value)), Some(Attribute::Range(bounds)))
                if value.bits() == bounds.0.bits() =>
            {
                let (low, high) = &**bounds;
                ensure!(
                    Interval { low, high }.contains(value),
                    "immarg value {} out of range [{}, {})",
                    value.signed(),
                    low.signed(),
                    high.signed()
                );
                Ok(())
            }
            (Some(Constant::Int(_) | Constant::Float(_)), _) => Ok(()),
            _ => Err(fault!("immarg operand has non-immediate parameter")
                .note(format!("argument {} must be a number written in the call", index + 1))),
        }
    }

    fn types_suit_real_call(&self, site: CallSite) -> Check {
        // Only a vector, alone or inside an aggregate, is aligned by its size, which has no bound.
        let is_alignable = |ty| {
            !(self.types.is_vector(ty) || self.types.is_aggregate(ty))
                || self.layout.abi_align(self.types, ty) <= Align::MAX
        };
        let result = site.signature.ret;
        ensure!(is_alignable(result), "Incorrect alignment of return type to called function!");
        for &ty in &site.signature.params {
            ensure!(is_alignable(ty), "Incorrect alignment of argument passed to called function!");
            ensure!(ty != TypeId::METADATA, "Function has metadata parameter but isn't an intrinsic");
            ensure!(!self.is_token_like(ty), "Function has token parameter but isn't an intrinsic");
        }
        if site.direct.is_none() {
            ensure!(!self.is_token_like(result), "Return type cannot be token for indirect call!");
            ensure!(self.types[result] != Type::X86Amx, "Return type cannot be x86_amx for indirect call!");
        }
        Ok(())
    }

    fn constraints(&self, site: CallSite, assembly: &InlineAsm) -> Check {
        let (mut arguments, mut labels) = (site.args.iter().enumerate(), 0);
        for constraint in assembly.constraints.split(|&byte| byte == b',') {
            let is_indirect = match constraint {
                [b'!', ..] => {
                    labels += 1;
                    continue;
                }
                [b'=', b'*', ..] | [b'*', ..] => true,
                [] | [b'=' | b'~', ..] => continue,
                _ => false,
            };
            let Some((index, &argument)) = arguments.next() else { break };
            let has_type = site.element_type(index).is_some();
            ensure!(
                is_indirect || !has_type,
                "Elementtype attribute can only be applied for indirect constraints"
            );
            if is_indirect {
                let is_pointer = self.types.is_pointer(self.module.type_of(argument));
                ensure!(is_pointer, "Operand for indirect constraint must have pointer type");
                ensure!(has_type, "Operand for indirect constraint must have elementtype attribute");
            }
        }
        match self.indirect_targets(site.inst) {
            Some(targets) => {
                ensure!(
                    targets.len() == labels,
                    "Number of label constraints does not match number of callbr dests"
                )
            }
            None => ensure!(labels == 0, "Label constraints can only be used with callbr"),
        }
        Ok(())
    }

    /// The blocks in a `callbr`'s brackets.
    pub(super) fn indirect_targets(&self, inst: InstId) -> Option<&'m [Value]> {
        let (Op::CallBr(call), operands) = (&self.module[inst].op, self.module.operands(inst)) else {
            return None;
        };
        operands.get(call.data_operand_count() + 1..operands.len() - 1)
    }

    fn call_branch(&mut self, site: CallSite<'m>) -> Check {
        if let Some(assembly) = self.inline_asm(site) {
            ensure!(!assembly.unwinds, "Unwinding from Callbr is not allowed");
            return self.constraints(site, assembly);
        }
        ensure!(site.direct.is_some(), "Callbr: indirect function / invalid signature");
        ensure!(
            site.call.bundles.is_empty(),
            "Callbr for intrinsics currently doesn't support operand bundles"
        );
        let is_kill = self.intrinsic_of(site.inst) == Some("amdgcn.kill");
        ensure!(is_kill, "Callbr currently only supports asm-goto and selected intrinsics");
        let Some(&[Value::Block(target)]) = self.indirect_targets(site.inst) else {
            return Err(fault!("Callbr amdgcn_kill only supports one indirect dest"));
        };
        let dies = self.ends_wave(self.module[target].first());
        ensure!(dies, "Callbr amdgcn_kill indirect dest needs to be unreachable");
        self.intrinsic_call(site)
    }
}
