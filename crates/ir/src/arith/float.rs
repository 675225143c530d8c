//! Float arithmetic on bit patterns, rounded to nearest.
//!
//! `float` and `double` use the host's arithmetic, whose results IEEE 754 fixes unless they are NaN. A NaN
//! is worked out again in software, so every host gives the same bits.

use std::cmp::Ordering;

use rustc_apfloat::{Category, Float as _, Round};

use crate::{BinaryOp, FloatKind, FloatPredicate};

/// A value of a float type. `==` compares bits; [`Float::compare`] compares numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub kind: FloatKind,
    pub bits: u128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatClass {
    Zero,
    Subnormal,
    Normal,
    Infinity,
    QuietNan,
    SignalingNan,
}

/// Evaluates `$body` with `$soft` as the software type of `$kind`.
macro_rules! with_soft {
    ($kind:expr, $soft:ident => $body:expr) => {
        with_soft!($kind, $soft => $body, PpcFp128 => {
            type $soft = rustc_apfloat::ppc::DoubleDouble;
            $body
        })
    };
    ($kind:expr, $soft:ident => $body:expr, PpcFp128 => $pair:expr) => {
        match $kind {
            FloatKind::Half => { type $soft = rustc_apfloat::ieee::Half; $body }
            FloatKind::BFloat => { type $soft = rustc_apfloat::ieee::BFloat; $body }
            FloatKind::Float => { type $soft = rustc_apfloat::ieee::Single; $body }
            FloatKind::Double => { type $soft = rustc_apfloat::ieee::Double; $body }
            FloatKind::X86Fp80 => { type $soft = rustc_apfloat::ieee::X87DoubleExtended; $body }
            FloatKind::Fp128 => { type $soft = rustc_apfloat::ieee::Quad; $body }
            FloatKind::PpcFp128 => $pair,
        }
    };
}
pub(super) use with_soft;

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self::new(FloatKind::Float, value.to_bits().into())
    }
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Self::new(FloatKind::Double, value.to_bits().into())
    }
}

impl std::ops::Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        // A `ppc_fp128` is a sum of two doubles, and both change sign.
        let signs = if self.kind == FloatKind::PpcFp128 { 1 << 63 } else { 0 } | 1 << (self.kind.bits() - 1);
        Self::new(self.kind, self.bits ^ signs)
    }
}

impl Float {
    #[inline]
    pub fn new(kind: FloatKind, bits: u128) -> Self {
        Self { kind, bits }
    }

    pub fn zero(kind: FloatKind) -> Self {
        Self::new(kind, 0)
    }

    pub fn one(kind: FloatKind) -> Self {
        Self::from(1.0_f64).convert(kind)
    }

    pub fn infinity(kind: FloatKind) -> Self {
        Self::new(kind, with_soft!(kind, Soft => Soft::INFINITY.to_bits()))
    }

    /// The greatest finite value.
    pub fn largest(kind: FloatKind) -> Self {
        Self::new(kind, with_soft!(kind, Soft => Soft::largest().to_bits()))
    }

    pub fn smallest_normal(kind: FloatKind) -> Self {
        Self::new(kind, with_soft!(kind, Soft => Soft::smallest_normalized().to_bits()))
    }

    /// Positive, with no payload.
    pub fn quiet_nan(kind: FloatKind) -> Self {
        Self::new(kind, with_soft!(kind, Soft => Soft::NAN.to_bits()))
    }

    /// The same magnitude with this sign. Of a `ppc_fp128`, a zero second half stays positive.
    pub fn with_sign(self, negative: bool) -> Self {
        match self.kind {
            _ if self.is_negative() == negative => self,
            FloatKind::PpcFp128 if self.bits >> 64 == 0 => Self::new(self.kind, self.bits ^ 1 << 63),
            _ => -self,
        }
    }

    pub fn is_negative(self) -> bool {
        let sign = if self.kind == FloatKind::PpcFp128 { 63 } else { self.kind.bits() - 1 };
        self.bits >> sign & 1 != 0
    }

    pub fn class(self) -> FloatClass {
        with_soft!(self.kind, Soft => {
            let value = Soft::from_bits(self.bits);
            match value.category() {
                Category::Zero => FloatClass::Zero,
                Category::Infinity => FloatClass::Infinity,
                Category::NaN if value.is_signaling() => FloatClass::SignalingNan,
                Category::NaN => FloatClass::QuietNan,
                Category::Normal if value.is_denormal() => FloatClass::Subnormal,
                Category::Normal => FloatClass::Normal,
            }
        })
    }

    #[inline]
    pub fn is_nan(self) -> bool {
        let soft = || matches!(self.class(), FloatClass::QuietNan | FloatClass::SignalingNan);
        self.native().map_or_else(soft, f64::is_nan)
    }

    pub fn is_infinite(self) -> bool {
        self.native().map_or_else(|| self.class() == FloatClass::Infinity, f64::is_infinite)
    }

    pub fn is_zero(self) -> bool {
        self.native().map_or_else(|| self.class() == FloatClass::Zero, |value| value == 0.0)
    }

