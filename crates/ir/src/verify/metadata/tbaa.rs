//! Type-based alias analysis: a tag names a base type, an offset in it, and the type that is accessed there.

use std::ops::ControlFlow;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Chains;
use crate::metadata::Field;
use crate::verify::{Check, OrFail, Verifier};
use crate::{BinaryOp, Int, MetadataId};

#[derive(Default)]
pub struct Memory<'m> {
    is_scalar: Chains<bool>,
    /// The members of each sound type.
    members: FxHashMap<MetadataId, Members<'m>>,
    /// Scalar types that have been followed to the root, each with the width of the offset.
    followed: FxHashSet<(MetadataId, u32)>,
}

/// Each member's offset and type, by offset.
type Members<'m> = Rc<[(&'m Int, MetadataId)]>;

/// The newer format gives each type a parent and a size, and each member a size.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Classic,
    Sized,
}

impl<'m> Verifier<'m> {
    pub(super) fn access_tag(&mut self, tag: MetadataId) -> Check {
        let operands = self.node_operands(tag);
        ensure!(!operands.is_empty(), "TBAA metadata cannot have 0 operands");
        let base = (self.field_node(operands[0]).filter(|_| operands.len() >= 3))
            .or_fail("Old-style TBAA is no longer allowed, use struct-path TBAA instead")?;
        let accessed = self.field_node(operands[1]);
        let has_parent =
            |ty| matches!(self.node_operands(ty), &[parent, _, _, ..] if self.field_node(parent).is_some());
        let format = if accessed.is_some_and(has_parent) { Format::Sized } else { Format::Classic };
        if format == Format::Sized {
            ensure!(matches!(operands.len(), 4 | 5), "Access tag metadata must have either 4 or 5 operands");
            ensure!(self.field_int(operands[3]).is_some(), "Access size field must be a constant");
        } else {
            ensure!(operands.len() < 5, "Struct tag metadata must have either 3 or 4 operands");
        }
        if let Some(&flag) = operands.get(if format == Format::Sized { 4 } else { 3 }) {
            let flag =
                self.field_int(flag).or_fail("Immutability tag on struct tag metadata must be a constant")?;
            let is_boolean = matches!(flag.to_u64(), Some(0 | 1));
            ensure!(is_boolean, "Immutability part of the struct tag metadata must be either 0 or 1");
        }
        let accessed = accessed.or_fail(
            "Malformed struct tag metadata: base and access-type should be non-null and point to Metadata \
             nodes",
        )?;
        ensure!(
            format == Format::Sized || self.is_scalar_type(accessed),
            "Access type node must be a valid scalar type"
        );
        let offset = self.field_int(operands[2]).or_fail("Offset must be constant integer")?;
        self.access_path(base, offset.clone(), accessed, format)
    }

    /// Descends from the base type through the members that hold the offset.
    fn access_path(
        &mut self,
        mut ty: MetadataId,
        mut offset: Int,
        accessed: MetadataId,
        format: Format,
    ) -> Check {
        let mut path = FxHashSet::default();
        while let operands @ [_, _, ..] = self.node_operands(ty) {
            ensure!(path.insert(ty), "Cycle detected in struct path");
            let is_scalar = self.is_scalar_type(ty);
            let members = match operands.len() {
                // LLVM gives up on such a type without a word.
                2 if !is_scalar => return Ok(()),
                2 => Members::default(),
                _ => self.members(ty, format)?,
            };
            ensure!(
                offset.is_zero() || !is_scalar && ty != accessed,
                "Offset not zero at the point of scalar access"
            );
            let same_width = members.first().is_none_or(|member| member.0.bits() == offset.bits());
            ensure!(same_width, "Access bit-width not the same as description bit-width");
            let is_known = |memory: &mut Memory| is_scalar && !memory.followed.insert((ty, offset.bits()));
            if path.contains(&accessed) && (format == Format::Sized || is_known(&mut self.metadata.tbaa)) {
                return Ok(());
            }
            ty = match members[..members.partition_point(|member| member.0.unsigned() <= offset.unsigned())] {
                [.., (start, member)] => {
                    offset = offset.wrapping(BinaryOp::Sub, start);
                    member
                }
                [] if !members.is_empty() => {
                    return Err(fault!("Could not find TBAA parent in struct type node"));
                }
                [] if let Field::Ref(parent) = operands[usize::from(operands.len() == 2)] => parent,
                [] => break,
            };
        }
        ensure!(path.contains(&accessed), "Did not see access type in access path!");
        Ok(())
    }

    fn is_scalar_type(&mut self, ty: MetadataId) -> bool {
        let mut known = std::mem::take(&mut self.metadata.tbaa.is_scalar);
        let is_scalar = known.follow(ty, |ty| {
            let parent = match *self.node_operands(ty) {
                [name, parent] => self.field_string(name).and(self.field_node(parent)),
                [name, parent, offset] if self.field_int(offset).is_some_and(Int::is_zero) => {
                    self.field_string(name).and(self.field_node(parent))
                }
                _ => None,
            };
            match parent {
                Some(parent) if self.node_operands(parent).len() >= 2 => ControlFlow::Continue(parent),
                root => ControlFlow::Break(root.is_some()),
            }
        });
        self.metadata.tbaa.is_scalar = known;
        is_scalar
    }

    fn members(&mut self, ty: MetadataId, format: Format) -> Check<Members<'m>> {
        if let Some(members) = self.metadata.tbaa.members.get(&ty) {
            return Ok(members.clone());
        }
        let operands = self.node_operands(ty);
        if format == Format::Sized {
            ensure!(
                operands.len().is_multiple_of(3),
                "Access tag nodes must have the number of operands that is a multiple of 3!"
            );
            ensure!(self.field_int(operands[1]).is_some(), "Type size nodes must be constants!");
        } else {
            ensure!(operands.len() % 2 == 1, "Struct tag nodes must have an odd number of operands!");
            ensure!(
                self.field_string(operands[0]).is_some(),
                "Struct tag nodes have a string as their first operand"
            );
        }
        let (first, width) = if format == Format::Sized { (3, 3) } else { (1, 2) };
        let mut members: Vec<(&Int, _)> = Vec::new();
        for member in operands[first..].chunks_exact(width) {
            let member_type =
                self.field_node(member[0]).or_fail("Incorrect field entry in struct type node!")?;
            let offset = self.field_int(member[1]).or_fail("Offset entries must be constants!")?;
            if let Some((previous, _)) = members.last() {
                ensure!(
                    previous.bits() == offset.bits(),
                    "Bitwidth between the offsets and struct type entries must match"
                );
                ensure!(previous.unsigned() <= offset.unsigned(), "Offsets must be increasing!");
            }
            let has_size = member.get(2).is_none_or(|&size| self.field_int(size).is_some());
            ensure!(has_size, "Member size entries must be constants!");
            members.push((offset, member_type));
        }
        Ok(self.metadata.tbaa.members.entry(ty).or_insert(members.into()).clone())
    }
}
