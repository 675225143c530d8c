//! Decodes x86's integer vector intrinsics: shifts, averages, signs, packs, byte shuffles and horizontal sums.

use irpad_ir::{BinaryOp, InstId};

use super::Loader;
use crate::ops::Pure;
use crate::ops::integer::IntOp;
use crate::ops::lane::{LaneOp, Lanewise};
use crate::ops::vector::VectorOp;
use crate::stop::Result;

impl Loader<'_> {
    /// `name` is such as `x86.avx2.psrl.d`.
    pub fn x86(&mut self, inst: InstId, name: &str) -> Result<Option<Pure>> {
        let module = self.program.module;
        let (data, args) = (&module[inst], module.call_args(inst));
        let words: Vec<_> = name.split('.').collect();
        // MMX has the same names, on a vector of one `i64`.
        let (["x86", _, operation, variant @ ..], 2, 128..) =
            (&words[..], args.len(), module.types.primitive_bits(data.ty))
        else {
            return Ok(None);
        };
        let shift = |name: &str| {
            [("psll", BinaryOp::Shl), ("psrl", BinaryOp::LShr), ("psra", BinaryOp::AShr)]
                .into_iter()
                .find(|row| row.0 == name)
        };
        let mut lanewise = |op| self.lanewise(LaneOp::Int(op), data.flags, data.ty, args);
        let on_one_lane = |op: Lanewise| Lanewise { lanes: None, ..op };
        Ok(Some(match (*operation, variant.first().copied()) {
            ("pavg", _) => Pure::Lanewise(lanewise(IntOp::Average)?),
            ("psign", _) => Pure::Lanewise(lanewise(IntOp::TimesSign)?),
            ("pmulh" | "pmulhu", _) => Pure::Lanewise(lanewise(IntOp::HighProduct(*operation == "pmulh"))?),
            ("pshuf", Some("b")) => Pure::Vector(VectorOp::ShuffleBytes),
            ("packsswb" | "packssdw" | "packuswb" | "packusdw", _) => {
                let op = self.lanewise(
                    LaneOp::Int(IntOp::Narrow(operation.starts_with("packss"))),
                    data.flags,
                    data.ty,
                    &args[..1],
                )?;
                Pure::Vector(VectorOp::Pack(on_one_lane(op)))
            }
            ("phadd" | "phsub", size) => {
                let op = if *operation == "phadd" { BinaryOp::Add } else { BinaryOp::Sub };
                let op = if size == Some("sw") {
                    LaneOp::Int(IntOp::Saturating(op, true))
                } else {
                    LaneOp::Binary(op)
                };
                Pure::Vector(VectorOp::Pack(on_one_lane(self.lanewise(op, data.flags, data.ty, args)?)))
            }
            (_, Some("w" | "d" | "q")) if let Some((_, op)) = shift(operation) => {
                let op = lanewise(IntOp::WideShift(op))?;
                Pure::Vector(VectorOp::ShiftAll(Lanewise {
                    operands: [op.result, crate::Scalar::Int(64)].into_iter().collect(),
                    ..op
                }))
            }
            (_, Some("w" | "d" | "q"))
                if let Some((_, op)) = operation.strip_suffix(['i', 'v']).and_then(shift) =>
            {
                Pure::Lanewise(lanewise(IntOp::WideShift(op))?)
            }
            _ => return Ok(None),
        }))
    }
}
