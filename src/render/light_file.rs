//! Checks the files in which POV-Ray saves light. It says nothing when one is cut short, or when
//! its format has too few digits for the scene, and it loads such a file without complaint.
//!
//! An empty file is sound: a scene whose settings turn out to be unused saves nothing.

/// How many bytes a photon may take. It takes 20 in the usual builds.
const PHOTON_SIZES: [usize; 4] = [20, 24, 32, 40];

/// A sample's place is saved with this many significant digits.
const PLACE_DIGITS: i32 = 6;
/// How far rounding may move a sample, as a share of its mean distance from other surfaces.
const MOST_DRIFT: f64 = 0.05;
/// Light is saved with four decimals, so dimmer light than this has under a hundred levels.
const DIMMEST_LIGHT: f64 = 0.01;

/// A photon map has two lists, of the photons on surfaces and in media, each after its length.
pub fn is_whole_photon_map(bytes: &[u8]) -> bool {
    bytes.is_empty()
        || PHOTON_SIZES.into_iter().any(|size| {
            let rest = skip_photons(bytes, size).and_then(|media| skip_photons(media, size));
            rest.is_some_and(<[u8]>::is_empty)
        })
}

/// What follows one list of photons.
fn skip_photons(bytes: &[u8], photon_size: usize) -> Option<&[u8]> {
    let (count, photons) = bytes.split_first_chunk()?;
    photons.get((u32::from_ne_bytes(*count) as usize).checked_mul(photon_size)?..)
}

/// Radiosity is saved as text, with a line for each sample.
pub fn is_whole_radiosity(bytes: &[u8]) -> bool {
    bytes.is_empty() || bytes.ends_with(b"\n")
}

/// Whether saved radiosity would give the light that it was gathered with. It would not if the
/// scene is far from the origin for its size, or is lit very dimly.
pub fn has_enough_digits(radiosity: &[u8]) -> bool {
    let text = String::from_utf8_lossy(radiosity);
    let samples: Vec<RadiositySample> = text.lines().filter_map(RadiositySample::parse).collect();
    if samples.is_empty() {
        return true;
    }
    // A few samples in cracks are always too close to a surface, and a few are always dark.
    let misplaced = samples.iter().filter(|sample| sample.is_misplaced()).count();
    let is_bright_enough = samples.iter().any(|sample| sample.brightness >= DIMMEST_LIGHT);
    misplaced <= samples.len() / 10 && is_bright_enough
}

struct RadiositySample {
    /// The largest of its coordinates, without its sign.
    distance_from_origin: f64,
    /// The largest of its red, green and blue.
    brightness: f64,
    /// The harmonic mean of the distances to the surfaces that it saw.
    mean_distance: f64,
}

impl RadiositySample {
    /// A line has the depth, the place, the normal, the light, and then the mean distance.
    fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.strip_prefix('C')?.split_whitespace().collect();
        Some(Self {
            distance_from_origin: largest_magnitude(fields.get(1..4)?)?,
            brightness: largest_magnitude(fields.get(5..8)?)?,
            mean_distance: fields.get(8)?.parse().ok()?,
        })
    }

    fn is_misplaced(&self) -> bool {
        let leading_digit = libm::log10(self.distance_from_origin).floor();
        let last_digit = libm::pow(10.0, leading_digit - f64::from(PLACE_DIGITS - 1));
        last_digit / 2.0 > MOST_DRIFT * self.mean_distance
    }
}

fn largest_magnitude(numbers: &[&str]) -> Option<f64> {
    let mut largest: f64 = 0.0;
    for number in numbers {
        largest = largest.max(number.parse::<f64>().ok()?.abs());
    }
    Some(largest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_photon_map_that_is_cut_anywhere_is_not_whole() {
        let map = [&3u32.to_ne_bytes()[..], &[7; 60], &1u32.to_ne_bytes(), &[7; 20]].concat();
        assert!(is_whole_photon_map(&map));
        for length in 1..map.len() {
            assert!(!is_whole_photon_map(&map[..length]), "{length} bytes");
        }
    }

    fn radiosity(x: &str, light: &str) -> Vec<u8> {
        format!("C1\t{x}\t-2\t-0.73\t7ffe7f\t0.0000\t{light}\t0.0000\t1.21661\t1.26034\t8efb94\n")
            .into()
    }

    #[test]
    fn radiosity_needs_digits_for_its_places_and_its_light() {
        assert!(has_enough_digits(&radiosity("-0.518479", "0.3000")));
        assert!(has_enough_digits(&radiosity("4000.25", "0.0100")));
        assert!(!has_enough_digits(&radiosity("4e+06", "0.3000")));
        assert!(!has_enough_digits(&radiosity("-0.518479", "0.0004")));
    }
}
