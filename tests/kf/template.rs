//! Which parts of a template are replaced, and by what.

use proptest::prelude::*;

use crate::support::{Folder, seeded};

const TRACKS: &str = "FRAMES:2
ANIMATIONPOINT:Xpos:1:2:-3:4
ANIMATIONPOINT:Xpos2:1:2:7:8
ANIMATIONPOINT:$Y$:1:2:-1:0
ANIMATIONPOINT:Left-Hip:1:2:5:0
PATH:Cam:1:2:<1,-2,3>:<1,-2,9>
";

#[track_caller]
fn assert_fills(cases: &[(&str, &str)]) {
    for (template, expected) in cases {
        assert_eq!(Folder::new(TRACKS, template).load().frame(1), *expected);
    }
}

#[test]
fn whole_words_are_replaced_everywhere_but_in_includes() {
    assert_fills(&[
        ("<Xpos,Xpos2,Xpos3,aXpos,2Xpos>", "<-3,7,Xpos3,aXpos,2Xpos>"),
        ("// Xpos\r/* Xpos /* Xpos */ Xpos */", "// -3\r/* -3 /* -3 */ -3 */"),
        (r#""a\"Xpos\nXpos° Xposé""#, r#""a\"-3\n-3° Xposé""#),
        (
            r#"#include "Xpos.inc" # /**/ include "Xpos""#,
            r#"#include "Xpos.inc" # /**/ include "Xpos""#,
        ),
        ("<$Y$,a$Y$b,Left-Hip,Left-Hips>", "<-1,a(-1)b,5,Left-Hips>"),
        ("\u{feff}Xpos2", "\u{feff}7"),
    ]);
}

#[test]
fn a_negative_number_is_bare_only_where_it_cannot_subtract() {
    assert_fills(&[
        ("<1 Xpos 2> plane { y Xpos } 2-Xpos", "<1 (-3) 2> plane { y (-3) } 2-(-3)"),
        ("f(Xpos, /* */ Xpos) A = Xpos", "f(-3, /* */ -3) A = -3"),
        ("/*/ < */ Xpos // ,\n Xpos", "/*/ < */ (-3) // ,\n (-3)"),
    ]);
}

#[test]
fn dotted_names_become_plain_numbers() {
    assert_fills(&[
        (
            "Cam Cam.y Cam.blue Cam.direction Cam.direction.z Cam.gray",
            "<1,-2,3> (-2) 3 <0,0,1> 1 <1,-2,3>.gray",
        ),
        ("#declare Cam = 0; Cam Cam.y Cam.direction", "#declare Cam = <1,-2,3>; Cam Cam.y <0,0,1>"),
    ]);
}

#[test]
fn a_declaration_takes_the_value_and_the_name_stays() {
    assert_fills(&[
        ("A(Xpos) #declare Xpos = 1 + f(2); // Xpos", "A(Xpos) #declare Xpos = -3; // Xpos"),
        ("#ifndef (Xpos) # local Xpos=.5; #end", "#ifndef (Xpos) # local Xpos=-3; #end"),
        (
            "#declare Xpos = -1 sphere { 0, 1 } #declare Cam = <0, 1, 2>\nB();",
            "#declare Xpos = -3 sphere { 0, 1 } #declare Cam = <1,-2,3>\nB();",
        ),
        ("#declare Cam =\n<1, // a\r\n2,\n\n3>;\nx", "#declare Cam =\n<1,-2,3>\r\n \n\n ;\nx"),
        (
            "#declare Cam = color rgb <0,0,0>; #declare Xpos = srgb 1;",
            "#declare Cam = color rgb <1,-2,3>; #declare Xpos = srgb (-3);",
        ),
        (
            "#if (A) #declare Xpos = 1; #else #declare Xpos = 2; #end #declare Xpos = Xpos * 2;",
            "#if (A) #declare Xpos = -3; #else #declare Xpos = -3; #end #declare Xpos = Xpos * 2;",
        ),
    ]);
}

#[test]
fn a_macros_own_variables_are_not_placeholders() {
    assert_fills(&[
        (
            "#macro M(A, Xpos) #if (1) #end Xpos Xpos2 #end <Xpos>",
            "#macro M(A, Xpos) #if (1) #end Xpos 7 #end <-3>",
        ),
        (
            "#macro M() #local Xpos = 1; Xpos #end #macro N() <Xpos> #end",
            "#macro M() #local Xpos = 1; Xpos #end #macro N() <-3> #end",
        ),
    ]);
}

#[test]
fn substring_matches_plain_text_longest_first() {
    let folder = Folder::new(TRACKS, "Xpos2 aXposb Xpos23 #include \"partXpos2.inc\"");
    folder.kf("Script.kfs --substring").ok();
    assert_eq!(folder.read("out/scene_0001.pov"), "7 a-3b 73 #include \"part7.inc\"");
}

#[test]
fn zero_is_never_noise_and_small_numbers_survive() {
    let script = "FRAMES:4\nANIMATIONPOINT:A:1:4:-0.1:0.2\nEXPR:B:sin(pi) - 0\nEXPR:C:0.1 + 0.2 - 0.3\nKEYS:D:1=1e-15\nEXPR:E:-1 / 3";
    let folder = Folder::new(script, "A,B,C,D,E");
    assert_eq!(folder.load().frame(2), "0,0,0,0.000000000000001,-0.333333333333");
    folder.kf("Script.kfs --precision 3").clean();
    assert!(folder.read("out/scene_0002.pov").ends_with(",-0.333"));
}

#[test]
fn a_template_larger_than_the_buffers_comes_out_whole() {
    let filler = "// padding\n".repeat(60_000);
    let folder = Folder::new(TRACKS, format!("{filler}{}{filler}", "<Xpos>".repeat(100_000)));
    folder.kf("Script.kfs").ok();
    assert!(
        folder.read("out/scene_0002.pov") == format!("{filler}{}{filler}", "<4>".repeat(100_000))
    );
    folder.kf("Script.kfs").says("0 written, 2 unchanged");
}

#[test]
fn a_declared_colour_stays_a_colour() {
    for value in ["Red", "0.5 * Red", "red 1 green 0.5"] {
        let scene = format!("#declare Red = rgb x;\n#declare Tint = {value};\npigment {{ Tint }}");
        let frame = Folder::new("FRAMES:1\nKEYS:Tint:1=<0,1,0>", scene).load().frame(1);
        assert!(frame.contains("Tint = rgb <0,1,0>;"), "{frame}");
    }
}

#[test]
fn other_forms_that_need_a_name_keep_it_or_get_a_message() {
    let folder = Folder::new("FRAMES:1\nKEYS:X:1=7", "");
    for scene in
        ["#declare deprecated X = 1; X", "#declare optional X = 1; X", "#declare global.X = 1; X"]
    {
        assert_eq!(folder.write("scene.pov", scene).load().frame(1), scene.replace('1', "7"));
    }
    let dictionary = "dictionary { .X: X } Table.X";
    assert_eq!(
        folder.write("scene.pov", dictionary).load().frame(1),
        "dictionary { .X: 7 } Table.X"
    );
    for scene in
        ["#read (F, X)", "defined(X)", "function { sum(X, 1, 3, X) }", "#declare (X, Y) = (1, 2);"]
    {
        folder
            .write("scene.pov", scene)
            .kf("check Script.kfs --deny-warnings")
            .fails("scene.pov:1");
    }
    folder
        .write("scene.pov", "concat(\"X: \", str(X, 0, 1))")
        .kf("check Script.kfs")
        .says("to keep the word");
    folder.write("scene.pov", "X(frame - 1)").kf("check Script.kfs").fails("EXPR");
    for word in ["hdr", "exr", "bmp", "steps", "global", "ovus", "lemon"] {
        folder.write("scene.pov", word).script(&format!("FRAMES:1\nKEYS:{word}:1=1"));
        folder.kf("check Script.kfs").says("reserves the word");
    }
}

#[test]
fn a_scale_that_a_family_takes_to_zero_gets_one_warning() {
    let script = "FRAMES:3
FOR:i=0..2:KEYS:Size[i]:1=i:3=5
FOR:i=0..2:KEYS:Box[i]:1=<1,1,i>:3=<2,2,2>
KEYS:Gain:1=1";
    let folder = Folder::new(script, "");
    for (argument, expected_warnings) in [
        ("Size[K]", 1),
        ("<1, Gain * Size[K + 1], 1>", 1),
        ("Size[K] - 5", 1),
        ("Box[K]", 1),
        ("Box[K].z", 1),
        ("Box[K].x", 0),
        ("Size[K] + 1", 0),
        ("Size[K] - Size[J]", 0),
        ("Size[2]", 0),
    ] {
        folder.write("scene.pov", format!("sphere {{ 0, 1 scale {argument} }}"));
        let messages = folder.kf("check Script.kfs").ok().err;
        assert_eq!(messages.matches("`scale` is zero").count(), expected_warnings, "{argument}");
    }
}

/// The pieces, after some blanks that keep them from looking like a byte order mark.
fn joined_by(pieces: &[Vec<u8>], separator: &str) -> Vec<u8> {
    [b"    ".to_vec(), pieces.join(separator.as_bytes())].concat()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn only_the_placeholders_change_whatever_surrounds_them(
        pieces in prop::collection::vec(prop::collection::vec(prop::sample::select(b"/*\"#<>,;1ae \r\n\0\xe9\xff".to_vec()), 0..12), 1..6),
    ) {
        let mut frame = Vec::new();
        Folder::new(TRACKS, joined_by(&pieces, " Xpos2 ")).load().0.write_frame(2, &mut frame).unwrap();
        prop_assert_eq!(frame, joined_by(&pieces, " 8 "));
    }
}
