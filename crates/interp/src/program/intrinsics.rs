//! Which operation each intrinsic is. Names here lack `llvm.` and type suffixes.

use std::cmp::Ordering::{Greater, Less};

use irpad_ir::arith::Round;
use irpad_ir::{
    AttrKind, BinaryOp, CastOp, FloatPredicate, InstId, IntPredicate, Module, Reduction, TypeId, VpOp,
};

use super::Loader;
use super::code::{Action, Effect};
use super::decode::Operands;
use crate::ops::Pure;
use crate::ops::float::{FloatOp, NanRule};
use crate::ops::integer::IntOp;
use crate::ops::lane::{LaneOp, Lanewise};
use crate::ops::vector::VectorOp;
use crate::stop::{Result, unsupported};
use crate::{Datum, Stop};

pub fn lane_op(name: &str) -> Option<LaneOp> {
    let other = || (name == "ptrmask").then_some(LaneOp::PointerMask);
    int_op(name).map(LaneOp::Int).or_else(|| float_op(name).map(LaneOp::Float)).or_else(other)
}

fn int_op(name: &str) -> Option<IntOp> {
    Some(match name {
        "abs" => IntOp::Abs,
        "smax" => IntOp::Pick(IntPredicate::Sgt),
        "smin" => IntOp::Pick(IntPredicate::Slt),
        "umax" => IntOp::Pick(IntPredicate::Ugt),
        "umin" => IntOp::Pick(IntPredicate::Ult),
        "scmp" | "ucmp" => IntOp::ThreeWayCompare(name == "scmp"),
        "ctpop" => IntOp::CountOnes,
        "ctlz" => IntOp::LeadingZeros,
        "cttz" => IntOp::TrailingZeros,
        "bitreverse" => IntOp::Reverse(1),
        "bswap" => IntOp::Reverse(8),
        "fshl" => IntOp::FunnelLeft,
        "fshr" => IntOp::FunnelRight,
        _ => return signed_op(name.strip_suffix(".sat")?).map(|(op, signed)| IntOp::Saturating(op, signed)),
    })
}

/// `sadd`, `umul` and the like.
fn signed_op(name: &str) -> Option<(BinaryOp, bool)> {
    Some((BinaryOp::from_keyword(name.strip_prefix(['s', 'u'])?)?, name.starts_with('s')))
}

pub fn float_op(name: &str) -> Option<FloatOp> {
    Some(match name {
        "fabs" => FloatOp::Abs,
        "copysign" => FloatOp::CopySign,
        "sqrt" => FloatOp::Sqrt,
        "fma" => FloatOp::Fma,
        "fmuladd" => FloatOp::MulAdd,
        "canonicalize" => FloatOp::Canonicalize,
        "ceil" => FloatOp::Integral(Round::TowardPositive),
        "floor" => FloatOp::Integral(Round::TowardNegative),
        "trunc" => FloatOp::Integral(Round::TowardZero),
        "round" => FloatOp::Integral(Round::NearestTiesToAway),
        "roundeven" | "rint" | "nearbyint" => FloatOp::Integral(Round::NearestTiesToEven),
        "lrint" | "llrint" => FloatOp::RoundToInt(Round::NearestTiesToEven),
        "lround" | "llround" => FloatOp::RoundToInt(Round::NearestTiesToAway),
        "fptosi.sat" | "fptoui.sat" => FloatOp::SaturateToInt(name == "fptosi.sat"),
        "minnum" => FloatOp::Extreme(Less, NanRule::IgnoreQuiet),
        "maxnum" => FloatOp::Extreme(Greater, NanRule::IgnoreQuiet),
        "minimum" => FloatOp::Extreme(Less, NanRule::Propagate),
        "maximum" => FloatOp::Extreme(Greater, NanRule::Propagate),
        "minimumnum" => FloatOp::Extreme(Less, NanRule::Ignore),
        "maximumnum" => FloatOp::Extreme(Greater, NanRule::Ignore),
        "is.fpclass" => FloatOp::IsClass,
        "ldexp" => FloatOp::Scale,
        "powi" => FloatOp::PowerInt,
        "pow" => FloatOp::Math2("pow", libm::pow),
        "atan2" => FloatOp::Math2("atan2", libm::atan2),
        "sin" => FloatOp::Math("sin", libm::sin),
        "cos" => FloatOp::Math("cos", libm::cos),
        "tan" => FloatOp::Math("tan", libm::tan),
        "asin" => FloatOp::Math("asin", libm::asin),
        "acos" => FloatOp::Math("acos", libm::acos),
        "atan" => FloatOp::Math("atan", libm::atan),
        "sinh" => FloatOp::Math("sinh", libm::sinh),
        "cosh" => FloatOp::Math("cosh", libm::cosh),
        "tanh" => FloatOp::Math("tanh", libm::tanh),
        "exp" => FloatOp::Math("exp", libm::exp),
        "exp2" => FloatOp::Math("exp2", libm::exp2),
        "exp10" => FloatOp::Math("exp10", libm::exp10),
        "log" => FloatOp::Math("log", libm::log),
        "log2" => FloatOp::Math("log2", libm::log2),
        "log10" => FloatOp::Math("log10", libm::log10),
        _ => return None,
    })
}

