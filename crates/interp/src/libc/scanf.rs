//! Reading numbers and words: the formats of `scanf`, and what `strtol` and `strtod` share with them.

use irpad_ir::FloatKind;
use irpad_ir::arith::Float;

use super::{Call, is_space, take_byte, take_number, take_while};
use crate::stop::{Result, unsupported};
use crate::{Datum, Scalar};

/// No reader looks further than this past where it stops: at a sign and "infinity".
pub const LOOKAHEAD: usize = 9;

/// Takes a number off the front of `text`, if one is there. With base 0 its prefix decides.
pub fn take_integer(text: &mut &[u8], base: u32) -> Option<i128> {
    let mut rest = *text;
    take_while(&mut rest, is_space);
    let negative = take_byte(&mut rest, b"+-") == Some(b'-');
    let base = match rest {
        [b'0', b'x' | b'X', digit, ..] if matches!(base, 0 | 16) && digit.is_ascii_hexdigit() => {
            rest = &rest[2..];
            16
        }
        [b'0', ..] if base == 0 => 8,
        _ if base == 0 => 10,
        _ => Some(base).filter(|base| (2..=36).contains(base))?,
    };
    let digits = take_while(&mut rest, |&byte| char::from(byte).is_digit(base));
    let digits = digits.iter().filter_map(|&byte| char::from(byte).to_digit(base)).map(i128::from);
    let magnitude = digits.reduce(|sum, digit| sum.saturating_mul(base.into()).saturating_add(digit))?;
    *text = rest;
    Some(if negative { -magnitude } else { magnitude })
}

pub fn take_float(text: &mut &[u8], kind: FloatKind) -> Option<Float> {
    let mut rest = *text;
    take_while(&mut rest, is_space);
    let negative = take_byte(&mut rest, b"+-") == Some(b'-');
    let starts =
        |word: &&str| rest.get(..word.len()).is_some_and(|front| front.eq_ignore_ascii_case(word.as_bytes()));
    let magnitude = if let Some(word) = ["infinity", "inf", "nan"].into_iter().find(starts) {
        rest = &rest[word.len()..];
        if word == "nan" { Float::quiet_nan(kind) } else { Float::infinity(kind) }
    } else {
        let hex = starts(&"0x") && rest.get(2).is_some_and(u8::is_ascii_hexdigit);
        Float::parse(kind, &take_numeral(&mut rest, hex)?)?
    };
    *text = rest;
    Some(magnitude.with_sign(negative))
}

/// Digits with their point and exponent, in a form that has all three.
fn take_numeral(text: &mut &[u8], hex: bool) -> Option<String> {
    let (prefix, base, marker) = if hex { ("0x", 16, b"pP") } else { ("", 10, b"eE") };
    *text = &text[prefix.len()..];
    let is_digit = |&byte: &u8| char::from(byte).is_digit(base);
    let whole = take_while(text, is_digit);
    let fraction = if take_byte(text, b".").is_some() { take_while(text, is_digit) } else { &[] };
    let mut rest = *text;
    let exponent = take_byte(&mut rest, marker)
        .filter(|_| !rest.first().is_some_and(is_space))
        .and_then(|_| take_integer(&mut rest, 10));
    if exponent.is_some() {
        *text = rest;
    }
    let exponent = exponent.unwrap_or(0).clamp(-30_000, 30_000);
    let numeral = format!(
        "{prefix}0{}.{}0{}{exponent}",
        whole.escape_ascii(),
        fraction.escape_ascii(),
        marker[0] as char
    );
    (whole.len() + fraction.len() > 0).then_some(numeral)
}

/// Reads `input` by the format in argument `at`, into the arguments after it. Gives what `scanf` returns.
pub fn scan(call: &mut Call, input: &mut &[u8], at: usize) -> Result<i64> {
    let format = call.string(at)?;
    let (items, is_complete) = take_items(call, &format, input)?;
    for (item, argument) in items.iter().zip(at + 1..) {
        let target = call.pointer(argument)?;
        match item {
            Item::Bytes(bytes) => call.world.memory.write(target, bytes)?,
            Item::Number(scalar, datum) | Item::Count(scalar, datum) => call.store(target, *scalar, datum)?,
        }
    }
    let assigned = items.iter().filter(|item| !matches!(item, Item::Count(..))).count();
    Ok(if assigned == 0 && !is_complete && input.is_empty() { -1 } else { assigned as i64 })
}

