//! The digits of a finite float, exactly, as `printf` writes them. The sign is the caller's.

use irpad_ir::FloatKind;
use irpad_ir::arith::Float;
use num_bigint::BigUint;

/// `conversion` is `a`, `e`, `f` or `g`. With `alternate` the point and trailing zeros always stand.
pub fn format(float: Float, conversion: u8, precision: Option<usize>, alternate: bool) -> String {
    let (digits, exponent) = float.magnitude().unwrap_or_default();
    let number = Number { digits, exponent };
    let places = precision.unwrap_or(6);
    let (mut text, suffix) = match conversion {
        b'a' => number.hexadecimal(float.kind, precision),
        b'e' => number.scientific(places),
        b'f' => (number.fixed(places), String::new()),
        _ => match number.leading(places.max(1)).1 {
            power if (-4..places.max(1) as i64).contains(&power) => {
                (number.fixed((places.max(1) as i64 - 1 - power) as usize), String::new())
            }
            _ => number.scientific(places.max(1) - 1),
        },
    };
    if conversion == b'g' && !alternate || conversion == b'a' && precision.is_none() {
        text.truncate(text.trim_end_matches('0').len());
    }
    if !alternate && text.ends_with('.') {
        text.pop();
    }
    text + &suffix
}

/// `digits` times two to the power of `exponent`.
struct Number {
    digits: BigUint,
    exponent: i32,
}

impl Number {
    /// Times these powers of ten and two, rounded to an integer with ties to even.
    fn scaled(&self, tens: i64, twos: i64) -> BigUint {
        let twos = twos + i64::from(self.exponent);
        let power = |tens: i64, twos: i64| BigUint::from(10u8).pow(tens.max(0) as u32) << twos.max(0);
        let (numerator, denominator) = (&self.digits * power(tens, twos), power(-tens, -twos));
        let (quotient, twice_rest) = (&numerator / &denominator, (numerator % &denominator) << 1u8);
        let up = twice_rest > denominator || twice_rest == denominator && quotient.bit(0);
        quotient + u8::from(up)
    }

    fn fixed(&self, places: usize) -> String {
        with_point(self.scaled(places as i64, 0).to_string(), places)
    }

    /// The first `count` significant digits, and the power of ten of the first.
    fn leading(&self, count: usize) -> (String, i64) {
        if self.digits.bits() == 0 {
            return ("0".repeat(count), 0);
        }
        // Never too high, and at most two too low.
        let mut power = (self.highest_bit() as f64 * std::f64::consts::LOG10_2).floor() as i64;
        loop {
            let digits = self.scaled(count as i64 - 1 - power, 0).to_string();
            if digits.len() <= count {
                return (digits, power);
            }
            power += 1;
        }
    }

    fn highest_bit(&self) -> i64 {
        self.digits.bits() as i64 - 1 + i64::from(self.exponent)
    }

    fn scientific(&self, places: usize) -> (String, String) {
        let (digits, power) = self.leading(places + 1);
        (with_point(digits, places), format!("e{power:+03}"))
    }

    fn hexadecimal(&self, kind: FloatKind, precision: Option<usize>) -> (String, String) {
        let power = match kind {
            _ if self.digits.bits() == 0 => 0,
            FloatKind::Double => self.highest_bit().max(-1022),
            FloatKind::X86Fp80 => self.highest_bit().max(-16382) - 3,
            _ => self.highest_bit().max(-16382),
        };
        let places = precision.unwrap_or(28);
        (
            with_point(format!("{:x}", self.scaled(0, 4 * places as i64 - power)), places),
            format!("p{power:+}"),
        )
    }
}

fn with_point(digits: String, places: usize) -> String {
    let mut text = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    text.insert(text.len() - places, '.');
    text
}