/// The intrinsics with two results.
pub fn pair_ops(name: &str) -> Option<[LaneOp; 2]> {
    let floats = match name {
        "frexp" => [FloatOp::Significand, FloatOp::Exponent],
        "modf" => [FloatOp::Fraction, FloatOp::Integral(Round::TowardZero)],
        "sincos" => [FloatOp::Math("sin", libm::sin), FloatOp::Math("cos", libm::cos)],
        _ => {
            let (op, signed) = signed_op(name.strip_suffix(".with.overflow")?)?;
            return Some([LaneOp::Binary(op), LaneOp::Int(IntOp::Overflows(op, signed))]);
        }
    };
    Some(floats.map(LaneOp::Float))
}

/// A constrained float intrinsic is its plain operation while it rounds to nearest, which is also the only
/// mode that the environment has here.
fn constrained_op(module: &Module, inst: InstId, name: &str) -> Option<LaneOp> {
    let texts = module.call_args(inst).iter().filter_map(|arg| module.metadata_string(arg.as_metadata()?));
    let mut texts = texts.filter_map(|text| str::from_utf8(text).ok());
    if name.starts_with("fcmp") {
        return FloatPredicate::from_keyword(texts.next()?).map(LaneOp::FCmp);
    } else if texts
        .any(|text| text.starts_with("round.") && !matches!(text, "round.dynamic" | "round.tonearest"))
    {
        return None;
    }
    let plain =
        || BinaryOp::from_keyword(name).map(LaneOp::Binary).or(CastOp::from_keyword(name).map(LaneOp::Cast));
    lane_op(name).or_else(plain)
}

/// The `align` attribute of a call's argument.
pub fn argument_align(module: &Module, inst: InstId, index: usize) -> Option<u64> {
    module.attributes.int(module[inst].op.as_call()?.attributes.param(index), AttrKind::Alignment)
}

