//! `<math.h>`, through the operations of the intrinsics of the same names.

use irpad_ir::{BinaryOp, Flags};
use smallvec::SmallVec;

use super::{Call, bad_argument};
use crate::ops::float::FloatOp;
use crate::ops::lane::{LaneOp, Lanewise};
use crate::program::intrinsics::{float_op, pair_ops};
use crate::stop::Result;
use crate::{Datum, Scalar};

pub enum Function {
    Single(LaneOp),
    /// `frexp` and `modf`, which store their second result.
    Pair([LaneOp; 2]),
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        Self::on_double(name).or_else(|| Self::on_double(name.strip_suffix(['f', 'l'])?))
    }

    fn on_double(name: &str) -> Option<Self> {
        Some(Self::Single(LaneOp::Float(match name {
            "frexp" | "modf" => return pair_ops(name).map(Self::Pair),
            "fmod" => return Some(Self::Single(LaneOp::Binary(BinaryOp::FRem))),
            "fmin" => float_op("minnum")?,
            "fmax" => float_op("maxnum")?,
            "scalbn" => FloatOp::Scale,
            "hypot" => FloatOp::Math2("hypot", libm::hypot),
            "remainder" => FloatOp::Math2("remainder", libm::remainder),
            "fdim" => FloatOp::Math2("fdim", libm::fdim),
            "cbrt" => FloatOp::Math("cbrt", libm::cbrt),
            "expm1" => FloatOp::Math("expm1", libm::expm1),
            "log1p" => FloatOp::Math("log1p", libm::log1p),
            "asinh" => FloatOp::Math("asinh", libm::asinh),
            "acosh" => FloatOp::Math("acosh", libm::acosh),
            "atanh" => FloatOp::Math("atanh", libm::atanh),
            "erf" => FloatOp::Math("erf", libm::erf),
            "erfc" => FloatOp::Math("erfc", libm::erfc),
            "tgamma" => FloatOp::Math("tgamma", libm::tgamma),
            "lgamma" => FloatOp::Math("lgamma", libm::lgamma),
            "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" | "powi"
            | "fmuladd" | "canonicalize" => return None,
            _ => float_op(name)?,
        })))
    }

    pub fn call(&self, call: &mut Call) -> Result<Datum> {
        let result = call.result.scalar()?;
        match *self {
            Self::Single(op) => apply(call, op, call.args, result),
            Self::Pair([first, second]) => {
                let stored =
                    if matches!(second, LaneOp::Float(FloatOp::Exponent)) { Scalar::Int(32) } else { result };
                let (target, argument) = (call.pointer(1)?, &call.args[..1]);
                let other = apply(call, second, argument, stored)?;
                call.store(target, stored, &other)?;
                apply(call, first, argument, result)
            }
        }
    }
}

fn apply(call: &mut Call, op: LaneOp, args: &[Datum], result: Scalar) -> Result<Datum> {
    let scalar = |(index, arg): (usize, &Datum)| match arg {
        Datum::Int(int) if index > 0 => Ok(Scalar::Int(int.bits())),
        Datum::Float(float) => Ok(Scalar::Float(float.kind)),
        Datum::Poison | Datum::Undef => Ok(result),
        _ => bad_argument(index, Some(arg)),
    };
    let operands = args.iter().enumerate().map(scalar).collect::<Result<_>>()?;
    let op = Lanewise { op, flags: Flags::empty(), flushes: false, operands, result, lanes: None };
    op.scalar(&args.iter().collect::<SmallVec<[_; 3]>>(), &mut call.world.choices)
}
