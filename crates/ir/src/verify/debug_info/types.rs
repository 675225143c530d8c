//! The nodes that describe types.

use super::subject::{Subject, is, is_computed, is_type};
use crate::metadata::{Field, Key, NodeKind, vocabulary};
use crate::verify::Check;

#[rustfmt::skip]
const DERIVED_TAGS: &[&str] = &[
    "member", "pointer_type", "typedef", "const_type", "reference_type", "rvalue_reference_type",
    "inheritance", "ptr_to_member_type", "immutable_type", "volatile_type", "restrict_type", "atomic_type",
    "LLVM_ptrauth_type", "friend", "set_type", "template_alias",
];

#[rustfmt::skip]
const COMPOSITE_TAGS: &[&str] = &[
    "structure_type", "class_type", "array_type", "union_type", "enumeration_type", "variant_part", "variant",
    "namelist",
];

const BOUNDS: [(Key, &str); 5] = [
    (Key::Count, "Count"),
    (Key::LowerBound, "LowerBound"),
    (Key::UpperBound, "UpperBound"),
    (Key::Stride, "Stride"),
    (Key::Bias, "Bias"),
];

impl Subject<'_> {
    pub(super) fn basic_type(self) -> Check {
        self.tag_is(&["base_type", "unspecified_type", "string_type"])?;
        ensure!(
            !self.has(Key::Size) || self.is_constant(self.node.field(Key::Size)),
            "SizeInBits must be a constant"
        );
        Ok(())
    }

    pub(super) fn fixed_point_type(self) -> Check {
        self.basic_type()?;
        self.tag_is(&["base_type"])?;
        ensure!(matches!(self.encoding(), "signed_fixed" | "unsigned_fixed"), "invalid encoding");
        if vocabulary::FIXED_POINT_KINDS.word(self.node.int(Key::Kind)) == Some("Rational") {
            ensure!(self.node.int(Key::Factor) == 0, "factor should be 0 for rationals");
        } else {
            let is_zero = |key| {
                self.node
                    .reference(key)
                    .and_then(|id| self.module.metadata_int(id))
                    .is_none_or(|int| int.is_zero())
            };
            ensure!(
                is_zero(Key::Numerator) && is_zero(Key::Denominator),
                "numerator and denominator should be 0 for non-rationals"
            );
        }
        Ok(())
    }

    fn is_number(self, key: Key) -> bool {
        !self.has(key)
            || self.is_constant(self.node.field(key))
            || self.child(key).is_some_and(|it| is_computed(it.kind()))
    }

    fn size(self) -> Check {
        ensure!(self.is_number(Key::Size), "SizeInBits must be a constant or DIVariable or DIExpression");
        Ok(())
    }

    fn bounds(self) -> Check {
        for (key, name) in BOUNDS {
            let may_be_member =
                self.kind() == NodeKind::SubrangeType && matches!(key, Key::LowerBound | Key::UpperBound);
            let is_member =
                may_be_member && self.child(key).is_some_and(|it| it.kind() == NodeKind::DerivedType);
            let or_member = if may_be_member { " or DIDerivedType" } else { "" };
            ensure!(
                is_member || self.is_number(key),
                "{name} must be signed constant or DIVariable or DIExpression{or_member}"
            );
        }
        Ok(())
    }

    pub(super) fn subrange(self) -> Check {
        ensure!(
            !self.has(Key::Count) || !self.has(Key::UpperBound),
            "Subrange can have any one of count or upperBound"
        );
        ensure!(self.node.int(Key::Count) as i64 >= -1, "invalid subrange count");
        self.bounds()
    }

    pub(super) fn generic_subrange(self) -> Check {
        ensure!(
            !self.has(Key::Count) || !self.has(Key::UpperBound),
            "GenericSubrange can have any one of count or upperBound"
        );
        ensure!(self.has(Key::LowerBound), "GenericSubrange must contain lowerBound");
        self.bounds()?;
        ensure!(self.has(Key::Stride), "GenericSubrange must contain stride");
        Ok(())
    }

    pub(super) fn subrange_type(self) -> Check {
        self.optional(Key::BaseType, is_type, "BaseType must be a type")?;
        self.bounds()?;
        self.size()
    }

    pub(super) fn derived_type(self) -> Check {
        let tag = self.tag();
        self.file()?;
        ensure!(
            DERIVED_TAGS.contains(&tag) || tag == "variable" && self.has_flag("DIFlagStaticMember"),
            "invalid tag"
        );
        match tag {
            "ptr_to_member_type" => {
                self.optional(Key::ExtraData, is_type, "invalid pointer to member type")?
            }
            "template_alias" => {
                self.optional(Key::ExtraData, is(NodeKind::Tuple), "invalid template parameters")?
            }
            "member" | "inheritance" | "variable" => ensure!(
                self.child(Key::ExtraData).is_none_or(Self::suits_member),
                "extraData must be ConstantAsMetadata, MDString, DIObjCProperty, or MDTuple with single \
                 ConstantAsMetadata operand"
            ),
            "set_type" if self.has(Key::BaseType) => {
                ensure!(self.child(Key::BaseType).is_some_and(Self::is_ordinal), "invalid set base type");
            }
            _ => {}
        }
        self.scope()?;
        self.optional(Key::BaseType, is_type, "invalid base type")?;
        ensure!(
            !self.has(Key::DwarfAddressSpace)
                || matches!(tag, "pointer_type" | "reference_type" | "rvalue_reference_type"),
            "DWARF address space only applies to pointer or reference types"
        );
        self.size()
    }

    fn suits_member(self) -> bool {
        match (self.kind(), self.node.operands()) {
            (NodeKind::Tuple, &[only]) => self.is_constant(only),
            (kind, _) => kind == NodeKind::ObjCProperty,
        }
    }

    pub(super) fn is_enumeration(self) -> bool {
        self.kind() == NodeKind::CompositeType && self.tag() == "enumeration_type"
    }

    fn is_ordinal(self) -> bool {
        match self.kind() {
            NodeKind::BasicType => {
                matches!(self.encoding(), "unsigned" | "signed" | "unsigned_char" | "signed_char" | "boolean")
            }
            kind => kind == NodeKind::SubrangeType || self.is_enumeration(),
        }
    }

    pub(super) fn composite_type(self) -> Check {
        let tag = self.tag();
        self.file()?;
        self.tag_is(COMPOSITE_TAGS)?;
        self.scope()?;
        self.optional(Key::BaseType, is_type, "invalid base type")?;
        let elements = self.list(Key::Elements, "invalid composite elements")?;
        self.optional(Key::VtableHolder, is_type, "invalid vtable holder")?;
        self.reference_flags()?;
        ensure!(
            !self.has_flag("DIFlagReservedBit4"),
            "DIBlockByRefStruct on DICompositeType is no longer supported"
        );
        ensure!(!elements.contains(&Field::Null), "DISubprogram contains null entry in `elements` field");
        let is_subrange = |it: Self| matches!(it.kind(), NodeKind::Subrange | NodeKind::SubrangeType);
        ensure!(
            !self.has_flag("DIFlagVector")
                || matches!(elements, &[only] if self.follow(only).is_some_and(is_subrange)),
            "invalid vector, expected one element of type subrange"
        );
        self.template_parameters()?;
        let discriminates = |kind| kind == NodeKind::DerivedType && tag == "variant_part";
        self.optional(Key::Discriminator, discriminates, "discriminator can only appear on variant part")?;
        for key in [Key::DataLocation, Key::Associated, Key::Allocated, Key::Rank] {
            ensure!(!self.has(key) || tag == "array_type", "{} can only appear in array type", key.keyword());
        }
        ensure!(tag != "array_type" || self.has(Key::BaseType), "array types must have a base type");
        self.size()
    }

    pub(super) fn subroutine_type(self) -> Check {
        for &ty in self.list(Key::Types, "invalid composite elements")? {
            ensure!(
                ty == Field::Null || self.follow(ty).is_some_and(|ty| is_type(ty.kind())),
                "invalid subroutine type ref"
            );
        }
        self.reference_flags()
    }
}
