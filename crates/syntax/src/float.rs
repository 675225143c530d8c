//! Float literals to bits and back.

use std::io::Write;

use irpad_ir::FloatKind;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

pub struct Literal {
    pub bits: u128,
    /// Whether only LLVM 23 and later read it.
    pub newer: bool,
}

pub enum Misfit {
    /// The type cannot hold the value, or the text is no number.
    Invalid,
    /// The literal is in the format of another type.
    OtherType,
}

/// The letter after `0x` for each type that is not written as a `double`.
const PREFIXES: [(char, FloatKind); 5] = [
    ('H', FloatKind::Half),
    ('R', FloatKind::BFloat),
    ('K', FloatKind::X86Fp80),
    ('L', FloatKind::Fp128),
    ('M', FloatKind::PpcFp128),
];

pub fn read(text: &str, kind: FloatKind) -> Result<Literal, Misfit> {
    let literal = |bits: Option<u128>, newer| bits.map(|bits| Literal { bits, newer }).ok_or(Misfit::Invalid);
    if let Some(digits) = text.strip_prefix("f0x") {
        return literal(hex(digits, kind.bits()), true);
    }
    if let Some(digits) = text.strip_prefix("0x").filter(|digits| !digits.contains(['.', 'p', 'P'])) {
        return match PREFIXES.iter().find(|(letter, _)| digits.starts_with(*letter)) {
            Some(&(_, written)) if written == kind => literal(prefixed(&digits[1..], kind), false),
            None if kind.bits() <= 64 => literal(hex(digits, 64).and_then(|bits| narrow(bits, kind)), false),
            _ => Err(Misfit::OtherType),
        };
    }
    let decimal = text.parse::<f64>().ok().filter(|_| !text.ends_with("inf"));
    match decimal.map(|value| narrow(value.to_bits().into(), kind)) {
        Some(Some(bits)) => literal(Some(bits), false),
        _ => literal(read_newer(text, kind), true),
    }
}

fn hex(digits: &str, bits: u32) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok().filter(|value| 128 - value.leading_zeros() <= bits)
}

/// The wide formats are written as two words, and too few digits leave the second one short.
fn prefixed(digits: &str, kind: FloatKind) -> Option<u128> {
    let word = |digits: &str| if digits.is_empty() { Some(0) } else { hex(digits, 64) };
    match kind {
        FloatKind::Half | FloatKind::BFloat => hex(digits, 16),
        FloatKind::X86Fp80 => {
            let (high, low) = digits.split_at(digits.len().min(4));
            Some(hex(high, 16)? << 64 | word(low)?)
        }
        _ => {
            let (low, high) = digits.split_at(if digits.len() < 16 { 0 } else { 16 });
            Some(word(high)? << 64 | word(low)?)
        }
    }
}

/// The same value as a `double`, if `kind` is no wider and holds it exactly.
fn narrow(double: u128, kind: FloatKind) -> Option<u128> {
    fn exactly<F: Float>(double: u128) -> Option<u128>
    where
        Double: FloatConvert<F>,
    {
        let value = Double::from_bits(double);
        let mut lost = false;
        let narrowed: F = value.convert(&mut lost).value;
        // Conversion sets a NaN's quiet bit.
        let quiet_bit = u128::from(value.is_signaling()) << (F::PRECISION - 2);
        (!lost).then(|| narrowed.to_bits() & !quiet_bit)
    }
    match kind {
        FloatKind::Half => exactly::<Half>(double),
        FloatKind::BFloat => exactly::<BFloat>(double),
        FloatKind::Float => exactly::<Single>(double),
        FloatKind::Double => Some(double),
        _ => None,
    }
}

