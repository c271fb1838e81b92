//! TEXT, which puts words in a scene, and ATTACH, by which one bone carries another.

use glam::DQuat;

use crate::support::{BLUE, Folder, RED, assert_near, load, turn_between, wall};

#[test]
fn a_text_holds_until_the_next_and_writes_its_values() {
    let script = r#"FRAMES:9
EXPR:P:<frame / 3, -0.001, 0>
TEXT:Label:2="Go: {{now}} // 1=2"
TEXT:Label:4="{P.x:.2} {P.y:.1} {(frame > 4 ? 1 : 0)} {P:.0}""#;
    let animation = Folder::new(script, r#"Label "[Label]" // Label"#).load();

    assert_eq!(animation.frame(1), r#""Go: {now} // 1=2" "[Go: {now} // 1=2]" // Label"#);
    assert_eq!(animation.frame(3), animation.frame(1));
    assert!(animation.frame(5).starts_with(r#""1.67 0.0 1 <2, 0, 0>""#));
}

#[test]
fn a_text_drives_a_declared_string_and_nothing_else() {
    let folder = Folder::new(
        "FRAMES:1\nTEXT:Label:1=\"=a,b\"",
        r#"#declare Label = concat("x", "y"); text { Label }"#,
    );
    assert_eq!(folder.load().frame(1), r#"#declare Label = "=a,b"; text { Label }"#);
    folder.kf("values Script.kfs Label").clean().says("1,\"'=a,b\"\n");

    folder.write("scene.pov", "#declare Label = 1;");
    folder.kf("Script.kfs").fails("other than a string");

    folder.script("FRAMES:1\nTEXT:L:1=\"a\"\nEXPR:E:L");
    folder.kf("values Script.kfs").fails("only in a template");
}

#[test]
fn set_gives_a_text_new_words_which_stay_a_string_in_the_scene() {
    let script = "FRAMES:2\nKEYS:Take:1=1:2=2\nTEXT:Label:1=\"Draft\":2=\"Take {Take}\"";
    let folder = Folder::new(script, "text { Label }");

    folder.kf(r#"Script.kfs --set 'Label="""}; {Take} = \"'"#).clean();
    assert_eq!(folder.read("out/scene_0002.pov"), r#"text { "\"}; {Take} = \\" }"#);
}

#[test]
fn set_gives_new_words_to_a_string_that_only_the_scene_declares() {
    let folder = Folder::new("FRAMES:1", r#"#declare Name = "old"; text { Name }"#);
    folder.kf(r#"Script.kfs --set 'Name="new"'"#).clean();
    assert_eq!(folder.read("out/scene_0001.pov"), r#"#declare Name = "new"; text { Name }"#);
}

#[test]
fn set_does_not_mix_texts_and_numbers() {
    let script = "FRAMES:1\nKEYS:Take:1=1\nMARK:go:1\nTEXT:Label:1=\"Draft\"";
    let folder = Folder::new(script, "Label Take #declare Size = 1;");

    folder.kf("Script.kfs --set Label=2").fails("put its words in double quotes");
    folder.kf(r#"Script.kfs --set 'Take="two"'"#).fails("it is a number, not a text");
    folder.kf(r#"Script.kfs --set 'go="two"'"#).fails("it is a number, not a text");
    assert_eq!(folder.kf(r#"Script.kfs --set 'Size="two"'"#).code, Some(1));
}

#[test]
#[ignore = "needs povray"]
fn povray_reads_any_text_back_as_it_was() {
    let text = format!("\"); #error \"x\\n \\ */ é € {} \\", "long\\".repeat(80));
    let scene = "#version 3.7; global_settings { assumed_gamma 1 charset utf8 } #declare S = Label;
#for (K, 1, strlen(S)) #debug concat(\"=\", str(asc(substr(S, K, 1)), 0, 0), \"\\n\") #end";
    let script = format!("FRAMES:1\nTEXT:Label:1=\"{}\"", text.replace('"', "\"\""));
    let folder = Folder::new(&script, scene);
    folder.kf("Script.kfs").clean();

    let codes: Vec<f64> = text.chars().map(|character| f64::from(u32::from(character))).collect();
    assert_eq!(folder.povray_says("out/scene_0001.pov").concat(), codes);
}

#[test]
#[ignore = "needs povray"]
fn a_file_that_a_text_names_is_watched() {
    let folder =
        Folder::new("FRAMES:2\nTEXT:Part:1=\"a.inc\":2=\"b.inc\"", wall("#include Part", "rgb C"));
    folder.write("a.inc", "#declare C = x;");
    folder.write("b.inc", "#declare C = x;");
    folder.kf("render Script.kfs --size 2x2").clean();

    folder.write("b.inc", "#declare C = z;");
    folder.kf("render Script.kfs --size 2x2").clean().says("1 rendered");
    assert_eq!([folder.colour(1), folder.colour(2)], [RED, BLUE]);
}

const ARM: &str = "FRAMES:30
BONE:Hand:length=2
ANIMATIONPOINT:Hand.angle:1:19:-90:90
BONE:Other:head=<0,5,0>:length=1
EXPR:Other.translate:z * frame
BONE:Table:head=<1,0,0>:scale=2
BONE:Cup:parent=Table:head=<1,0,0>:length=1
BONE:Lid:parent=Cup
";

#[test]
fn a_prop_keeps_its_offset_and_stays_where_it_is_let_go() {
    let animation = load(&format!("{ARM}ATTACH:Cup:to=Hand:from=10:until=16"));
    let sixty = DQuat::from_rotation_z(60f64.to_radians());
    assert_near(animation.point("Cup.head", 5), [3.0, 0.0, 0.0], 1e-12);
    assert_near(animation.point("Cup.head", 13), [1.5 * 3f64.sqrt(), 1.5, 0.0], 1e-12);
    assert_near(animation.point("Lid.head", 30), [2.5, 2.5 * 3f64.sqrt(), 0.0], 1e-12);
    assert!(turn_between(animation.quat("Cup.world", 30), sixty) < 1e-6);
}

#[test]
fn a_prop_that_snaps_jumps_to_the_tail_of_its_carrier() {
    let animation = load(&format!("{ARM}ATTACH:Cup:to=Hand:from=10:snap"));
    assert_near(animation.point("Cup.head", 19), [0.0, 2.0, 0.0], 1e-12);
}

#[test]
fn a_prop_passes_from_hand_to_hand_with_no_jump() {
    let animation =
        load(&format!("{ARM}ATTACH:Cup:to=Other:from=19:until=25\nATTACH:Cup:to=Hand:from=10"));
    for time in [10.0, 19.0, 25.0] {
        assert_near(
            animation.point("Cup.tail", time - 1e-7),
            animation.point("Cup.tail", time + 1e-7),
            1e-5,
        );
    }
    assert_near(animation.point("Cup.head", 30), [0.0, 3.0, 6.0], 1e-12);
}

#[test]
fn a_hand_may_aim_at_where_the_prop_lay() {
    let rig = "FRAMES:30
BONE:Upper:length=2
BONE:Fore:parent=Upper:length=2
BONE:Cup:head=<3,0,0>
KEYS:Lift:10=0:15=1:20=1:25=2
ATTACH:Cup:to=Fore:from=5:until=16
";
    let again = "ATTACH:Cup:to=Fore:from=20
IK:Fore:target=(frame < 18 ? Cup.head(1) + y * Lift : Cup.head(16) + y * (Lift - 1))";
    let animation = load(&format!("{rig}{again}"));
    assert_near(animation.point("Cup.head", 17), [3.0, 1.0, 0.0], 1e-6);
    assert_near(animation.point("Cup.head", 30), [3.0, 2.0, 0.0], 1e-6);

    for (lines, message) in [
        ("IK:Fore:target=Cup.head", "at a fixed time"),
        ("IK:Fore:target=Cup.head(12) + y * Lift", "this very value"),
        ("ATTACH:Cup:to=Upper:from=9", "two bones carry"),
        ("ATTACH:Cup:to=Upper:from=22:until=21", "lets go at frame 21"),
        ("ATTACH:Upper:to=Fore", "depend on each other"),
    ] {
        Folder::new(&format!("{rig}{lines}"), "").kf("values Script.kfs").fails(message);
    }
}

#[test]
fn a_carrier_may_look_ahead_at_a_prop_that_is_carried_later() {
    let animation = load(
        "FRAMES:12
BONE:Hand:head=y
BONE:Cup:head=x*5
ATTACH:Cup:to=Hand:from=5
BONE:Tray
EXPR:Tray.translate:Cup.head(frame + 5)
BONE:Ball:head=<9,9,9>
ATTACH:Ball:to=Tray:from=2",
    );
    for frame in 1..=12 {
        assert_near(animation.point("Ball.head", frame), [9.0; 3], 1e-9);
    }
}
