//! Numbers as plain decimals, the same on every platform.
//!
//! Every value in every frame passes through here, so the usual case has a fast path. It gives the
//! same digits as the standard library's exact rounding.

use std::ops::Range;
use std::str::FromStr;

/// Anything smaller is written as 0, since its digits would be too long for POV-Ray.
const SMALLEST: f64 = 1e-100;

/// The powers of ten that a double holds exactly.
const POWERS_OF_TEN: [f64; 23] = {
    let mut powers = [1.0; 23];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10.0;
        index += 1;
    }
    powers
};

/// How many significant digits a number keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision(i32);

impl Default for Precision {
    fn default() -> Self {
        Self(12)
    }
}

impl FromStr for Precision {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(digits @ 1..=17) => Ok(Self(digits)),
            _ => Err("give a number of significant digits from 1 to 17".into()),
        }
    }
}

impl Precision {
    /// Enough digits for a picture on a screen.
    pub const DISPLAY: Self = Self(6);

    /// Enough digits to place one small shape among millions.
    pub const SHAPES: Self = Self(8);

    /// Enough digits for a screen, and more where a large number would lose its decimals.
    pub fn to_display(number: f64) -> Self {
        let whole_digits = libm::log10(number.abs().max(1.0)) as i32 + 1;
        Self(whole_digits.saturating_add(3).clamp(Self::DISPLAY.0, 15))
    }

    /// A number rounded to the digits of [`Self::to_display`].
    pub fn as_displayed(number: f64) -> f64 {
        Self::to_display(number).to_string(number).parse().unwrap_or(number)
    }

    /// Whether [`Self::write`] gives the number a minus sign.
    pub fn is_written_negative(number: f64) -> bool {
        number <= -SMALLEST && number.is_finite()
    }

    pub fn to_string(self, number: f64) -> String {
        let mut bytes = Vec::new();
        self.write(number, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Appends the number with no exponent and no trailing zeros. One that is not finite is 0.
    pub fn write(self, number: f64, out: &mut Vec<u8>) {
        let size = number.abs();
        if !(SMALLEST..f64::INFINITY).contains(&size) {
            out.push(b'0');
            return;
        }
        if number < 0.0 {
            out.push(b'-');
        }

        let decimal = self.round_quickly(size).unwrap_or_else(|| self.round_exactly(size));
        if decimal.is_short() {
            decimal.write_short(out);
        } else {
            decimal.write_any(out);
        }
    }

    /// Rounds by one multiplication, unless that multiplication's own rounding could matter.
    fn round_quickly(self, size: f64) -> Option<Decimal> {
        // Beyond 14 digits, that rounding can also carry a number over a power of ten.
        if self.0 > 14 {
            return None;
        }

        // 78913 / 2^18 is log10(2), which puts the leading digit in this place or one higher.
        let binary_exponent = (size.to_bits() >> 52) as i32 - 1023;
        let leading_place = (binary_exponent * 78913) >> 18;

        let mut shift = self.0 - 1 - leading_place;
        let mut scaled = size * exact_power_of_ten(shift)?;
        if scaled >= POWERS_OF_TEN[self.0 as usize] {
            shift -= 1;
            scaled = size * exact_power_of_ten(shift)?;
        }

        let whole = scaled as i64;
        let past_half = scaled - whole as f64 - 0.5;
        let is_nearly_a_tie = past_half.abs() <= scaled * f64::EPSILON;
        if is_nearly_a_tie {
            return None;
        }
        Some(Decimal { digits: whole as u64 + u64::from(past_half > 0.0), exponent: -shift })
    }

    /// Rounds through the standard library's formatting, which is exact but slow.
    fn round_exactly(self, size: f64) -> Decimal {
        let decimals = self.0 - 1;
        let text = format!("{size:.*e}", decimals as usize).replace('.', "");
        let (digits, exponent) = text.split_once('e').expect("a finite number has an exponent");
        let exponent: i32 = exponent.parse().expect("an exponent is a whole number");
        Decimal {
            digits: digits.parse().expect("17 digits fit in 64 bits"),
            exponent: exponent - decimals,
        }
    }
}

fn exact_power_of_ten(exponent: i32) -> Option<f64> {
    POWERS_OF_TEN.get(usize::try_from(exponent).ok()?).copied()
}

/// A positive number: `digits` times ten to the power of `exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: u64,
    exponent: i32,
}

impl Decimal {
    /// Whether it fits in 16 digits with the point among them, as most numbers do.
    fn is_short(self) -> bool {
        self.digits < 10u64.pow(16) && (-15..0).contains(&self.exponent)
    }

