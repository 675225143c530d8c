//! What an expression may say about the variable that it describes.

use std::ops::ControlFlow;

use super::subject::Subject;
use crate::metadata::{Field, Key, NodeKind, Operation};
use crate::verify::{Check, Verifier};
use crate::{AttrKind, MetadataId};

impl Verifier<'_> {
    pub(super) fn fragment(&mut self, variable: Subject, operations: &[Operation]) -> Check {
        let fragment = operations.iter().find(|operation| operation.name == "LLVM_fragment");
        let Some(&[Field::Int(offset), Field::Int(bits)]) = fragment.map(|fragment| fragment.arguments)
        else {
            return Ok(());
        };
        // Front ends describe the members of an anonymous union as artificial variables, which overlap.
        let ty = variable.node.reference(Key::Type).filter(|_| !variable.has_flag("DIFlagArtificial"));
        let Some(size) = ty.and_then(|ty| self.type_size(ty)) else { return Ok(()) };
        if offset.saturating_add(bits) > size {
            let note = format!("it has {bits} bits from bit {offset} on, and the variable has {size}");
            return Err(fault!("fragment is larger than or outside of variable").note(note));
        }
        ensure!(bits != size, "fragment covers entire variable");
        Ok(())
    }

    /// A derived type without a size of its own has that of its base.
    fn type_size(&mut self, ty: MetadataId) -> Option<u64> {
        let store = &self.module.metadata;
        self.debug_info.type_sizes.follow(ty, |ty| match store.node(ty) {
            Some(node) if node.int(Key::Size) != 0 => ControlFlow::Break(Some(node.int(Key::Size))),
            Some(node)
                if node.kind == NodeKind::DerivedType
                    && let Some(base) = node.reference(Key::BaseType) =>
            {
                ControlFlow::Continue(base)
            }
            _ => ControlFlow::Break(None),
        })
    }

    pub(super) fn entry_value(&self, location: MetadataId, operations: &[Operation]) -> Check {
        let is_entry_value = operations.iter().any(|operation| operation.name == "LLVM_entry_value")
            && operations.iter().skip(1).all(|operation| operation.name != "LLVM_arg");
        let is_exempt =
            |value| self.module.is_undef_or_poison(value) || self.argument_has(value, AttrKind::SwiftAsync);
        ensure!(
            !is_entry_value || self.module.metadata.value(location).is_some_and(is_exempt),
            "Entry values are only allowed in MIR unless they target a swiftasync Argument"
        );
        Ok(())
    }
}
