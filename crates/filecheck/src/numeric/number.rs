use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};
use smallvec::SmallVec;

use super::Operator;

/// An integer of any size. Nearly all are small, and those are never allocated.
#[derive(Clone, Debug)]
pub enum Number {
    Small(i64),
    Big(Box<BigInt>),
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
            None => {
                let sign = if is_negative { Sign::Minus } else { Sign::Plus };
                Some(Self::Big(Box::new(BigInt::from_biguint(sign, BigUint::parse_bytes(digits, radix)?))))
            }
        }
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Self::Small(small) => *small < 0,
            Self::Big(big) => big.sign() == Sign::Minus,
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
        let (left, right) = (self.into_big(), right.into_big());
        Some(Self::Big(Box::new(match operator {
            Operator::Add => left + right,
            Operator::Sub => left - right,
            Operator::Mul => left * right,
            Operator::Div => left.checked_div(&right)?,
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
        })))
    }

    fn into_big(self) -> BigInt {
        match self {
            Self::Small(small) => small.into(),
            Self::Big(big) => *big,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.clone().into_big().fmt(f)
    }
}
