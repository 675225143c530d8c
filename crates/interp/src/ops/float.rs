//! The lane-wise intrinsics on floats, which the C library's math functions are too.

use std::cmp::Ordering;

use irpad_ir::arith::{Float, FloatClass, Round};
use irpad_ir::{BinaryOp, Flags, FloatKind, Int};

use crate::choice::Choices;
use crate::stop::{Result, unsupported};
use crate::{Datum, Scalar};

#[derive(Clone, Copy)]
pub enum FloatOp {
    Negate,
    Abs,
    CopySign,
    Sqrt,
    Fma,
    /// Fused or not, as the target likes.
    MulAdd,
    Canonicalize,
    Integral(Round),
    /// What [`Self::Integral`] towards zero leaves out.
    Fraction,
    /// An integer, which is arbitrary if it does not fit.
    RoundToInt(Round),
    /// With whether the result is signed.
    SaturateToInt(bool),
    /// The operand that is on this side of the other, with -0 below +0.
    Extreme(Ordering, NanRule),
    IsClass,
    Scale,
    Significand,
    Exponent,
    PowerInt,
    /// With its name. It is computed in `double`, and not correctly rounded.
    Math(&'static str, fn(f64) -> f64),
    Math2(&'static str, fn(f64, f64) -> f64),
}

/// What a minimum or a maximum makes of one NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NanRule {
    Propagate,
    Ignore,
    /// A signaling NaN may be taken either way.
    IgnoreQuiet,
}

impl FloatOp {
    pub fn apply(self, args: &[&Datum], result: Scalar, choices: &mut Choices) -> Result<Datum> {
        let float = |index: usize| {
            if let Some(&&Datum::Float(float)) = args.get(index) {
                Ok(float)
            } else {
                unsupported("a float function of another type")
            }
        };
        let int = || {
            if let Some(Datum::Int(int)) = args.get(1) {
                Ok(int)
            } else {
                unsupported("a float function of another type")
            }
        };
        let a = float(0)?;
        if self.is_open(args) && choices.leave_open() {
            return Ok(Datum::Undef);
        }
        Ok(Datum::Float(match self {
            Self::Negate => -a,
            Self::Abs => a.with_sign(false),
            Self::CopySign => a.with_sign(float(1)?.is_negative()),
            Self::Sqrt => a.sqrt(),
            Self::Fma => a.fma(float(1)?, float(2)?),
            Self::MulAdd => a.binary(BinaryOp::FMul, float(1)?).binary(BinaryOp::FAdd, float(2)?),
            Self::Canonicalize => a.binary(BinaryOp::FMul, Float::one(a.kind)),
            Self::Integral(round) => a.round_to_integral(round),
            Self::Fraction if a.is_infinite() => Float::zero(a.kind).with_sign(a.is_negative()),
            Self::Fraction => {
                a.binary(BinaryOp::FSub, a.round_to_integral(Round::TowardZero)).with_sign(a.is_negative())
            }
            Self::RoundToInt(round) => {
                return Ok(a
                    .round_to_integral(round)
                    .to_int(result.bits(), true)
                    .map_or_else(|_| choices.any(result), Datum::Int));
            }
            Self::SaturateToInt(signed) => return Ok(Datum::Int(saturate(a, result.bits(), signed))),
            Self::Extreme(side, rule) => extreme(a, float(1)?, side, rule),
            Self::IsClass => return Ok(Datum::bool(class_bit(a) & int()?.to_u64().unwrap_or(0) != 0)),
            Self::Scale => {
                a.scale(int()?.signed().clamp((-1 << 20).into(), (1 << 20).into()).try_into().unwrap_or(0))
            }
            Self::Significand => a.split_exponent().0,
            Self::Exponent => {
                return Ok(Datum::Int(Int::from_signed(result.bits(), a.split_exponent().1.into())));
            }
            Self::PowerInt => power(a, int()?.to_i64().unwrap_or(i64::MAX)),
            Self::Math(_, function) => Float::from(function(double(a)?)).convert(a.kind),
            Self::Math2(_, function) => Float::from(function(double(a)?, double(float(1)?)?)).convert(a.kind),
        }))
    }

