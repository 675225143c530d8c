//! The attributes of a function or a call as a whole.

use crate::attributes::{ALLOC_KINDS, Pair, Places};
use crate::verify::{Check, Verifier};
use crate::{AttrKind, AttrSet, Attribute, FunctionType, UnnamedAddr};

fn alloc_kind_has(kinds: u64, name: &str) -> bool {
    ALLOC_KINDS.iter().any(|&(known, bit)| known == name && kinds & bit != 0)
}

impl Verifier<'_> {
    pub(super) fn function_attributes(&self, set: AttrSet, signature: &FunctionType) -> Check {
        use AttrKind::*;
        self.boolean_strings(set)?;
        self.all_belong(set, Places::FUNCTION, "functions!")?;
        self.none_together(set, &[(NoInline, AlwaysInline)])?;
        ensure!(
            !self.has(set, OptimizeNone) || self.has(set, NoInline),
            "Attribute 'optnone' requires 'noinline'!"
        );
        #[rustfmt::skip]
        self.none_together(set, &[
            (OptimizeForSize, OptimizeNone), (MinSize, OptimizeNone), (OptimizeForDebugging, OptimizeNone),
            (SanitizeRealtime, SanitizeRealtimeBlocking),
            (OptimizeForSize, OptimizeForDebugging), (MinSize, OptimizeForDebugging),
        ])?;
        for attribute in &self.module.attributes[set] {
            match *attribute {
                Attribute::Int(AllocSize, payload) => self.alloc_size(Pair::unpack(payload), signature)?,
                Attribute::Int(AllocKind, kinds) => alloc_kind(kinds)?,
                Attribute::Int(VScaleRange, payload) => vscale_range(Pair::unpack(payload))?,
                _ => {}
            }
        }
        self.zeroed_variant(set, signature)?;
        self.function_strings(set, signature)
    }

    /// The rules that hold for the function at hand, and not for calls of it.
    pub(in crate::verify) fn attributes_of_function(&self) -> Check {
        let list = &self.caller().attributes;
        ensure!(
            !self.has(list.function, AttrKind::JumpTable)
                || self.module[self.current()].unnamed_addr == Some(UnnamedAddr::Global),
            "Attribute 'jumptable' requires 'unnamed_addr'"
        );
        let misplaced = [
            ("builtin", self.has(list.function, AttrKind::Builtin)),
            ("elementtype", list.params.iter().any(|&set| self.has(set, AttrKind::ElementType))),
            (
                "aarch64_zt0_undef",
                self.module.attributes.string(list.function, "aarch64_zt0_undef").is_some(),
            ),
        ];
        for (name, present) in misplaced {
            ensure!(!present, "Attribute '{name}' can only be applied to a callsite.");
        }
        Ok(())
    }

    fn alloc_size(&self, Pair(size, count): Pair, signature: &FunctionType) -> Check {
        let count = (count != u32::MAX).then_some(("number of elements", count));
        for (role, index) in [("element size", size)].into_iter().chain(count) {
            let &ty = (signature.params.get(index as usize))
                .ok_or_else(|| fault!("'allocsize' {role} argument is out of bounds"))?;
            ensure!(self.types.is_int(ty), "'allocsize' {role} argument must refer to an integer parameter");
        }
        Ok(())
    }

    fn zeroed_variant(&self, set: AttrSet, signature: &FunctionType) -> Check {
        let (module, sets) = (self.module, &self.module.attributes);
        let Some(name) = sets.string(set, "alloc-variant-zeroed") else { return Ok(()) };
        ensure!(!name.is_empty(), "'alloc-variant-zeroed' must not be empty");
        let Some(variant) = module.global_named(name).and_then(|id| self.as_function(id.into())) else {
            return Ok(());
        };
        let theirs = module.function(variant).attributes.function;
        ensure!(
            sets.string(set, "alloc-family")
                .is_none_or(|family| sets.string(theirs, "alloc-family") == Some(family)),
            "'alloc-variant-zeroed' must name a function belonging to the same 'alloc-family'"
        );
        ensure!(
            sets.int(theirs, AttrKind::AllocKind).is_some_and(|kinds| alloc_kind_has(kinds, "zeroed")),
            "'alloc-variant-zeroed' must name a function with 'allockind(\"zeroed\")'"
        );
        ensure!(
            self.types.signature(module[variant].value_type) == signature,
            "'alloc-variant-zeroed' must name a function with the same signature"
        );
        Ok(())
    }
}

fn alloc_kind(kinds: u64) -> Check {
    let count = |names: &[&str]| names.iter().filter(|name| alloc_kind_has(kinds, name)).count();
    ensure!(
        count(&["alloc", "realloc", "free"]) == 1,
        "'allockind()' requires exactly one of alloc, realloc, and free"
    );
    ensure!(
        count(&["free"]) == 0 || count(&["uninitialized", "zeroed", "aligned"]) == 0,
        "'allockind(\"free\")' doesn't allow uninitialized, zeroed, or aligned modifiers."
    );
    ensure!(count(&["zeroed", "uninitialized"]) < 2, "'allockind()' can't be both zeroed and uninitialized");
    Ok(())
}

fn vscale_range(Pair(least, most): Pair) -> Check {
    ensure!(least > 0, "'vscale_range' minimum must be greater than 0");
    ensure!(least.is_power_of_two(), "'vscale_range' minimum must be power-of-two value");
    ensure!(most == 0 || least <= most, "'vscale_range' minimum cannot be greater than maximum");
    ensure!(most == 0 || most.is_power_of_two(), "'vscale_range' maximum must be power-of-two value");
    Ok(())
}
