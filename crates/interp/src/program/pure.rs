//! Decodes the instructions and constant expressions that only compute a value.

use irpad_ir::{CastOp, Flags, Op, TypeId, Value};

use super::Loader;
use crate::ops::Pure;
use crate::ops::address::{Address, Index};
use crate::ops::float::FloatOp;
use crate::ops::lane::{LaneOp, Lanewise};
use crate::ops::vector::VectorOp;
use crate::shape::Form;
use crate::stop::{Result, unsupported};

impl Loader<'_> {
    pub fn pure(&mut self, op: &Op, flags: Flags, ty: TypeId, operands: &[Value]) -> Result<Pure> {
        let lane_op = match *op {
            Op::FNeg => LaneOp::Float(FloatOp::Negate),
            Op::Binary(op) => LaneOp::Binary(op),
            Op::ICmp(predicate) => LaneOp::ICmp(predicate),
            Op::FCmp(predicate) => LaneOp::FCmp(predicate),
            Op::Cast(CastOp::BitCast) => return self.bitcast(self.program.module.type_of(operands[0]), ty),
            Op::Cast(op) => LaneOp::Cast(op),
            Op::GetElementPtr { source } => {
                return self.address_of(source, flags, ty, operands).map(Pure::Address);
            }
            Op::Select => return Ok(Pure::Select(flags)),
            Op::Freeze => return Ok(Pure::Freeze(self.shapes.of_value(ty)?)),
            Op::ExtractElement => return Ok(Pure::Vector(VectorOp::ExtractElement)),
            Op::InsertElement => return Ok(Pure::Vector(VectorOp::InsertElement)),
            Op::ShuffleVector => return Ok(Pure::Vector(VectorOp::Shuffle)),
            Op::ExtractValue(ref path) => return Ok(Pure::ExtractValue(path[..].into())),
            Op::InsertValue(ref path) => return Ok(Pure::InsertValue(path[..].into())),
            _ => return unsupported(op.keyword()),
        };
        self.lanewise(lane_op, flags, ty, operands).map(Pure::Lanewise)
    }

    /// Of the operands, those that are metadata do not count.
    pub fn lanewise(&mut self, op: LaneOp, flags: Flags, ty: TypeId, operands: &[Value]) -> Result<Lanewise> {
        let types = operands
            .iter()
            .map(|&operand| self.program.module.type_of(operand))
            .filter(|&ty| ty != TypeId::METADATA);
        let operands = types.map(|ty| self.shapes.scalar(ty)).collect::<Result<_>>()?;
        let shape = self.shapes.of_value(ty)?;
        Ok(Lanewise {
            op,
            flags,
            flushes: self.flushes,
            operands,
            result: shape.scalar()?,
            lanes: shape.lanes(),
        })
    }

    fn bitcast(&mut self, from: TypeId, to: TypeId) -> Result<Pure> {
        if from == to {
            return Ok(Pure::Copy);
        }
        Ok(Pure::BitCast(self.shapes.scalar(from)?.bits(), self.shapes.of_value(to)?))
    }

    fn address_of(
        &mut self,
        source: TypeId,
        flags: Flags,
        ty: TypeId,
        operands: &[Value],
    ) -> Result<Address> {
        let module = self.program.module;
        let mut shape = self.shapes.in_memory(source)?;
        let mut terms = vec![Index::Element(shape.stride())];
        for &index in operands.iter().skip(2) {
            let (term, inner) = match &shape.form {
                Form::Array(element, _) => (Index::Element(element.stride()), element.clone()),
                Form::Struct(fields) => {
                    let lane = module
                        .constant(index)
                        .and_then(|splat| splat.operands().first())
                        .map_or(index, |&lane| lane);
                    let (offset, field) = &fields[module.as_u64(lane).unwrap_or(0) as usize];
                    (Index::Field(*offset), field.clone())
                }
                Form::Vector(lane, _) | Form::Scalar(lane) => (Index::Element(lane.size()), shape.clone()),
            };
            terms.push(term);
            shape = inner;
        }
        let lanes = self.shapes.of_value(ty)?.lanes();
        let index_bits =
            self.shapes.layout.index_bits(module.types.address_space(module.types.scalar(ty)).unwrap_or(0));
        Ok(Address { indices: terms.into(), flags, index_bits, lanes })
    }
}