    /// Whether the result may be another than the one computed here, beyond a NaN's bits.
    fn is_open(self, args: &[&Datum]) -> bool {
        let nan = |index: usize| matches!(args.get(index), Some(Datum::Float(float)) if float.is_nan());
        let signaling =
            |arg: &&Datum| matches!(arg, Datum::Float(float) if float.class() == FloatClass::SignalingNan);
        match self {
            Self::Math(..) | Self::Math2(..) | Self::PowerInt => true,
            Self::MulAdd => match *args {
                [&Datum::Float(a), &Datum::Float(b), &Datum::Float(c), ..] => {
                    a.fma(b, c) != a.binary(BinaryOp::FMul, b).binary(BinaryOp::FAdd, c)
                }
                _ => true,
            },
            Self::CopySign => nan(1),
            Self::Canonicalize => matches!(args[0], Datum::Float(float) if float.kind == FloatKind::PpcFp128),
            Self::IsClass => nan(0) && matches!(args[1].count().unwrap_or(0) & 3, 1 | 2),
            Self::Extreme(_, rule) => rule == NanRule::IgnoreQuiet && args.iter().any(signaling),
            Self::Exponent => matches!(args[0], Datum::Float(float) if float.is_nan() || float.is_infinite()),
            _ => false,
        }
    }
}

fn double(float: Float) -> Result<f64> {
    if float.kind.bits() > FloatKind::Double.bits() {
        return unsupported(format!("this math function on {}", float.kind.keyword()));
    }
    Ok(float.to_f64())
}

fn extreme(a: Float, b: Float, side: Ordering, rule: NanRule) -> Float {
    match a.order(b) {
        Some(order) if order.then(b.is_negative().cmp(&a.is_negative())) == side => a,
        Some(_) => b,
        None if rule == NanRule::Propagate || a.is_nan() && b.is_nan() => Float::quiet_nan(a.kind),
        None if a.is_nan() => b,
        None => a,
    }
}

fn saturate(float: Float, bits: u32, signed: bool) -> Int {
    float.to_int(bits, signed).unwrap_or_else(|_| match (signed, float.is_negative()) {
        _ if float.is_nan() => Int::new(bits, 0),
        (true, true) => Int::signed_min(bits),
        (true, false) => Int::signed_max(bits),
        (false, true) => Int::new(bits, 0),
        (false, false) => Int::all_ones(bits),
    })
}

fn power(mut square: Float, exponent: i64) -> Float {
    let one = Float::one(square.kind);
    let mut product = one;
    for bit in 0..64 - exponent.unsigned_abs().leading_zeros() {
        if exponent.unsigned_abs() >> bit & 1 != 0 {
            product = product.binary(BinaryOp::FMul, square);
        }
        square = square.binary(BinaryOp::FMul, square);
    }
    if exponent < 0 { one.binary(BinaryOp::FDiv, product) } else { product }
}

/// Its bit in the masks of `llvm.is.fpclass` and `nofpclass`.
pub fn class_bit(float: Float) -> u64 {
    let from_zero = match float.class() {
        FloatClass::SignalingNan => return 1,
        FloatClass::QuietNan => return 2,
        FloatClass::Zero => 0,
        FloatClass::Subnormal => 1,
        FloatClass::Normal => 2,
        FloatClass::Infinity => 3,
    };
    1 << if float.is_negative() { 5 - from_zero } else { 6 + from_zero }
}

pub fn breaks_promise(float: Float, flags: Flags) -> bool {
    flags.contains(Flags::NNAN) && float.is_nan() || flags.contains(Flags::NINF) && float.is_infinite()
}

/// Applies the fast-math flags of what only passes a value on: a `select`, a `phi` or a call.
#[inline]
pub fn with_fast_math(datum: Datum, flags: Flags, choices: &mut Choices) -> Datum {
    if !flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) {
        return datum;
    }
    datum.map_leaves(&mut |leaf| match *leaf {
        Datum::Float(float) if breaks_promise(float, flags) => Datum::Poison,
        Datum::Float(float) if flags.contains(Flags::NSZ) && float.is_zero() && choices.leave_open() => {
            Datum::Undef
        }
        Datum::Undef if flags.intersects(Flags::NNAN | Flags::NINF) && choices.leave_open() => Datum::Poison,
        _ => leaf.clone(),
    })
}
