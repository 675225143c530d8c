use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};
use smallvec::SmallVec;

use super::Operator;

/// Reading, multiplying and writing take more than linear time, and each `-D` can double a number's length.
pub const MAX_BITS: u64 = 1 << 16;

/// An integer. Nearly all are small, and those are never allocated.
#[derive(Clone, Debug)]
pub enum Number {
    Small(i64),
    Big(Box<BigInt>),
    /// Past [`MAX_BITS`]. It may be captured, but an expression that has it has no value.
    TooWide,
}

pub type Digits = SmallVec<[u8; 24]>;

impl Number {
    pub fn parse(is_negative: bool, digits: &[u8], radix: u32) -> Option<Self> {
        let append = |sum: i64, &digit: &u8| {
            sum.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
        };
        match digits.iter().try_fold(0, append) {
            _ if digits.is_empty() => None,
            Some(small) => Some(Self::Small(if is_negative { -small } else { small })),
            None if digits.iter().skip_while(|&&digit| digit == b'0').count() as u64 > MAX_BITS => {
                digits.iter().all(|&digit| char::from(digit).is_digit(radix)).then_some(Self::TooWide)
            }
            None => {
                let sign = if is_negative { Sign::Minus } else { Sign::Plus };
                Some(BigInt::from_biguint(sign, BigUint::parse_bytes(digits, radix)?).into())
            }
        }
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Self::Small(small) => *small < 0,
            Self::Big(big) => big.sign() == Sign::Minus,
            Self::TooWide => false,
        }
    }

    /// The values of the magnitude's digits, least significant first.
    pub fn digits(&self, radix: u32) -> Digits {
        match self {
            Self::Small(small) => {
                let radix = u64::from(radix);
                let shifted = std::iter::successors(Some(small.unsigned_abs()), |&rest| {
                    (rest >= radix).then(|| rest / radix)
                });
                shifted.map(|rest| (rest % radix) as u8).collect()
            }
            Self::Big(big) => big.magnitude().to_radix_le(radix).into(),
            Self::TooWide => unreachable!("no expression has this value"),
        }
    }

    /// `None` for a division by zero.
    pub fn apply(self, operator: Operator, right: Self) -> Option<Self> {
        if let (&Self::Small(left), &Self::Small(right)) = (&self, &right) {
            let small = match operator {
                Operator::Add => left.checked_add(right),
                Operator::Sub => left.checked_sub(right),
                Operator::Mul => left.checked_mul(right),
                Operator::Div => left.checked_div(right),
                Operator::Min => Some(left.min(right)),
                Operator::Max => Some(left.max(right)),
            };
            if let Some(small) = small {
                return Some(Self::Small(small));
            }
        }
        let (Some(left), Some(right)) = (self.into_big(), right.into_big()) else {
            return Some(Self::TooWide);
        };
        Some(Self::from(match operator {
            Operator::Add => left + right,
            Operator::Sub => left - right,
            Operator::Mul => left * right,
            Operator::Div => left.checked_div(&right)?,
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
        }))
    }

    fn into_big(self) -> Option<BigInt> {
        match self {
            Self::Small(small) => Some(small.into()),
            Self::Big(big) => Some(*big),
            Self::TooWide => None,
        }
    }
}

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        if big.bits() > MAX_BITS { Self::TooWide } else { Self::Big(Box::new(big)) }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.clone().into_big() {
            Some(big) => big.fmt(f),
            None => write!(f, "a number wider than the limit of {MAX_BITS} bits"),
        }
    }
}