    /// The value of a `float` or a `double`. A NaN's bits are not to be relied on.
    #[inline]
    pub(super) fn native(self) -> Option<f64> {
        match self.kind {
            FloatKind::Float => Some(f32::from_bits(self.bits as u32).into()),
            FloatKind::Double => Some(f64::from_bits(self.bits as u64)),
            _ => None,
        }
    }

    /// `value` as a `float` or a `double`, unless it is a NaN. A `double` has more than twice a `float`'s
    /// digits, so rounding a sum, product, quotient or root to one and then the other changes nothing.
    #[inline]
    pub(super) fn from_native(kind: FloatKind, value: f64) -> Option<Self> {
        match kind {
            _ if value.is_nan() => None,
            FloatKind::Float => Some((value as f32).into()),
            FloatKind::Double => Some(value.into()),
            _ => None,
        }
    }

    /// `op` is a float operation. Fast-math flags are the caller's concern.
    #[inline]
    pub fn binary(self, op: BinaryOp, other: Self) -> Self {
        let native = self.native().zip(other.native()).map(|(a, b)| match op {
            BinaryOp::FAdd => a + b,
            BinaryOp::FSub => a - b,
            BinaryOp::FMul => a * b,
            BinaryOp::FDiv => a / b,
            _ => libm::fmod(a, b),
        });
        native
            .and_then(|value| Self::from_native(self.kind, value))
            .unwrap_or_else(|| self.binary_rounded(op, other, Round::NearestTiesToEven))
    }

    pub fn binary_rounded(self, op: BinaryOp, other: Self, round: Round) -> Self {
        with_soft!(self.kind, Soft => {
            let (a, b) = (Soft::from_bits(self.bits), Soft::from_bits(other.bits));
            let result = match op {
                BinaryOp::FAdd => a.add_r(b, round),
                BinaryOp::FSub => a.sub_r(b, round),
                BinaryOp::FMul => a.mul_r(b, round),
                BinaryOp::FDiv => a.div_r(b, round),
                _ => a.c_fmod(b),
            };
            Self::new(self.kind, result.value.to_bits())
        })
    }

    /// `self * factor + addend`, rounded once.
    pub fn fma(self, factor: Self, addend: Self) -> Self {
        with_soft!(self.kind, Soft => {
            let [a, b, c] = [self, factor, addend].map(|value| Soft::from_bits(value.bits));
            Self::new(self.kind, a.mul_add(b, c).value.to_bits())
        })
    }

    /// Absent if either is a NaN.
    #[inline]
    pub fn order(self, other: Self) -> Option<Ordering> {
        match self.native().zip(other.native()) {
            Some((a, b)) => a.partial_cmp(&b),
            None => {
                with_soft!(self.kind, Soft => Soft::from_bits(self.bits).partial_cmp(&Soft::from_bits(other.bits)))
            }
        }
    }

    #[inline]
    pub fn compare(self, predicate: FloatPredicate, other: Self) -> bool {
        let outcome = match self.order(other) {
            Some(Ordering::Equal) => 1,
            Some(Ordering::Greater) => 2,
            Some(Ordering::Less) => 4,
            None => 8,
        };
        predicate as u8 & outcome != 0
    }

    pub fn round_to_integral(self, round: Round) -> Self {
        let bits = with_soft!(self.kind, Soft => Soft::from_bits(self.bits).round_to_integral(round).value.to_bits());
        Self::new(self.kind, bits)
    }

    /// Times two to the power of `exponent`.
    pub fn scale(self, exponent: i32) -> Self {
        Self::new(
            self.kind,
            with_soft!(self.kind, Soft => Soft::from_bits(self.bits).scalbn(exponent).to_bits()),
        )
    }

    /// A fraction in [0.5, 1) and the power of two that scales it back, which is zero unless `self` is finite.
    pub fn split_exponent(self) -> (Self, i32) {
        let mut exponent = 0;
        let bits = with_soft!(self.kind, Soft => Soft::from_bits(self.bits).frexp(&mut exponent).to_bits());
        (Self::new(self.kind, bits), if self.is_nan() || self.is_infinite() { 0 } else { exponent })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_gives_the_software_bits() {
        let numbers = [0.0, -0.0, 0.1, -3.0, 7.3e-45, 1e-310, 3e38, 1e308, f64::INFINITY, f64::NAN];
        for kind in [FloatKind::Float, FloatKind::Double] {
            let values = numbers.map(|number| Float::from(number).convert(kind));
            for &op in BinaryOp::ALL.iter().filter(|op| op.is_float()) {
                for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
                    let soft = a.binary_rounded(op, b, Round::NearestTiesToEven);
                    assert_eq!(a.binary(op, b), soft, "{op:?} {a:?} {b:?}");
                }
            }
        }
    }

    #[test]
    fn special_values_have_llvms_bits() {
        assert_eq!(Float::quiet_nan(FloatKind::Half).with_sign(true).bits, 0xfe00);
        assert_eq!(Float::largest(FloatKind::BFloat).bits, 0x7f7f);
        assert_eq!(Float::infinity(FloatKind::X86Fp80).bits, 0x7fff_8000_0000_0000_0000);
        assert_eq!(Float::one(FloatKind::PpcFp128).with_sign(true).bits, 0xbff0_0000_0000_0000);
    }
}
