//! The formats of `printf`.

use irpad_ir::FloatKind;
use irpad_ir::arith::Float;

use super::{Call, bad_argument, decimal, take_byte, take_number, take_while};
use crate::machine::varargs::VaList;
use crate::stop::{Result, past_limit, undefined, unsupported};
use crate::{Datum, Pointer, Scalar};

/// The greatest width or precision of one conversion.
const MAX_FIELD: u64 = 100_000;

struct Conversion<'f> {
    flags: &'f [u8],
    left: bool,
    width: usize,
    precision: Option<usize>,
    modifier: &'f [u8],
    letter: u8,
}

struct Formatter<'c, 'a, 'p> {
    call: &'c mut Call<'a, 'p>,
    /// The index of the next argument.
    next: usize,
    /// Where the arguments are, if they come in a `va_list`.
    cursor: Option<Pointer>,
    out: Vec<u8>,
}

/// The text for the format in argument `at`, whose values follow it, or with `listed` are in a `va_list` that does.
pub fn format(call: &mut Call, at: usize, listed: bool) -> Result<Vec<u8>> {
    let format = call.string(at)?;
    let cursor = if listed {
        Some(VaList::of(call.module).cursor_in_argument(call.world, call.pointer(at + 1)?)?)
    } else {
        None
    };
    let mut formatter = Formatter { call, next: at + 1, cursor, out: Vec::new() };
    let mut rest = &format[..];
    loop {
        formatter.out.extend(take_while(&mut rest, |&byte| byte != b'%'));
        if take_byte(&mut rest, b"%").is_none() {
            return Ok(formatter.out);
        }
        let conversion = formatter.parse(&mut rest)?;
        formatter.convert(&conversion)?;
        super::stdio::check_room(formatter.out.len())?;
    }
}

