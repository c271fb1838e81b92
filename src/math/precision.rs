//! Numbers as plain decimals, the same on every platform.

use std::str::FromStr;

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
        let digits = text.parse().ok().filter(|digits| (1..=17).contains(digits));
        digits.map(Self).ok_or_else(|| "give a number of significant digits from 1 to 17".into())
    }
}

/// Anything smaller is written as 0, since its digits would be too long for POV-Ray.
const SMALLEST: f64 = 1e-100;

/// The powers of ten that a double holds exactly.
const POWERS: [f64; 23] = {
    let mut powers = [1.0; 23];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10.0;
        index += 1;
    }
    powers
};

/// The digits of a number under 1e8, a byte each, with the first in the lowest. Each step splits
/// all the parts so far in two, dividing by way of a multiplication.
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7F_0000_007F;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0x000F_000F_000F_000F;
    tens | (twos - 10 * tens) << 8
}

/// The usual case, of up to 16 digits with the point among them. It has no loops, and copies only
/// fixed lengths.
fn write_decimal(digits: u64, decimals: u32, out: &mut Vec<u8>) {
    let all = u128::from(eight_digits(digits / 100_000_000))
        | u128::from(eight_digits(digits % 100_000_000)) << 64;
    let (text, point) = (all | u128::from_le_bytes([b'0'; 16]), 16 - decimals);
    let (first, end) = ((all.trailing_zeros() / 8).min(point - 1), 16 - all.leading_zeros() / 8);
    let mut copy = |from: u32, to: u32, after: &[u8]| {
        let length = out.len() + (to - from) as usize;
        out.extend_from_slice(&(text >> (8 * from)).to_le_bytes());
        out.truncate(length);
        out.extend_from_slice(after);
    };
    if end > point {
        copy(first, point, b".");
        copy(point, end, b"");
    } else {
        copy(first, point, b"");
    }
}

impl Precision {
    /// Enough for a picture on a screen.
    pub const DISPLAY: Self = Self(6);

    pub fn is_written_negative(number: f64) -> bool {
        number <= -SMALLEST && number.is_finite()
    }

    pub fn to_string(self, number: f64) -> String {
        let mut bytes = Vec::new();
        self.write(number, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn write(self, number: f64, out: &mut Vec<u8>) {
        let size = number.abs();
        if !(SMALLEST..f64::INFINITY).contains(&size) {
            return out.push(b'0');
        }
        if number < 0.0 {
            out.push(b'-');
        }
        let (digits, exponent) =
            self.round_quickly(size).unwrap_or_else(|| self.round_exactly(size));
        if digits < 10u64.pow(16) && (-15..0).contains(&exponent) {
            return write_decimal(digits, exponent.unsigned_abs(), out);
        }
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(digits).as_bytes();
        let whole_digits = digits.len() as i32 + exponent;
        let zeros = digits.iter().rev().take_while(|&&digit| digit == b'0').count();
        let digits = &digits[..digits.len() - zeros];
        match usize::try_from(whole_digits) {
            Ok(0) | Err(_) => {
                out.extend_from_slice(b"0.");
                out.resize(out.len() + whole_digits.unsigned_abs() as usize, b'0');
                out.extend_from_slice(digits);
            }
            Ok(whole) if whole >= digits.len() => {
                out.extend_from_slice(digits);
                out.resize(out.len() + whole - digits.len(), b'0');
            }
            Ok(whole) => {
                out.extend_from_slice(&digits[..whole]);
                out.push(b'.');
                out.extend_from_slice(&digits[whole..]);
            }
        }
    }

    /// Digits and a power of ten, by one multiplication, unless its rounding could matter.
    fn round_quickly(self, size: f64) -> Option<(u64, i32)> {
        // Beyond 14 digits, that rounding can also carry a number over a power of ten.
        if self.0 > 14 {
            return None;
        }
        let binary_exponent = (size.to_bits() >> 52) as i32 - 1023;
        // 78913 / 2^18 is log10(2), which puts the leading digit here or one place higher.
        let mut shift = self.0 - 1 - ((binary_exponent * 78913) >> 18);
        let scale = |shift: i32| Some(size * POWERS.get(usize::try_from(shift).ok()?)?);
        let mut scaled = scale(shift)?;
        if scaled >= POWERS[self.0 as usize] {
            shift -= 1;
            scaled = scale(shift)?;
        }
        let whole = scaled as i64;
        let past_half = scaled - whole as f64 - 0.5;
        (past_half.abs() > scaled * f64::EPSILON)
            .then(|| (whole as u64 + u64::from(past_half > 0.0), -shift))
    }

    fn round_exactly(self, size: f64) -> (u64, i32) {
        let decimals = self.0 - 1;
        let text = format!("{size:.*e}", decimals as usize).replace('.', "");
        let parsed = text.split_once('e').and_then(|(digits, exponent)| {
            Some((digits.parse().ok()?, exponent.parse::<i32>().ok()? - decimals))
        });
        parsed.expect("a finite number in scientific notation has digits and an exponent")
    }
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