impl Loader<'_> {
    /// May replace `operands`, which start as the call's arguments.
    pub fn intrinsic(&mut self, inst: InstId, full_name: &str, operands: &mut Operands) -> Result<Action> {
        let module = self.program.module;
        let (data, args) = (&module[inst], module.call_args(inst));
        let name = full_name.trim_start_matches("llvm.");
        let constrained = || constrained_op(module, inst, name.strip_prefix("experimental.constrained.")?);
        if let Some(op) = lane_op(name).or_else(constrained) {
            return Ok(Action::Pure(Pure::Lanewise(self.lanewise(op, data.flags, data.ty, args)?)));
        } else if let Some(ops) = pair_ops(name) {
            let mut half = |index: usize| {
                let ty = module.types.member(data.ty, index as u64).unwrap_or(data.ty);
                self.lanewise(ops[index], data.flags, ty, args)
            };
            return Ok(Action::Pure(Pure::Pair(Box::new([half(0)?, half(1)?]))));
        } else if let Some(predicated) = self.predicated(inst, name)? {
            return Ok(Action::Predicated(Box::new(predicated)));
        } else if let Some(op) = self.x86(inst, name)? {
            return Ok(Action::Pure(op));
        } else if let Some(op) = self.vector_op(inst, name)? {
            return Ok(Action::Pure(Pure::Vector(op)));
        } else if let Some((action, datum)) = self.known_value(inst, name)? {
            *operands = [self.pool(datum, data.ty)?].into_iter().collect();
            return Ok(action);
        }
        let align = |index| argument_align(module, inst, index).unwrap_or(1);
        Ok(Action::Effect(match name {
            "memcpy" | "memcpy.inline" | "memmove" => {
                Effect::Copy { may_overlap: name == "memmove", aligns: [align(0), align(1)] }
            }
            "memset" | "memset.inline" => Effect::Fill { align: align(0) },
            "experimental.memset.pattern" => {
                Effect::FillPattern { shape: self.shapes.of_value(module.type_of(args[1]))?, align: align(0) }
            }
            "lifetime.start" | "lifetime.end" => Effect::Lifetime { alive: name == "lifetime.start" },
            "stacksave" => Effect::StackSave,
            "stackrestore" => Effect::StackRestore,
            "va_start" => Effect::VaStart,
            "va_copy" => Effect::VaCopy,
            "assume" => Effect::Assume,
            "load.relative" => Effect::LoadRelative,
            "va_end"
            | "donothing"
            | "sideeffect"
            | "prefetch"
            | "invariant.end"
            | "var.annotation"
            | "fake.use"
            | "pseudoprobe"
            | "experimental.noalias.scope.decl" => Effect::Nothing,
            "expect"
            | "expect.with.probability"
            | "threadlocal.address"
            | "launder.invariant.group"
            | "strip.invariant.group"
            | "arithmetic.fence"
            | "annotation"
            | "ptr.annotation"
            | "ssa.copy" => {
                return Ok(Action::Pure(Pure::Copy));
            }
            "trap" | "debugtrap" | "ubsantrap" => return Err(Stop::Abort),
            _ => return unsupported(full_name),
        }))
    }

    /// The intrinsics whose result is known before the run.
    fn known_value(&mut self, inst: InstId, name: &str) -> Result<Option<(Action, Datum)>> {
        let module = self.program.module;
        let (copy, guess) = (Action::Pure(Pure::Copy), Action::Effect(Effect::Guess));
        let (action, mut number, step) = match name {
            "vscale" => {
                self.shapes.scalable = true;
                (copy, self.shapes.vscale.into(), 0)
            }
            "stepvector" => (copy, 0, 1),
            "invariant.start" => (copy, 0, 0),
            "is.constant" => (guess, module.call_args(inst)[0].as_const().is_some().into(), 0),
            "objectsize" => (guess, if module.is_zero(module.call_args(inst)[1]) { u64::MAX } else { 0 }, 0),
            _ => return Ok(None),
        };
        let datum = self.shapes.of_value(module[inst].ty)?.build(&mut |scalar| {
            let lane = scalar.with_bits(number.into());
            let fits = name != "vscale" || lane.count() == Some(number);
            number += step;
            if fits { lane } else { Datum::Poison }
        });
        Ok(Some((action, datum)))
    }

    fn vector_op(&mut self, inst: InstId, name: &str) -> Result<Option<VectorOp>> {
        let module = self.program.module;
        let (ty, args) = (module[inst].ty, module.call_args(inst));
        let shape = self.shapes.of_value(ty)?;
        let lanes = shape.lanes().unwrap_or(1);
        let number = |index: usize| module.as_u64(args[index]).unwrap_or(0).min(u32::MAX.into());
        let vscale = u64::from(self.shapes.vscale);
        let scale = |ty| if module.types.is_scalable(ty) { vscale } else { 1 };
        Ok(Some(match name {
            "vector.reverse" => VectorOp::Reverse,
            "vector.splice.left" => VectorOp::Window { start: number(2) as i64, lanes },
            "vector.splice.right" => VectorOp::Window { start: lanes as i64 - number(2) as i64, lanes },
            "vector.extract" => VectorOp::ExtractVector { start: number(1) * scale(ty), lanes },
            "vector.insert" => VectorOp::InsertVector(number(2) * scale(module.type_of(args[1]))),
            "get.active.lane.mask" => VectorOp::ActiveLaneMask(lanes),
            "experimental.get.vector.length" => {
                self.shapes.scalable |= number(2) != 0;
                VectorOp::VectorLength(number(1) * if number(2) != 0 { vscale } else { 1 })
            }
            "experimental.cttz.elts" => VectorOp::CountTrailingZeros(shape.scalar()?.bits()),
            "experimental.vector.compress" => VectorOp::Compress,
            "experimental.vector.extract.last.active" => VectorOp::LastActive,
            _ if name.starts_with("vector.interleave") => VectorOp::Interleave,
            _ if name.starts_with("vector.deinterleave") => VectorOp::Deinterleave(shape.members().count()),
            _ => {
                let reduction = |prefix| Reduction::from_keyword(name.strip_prefix(prefix)?);
                match (reduction("vector.reduce."), reduction("vector.partial.reduce.")) {
                    (Some(reduction), _) => VectorOp::Reduce(self.reduction_step(inst, reduction, ty)?),
                    (_, Some(reduction)) => {
                        VectorOp::PartialReduce(self.reduction_step(inst, reduction, ty)?)
                    }
                    _ => return Ok(None),
                }
            }
        }))
    }

    /// Joins two lanes of type `ty`.
    pub fn reduction_step(&mut self, inst: InstId, reduction: Reduction, ty: TypeId) -> Result<Lanewise> {
        let (op, scalar) = (self.vp_lane_op(inst, reduction.step())?, self.shapes.scalar(ty)?);
        let flags = self.program.module[inst].flags;
        Ok(Lanewise {
            op,
            flags,
            flushes: self.flushes,
            operands: [scalar; 2].into_iter().collect(),
            result: scalar,
            lanes: None,
        })
    }

    pub fn vp_lane_op(&self, inst: InstId, op: VpOp) -> Result<LaneOp> {
        let module = self.program.module;
        let found = match op {
            VpOp::FNeg => Some(LaneOp::Float(FloatOp::Negate)),
            VpOp::Binary(op) => Some(LaneOp::Binary(op)),
            VpOp::Cast(op) => Some(LaneOp::Cast(op)),
            VpOp::ICmp => module.vp_int_predicate(inst).map(LaneOp::ICmp),
            VpOp::FCmp => module.vp_float_predicate(inst).map(LaneOp::FCmp),
            VpOp::Call(name) => lane_op(name.trim_start_matches("llvm.")),
            _ => None,
        };
        found.map_or_else(|| unsupported(format!("{op:?} as a lane-wise operation")), Ok)
    }
}
