//! Floating-point intrinsics that name a rounding mode, an exception behaviour or classes.

use crate::FloatPredicate;
use crate::verify::calls::CallSite;
use crate::verify::{Check, OrFail, Verifier};

const STATIC_ROUNDINGS: &[&str] =
    &["round.tonearest", "round.tonearestaway", "round.downward", "round.upward", "round.towardzero"];
const EXCEPTION_BEHAVIOURS: &[&str] = &["fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict"];

pub fn class_mask(site: CallSite, name: &str) -> Check {
    ensure!(site.immediate(1) < 1 << 10, "unsupported bits for llvm.{name} test mask");
    Ok(())
}

pub fn rounded_truncation(site: CallSite) -> Check {
    let mode = (site.string_arg(1))
        .or_fail("invalid value for llvm.fptrunc.round metadata operand (the operand should be a string)")?;
    ensure!(STATIC_ROUNDINGS.contains(&mode), "unsupported rounding mode argument");
    Ok(())
}

/// Whether it names a comparison that depends on its operands.
pub fn is_predicate(name: Option<&str>) -> bool {
    let predicate = name.and_then(FloatPredicate::from_keyword);
    !matches!(predicate, None | Some(FloatPredicate::False | FloatPredicate::True))
}

impl Verifier<'_> {
    pub(super) fn constrained(&self, site: CallSite, name: &str) -> Check {
        let (types, source, result) = (self.types, site.arg_type(0), site.signature.ret);
        match name {
            "lrint" | "llrint" | "lround" | "llround" => {
                ensure!(
                    !types.is_vector(source) && !types.is_vector(result),
                    "Intrinsic does not support vectors"
                );
            }
            "fcmp" | "fcmps" => {
                ensure!(
                    is_predicate(site.string_arg(2)),
                    "invalid predicate for constrained FP comparison intrinsic"
                );
            }
            "fptosi" | "fptoui" | "sitofp" | "uitofp" | "fptrunc" | "fpext" => {
                self.constrained_cast(site, name)?
            }
            _ => {}
        }
        let last = site.args.len() - 1;
        let behaviour = site.string_arg(last).unwrap_or_default();
        if !EXCEPTION_BEHAVIOURS.contains(&behaviour) {
            let choices = EXCEPTION_BEHAVIOURS.join(", ");
            return Err(fault!("invalid exception behavior argument").note(format!("it is one of {choices}")));
        }
        let rounds = site.args[last - 1].as_metadata().is_some() && !name.starts_with("fcmp");
        let mode = site.string_arg(last - 1).unwrap_or_default();
        if rounds && mode != "round.dynamic" && !STATIC_ROUNDINGS.contains(&mode) {
            let choices = STATIC_ROUNDINGS.join(", ");
            return Err(fault!("invalid rounding mode argument")
                .note(format!("it is one of round.dynamic, {choices}")));
        }
        Ok(())
    }

    fn constrained_cast(&self, site: CallSite, name: &str) -> Check {
        let (types, source, result) = (self.types, site.arg_type(0), site.signature.ret);
        let same_use = types.is_vector(source) == types.is_vector(result);
        ensure!(same_use, "Intrinsic first argument and result disagree on vector use");
        let same_length = types.lanes(source) == types.lanes(result);
        ensure!(same_length, "Intrinsic first argument and result vector lengths must be equal");
        let [from, to] = [source, result].map(|ty| types.primitive_bits(ty));
        match name {
            "fptrunc" => {
                ensure!(from > to, "Intrinsic first argument's type must be larger than result type")
            }
            "fpext" => ensure!(from < to, "Intrinsic first argument's type must be smaller than result type"),
            _ => {}
        }
        Ok(())
    }

    /// `lrint`, `lround` and their `long long` forms.
    pub(super) fn rounding_to_integer(&self, site: CallSite) -> Check {
        let (types, source, result) = (self.types, site.arg_type(0), site.signature.ret);
        let name = String::from_utf8_lossy(self.module.name_bytes(site.callee));
        ensure!(
            types.is_vector(source) == types.is_vector(result),
            "{name}: argument and result disagree on vector use"
        );
        ensure!(types.lanes(source) == types.lanes(result), "{name}: argument must be same length as result");
        Ok(())
    }
}
