//! Targets' intrinsics.

use super::general::immediates_at_most;
use crate::verify::calls::CallSite;
use crate::verify::{Check, OrFail, Verifier};
use crate::{AttrKind, InstId, Op, TypeId};

const CHAINED: &[&str] = &["amdgpu_cs_chain", "amdgpu_cs_chain_preserve"];
const CHAIN_STARTS: &[&str] = &["amdgpu_cs", "amdgpu_es", "amdgpu_gs", "amdgpu_hs", "amdgpu_ls", "amdgpu_vs"];

/// Where a matrix multiplication's two inputs and their formats are, and how many registers each width takes.
struct MatrixInputs {
    vectors: [usize; 2],
    formats: [(usize, &'static str); 2],
    /// For elements of 4, 6 and 8 bits.
    registers: [u32; 3],
}

const MFMA: MatrixInputs =
    MatrixInputs { vectors: [0, 1], formats: [(3, "cbsz"), (4, "blgp")], registers: [4, 6, 8] };
const WMMA: MatrixInputs =
    MatrixInputs { vectors: [1, 3], formats: [(0, "matrix"), (2, "matrix")], registers: [8, 12, 16] };

impl Verifier<'_> {
    pub(super) fn other_target(&self, site: CallSite, name: &str) -> Check {
        const FLAG: &str = "0 or 1";
        match name {
            "aarch64.ldaxr" | "aarch64.ldxr" | "arm.ldaex" | "arm.ldrex" => self.has_element_type(site, 0),
            "aarch64.stlxr" | "aarch64.stxr" | "arm.stlex" | "arm.strex" => self.has_element_type(site, 1),
            "aarch64.prefetch" => {
                let limits =
                    [("write", 1, FLAG), ("target", 3, "0-3"), ("stream", 1, FLAG), ("isdata", 1, FLAG)];
                immediates_at_most(site, name, &limits)
            }
            "aarch64.range.prefetch" => {
                immediates_at_most(site, name, &[("write", 1, FLAG), ("stream", 1, FLAG)])
            }
            _ if name.starts_with("nvvm.setmaxnreg.") && !site.immediate(0).is_multiple_of(8) => {
                Err(fault!("reg_count argument to nvvm.setmaxnreg must be in multiples of 8"))
            }
            _ => Ok(()),
        }
    }

    /// For what follows `llvm.amdgcn.`.
    pub(super) fn amdgcn(&self, site: CallSite, name: &str) -> Check {
        let space = || self.types.address_space(site.arg_type(0));
        match name {
            "cs.chain" => self.chain(site)?,
            "set.inactive.chain.arg" => self.inactive_chain_argument(site)?,
            "call.whole.wave" => self.whole_wave_call(site)?,
            "init.exec.from.input" => ensure!(
                self.argument_has(site.args[0], AttrKind::InReg),
                "only inreg arguments to the parent function are valid as inputs to this intrinsic"
            ),
            "s.prefetch.data" => ensure!(
                matches!(space(), Some(0 | 1 | 4 | 10..)),
                "llvm.amdgcn.s.prefetch.data only supports global or constant memory"
            ),
            _ if name.starts_with("cooperative.atomic.") => {
                ensure!(
                    matches!(space(), Some(0 | 1)),
                    "cooperative atomic intrinsics require a generic or global pointer"
                );
                let scope = site
                    .args
                    .last()
                    .and_then(|last| last.as_metadata())
                    .map(|scope| self.node_operands(scope));
                ensure!(
                    matches!(scope, Some(&[name]) if self.field_string(name).is_some()),
                    "cooperative atomic intrinsics require that the last argument is a metadata string"
                );
            }
            _ if name.starts_with("mfma.scale.") => self.matrix_inputs(site, &MFMA)?,
            _ if name.starts_with("wmma.") && name.ends_with(".f8f6f4") => self.matrix_inputs(site, &WMMA)?,
            _ => {}
        }
        Ok(())
    }

    /// Whether an instruction says that no lane gets this far.
    pub(in crate::verify) fn ends_wave(&self, inst: Option<InstId>) -> bool {
        inst.is_some_and(|inst| {
            self.module[inst].op == Op::Unreachable || self.intrinsic_of(inst) == Some("amdgcn.unreachable")
        })
    }

    fn caller_convention_is(&self, names: &[&str]) -> bool {
        self.caller().convention.keyword().is_some_and(|name| names.contains(&name))
    }

    fn chain(&self, site: CallSite) -> Check {
        ensure!(
            self.caller_convention_is(CHAINED) || self.caller_convention_is(CHAIN_STARTS),
            "Intrinsic cannot be called from functions with this calling convention"
        );
        ensure!(site.param_has(2, AttrKind::InReg), "SGPR arguments must have the `inreg` attribute");
        ensure!(!site.param_has(3, AttrKind::InReg), "VGPR arguments must not have the `inreg` attribute");
        ensure!(
            self.ends_wave(self.module[site.inst].next()),
            "llvm.amdgcn.cs.chain must be followed by unreachable"
        );
        Ok(())
    }

    fn inactive_chain_argument(&self, site: CallSite) -> Check {
        ensure!(
            self.caller_convention_is(CHAINED),
            "Intrinsic can only be used from functions with the amdgpu_cs_chain or amdgpu_cs_chain_preserve \
             calling conventions"
        );
        ensure!(
            !site.param_has(1, AttrKind::InReg),
            "Value for inactive lanes must not have the `inreg` attribute"
        );
        ensure!(site.args[1].as_arg().is_some(), "Value for inactive lanes must be a function argument");
        ensure!(
            !self.argument_has(site.args[1], AttrKind::InReg),
            "Value for inactive lanes must be a VGPR function argument"
        );
        Ok(())
    }

    fn whole_wave_call(&self, site: CallSite) -> Check {
        let module = self.module;
        let id = self.as_function(site.args[0]).or_fail("Indirect whole wave calls are not allowed")?;
        let (callee, signature) = (module.function(id), self.types.signature(module[id].value_type));
        let is_whole_wave = callee.convention.keyword() == Some("amdgpu_gfx_whole_wave");
        ensure!(is_whole_wave, "Callee must have the amdgpu_gfx_whole_wave calling convention");
        ensure!(!signature.variadic, "Variadic whole wave calls are not allowed");
        ensure!(
            site.args.len() == signature.params.len(),
            "Call argument count must match callee argument count"
        );
        ensure!(signature.params[0] == TypeId::I1, "Callee must have i1 as its first argument");
        for (index, (&argument, &ty)) in site.args.iter().zip(&signature.params).enumerate().skip(1) {
            ensure!(module.type_of(argument) == ty, "Argument types must match");
            let in_register = self.has(callee.attributes.param(index), AttrKind::InReg);
            ensure!(
                site.param_has(index, AttrKind::InReg) == in_register,
                "Argument inreg attributes must match"
            );
        }
        Ok(())
    }

    fn matrix_inputs(&self, site: CallSite, inputs: &MatrixInputs) -> Check {
        let [narrow, middle, wide] = inputs.registers;
        let length = |index| self.types.lanes(site.arg_type(index)).map_or(0, |lanes| lanes.min);
        for (format, name) in inputs.formats {
            ensure!(site.immediate(format) <= 4, "invalid value for {name} format");
        }
        for index in inputs.vectors {
            ensure!(
                self.types.scalar(site.arg_type(index)) == TypeId::I32
                    && inputs.registers.contains(&length(index)),
                "operand {index} must be {narrow}, {middle} or {wide} element i32 vector"
            );
        }
        for (index, (format, _)) in inputs.vectors.into_iter().zip(inputs.formats) {
            let needed = [wide, wide, middle, middle, narrow][site.immediate(format) as usize];
            ensure!(length(index) >= needed, "invalid vector type for format");
        }
        Ok(())
    }
}
