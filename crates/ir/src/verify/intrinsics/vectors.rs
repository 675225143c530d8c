//! Intrinsics on whole vectors and on matrices.

use crate::attributes::Pair;
use crate::verify::calls::CallSite;
use crate::verify::{Check, Verifier};
use crate::{AttrKind, Lanes, TypeId};

pub fn splice_index(is_in_range: bool, range: &str) -> Check {
    ensure!(
        is_in_range,
        "The splice index exceeds the range {range} where VL is the known minimum number of elements in the \
         vector. For scalable vectors the minimum number of elements is determined from vscale_range."
    );
    Ok(())
}

impl Verifier<'_> {
    pub(super) fn lanes(&self, ty: TypeId) -> Lanes {
        self.types.lanes(ty).unwrap_or(Lanes { min: 1, scalable: false })
    }

    pub(super) fn least_vscale(&self) -> u64 {
        let range = self.module.attributes.int(self.caller().attributes.function, AttrKind::VScaleRange);
        range.map_or(1, |range| Pair::unpack(range).0.into())
    }

    /// The fewest lanes that a vector has in the function at hand.
    fn least_length(&self, ty: TypeId) -> u64 {
        let Lanes { min, scalable } = self.lanes(ty);
        u64::from(min) * if scalable { self.least_vscale() } else { 1 }
    }

    /// For what follows `llvm.vector.`.
    pub(super) fn vector(&self, site: CallSite, name: &str) -> Check {
        let (types, result) = (self.types, site.signature.ret);
        match name {
            "splice.left" => splice_index(site.immediate(2) < self.least_length(result), "[0, VL-1]")?,
            "splice.right" => splice_index(site.immediate(2) <= self.least_length(result), "[0, VL]")?,
            "insert" => {
                let (whole, part, index) = (site.arg_type(0), site.arg_type(1), site.immediate(2));
                let alike = types.scalar(whole) == types.scalar(part);
                ensure!(alike, "vector_insert parameters must have the same element type.");
                ensure!(
                    index.is_multiple_of(self.lanes(part).min.into()),
                    "vector_insert index must be a constant multiple of the subvector's known minimum \
                     vector length."
                );
                let fits = self.holds_part(whole, part, index);
                ensure!(
                    fits,
                    "subvector operand of vector_insert would overrun the vector being inserted into."
                );
            }
            "extract" => {
                let (whole, index) = (site.arg_type(0), site.immediate(1));
                let alike = types.scalar(whole) == types.scalar(result);
                ensure!(alike, "vector_extract result must have the same element type as the input vector.");
                ensure!(
                    index.is_multiple_of(self.lanes(result).min.into()),
                    "vector_extract index must be a constant multiple of the result type's known minimum \
                     vector length."
                );
                ensure!(self.holds_part(whole, result, index), "vector_extract would overrun.");
            }
            "partial.reduce.add" | "partial.reduce.fadd" => ensure!(
                self.lanes(site.arg_type(1)).min.is_multiple_of(self.lanes(site.arg_type(0)).min),
                "Invalid vector widths for partial reduction. The width of the input vector must be a \
                 positive integer multiple of the width of the accumulator vector."
            ),
            "reduce.fmaximum" | "reduce.fminimum" => {}
            _ if let Some(operation) = name.strip_prefix("reduce.") => {
                let vector = site.arg_type(site.args.len() - 1);
                let fits = if operation.starts_with('f') {
                    types.is_float_or_vector(vector)
                } else {
                    types.is_int_or_vector(vector)
                };
                ensure!(fits, "Intrinsic has incorrect argument type!");
            }
            _ => {}
        }
        Ok(())
    }

    /// True too if that depends on `vscale`.
    fn holds_part(&self, whole: TypeId, part: TypeId, index: u64) -> bool {
        let (whole, part) = (self.lanes(whole), self.lanes(part));
        whole.scalable != part.scalable || index.saturating_add(part.min.into()) <= whole.min.into()
    }

    pub(super) fn vector_match(&self, site: CallSite) -> Check {
        let (types, [haystack, needles, mask]) = (self.types, [0, 1, 2].map(|index| site.arg_type(index)));
        ensure!(!self.lanes(needles).scalable, "Second operand must be a fixed length vector.");
        ensure!(types.is_int_or_vector(haystack), "First operand must be a vector of integers.");
        ensure!(
            types.scalar(haystack) == types.scalar(needles),
            "First two operands must have the same element type."
        );
        ensure!(
            types.lanes(haystack) == types.lanes(mask),
            "First operand and mask must have the same number of elements."
        );
        Ok(())
    }

    /// For what follows `llvm.matrix.`.
    pub(super) fn matrix(&self, site: CallSite, name: &str) -> Check {
        let (types, result) = (self.types, site.signature.ret);
        let has_shape = |ty, rows, columns| {
            let Lanes { min, scalable } = self.lanes(ty);
            !scalable && Some(min.into()) == site.immediate(rows).checked_mul(site.immediate(columns))
        };
        // The positions of the arguments that give the result's shape and stride, and how many are matrices.
        let (matrix, rows, columns, stride, operands) = match name {
            "multiply" => {
                for (which, operand, rows) in [("First", 0, 2), ("Second", 1, 3)] {
                    let fits = has_shape(site.arg_type(operand), rows, rows + 1);
                    ensure!(fits, "{which} argument of a matrix operation does not match specified shape!");
                }
                (result, 2, 4, None, 2)
            }
            "transpose" => (result, 1, 2, None, 1),
            "column.major.load" => (result, 3, 4, Some(1), 0),
            "column.major.store" => (site.arg_type(0), 4, 5, Some(2), 0),
            _ => return Ok(()),
        };
        let element = types.scalar(matrix);
        ensure!(
            types.is_int(element) || types.is_float(element),
            "Result type must be an integer or floating-point type!"
        );
        for (operand, which) in ["first", "second"].into_iter().take(operands).enumerate() {
            let alike = types.scalar(site.arg_type(operand)) == element;
            ensure!(alike, "Vector element type mismatch of the result and {which} operand vector!");
        }
        ensure!(
            has_shape(matrix, rows, columns),
            "Result of a matrix operation does not fit in the returned vector!"
        );
        if let Some(stride) = stride.and_then(|stride| self.module.as_int(site.args[stride])) {
            ensure!(stride.bits() <= 64, "Stride bitwidth cannot exceed 64!");
            ensure!(
                stride.to_u64() >= Some(site.immediate(rows)),
                "Stride must be greater or equal than the number of rows!"
            );
        }
        Ok(())
    }
}