/// Decimals that need rounding, C99's hexadecimal floats, and named infinities and NaNs.
fn read_newer(text: &str, kind: FloatKind) -> Option<u128> {
    fn read_as<F: Float>(text: &str) -> Option<u128> {
        let magnitude = text.trim_start_matches(['+', '-']);
        let payload = |name| hex(magnitude.strip_prefix(name)?.strip_prefix("(0x")?.strip_suffix(')')?, 128);
        let value = match (magnitude, payload("nan"), payload("snan")) {
            ("inf", ..) => F::INFINITY,
            ("qnan", ..) => F::NAN,
            (_, Some(payload), _) => F::qnan(Some(payload)),
            (.., Some(payload)) => F::snan(Some(payload)),
            _ => magnitude.parse().ok().filter(|value: &F| value.is_finite())?,
        };
        Some(if text.starts_with('-') { -value } else { value }.to_bits())
    }
    match kind {
        FloatKind::Half => read_as::<Half>(text),
        FloatKind::BFloat => read_as::<BFloat>(text),
        FloatKind::Float => read_as::<Single>(text),
        FloatKind::Double => read_as::<Double>(text),
        FloatKind::X86Fp80 => read_as::<X87DoubleExtended>(text),
        FloatKind::Fp128 => read_as::<Quad>(text),
        FloatKind::PpcFp128 => read_as::<rustc_apfloat::ppc::DoubleDouble>(text),
    }
}

pub fn write(out: &mut Vec<u8>, bits: u128, kind: FloatKind) {
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    let letter = PREFIXES.iter().find(|row| row.1 == kind).map_or(' ', |row| row.0);
    _ = match kind {
        FloatKind::Half | FloatKind::BFloat => write!(out, "0x{letter}{low:04X}"),
        FloatKind::X86Fp80 => write!(out, "0x{letter}{high:04X}{low:016X}"),
        FloatKind::Fp128 | FloatKind::PpcFp128 => write!(out, "0x{letter}{low:016X}{high:016X}"),
        FloatKind::Float => write_double(out, widen(low as u32)),
        FloatKind::Double => write_double(out, low),
    };
}

/// A NaN is moved by hand, as hardware may change its bits.
fn widen(single: u32) -> u64 {
    match f32::from_bits(single) {
        value if value.is_nan() => {
            u64::from(single >> 31) << 63 | 0x7ff << 52 | u64::from(single & 0x7f_ffff) << 29
        }
        value => f64::from(value).to_bits(),
    }
}

/// In decimal if six digits give the value back. They must be APFloat's digits: it cuts 0.7 to 0.699999.
fn write_double(out: &mut Vec<u8>, bits: u64) -> std::io::Result<()> {
    let (min_padding, digits) = (0, 6);
    let decimal = format!("{:#min_padding$.digits$}", Double::from_bits(bits.into()));
    match decimal.parse::<f64>() {
        Ok(value) if value.is_finite() && value.to_bits() == bits => out.write_all(decimal.as_bytes()),
        _ => write!(out, "0x{bits:X}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(text: &str, kind: FloatKind) -> Option<(String, bool)> {
        let (Literal { bits, newer }, mut out) = (read(text, kind).ok()?, Vec::new());
        write(&mut out, bits, kind);
        Some((String::from_utf8(out).unwrap(), newer))
    }

    #[test]
    fn literals_print_as_llvm_22_prints_them() {
        for (text, kind, printed, newer) in [
            ("0.1", FloatKind::Double, "1.000000e-01", false),
            ("0.7", FloatKind::Double, "0x3FE6666666666666", false),
            ("-0.0", FloatKind::Float, "-0.000000e+00", false),
            ("0x7FF4000000000000", FloatKind::Float, "0x7FF4000000000000", false),
            ("1.5", FloatKind::Half, "0xH3E00", false),
            ("3.14", FloatKind::Float, "0x40091EB860000000", true),
            ("f0x3F800000", FloatKind::Float, "1.000000e+00", true),
            ("-0x1.8p1", FloatKind::Double, "-3.000000e+00", true),
            ("-inf", FloatKind::Half, "0xHFC00", true),
            ("+snan(0x1)", FloatKind::Double, "0x7FF0000000000001", true),
            ("1.0", FloatKind::Fp128, "0xL00000000000000003FFF000000000000", true),
        ] {
            assert_eq!(round_trip(text, kind), Some((printed.to_owned(), newer)), "{text}");
        }
    }

    #[test]
    fn bits_that_do_not_fit_are_refused() {
        assert_eq!(round_trip("0x3FE6666666666666", FloatKind::Float), None);
        assert_eq!(round_trip("0xH3C00", FloatKind::Float), None);
    }
}
