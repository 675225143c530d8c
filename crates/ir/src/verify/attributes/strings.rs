//! String attributes whose values LLVM knows.

use std::borrow::Cow;

use crate::verify::{Check, OrFail, Verifier};
use crate::{AttrSet, Attribute, FunctionType};

#[rustfmt::skip]
const BOOLEANS: &[&str] = &[
    "allow_direct_access_in_hot_patch_function", "less-precise-fpmad", "loader-replaceable",
    "marked_for_windows_hot_patching", "no-infs-fp-math", "no-inline-line-tables", "no-jump-tables",
    "no-nans-fp-math", "no-signed-zeros-fp-math", "profile-sample-accurate", "use-sample-profile",
];

const DENORMAL_MODES: &[&str] = &["", "ieee", "preserve-sign", "positive-zero", "dynamic"];

fn one_of(key: &str, value: &str, choices: &[&str]) -> Check {
    if choices.contains(&value) {
        return Ok(());
    }
    Err(fault!("invalid value for '{key}' attribute: {value}").note(format!("it is one of {choices:?}")))
}

impl Verifier<'_> {
    fn strings(&self, set: AttrSet) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        self.module.attributes[set].iter().filter_map(|attribute| match attribute {
            Attribute::String(key, value) => {
                Some((String::from_utf8_lossy(key), String::from_utf8_lossy(value)))
            }
            _ => None,
        })
    }

    pub(super) fn boolean_strings(&self, set: AttrSet) -> Check {
        let mut booleans = self.strings(set).filter(|(key, _)| BOOLEANS.contains(&&**key));
        booleans.try_for_each(|(key, value)| one_of(&key, &value, &["", "true", "false"]))
    }

    pub(super) fn function_strings(&self, set: AttrSet, signature: &FunctionType) -> Check {
        self.streaming_state(set)?;
        for (key, value) in self.strings(set) {
            let (key, value) = (&*key, &*value);
            match key {
                "frame-pointer" => {
                    one_of(key, value, &["all", "non-leaf", "non-leaf-no-reserve", "none", "reserved"])?
                }
                "sign-return-address" => one_of(key, value, &["none", "all", "non-leaf"])?,
                "sign-return-address-key" => {
                    one_of(key, value, &["a_key", "b_key"])?;
                    let signs = self.module.attributes.string(set, "sign-return-address").is_some();
                    ensure!(signs, "'sign-return-address-key' present without `sign-return-address`");
                }
                "branch-target-enforcement" | "branch-protection-pauth-lr" | "guarded-control-stack" => {
                    one_of(key, value, &["", "true", "false"])?
                }
                "patchable-function-prefix" | "patchable-function-entry" | "warn-stack-size" => {
                    ensure!(unsigned(value).is_some(), "\"{key}\" takes an unsigned integer: {value}");
                }
                "patchable-function-entry-section" => {
                    ensure!(!value.is_empty(), "\"{key}\" must not be empty")
                }
                "denormal-fp-math" | "denormal-fp-math-f32" => ensure!(
                    value.splitn(2, ',').all(|mode| DENORMAL_MODES.contains(&mode)),
                    "invalid value for '{key}' attribute: {value}"
                ),
                "vector-function-abi-variant" => {
                    ensure!(
                        self.is_vector_variant(value, signature),
                        "invalid name for a VFABI variant: {value}"
                    );
                }
                "modular-format" => modular_format(value, signature)?,
                "target-features" if !value.is_empty() => value.split(',').try_for_each(target_feature)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// AArch64's scalable matrix extension.
    fn streaming_state(&self, set: AttrSet) -> Check {
        let present: Vec<_> =
            self.strings(set).map(|(key, _)| key).filter(|key| key.starts_with("aarch64_")).collect();
        let has = |name: &str| present.iter().any(|key| key == name);
        if present.len() < 2 {
            return Ok(());
        }
        ensure!(
            !(has("aarch64_pstate_sm_enabled") && has("aarch64_pstate_sm_compatible")),
            "Attributes 'aarch64_pstate_sm_enabled and aarch64_pstate_sm_compatible' are incompatible!"
        );
        for storage in ["za", "zt0"] {
            let modes =
                ["new", "in", "out", "inout", "preserves"].map(|mode| format!("aarch64_{mode}_{storage}"));
            ensure!(
                modes.iter().filter(|mode| has(mode)).count() + usize::from(has("aarch64_za_state_agnostic"))
                    <= 1,
                "Attributes '{}' and 'aarch64_za_state_agnostic' are mutually exclusive",
                modes.join("', '")
            );
        }
        Ok(())
    }
}

fn unsigned(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn target_feature(feature: &str) -> Check {
    ensure!(!feature.is_empty(), "target-features attribute should not contain an empty string");
    ensure!(feature.starts_with(['+', '-']), "target feature '{feature}' must start with a '+' or '-'");
    Ok(())
}

fn modular_format(value: &str, signature: &FunctionType) -> Check {
    let parts: Vec<_> = value.split(',').collect();
    ensure!(parts.len() >= 5, "modular-format attribute requires at least 5 arguments");
    let first = unsigned(parts[2]).or_fail("modular-format attribute first arg index is not an integer")?;
    let count = signature.params.len() + usize::from(signature.variadic);
    ensure!(
        (1..=count).contains(&(first as usize)),
        "modular-format attribute first arg index is out of bounds"
    );
    Ok(())
}
