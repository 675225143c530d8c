//! A VP call, taken apart for the rules.

use irpad_ir::intrinsics::{Catalog, Overloads};
use irpad_ir::{
    Align, AttrKind, Flags, GlobalId, InstId, Lanes, MAX_WRITTEN_LANES, Module, Op, Reduction, TypeId, Value,
    VpIntrinsic, VpOp,
};
use irpad_source::Diagnostic;
use smallvec::SmallVec;

use crate::Context;

/// One declaration of a VP intrinsic, with what all its calls have in common.
pub(crate) struct Callee {
    pub function: GlobalId,
    pub intrinsic: &'static VpIntrinsic,
    lanes: Lanes,
    /// For a [`VpOp::Call`], those of the plain intrinsic.
    overloads: Overloads,
}

impl Callee {
    /// Those that are called, in the module's order. One that cannot be expanded is an error instead.
    pub fn all(module: &mut Module, context: &mut Context) -> Vec<Self> {
        let called = module.functions().filter(|&function| module.is_used(function.into()));
        let called: Vec<_> = called.filter_map(|id| Some((id, module.vp_intrinsic(id)?))).collect();
        let mut callees = Vec::new();
        for (function, intrinsic) in called {
            match Self::read(module, function, intrinsic) {
                Ok(callee) => callees.push(callee),
                Err(cause) => {
                    let first = module.uses(function.into()).map(|call| module.source_span(call.user)).min();
                    let message = format!("cannot expand {}: {cause}", intrinsic.name);
                    context.diagnostics.push(Diagnostic::error(first.unwrap_or_default(), message));
                }
            }
        }
        callees
    }

    fn read(
        module: &mut Module,
        function: GlobalId,
        intrinsic: &'static VpIntrinsic,
    ) -> Result<Self, String> {
        const WRONG_TYPES: &str = "the operation is not defined on these types";
        let overloads_for = |module: &Module, name, signature| {
            let intrinsic = Catalog::default().lookup(name).found().ok_or(WRONG_TYPES)?;
            intrinsic.match_signature(&module.types, signature).or(Err(WRONG_TYPES))
        };
        // The verifier may have been turned off.
        overloads_for(module, intrinsic.name, module[function].value_type)?;
        let signature = module.types.signature(module[function].value_type).clone();
        let lanes = module.types.lanes(signature.params[intrinsic.mask_or_condition()]).ok_or(WRONG_TYPES)?;
        if !lanes.scalable && lanes.min > MAX_WRITTEN_LANES {
            return Err(format!("its vectors have more than the limit of {MAX_WRITTEN_LANES} lanes"));
        }
        let mut overloads = Overloads::new();
        if let VpOp::Call(plain) = intrinsic.op {
            let params = &signature.params[..intrinsic.mask_or_condition()];
            let signature = module.types.function(signature.ret, params, false);
            overloads = overloads_for(module, plain, signature)?;
        }
        if !suits(module, intrinsic.op, signature.params[0], signature.ret) {
            return Err(WRONG_TYPES.into());
        }
        Ok(Self { function, intrinsic, lanes, overloads })
    }
}

/// LLVM's verifier lets most VP intrinsics take any vector: `llvm.vp.add` of floats, say.
fn suits(module: &Module, op: VpOp, first: TypeId, result: TypeId) -> bool {
    let types = &module.types;
    let is_number =
        |float| if float { types.is_float_or_vector(first) } else { types.is_int_or_vector(first) };
    match op {
        VpOp::Binary(op) => is_number(op.is_float()),
        VpOp::Reduce(reduction) => is_number(reduction >= Reduction::FAdd),
        VpOp::FNeg | VpOp::FCmp => is_number(true),
        VpOp::ICmp | VpOp::CountTrailingZeros => is_number(false) || types.is_pointer_or_vector(first),
        VpOp::Call("llvm.bswap") => types.primitive_bits(types.scalar(first)).is_multiple_of(16),
        VpOp::Cast(op) => op.is_valid(types, first, result),
        _ => true,
    }
}

pub(crate) struct VpCall<'a> {
    pub inst: InstId,
    pub intrinsic: &'static VpIntrinsic,
    pub ty: TypeId,
    pub lanes: Lanes,
    pub fast_math: Flags,
    /// A copy, which rules may change without touching the instruction.
    pub args: SmallVec<[Value; 6]>,
    pub overloads: &'a [TypeId],
    /// For a comparison, the instruction that it stands for.
    pub comparison: Option<Op>,
}

impl<'a> VpCall<'a> {
    /// Absent unless `inst` is a valid `call` of `callee`.
    pub fn read(module: &Module, inst: InstId, callee: &'a Callee) -> Option<Self> {
        let Callee { function, intrinsic, lanes, ref overloads } = *callee;
        if !matches!(module[inst].op, Op::Call(_)) || module.called_function(inst) != Some(function) {
            return None;
        }
        let comparison = match intrinsic.op {
            VpOp::ICmp => Some(Op::ICmp(module.vp_int_predicate(inst)?)),
            VpOp::FCmp => Some(Op::FCmp(module.vp_float_predicate(inst)?)),
            _ => None,
        };
        let (ty, fast_math) = (module[inst].ty, module[inst].flags & Flags::FAST);
        let args = SmallVec::from_slice(module.call_args(inst));
        Some(Self { inst, intrinsic, ty, lanes, fast_math, args, overloads, comparison })
    }

    pub fn op(&self) -> VpOp {
        self.intrinsic.op
    }

    /// The first arguments.
    pub fn operands<const N: usize>(&self) -> [Value; N] {
        std::array::from_fn(|index| self.args[index])
    }

    /// The arguments that the unpredicated operation takes too.
    pub fn unpredicated_args(&self) -> &[Value] {
        &self.args[..self.intrinsic.mask.unwrap_or(self.intrinsic.evl)]
    }

    /// The mask, or the condition of a select or a merge.
    pub fn mask(&self) -> Value {
        self.args[self.intrinsic.mask_or_condition()]
    }

    pub fn set_mask(&mut self, mask: Value) {
        self.args[self.intrinsic.mask_or_condition()] = mask;
    }

    pub fn evl(&self) -> Value {
        self.args[self.intrinsic.evl]
    }

    /// What the `align` attribute of its address says.
    pub fn align(&self, module: &Module) -> Option<Align> {
        let attributes = module[self.inst].op.as_call()?.attributes.param(self.op().pointer()?);
        Align::new(module.attributes.int(attributes, AttrKind::Alignment)?)
    }
}
