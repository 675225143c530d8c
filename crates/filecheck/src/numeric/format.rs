use num_bigint::{BigInt, BigUint, Sign};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Unsigned,
    Signed,
    LowerHex,
    UpperHex,
}

impl Notation {
    pub const ALL: [Self; 4] = [Self::Unsigned, Self::Signed, Self::LowerHex, Self::UpperHex];

    /// What names it after a `%`.
    pub fn letter(self) -> char {
        match self {
            Self::Unsigned => 'u',
            Self::Signed => 'd',
            Self::LowerHex => 'x',
            Self::UpperHex => 'X',
        }
    }

    pub fn radix(self) -> u32 {
        if matches!(self, Self::LowerHex | Self::UpperHex) { 16 } else { 10 }
    }
}

/// As in `%#.8x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    pub notation: Notation,
    /// The least number of digits.
    pub precision: u16,
    pub has_0x: bool,
}

impl Format {
    fn prefix(self) -> &'static str {
        if self.has_0x { "0x" } else { "" }
    }

    /// The regex for any number in this format.
    pub fn wildcard(self) -> String {
        let (lead, letters) = match self.notation {
            Notation::Unsigned => ("", ""),
            Notation::Signed => ("-?", ""),
            Notation::LowerHex => (self.prefix(), "a-f"),
            Notation::UpperHex => (self.prefix(), "A-F"),
        };
        match self.precision {
            0 => format!("{lead}[0-9{letters}]+"),
            digits => format!("{lead}([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{digits}}}"),
        }
    }

    /// Only the signed notation can write a negative number.
    pub fn write(self, number: &BigInt) -> Option<String> {
        let sign = match (number.sign(), self.notation) {
            (Sign::Minus, Notation::Signed) => "-",
            (Sign::Minus, _) => return None,
            _ => "",
        };
        let mut digits = number.magnitude().to_str_radix(self.notation.radix());
        if self.notation == Notation::UpperHex {
            digits.make_ascii_uppercase();
        }
        let zeros = "0".repeat(usize::from(self.precision).saturating_sub(digits.len()));
        Some([sign, self.prefix(), &zeros, &digits].concat())
    }

    pub fn read(self, text: &[u8]) -> Option<BigInt> {
        let (sign, text) = text.strip_prefix(b"-").map_or((Sign::Plus, text), |rest| (Sign::Minus, rest));
        let magnitude = BigUint::parse_bytes(text.get(self.prefix().len()..)?, self.notation.radix())?;
        Some(BigInt::from_biguint(sign, magnitude))
    }
}
