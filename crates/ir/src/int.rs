use num_bigint::{BigInt, BigUint, Sign};

/// An integer of a fixed width. It has no sign of its own: each operation chooses how to read it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    bits: u32,
    magnitude: Magnitude,
}

/// The width alone decides the variant, and bits above the width are zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Magnitude {
    Narrow(u64),
    Wide(Box<BigUint>),
}

impl Int {
    /// `value`, truncated or zero-extended.
    #[inline]
    pub fn new(bits: u32, value: u64) -> Self {
        let magnitude = match bits {
            0..64 => Magnitude::Narrow(value & ((1 << bits) - 1)),
            64 => Magnitude::Narrow(value),
            _ => Magnitude::Wide(Box::new(value.into())),
        };
        Self { bits, magnitude }
    }

    /// `value`, truncated or sign-extended.
    pub fn from_signed(bits: u32, value: i64) -> Self {
        if bits <= 64 { Self::new(bits, value as u64) } else { Self::from_big(bits, &value.into()) }
    }

    /// `value` modulo two to the power of `bits`.
    pub fn from_big(bits: u32, value: &BigInt) -> Self {
        let fits = value.sign() != Sign::Minus && value.bits() <= bits.into();
        let wrapped = if fits { value.clone() } else { value & ((BigInt::from(1) << bits) - 1) };
        let (_, magnitude) = wrapped.into_parts();
        if bits <= 64 {
            return Self::new(bits, magnitude.iter_u64_digits().next().unwrap_or(0));
        }
        Self { bits, magnitude: Magnitude::Wide(Box::new(magnitude)) }
    }

    #[inline]
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// The unsigned value, if the width is at most 64.
    #[inline]
    pub fn narrow(&self) -> Option<u64> {
        if let Magnitude::Narrow(value) = self.magnitude { Some(value) } else { None }
    }

    /// Replaces the value of an integer whose width is at most 64, truncating it.
    #[inline]
    pub fn set_narrow(&mut self, value: u64) {
        if let Magnitude::Narrow(old) = &mut self.magnitude {
            *old = crate::arith::narrow::truncate(self.bits, value);
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.magnitude {
            &Magnitude::Narrow(value) => Some(value),
            Magnitude::Wide(value) => u64::try_from(&**value).ok(),
        }
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.magnitude {
            Magnitude::Narrow(value) => {
                let spare = (64 - self.bits) % 64;
                Some((value << spare) as i64 >> spare)
            }
            Magnitude::Wide(_) => i64::try_from(self.signed()).ok(),
        }
    }

    pub fn unsigned(&self) -> BigInt {
        match &self.magnitude {
            &Magnitude::Narrow(value) => value.into(),
            Magnitude::Wide(value) => (**value).clone().into(),
        }
    }

    pub fn signed(&self) -> BigInt {
        if self.is_negative() { self.unsigned() - (BigInt::from(1) << self.bits) } else { self.unsigned() }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_all_ones(&self) -> bool {
        self.to_i64() == Some(-1)
    }

    pub fn is_negative(&self) -> bool {
        match &self.magnitude {
            Magnitude::Narrow(_) => self.to_i64() < Some(0),
            Magnitude::Wide(value) => value.bits() == self.bits.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_wrap_to_their_width() {
        assert_eq!(Int::new(8, 0x1ff).to_i64(), Some(-1));
        assert_eq!(Int::from_signed(128, -2).unsigned(), BigInt::from(u128::MAX - 1));
        assert_eq!(Int::from_big(3, &BigInt::from(-3)), Int::new(3, 5));
        assert!(Int::from_signed(65, -1).is_all_ones());
    }
}