    /// Writes a short number. It has no loops, because all 16 digits lie in one integer, a byte
    /// each, with the first in the lowest.
    fn write_short(self, out: &mut Vec<u8>) {
        let first_half = u128::from(eight_digits(self.digits / 100_000_000));
        let second_half = u128::from(eight_digits(self.digits % 100_000_000));
        let digits = first_half | second_half << 64;
        let ascii = digits | u128::from_le_bytes([b'0'; 16]);

        // Zeros at both ends are left out, but for one just before the point.
        let point = 16 - self.exponent.unsigned_abs();
        let start = (digits.trailing_zeros() / 8).min(point - 1);
        let end = 16 - digits.leading_zeros() / 8;

        append_bytes(ascii, start..point, out);
        if end > point {
            out.push(b'.');
            append_bytes(ascii, point..end, out);
        }
    }

    /// Writes a number of any size.
    fn write_any(self, out: &mut Vec<u8>) {
        let mut buffer = itoa::Buffer::new();
        let all_digits = buffer.format(self.digits);
        let digits = all_digits.trim_end_matches('0').as_bytes();

        let point = all_digits.len() as i32 + self.exponent;
        if point <= 0 {
            out.extend_from_slice(b"0.");
            append_zeros(point.unsigned_abs() as usize, out);
            out.extend_from_slice(digits);
            return;
        }

        let point = point as usize;
        if point >= digits.len() {
            out.extend_from_slice(digits);
            append_zeros(point - digits.len(), out);
        } else {
            out.extend_from_slice(&digits[..point]);
            out.push(b'.');
            out.extend_from_slice(&digits[point..]);
        }
    }
}

/// The digits of a number under 1e8, a byte each, with the first in the lowest. Each step splits
/// all the groups so far in two at once, and divides by way of a multiplication and a shift.
fn eight_digits(number: u64) -> u64 {
    let groups_of_four = (number / 10_000) | (number % 10_000) << 32;

    let hundreds = (groups_of_four * 10_486) >> 20 & 0x7F_0000_007F;
    let groups_of_two = hundreds | (groups_of_four - 100 * hundreds) << 16;

    let tens = (groups_of_two * 103) >> 10 & 0x000F_000F_000F_000F;
    tens | (groups_of_two - 10 * tens) << 8
}

/// Appends some of the 16 bytes of `packed`. Copying all 16 and dropping the surplus is quicker
/// than a copy of varying length.
#[inline]
fn append_bytes(packed: u128, range: Range<u32>, out: &mut Vec<u8>) {
    let new_length = out.len() + (range.end - range.start) as usize;
    out.extend_from_slice(&(packed >> (8 * range.start)).to_le_bytes());
    out.truncate(new_length);
}

fn append_zeros(count: usize, out: &mut Vec<u8>) {
    out.resize(out.len() + count, b'0');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_plain_decimals() {
        for (number, text) in [
            (10.0, "10"),
            (-0.0, "0"),
            (8.947_368_421_052_632, "8.94736842105"),
            (0.1 + 0.2, "0.3"),
            (-1.5e-7, "-0.00000015"),
            (0.999_999_999_999_9, "1"),
            (123_456_789_012_345_678.0, "123456789012000000"),
            (f64::NAN, "0"),
        ] {
            assert_eq!(Precision::default().to_string(number), text);
        }
    }

    #[test]
    fn rounding_agrees_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100_000 {
            let digits = random.i32(1..=17);
            // Short decimals often land on a tie.
            let mantissa =
                if random.bool() { random.f64() } else { f64::from(random.u32(1..2000)) / 8.0 };
            let number = mantissa * 10f64.powi(random.i32(-25..25));
            let expected: f64 = format!("{number:.*e}", digits as usize - 1).parse().unwrap();
            assert_eq!(Precision(digits).to_string(number).parse::<f64>().unwrap(), expected);
        }
    }
}
