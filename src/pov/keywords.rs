//! The words that POV-Ray reserves, and the groups of them that kf must tell apart.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

type WordSet = LazyLock<FxHashSet<&'static str>>;

fn words(list: &'static str) -> FxHashSet<&'static str> {
    list.split_whitespace().collect()
}

/// Whether POV-Ray 3.7 reserves a word.
pub fn is_reserved(word: &str) -> bool {
    static RESERVED: WordSet = LazyLock::new(|| words(include_str!("reserved.txt")));
    RESERVED.contains(word)
}

/// Whether a word is reserved only from POV-Ray 3.8 on, so that scenes for 3.7 may use it as a name.
pub fn is_reserved_in_3_8(word: &str) -> bool {
    static RESERVED: WordSet = LazyLock::new(|| {
        words(
            "blend_gamma blend_mode breakpoint bt2020 bt709 dictionary grey grey_threshold
            hf_grey_16 lemon mixed obj optional polarity potential prefix suffix tau unofficial
            user_defined",
        )
    });
    RESERVED.contains(word)
}

/// Whether a word is a reserved word that is a value by itself, such as `pi`.
pub fn is_builtin_value(word: &str) -> bool {
    static VALUES: WordSet = LazyLock::new(|| {
        words(
            "x y z t u v pi clock clock_delta clock_on final_clock final_frame frame_number
            initial_clock initial_frame image_width image_height version now on off yes no true
            false input_file_name",
        )
    });
    VALUES.contains(word)
}

/// Whether a word is a reserved word that makes a value from its arguments, such as `sin`.
fn is_builtin_function(word: &str) -> bool {
    static FUNCTIONS: WordSet = LazyLock::new(|| {
        words(
            "abs acos acosh asc asin asinh atan atan2 atanh bitwise_and bitwise_or bitwise_xor ceil
            chr concat cos cosh datetime defined degrees dimension_size dimensions div exp
            file_exists floor inside int ln log max max_extent min min_extent mod pow radians rand
            seed select sin sinh sqrt str strcmp strlen strlwr strupr substr tan tanh trace val
            vaxis_rotate vcross vdot vlength vnormalize vrotate vstr vturbulence",
        )
    });
    FUNCTIONS.contains(word)
}

/// Whether a word can start a number, a vector or a string.
pub fn starts_value(word: &str) -> bool {
    !is_reserved(word) || is_builtin_value(word) || is_builtin_function(word)
}

/// Whether a word starts an object. POV-Ray counts lights as objects.
pub fn is_object(word: &str) -> bool {
    static OBJECTS: WordSet = LazyLock::new(|| {
        words(
            "bicubic_patch blob box composite cone cubic cylinder difference disc height_field
            intersection isosurface julia_fractal lathe lemon light_group light_source merge mesh
            mesh2 object ovus parametric plane poly polygon polynomial prism quadric quartic
            smooth_triangle sor sphere sphere_sweep superellipsoid text torus triangle union",
        )
    });
    OBJECTS.contains(word)
}

/// Whether a word starts a colour, or continues one.
pub fn is_colour_word(word: &str) -> bool {
    static COLOUR_WORDS: WordSet = LazyLock::new(|| {
        words(
            "color colour rgb rgbf rgbt rgbft srgb srgbf srgbt srgbft
            red green blue filter transmit alpha",
        )
    });
    COLOUR_WORDS.contains(word)
}

/// Whether a directive, named without its `#`, lasts until a matching `#end`.
pub fn is_closed_by_end(directive: &str) -> bool {
    matches!(directive, "if" | "ifdef" | "ifndef" | "while" | "for" | "switch" | "macro")
}
