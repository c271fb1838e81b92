//! Changes a picture's exposure, glow, vignette, saturation and tone, in that order and in linear light.

use glam::{Vec3, Vec4Swizzles, vec2};

use super::glow::Glow;
use super::{LinearRgba, Picture, PixelLayout};

/// How much red, green and blue each add to how bright a colour looks, by Rec. 709.
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
/// The most that a half float holds. Any more is a fault in the image.
const BRIGHTEST: f32 = 65_504.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    /// In stops, each of which doubles the light.
    pub exposure: f32,
    /// The share of the highlights' light that is spread around them.
    pub glow: f32,
    /// The share of the light that the corners lose.
    pub vignette: f32,
    pub saturation: f32,
    pub tone: Tone,
}

/// How light is brought within what a screen can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// Light beyond white is cut off.
    #[default]
    Linear,
    Filmic,
}

impl Grade {
    pub const NEUTRAL: Self =
        Self { exposure: 0.0, glow: 0.0, vignette: 0.0, saturation: 1.0, tone: Tone::Linear };

    /// A graded copy of a picture, in a `layout` of the same size.
    pub fn apply(&self, picture: &Picture, layout: PixelLayout) -> Picture {
        let gain = libm::exp2f(self.exposure);
        let glow = if self.glow > 0.0 { Some(Glow::of(picture, gain, self.glow)) } else { None };
        let mut graded = Picture::blank(layout);
        let mut colours = vec![LinearRgba::ZERO; layout.width];
        for row in 0..layout.height {
            read_exposed(picture, row, gain, &mut colours);
            if let Some(glow) = &glow {
                glow.add_to_row(row, &mut colours);
            }
            if self.vignette != 0.0 {
                darken_corners(self.vignette, row, layout, &mut colours);
            }
            if self.saturation != 1.0 {
                saturate(self.saturation, &mut colours);
            }
            if self.tone == Tone::Filmic {
                apply_filmic_tone(&mut colours);
            }
            graded.write(0, row, &colours);
        }
        graded
    }
}

/// Fills `colours` with a row's light times `gain`.
pub(super) fn read_exposed(picture: &Picture, row: usize, gain: f32, colours: &mut [LinearRgba]) {
    picture.read(0, row, colours);
    let gains = Vec3::splat(gain).extend(1.0);
    for colour in colours {
        let light = LinearRgba::select(colour.cmpgt(LinearRgba::ZERO), *colour, LinearRgba::ZERO);
        *colour = light.min(LinearRgba::splat(BRIGHTEST)) * gains;
    }
}

/// The loss grows with the square of the distance from the middle.
fn darken_corners(amount: f32, row: usize, layout: PixelLayout, colours: &mut [LinearRgba]) {
    let middle = layout.size() / 2.0;
    let loss_in_a_square_pixel = amount / middle.length_squared();
    let mut offset = vec2(0.5, row as f32 + 0.5) - middle;
    for colour in colours {
        let share = 1.0 - loss_in_a_square_pixel * offset.length_squared();
        *colour *= Vec3::splat(share).extend(1.0);
        offset.x += 1.0;
    }
}

fn saturate(saturation: f32, colours: &mut [LinearRgba]) {
    for colour in colours {
        let grey = Vec3::splat(colour.xyz().dot(LUMINANCE)).extend(colour.w);
        *colour = (grey + (*colour - grey) * saturation).max(LinearRgba::ZERO);
    }
}

/// This is Krzysztof Narkowicz's fit to the ACES curve, with its input scaled to keep a grey of 18%.
fn apply_filmic_tone(colours: &mut [LinearRgba]) {
    const INPUT_SCALE: f32 = 0.722;
    for colour in colours {
        let alpha = colour.w;
        let light = *colour * (INPUT_SCALE / alpha.max(1e-6));
        let toned = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
        *colour = (toned.min(LinearRgba::ONE) * alpha).with_w(alpha);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Depth;

    const SIDE: usize = 301;

    fn graded(grade: Grade, colour_at: impl Fn(usize, usize) -> LinearRgba) -> Vec<LinearRgba> {
        let layout =
            PixelLayout { depth: Depth::Float, has_alpha: true, ..PixelLayout::plain(SIDE, SIDE) };
        let mut colours: Vec<_> =
            (0..SIDE * SIDE).map(|at| colour_at(at % SIDE, at / SIDE)).collect();
        let mut picture = Picture::blank(layout);
        picture.write(0, 0, &colours);
        grade.apply(&picture, layout).read(0, 0, &mut colours);
        colours
    }

    fn grey(light: f32) -> LinearRgba {
        Vec3::splat(light).extend(1.0)
    }

    #[test]
    fn a_glow_spreads_its_share_of_a_highlight_evenly_and_leaves_greys_alone() {
        let glow = Grade { glow: 0.3, ..Grade::NEUTRAL };
        let lamp = graded(glow, |x, y| {
            grey(if x.abs_diff(150) < 3 && y.abs_diff(150) < 3 { 40.0 } else { 0.0 })
        });
        assert!((lamp.iter().map(|colour| colour.x).sum::<f32>() / 1000.0 - 1.3).abs() < 0.01);
        let beside = lamp[150 * SIDE + 165].x;
        assert!(beside > 0.01 && (lamp[135 * SIDE + 150].x / beside - 1.0).abs() < 0.1);
        assert!(graded(glow, |_, _| grey(0.4)).iter().all(|&colour| colour == grey(0.4)));
    }

    #[test]
    fn a_vignette_darkens_the_corners_and_no_saturation_leaves_the_luminance() {
        let grade = Grade { vignette: 0.2, saturation: 0.0, ..Grade::NEUTRAL };
        let colours = graded(grade, |_, _| LinearRgba::new(0.0, 1.0, 0.0, 1.0));
        assert!(colours[150 * SIDE + 150].abs_diff_eq(grey(0.7152), 1e-4));
        assert!(colours[0].abs_diff_eq(grey(0.8 * 0.7152), 2e-3));
    }

    #[test]
    fn a_filmic_tone_keeps_middle_grey_and_rolls_off_beyond_white() {
        let lights = [0.18, 1.0, 2.0, 4.0, f32::INFINITY, f32::NAN];
        let toned =
            graded(Grade { tone: Tone::Filmic, ..Grade::NEUTRAL }, |x, _| grey(lights[x % 6]));
        assert!((toned[0].x - 0.18).abs() < 1e-3);
        assert!(toned[..5].array_windows().all(|[dim, bright]| dim.x + 0.02 < bright.x));
        assert_eq!(toned[4..6], [grey(1.0), grey(0.0)]);
    }
}
