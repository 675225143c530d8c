//! Finding or adding an intrinsic's declaration.

use super::{Catalog, Intrinsic, Mismatch};
use crate::{GlobalId, InstId, Module, TypeId};

impl Module {
    /// The intrinsic that an instruction calls directly, if any.
    pub fn called_intrinsic(&self, inst: InstId) -> Option<Intrinsic> {
        self.function(self.called_function(inst)?).intrinsic
    }

    /// The declaration of a target-independent intrinsic such as `llvm.smax`, appended if it is new.
    /// The name and the overloads must be right: they come from a pass, not from the user.
    pub fn declare_intrinsic(&mut self, name: &str, overloads: &[TypeId]) -> GlobalId {
        let intrinsic = Catalog::default().lookup(name).found().expect("a target-independent intrinsic");
        self.declare_overload(intrinsic, overloads).expect("the intrinsic's overloads")
    }

    /// The same for any intrinsic, unless no function type can be built from the overloads.
    pub fn declare_overload(&mut self, intrinsic: Intrinsic, overloads: &[TypeId]) -> Option<GlobalId> {
        let signature = intrinsic.signature(&mut self.types, overloads)?;
        Some(self.declare(intrinsic, overloads, signature))
    }

    /// Records which intrinsic a function is. If its signature fits, that decides its attributes.
    pub fn mark_intrinsic(&mut self, function: GlobalId, intrinsic: Intrinsic) {
        let signature = self[function].value_type;
        self.function_mut(function).intrinsic = Some(intrinsic);
        if intrinsic.match_signature(&self.types, signature).is_ok() {
            self.function_mut(function).attributes = self.intrinsic_attributes(intrinsic, signature);
        }
    }

    /// The declaration of any intrinsic that has this function type, appended if it is new.
    pub fn declare_intrinsic_as(
        &mut self,
        intrinsic: Intrinsic,
        signature: TypeId,
    ) -> Result<GlobalId, Mismatch> {
        let overloads = intrinsic.match_signature(&self.types, signature)?;
        Ok(self.declare(intrinsic, &overloads, signature))
    }

    fn declare(&mut self, intrinsic: Intrinsic, overloads: &[TypeId], signature: TypeId) -> GlobalId {
        let name = self.intrinsic_name(intrinsic, overloads, signature);
        if let Some(holder) = self.global_named(&name) {
            if self[holder].value_type == signature && self[holder].as_function().is_some() {
                return holder;
            }
            // It is yet to be upgraded, or else the verifier will refuse it.
            self.set_name(holder.into(), [&name, &b".invalid"[..]].concat());
        }
        let id = self.declare_function(name, signature);
        self[id].ty = self.types.pointer(self.layout().program_address_space);
        self.mark_intrinsic(id, intrinsic);
        id
    }
}

#[cfg(test)]
mod tests {
    use crate::{AttrKind, Lanes, Module, TypeId};

    #[test]
    fn a_declaration_is_made_once_with_its_suffixes_and_attributes() {
        let mut module = Module::default();
        let lanes = Lanes { min: 2, scalable: true };
        let overloads = [TypeId::DOUBLE, TypeId::PTR].map(|ty| module.types.vector(ty, lanes));
        let gather = module.declare_intrinsic("llvm.masked.gather", &overloads);
        assert_eq!(module.name_bytes(gather.into()), b"llvm.masked.gather.nxv2f64.nxv2p0");
        assert_eq!(module.types.signature(module[gather].value_type).params.len(), 3);
        assert!(module.attributes.has(module.function(gather).attributes.function, AttrKind::NoUnwind));
        assert_eq!(module.declare_intrinsic("llvm.masked.gather", &overloads), gather);
    }
}