impl Formatter<'_, '_, '_> {
    fn argument(&mut self, scalar: Scalar) -> Result<Datum> {
        let world = &mut *self.call.world;
        let found = match &mut self.cursor {
            Some(cursor) => {
                let place = world.next_slot(cursor, scalar.size(), scalar.size().next_power_of_two());
                Some(world.memory.load_scalar(place, scalar, &mut world.choices)?)
            }
            None => self.call.args.get(self.next).cloned(),
        };
        self.next += 1;
        match (scalar, found) {
            (Scalar::Int(bits), Some(Datum::Int(int))) => Ok(Datum::Int(int.resize(bits, false))),
            (Scalar::Float(_), Some(float @ Datum::Float(_))) => Ok(float),
            (Scalar::Pointer(_), Some(pointer @ Datum::Pointer(_))) => Ok(pointer),
            (_, other) => bad_argument(self.next - 1, other.as_ref()),
        }
    }

    fn integer(&mut self, bits: u32, signed: bool) -> Result<i128> {
        let Datum::Int(int) = self.argument(Scalar::Int(bits.max(32)))? else { return Ok(0) };
        let int = int.resize(bits, false);
        Ok(if signed { int.to_i64().map(i128::from) } else { int.to_u64().map(i128::from) }.unwrap_or(0))
    }

    fn pointer(&mut self) -> Result<Pointer> {
        crate::machine::pointer(&self.argument(self.call.pointer_type())?)
    }

    /// A width or a precision, written out or as `*`.
    fn field(&mut self, text: &mut &[u8]) -> Result<Option<i128>> {
        let number = if take_byte(text, b"*").is_some() {
            Some(self.integer(32, true)?)
        } else {
            take_number(text).map(i128::from)
        };
        if number.is_some_and(|number| number.abs() > MAX_FIELD.into()) {
            return past_limit(MAX_FIELD, "characters in a field of printf");
        }
        Ok(number)
    }

    fn parse<'f>(&mut self, text: &mut &'f [u8]) -> Result<Conversion<'f>> {
        let flags = take_while(text, |byte| b"-+ #0'".contains(byte));
        let width = self.field(text)?.unwrap_or(0);
        let precision = if take_byte(text, b".").is_some() {
            usize::try_from(self.field(text)?.unwrap_or(0)).ok()
        } else {
            None
        };
        let modifier = take_while(text, |byte| b"hlLqjzt".contains(byte));
        let Some((&letter, rest)) = text.split_first() else {
            return undefined("a format ends inside a conversion");
        };
        *text = rest;
        let left = width < 0 || flags.contains(&b'-');
        Ok(Conversion { flags, left, width: width.unsigned_abs() as usize, precision, modifier, letter })
    }

    fn convert(&mut self, conversion: &Conversion) -> Result<()> {
        let bits = self.call.modifier_bits(conversion.modifier);
        self.call.world.fuel.burn(8 + (conversion.width + conversion.precision.unwrap_or(0)) as u64)?;
        match conversion.letter {
            b'%' => self.out.push(b'%'),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' | b'B' => {
                let value = self.integer(bits, matches!(conversion.letter, b'd' | b'i'))?;
                self.write_integer(conversion, value);
            }
            b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
                let kind =
                    if conversion.modifier == b"L" { self.call.long_double() } else { FloatKind::Double };
                if let Datum::Float(float) = self.argument(Scalar::Float(kind))? {
                    self.write_float(conversion, float);
                }
            }
            b'c' => {
                let byte = self.integer(8, false)? as u8;
                self.pad(conversion, "", &[byte], false);
            }
            b's' if conversion.modifier.is_empty() => {
                let start = self.pointer()?;
                let text = self.call.bytes_until(
                    start,
                    0,
                    conversion.precision.map_or(u64::MAX, |most| most as u64),
                )?;
                self.pad(conversion, "", &text, false);
            }
            b'p' => match self.pointer()?.address() {
                0 => self.pad(conversion, "", b"(nil)", false),
                address => self.pad(conversion, "0x", format!("{address:x}").as_bytes(), true),
            },
            b'n' => {
                let at = self.pointer()?;
                self.call.store(at, Scalar::Int(bits), &Datum::int(bits, self.out.len() as u64))?;
            }
            letter => {
                return unsupported(format!(
                    "printf's %{}{}",
                    conversion.modifier.escape_ascii(),
                    letter.escape_ascii()
                ));
            }
        }
        Ok(())
    }

    fn write_integer(&mut self, conversion: &Conversion, value: i128) {
        let (magnitude, alternate) = (value.unsigned_abs(), conversion.flags.contains(&b'#'));
        let (digits, prefix) = match conversion.letter {
            b'd' | b'i' => (magnitude.to_string(), conversion.sign(value < 0).into()),
            b'u' => (magnitude.to_string(), String::new()),
            b'o' => (format!("{magnitude:o}"), String::new()),
            letter => {
                let digits = match letter {
                    b'x' => format!("{magnitude:x}"),
                    b'X' => format!("{magnitude:X}"),
                    _ => format!("{magnitude:b}"),
                };
                (digits, if alternate && value != 0 { format!("0{}", letter as char) } else { String::new() })
            }
        };
        let digits = digits.trim_start_matches('0');
        let octal_zero = usize::from(alternate && conversion.letter == b'o');
        let zeros = conversion.precision.unwrap_or(1).saturating_sub(digits.len()).max(octal_zero);
        self.pad(
            conversion,
            &prefix,
            ("0".repeat(zeros) + digits).as_bytes(),
            conversion.precision.is_none(),
        );
    }

    fn write_float(&mut self, conversion: &Conversion, float: Float) {
        let letter = conversion.letter.to_ascii_lowercase();
        let finite = !float.is_nan() && !float.is_infinite();
        let mut prefix = conversion.sign(float.is_negative()).to_owned()
            + if finite && letter == b'a' { "0x" } else { "" };
        let mut text = match finite {
            true => decimal::format(float, letter, conversion.precision, conversion.flags.contains(&b'#')),
            false => if float.is_nan() { "nan" } else { "inf" }.into(),
        };
        if conversion.letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            text.make_ascii_uppercase();
        }
        self.pad(conversion, &prefix, text.as_bytes(), finite);
    }

    fn pad(&mut self, conversion: &Conversion, prefix: &str, body: &[u8], may_use_zeros: bool) {
        let room = conversion.width.saturating_sub(prefix.len() + body.len());
        let (prefix, spaces) = (prefix.as_bytes(), vec![b' '; room]);
        self.out.extend(match () {
            () if conversion.left => [prefix, body, &spaces].concat(),
            () if may_use_zeros && conversion.flags.contains(&b'0') => {
                [prefix, &vec![b'0'; room], body].concat()
            }
            () => [&spaces, prefix, body].concat(),
        });
    }
}

impl Conversion<'_> {
    fn sign(&self, negative: bool) -> &'static str {
        let asked = ["+", " "].into_iter().find(|sign| self.flags.contains(&sign.as_bytes()[0]));
        if negative { "-" } else { asked.unwrap_or("") }
    }
}