/// `sscanf`.
pub fn scan_string(call: &mut Call) -> Result<i64> {
    let format = call.string(1)?;
    let text = call.front(call.pointer(0)?, |call, mut text| {
        take_items(call, &format, &mut text).is_err() || text.len() > LOOKAHEAD
    })?;
    scan(call, &mut &text[..], 1)
}

/// Those that are to be stored, and whether all of the format matched.
fn take_items(call: &Call, mut format: &[u8], input: &mut &[u8]) -> Result<(Vec<Item>, bool)> {
    let (length, mut items) = (input.len(), Vec::new());
    while let Some(&byte) = format.split_off_first() {
        let matched = if is_space(&byte) {
            take_while(input, is_space);
            true
        } else if byte != b'%' || take_byte(&mut format, b"%").is_some() {
            take_while(input, |next| byte == b'%' && is_space(next));
            take_byte(input, &[byte]).is_some()
        } else {
            let is_kept = take_byte(&mut format, b"*").is_none();
            let item = take_item(call, &mut format, input, length - input.len())?;
            let matched = item.is_some();
            items.extend(item.filter(|_| is_kept));
            matched
        };
        if !matched {
            return Ok((items, false));
        }
    }
    Ok((items, true))
}

enum Item {
    Bytes(Vec<u8>),
    Number(Scalar, Datum),
    /// `%n`, which is not counted among the items read.
    Count(Scalar, Datum),
}

/// One conversion, from its width on. Absent if the input does not match it.
fn take_item(call: &Call, format: &mut &[u8], input: &mut &[u8], consumed: usize) -> Result<Option<Item>> {
    let width = take_number(format).map(|width| usize::try_from(width).unwrap_or(usize::MAX));
    let modifier = take_while(format, |byte| b"hlLqjzt".contains(byte));
    let Some(letter) = take_byte(format, b"diuoxXaAeEfFgGcs[n") else {
        return unsupported(format!("scanf's %{}", format[..format.len().min(1)].escape_ascii()));
    };
    if !b"c[n".contains(&letter) {
        take_while(input, is_space);
    }
    let window = &input[..input.len().min(width.unwrap_or(if letter == b'c' { 1 } else { usize::MAX }))];
    let (mut rest, bits) = (window, call.modifier_bits(modifier));
    let mut integer = |base| {
        take_integer(&mut rest, base)
            .map(|value| Item::Number(Scalar::Int(bits), Datum::int(bits, value as u64)))
    };
    let word = |bytes: &[u8]| (!bytes.is_empty()).then(|| Item::Bytes([bytes, &[0]].concat()));
    let item = match letter {
        b'd' | b'u' => integer(10),
        b'i' => integer(0),
        b'o' => integer(8),
        b'x' | b'X' => integer(16),
        b'n' => Some(Item::Count(Scalar::Int(bits), Datum::int(bits, consumed as u64))),
        b'c' => (!window.is_empty()).then(|| Item::Bytes(std::mem::take(&mut rest).to_vec())),
        b's' => word(take_while(&mut rest, |byte| !is_space(byte))),
        b'[' => {
            let set = take_set(format);
            word(take_while(&mut rest, |&byte| set[usize::from(byte)]))
        }
        _ => {
            let kind = match modifier {
                b"" => FloatKind::Float,
                b"l" => FloatKind::Double,
                _ => call.long_double(),
            };
            take_float(&mut rest, kind).map(|float| Item::Number(Scalar::Float(kind), Datum::Float(float)))
        }
    };
    *input = &input[window.len() - rest.len()..];
    Ok(item)
}

/// The bytes that `%[…]` accepts.
fn take_set(format: &mut &[u8]) -> [bool; 256] {
    let inverted = take_byte(format, b"^").is_some();
    let mut set = [inverted; 256];
    let bracket = take_byte(format, b"]");
    let members: Vec<u8> = bracket.iter().chain(take_while(format, |&byte| byte != b']')).copied().collect();
    take_byte(format, b"]");
    let mut rest = &members[..];
    loop {
        let (low, high);
        (low, high, rest) = match rest {
            [low, b'-', high, rest @ ..] if low <= high => (*low, *high, rest),
            [only, rest @ ..] => (*only, *only, rest),
            [] => return set,
        };
        set[usize::from(low)..=usize::from(high)].fill(!inverted);
    }
}
