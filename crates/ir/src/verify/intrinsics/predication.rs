//! VP intrinsics.

use super::floats;
use crate::verify::calls::CallSite;
use crate::verify::{Check, Verifier};
use crate::{CastOp, VpOp};

impl Verifier<'_> {
    pub(super) fn predicated(&self, site: CallSite, op: VpOp) -> Check {
        match op {
            VpOp::Cast(op) => self.predicated_cast(site, op)?,
            VpOp::Call("llvm.is.fpclass") => floats::class_mask(site, "vp.is.fpclass")?,
            VpOp::FCmp => {
                ensure!(
                    floats::is_predicate(site.string_arg(2)),
                    "invalid predicate for VP FP comparison intrinsic"
                );
            }
            VpOp::ICmp => ensure!(
                self.module.vp_int_predicate(site.inst).is_some(),
                "invalid predicate for VP integer comparison intrinsic"
            ),
            VpOp::Splice => {
                // LLVM scales a fixed vector too.
                let length = u64::from(self.lanes(site.signature.ret).min) * self.least_vscale();
                let index = site.signed_immediate(2);
                super::vectors::splice_index(
                    index.unsigned_abs() < length + u64::from(index < 0),
                    "[-VL, VL-1]",
                )?;
            }
            _ => {}
        }
        Ok(())
    }

    fn predicated_cast(&self, site: CallSite, op: CastOp) -> Check {
        use CastOp::*;
        let (types, source, result) = (self.types, site.arg_type(0), site.signature.ret);
        let same_length = types.lanes(source) == types.lanes(result);
        ensure!(same_length, "VP cast intrinsic first argument and result vector lengths must be equal");
        if op.is_valid(types, source, result) {
            return Ok(());
        }
        let names = match op {
            ZExt | SExt => "llvm.vp.zext or llvm.vp.sext ".into(),
            UiToFp | SiToFp => "llvm.vp.uitofp or llvm.vp.sitofp ".into(),
            FpToUi | FpToSi => "llvm.vp.fptoui, llvm.vp.fptosi, llvm.vp.lrint or llvm.vp.llrint".into(),
            _ => format!("llvm.vp.{} ", op.keyword()),
        };
        let (from, to) = match op {
            FpTrunc | FpExt => ("floating-point", "floating-point"),
            UiToFp | SiToFp => ("integer", "floating-point"),
            FpToUi | FpToSi => ("floating-point", "integer"),
            PtrToInt => ("pointer", "integer"),
            IntToPtr => ("integer", "pointer"),
            _ => ("integer", "integer"),
        };
        ensure!(
            from == to,
            "{names}intrinsic first argument element type must be {from} and result element type must be {to}"
        );
        let is_right_kind =
            |ty| if from == "integer" { types.is_int_or_vector(ty) } else { types.is_float_or_vector(ty) };
        ensure!(
            is_right_kind(source) && is_right_kind(result),
            "{names}intrinsic first argument and result element type must be {from}"
        );
        let size = if matches!(op, Trunc | FpTrunc) { "larger" } else { "smaller" };
        Err(fault!(
            "{names}intrinsic the bit size of first argument must be {size} than the bit size of the \
             return type"
        ))
    }
}
