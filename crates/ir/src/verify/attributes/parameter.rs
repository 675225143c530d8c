//! The attributes of one parameter, argument or result.

use crate::attributes::Places;
use crate::verify::type_facts::TypeFacts;
use crate::verify::{Check, Verifier};
use crate::{AttrKind, AttrSet, Attribute, TypeId};

impl Verifier<'_> {
    pub(super) fn parameter_attributes(&self, set: AttrSet, ty: TypeId) -> Check {
        self.all_belong(set, Places::PARAM, "parameters")?;
        self.value_attributes(set, ty)
    }

    pub(super) fn value_attributes(&self, set: AttrSet, ty: TypeId) -> Check {
        use AttrKind::*;
        let attributes = &self.module.attributes[set];
        self.boolean_strings(set)?;
        if attributes.len() > 1 {
            ensure!(
                !self.has(set, ImmArg) || attributes.len() == 2 && self.has(set, Range),
                "Attribute 'immarg' is incompatible with other attributes except the 'range' attribute"
            );
            let ways_to_pass = [ByVal, InAlloca, Preallocated, Nest, ByRef].map(|kind| self.has(set, kind));
            let in_register_or_sret = self.has(set, StructRet) || self.has(set, InReg);
            ensure!(
                ways_to_pass.into_iter().chain([in_register_or_sret]).filter(|&way| way).count() <= 1,
                "Attributes 'byval', 'inalloca', 'preallocated', 'inreg', 'nest', 'byref', and 'sret' are \
                 incompatible!"
            );
            #[rustfmt::skip]
            self.none_together(set, &[
                (InAlloca, ReadOnly), (StructRet, Returned), (ZExt, SExt), (ReadNone, ReadOnly),
                (ReadNone, WriteOnly), (ReadOnly, WriteOnly), (Writable, ReadNone), (Writable, ReadOnly),
            ])?;
        }
        for attribute in attributes {
            if let Some(wanted) = self.type_wanted(attribute, ty) {
                let fault = fault!(
                    "Attribute '{}' applied to incompatible type!",
                    self.module.attribute_text(attribute)
                );
                return Err(fault.note(format!("it needs {wanted}, not {}", self.module.type_text(ty))));
            }
        }
        attributes.iter().try_for_each(|attribute| self.payload(attribute))
    }

    /// What an attribute needs, if `ty` is not that.
    fn type_wanted(&self, attribute: &Attribute, ty: TypeId) -> Option<&'static str> {
        use AttrKind::*;
        let types = self.types;
        if let Attribute::Range(bounds) = attribute {
            return (types.int_bits(types.scalar(ty)) != Some(bounds.0.bits()))
                .then_some("integers of its own width");
        }
        let (fits, wanted) = match attribute.kind()? {
            AllocAlign | SExt | ZExt => (types.is_int(ty), "an integer"),
            Alignment => (types.is_pointer_or_vector(ty), "a pointer or a vector of them"),
            NoFpClass => (types.takes_fast_math(ty), "a floating-point type"),
            NoUndef => (ty != TypeId::VOID, "a value"),
            NoAlias
            | NonNull
            | ReadNone
            | ReadOnly
            | Dereferenceable
            | DereferenceableOrNull
            | Writable
            | DeadOnUnwind
            | DeadOnReturn
            | Initializes
            | Captures
            | Nest
            | SwiftError
            | Preallocated
            | InAlloca
            | ByVal
            | StructRet
            | ByRef
            | ElementType
            | AllocatedPointer => (types.is_pointer(ty), "a pointer"),
            _ => return None,
        };
        (!fits).then_some(wanted)
    }

    fn payload(&self, attribute: &Attribute) -> Check {
        use AttrKind::*;
        match attribute {
            &Attribute::Type(kind @ (ByVal | ByRef | InAlloca | Preallocated), pointee) => {
                let name = kind.keyword();
                ensure!(self.is_sized(pointee), "Attribute '{name}' does not support unsized types!");
                ensure!(
                    kind != ByVal || !self.type_is(pointee, TypeFacts::NOT_LOCAL),
                    "'byval' argument has illegal target extension type"
                );
                let size = self.layout.alloc_size(self.types, pointee);
                ensure!(size < 1 << 32, "huge '{name}' arguments are unsupported");
            }
            Attribute::Initializes(ranges) => {
                ensure!(!ranges.is_empty(), "Attribute 'initializes' does not support empty list");
                let bounds = ranges.iter().flat_map(|&(start, end)| [start, end]);
                ensure!(
                    bounds.is_sorted_by(|a, b| a < b),
                    "Attribute 'initializes' does not support unordered ranges"
                );
            }
            _ => {}
        }
        Ok(())
    }
}
