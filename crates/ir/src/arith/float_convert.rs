//! From one float format to another, and between floats, integers and text.

use num_bigint::{BigInt, BigUint, Sign};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float as _, FloatConvert, Round};

use super::float::with_soft;
use super::{Fault, Float, unless};
use crate::{FloatKind, Int};

impl Float {
    /// `fpext` and `fptrunc`.
    #[inline]
    pub fn convert(self, to: FloatKind) -> Self {
        self.native().and_then(|value| Self::from_native(to, value)).unwrap_or_else(|| self.soft_convert(to))
    }

    /// Goes through `fp128`, which holds every value of the other IEEE formats.
    fn soft_convert(self, to: FloatKind) -> Self {
        if to == self.kind {
            return self;
        }
        let quad = self.to_quad();
        with_soft!(to, Soft => {
            let result: Soft = quad.convert(&mut false).value;
            Self::new(to, result.to_bits())
        }, PpcFp128 => {
            let high = Self::new(FloatKind::Fp128, quad.to_bits()).soft_convert(FloatKind::Double);
            let rest = (quad - high.to_quad()).value;
            let low = if rest.is_finite() { rest.to_bits() } else { 0 };
            Self::new(to, high.bits | Self::new(FloatKind::Fp128, low).soft_convert(FloatKind::Double).bits << 64)
        })
    }

    fn to_quad(self) -> Quad {
        with_soft!(self.kind, Soft => Soft::from_bits(self.bits).convert(&mut false).value, PpcFp128 => {
            let [high, low] = [0, 64].map(|at| Self::new(FloatKind::Double, (self.bits >> at) as u64 as u128).to_quad());
            if high.is_finite_non_zero() { (high + low).value } else { high }
        })
    }

    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatKind::Double).bits as u64)
    }

    /// `sitofp` and `uitofp`.
    pub fn from_int(kind: FloatKind, value: &Int, signed: bool) -> Self {
        let small = if signed { value.to_i64() } else { value.to_u64().and_then(|n| n.try_into().ok()) };
        match (kind, small) {
            (FloatKind::Float, Some(small)) => (small as f32).into(),
            (FloatKind::Double, Some(small)) => (small as f64).into(),
            _ => {
                let (sign, magnitude) = if signed { value.signed() } else { value.unsigned() }.into_parts();
                Self::from_magnitude(kind, &magnitude, 0).with_sign(sign == Sign::Minus)
            }
        }
    }

    /// `fptosi` and `fptoui`: towards zero, and poison if that does not fit.
    pub fn to_int(self, bits: u32, signed: bool) -> Result<Int, Fault> {
        if let Some(value) = self.native().filter(|value| value.abs() < 9e18).map(|value| value as i64) {
            let int = Int::from_signed(bits, value);
            let fits = if signed {
                int.to_i64() == Some(value)
            } else {
                value >= 0 && int.to_u64() == Some(value as u64)
            };
            return unless(!fits, int);
        }
        let (digits, exponent) = self.magnitude().ok_or(Fault::Poison)?;
        let whole = if exponent < 0 { digits >> -exponent } else { digits << exponent };
        let whole = BigInt::from_biguint(if self.is_negative() { Sign::Minus } else { Sign::Plus }, whole);
        let int = Int::from_big(bits, &whole);
        unless(whole != if signed { int.signed() } else { int.unsigned() }, int)
    }

    /// A finite value without its sign, as digits times a power of two.
    pub fn magnitude(self) -> Option<(BigUint, i32)> {
        let bits = Some(self.to_quad()).filter(|quad| quad.is_finite())?.to_bits();
        let (biased, fraction) = ((bits >> 112) as i32 & 0x7fff, bits & ((1 << 112) - 1));
        let digits = if biased == 0 { fraction } else { fraction | 1 << 112 };
        Some((digits.into(), biased.max(1) - 16383 - 112))
    }

    /// `digits` times two to the power of `exponent`, rounded once.
    fn from_magnitude(kind: FloatKind, digits: &BigUint, exponent: i32) -> Self {
        // No format has 120 digits, so all that matters of the rest is whether they are zero.
        let dropped = digits.bits().saturating_sub(120);
        let sticky = digits.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let kept = u128::try_from(digits >> dropped).unwrap_or_default() | u128::from(sticky);
        let rounded = Self::new(kind, with_soft!(kind, Soft => Soft::from_u128(kept).value.to_bits()));
        match exponent + dropped as i32 {
            0 => rounded,
            scale => Self::parse(kind, &format!("0x{kept:x}p{scale}")).unwrap_or(rounded),
        }
    }

    /// A decimal or C99 hexadecimal number, `inf` or `nan`.
    pub fn parse(kind: FloatKind, text: &str) -> Option<Self> {
        let bits =
            with_soft!(kind, Soft => Soft::from_str_r(text, Round::NearestTiesToEven).ok()?.value.to_bits());
        Some(Self::new(kind, bits))
    }

    pub fn sqrt(self) -> Self {
        if let Some(root) = self.native().and_then(|value| Self::from_native(self.kind, value.sqrt())) {
            return root;
        }
        match self.magnitude() {
            _ if self.is_zero() => self,
            _ if self.is_nan() || self.is_negative() => Self::quiet_nan(self.kind),
            None => self,
            Some((digits, exponent)) => {
                let shift = 256 + (exponent & 1);
                let square = digits << shift;
                let root = square.sqrt();
                let inexact = &root * &root != square;
                Self::from_magnitude(
                    self.kind,
                    &((root << 1u8) + u8::from(inexact)),
                    (exponent - shift) / 2 - 1,
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_converts_and_takes_roots() {
        for &kind in FloatKind::ALL {
            let nine = Float::from_int(kind, &Int::new(200, 9), false);
            assert_eq!(nine.sqrt().to_f64(), 3.0);
            assert_eq!((-nine).to_int(5, true), Ok(Int::from_signed(5, -9)));
            assert_eq!((-nine).to_int(4, true), Err(Fault::Poison));
            assert_eq!((-nine).to_int(128, false), Err(Fault::Poison));
            assert!(Float::from(f64::NAN).convert(kind).is_nan());
        }
        let root = Float::from(2.0_f64).convert(FloatKind::X86Fp80).sqrt();
        assert_eq!(root.bits, 0x3fff_b504_f333_f9de_6484);
        assert_eq!(Float::from_int(FloatKind::Double, &Int::all_ones(256), false).to_f64(), 2f64.powi(256));
    }
}
