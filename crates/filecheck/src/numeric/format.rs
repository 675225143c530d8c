use super::{Digits, Number};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    pub fn write(self, number: &Number) -> Option<Digits> {
        if number.is_negative() && self.notation != Notation::Signed {
            return None;
        }
        let alphabet =
            if self.notation == Notation::UpperHex { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
        // Built from the right.
        let mut text = number.digits(self.notation.radix());
        text.resize(text.len().max(self.precision.into()), 0);
        text.iter_mut().for_each(|digit| *digit = alphabet[usize::from(*digit)]);
        text.extend(self.prefix().bytes().rev().chain(number.is_negative().then_some(b'-')));
        text.reverse();
        Some(text)
    }

    pub fn read(self, text: &[u8]) -> Option<Number> {
        let is_negative = text.starts_with(b"-");
        Number::parse(
            is_negative,
            text.get(usize::from(is_negative) + self.prefix().len()..)?,
            self.notation.radix(),
        )
    }
}
