//! Recovers a recording's rate from its rounded frame time.

const USUAL_RATES: [f64; 9] = [12.0, 15.0, 24.0, 30.0, 48.0, 60.0, 90.0, 120.0, 240.0];

/// Rows a second, unless the frame time is unusable. The digits as `written` show how far
/// `seconds` may have been rounded: `.0083333` means 120, since 120.0005 would drift off the rows.
pub fn from_frame_time(seconds: f64, written: &str) -> Option<f64> {
    if !(1e-6..=1e6).contains(&seconds) {
        return None;
    }
    let decimals = written.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    let last_digit = 0.1f64.powi(decimals.min(8) as i32);
    let nearest_whole = seconds.recip().round();

    // With only two or three digits, a rate that people use is likelier than the nearest whole one.
    let is_exact = (nearest_whole * seconds - 1.0).abs() < 1e-12;
    if !is_exact {
        for rate in USUAL_RATES {
            if (rate.recip() - seconds).abs() < last_digit.min(0.025 * seconds) {
                return Some(rate);
            }
        }
    }

    let is_rounded = (nearest_whole.recip() - seconds).abs() < last_digit.min(0.002 * seconds);
    Some(if is_rounded { nearest_whole } else { seconds.recip() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate_of(written: &str) -> Option<f64> {
        from_frame_time(written.parse().unwrap(), written)
    }

    #[test]
    fn a_rounded_frame_time_means_a_whole_rate() {
        assert_eq!(rate_of(".0083333"), Some(120.0));
        assert_eq!(rate_of("0.017"), Some(60.0));
        assert_eq!(rate_of("0.008"), Some(125.0));
        assert_eq!(rate_of("0.4"), Some(2.5));
        assert_eq!(rate_of("0"), None);
    }
}
