//! Decodes the VP and masked intrinsics.

use irpad_ir::{InstId, TypeId, VpIntrinsic, VpOp};

use super::Loader;
use super::code::{Access, Pattern, Predicated, PredicatedOp};
use super::intrinsics::{argument_align, lane_op};
use crate::ops::lane::LaneOp;
use crate::stop::{Result, unsupported};

impl Loader<'_> {
    pub fn predicated(&mut self, inst: InstId, name: &str) -> Result<Option<Predicated>> {
        let module = self.program.module;
        let args = module.call_args(inst);
        let (op, mask, evl) = match module.vp_callee(inst) {
            Some(vp) => (self.vp_op(inst, vp)?, vp.mask_or_condition(), Some(vp.evl)),
            None => match self.masked_op(inst, name)? {
                Some((op, mask)) => (op, mask, None),
                None => return Ok(None),
            },
        };
        let lanes = self.shapes.of_value(module.type_of(args[mask]))?.lanes().unwrap_or(1);
        // The predicate of a comparison is no operand at run time.
        let position = |index: usize| args[..index].iter().filter(|arg| arg.as_metadata().is_none()).count();
        Ok(Some(Predicated { op, lanes, mask: position(mask), evl: evl.map(position) }))
    }

    fn vp_op(&mut self, inst: InstId, vp: &VpIntrinsic) -> Result<PredicatedOp> {
        let module = self.program.module;
        let (data, args) = (&module[inst], module.call_args(inst));
        let mut access = |pattern, ty: TypeId| {
            // Without an attribute, what is accessed in one piece has its ABI alignment.
            let piece = if pattern == Pattern::Consecutive { ty } else { module.types.scalar(ty) };
            let align = self.shapes.in_memory(piece)?.align;
            self.access(inst, pattern, vp.op.pointer().unwrap_or(0), ty, align)
        };
        let stored = module.type_of(args[0]);
        Ok(match vp.op {
            VpOp::Load => PredicatedOp::Load(access(Pattern::Consecutive, data.ty)?, None),
            VpOp::StridedLoad => PredicatedOp::Load(access(Pattern::Strided, data.ty)?, None),
            VpOp::Gather => PredicatedOp::Load(access(Pattern::Scattered, data.ty)?, None),
            VpOp::LoadFirstFault => PredicatedOp::LoadFirstFault(access(
                Pattern::Consecutive,
                module.types.member(data.ty, 0).unwrap_or(data.ty),
            )?),
            VpOp::Store => PredicatedOp::Store(access(Pattern::Consecutive, stored)?),
            VpOp::StridedStore => PredicatedOp::Store(access(Pattern::Strided, stored)?),
            VpOp::Scatter => PredicatedOp::Store(access(Pattern::Scattered, stored)?),
            VpOp::Reduce(reduction) => PredicatedOp::Reduce(self.reduction_step(inst, reduction, data.ty)?),
            VpOp::Select | VpOp::Merge => {
                PredicatedOp::Select { merges: vp.op == VpOp::Merge, flags: data.flags }
            }
            VpOp::CountTrailingZeros => PredicatedOp::CountTrailingZeros(self.shapes.scalar(data.ty)?.bits()),
            VpOp::Reverse => PredicatedOp::Reverse,
            VpOp::Splice => PredicatedOp::Splice,
            op => {
                let op = self.vp_lane_op(inst, op)?;
                PredicatedOp::Lanewise(self.lanewise(
                    op,
                    data.flags,
                    data.ty,
                    &args[..vp.mask_or_condition()],
                )?)
            }
        })
    }

    /// With the position of the mask.
    fn masked_op(&mut self, inst: InstId, name: &str) -> Result<Option<(PredicatedOp, usize)>> {
        let module = self.program.module;
        let (data, args) = (&module[inst], module.call_args(inst));
        if let Some(update) = name.strip_prefix("experimental.vector.histogram.") {
            let ty = module.type_of(args[1]);
            let op = lane_op(update).unwrap_or(LaneOp::Binary(irpad_ir::BinaryOp::Add));
            let combine = self.lanewise(op, data.flags, ty, &[args[1]; 2])?;
            return Ok(Some((
                PredicatedOp::Histogram(self.access(inst, Pattern::Scattered, 0, ty, 1)?, combine),
                2,
            )));
        }
        let pattern = match name {
            "masked.load" | "masked.store" => Pattern::Consecutive,
            "masked.gather" | "masked.scatter" => Pattern::Scattered,
            "masked.expandload" | "masked.compressstore" => Pattern::Compressed,
            _ => return Ok(None),
        };
        Ok(Some(if data.ty == TypeId::VOID {
            (PredicatedOp::Store(self.access(inst, pattern, 1, module.type_of(args[0]), 1)?), 2)
        } else {
            (PredicatedOp::Load(self.access(inst, pattern, 0, data.ty, 1)?, Some(2)), 1)
        }))
    }

    fn access(
        &self,
        inst: InstId,
        pattern: Pattern,
        pointer: usize,
        ty: TypeId,
        default_align: u64,
    ) -> Result<Access> {
        let element = self.shapes.scalar(ty)?;
        if element.bits() % 8 != 0 && pattern == Pattern::Consecutive {
            return unsupported("a masked access to lanes that are not whole bytes");
        }
        let align = argument_align(self.program.module, inst, pointer).unwrap_or(default_align);
        Ok(Access { pattern, pointer, element, align })
    }
}
