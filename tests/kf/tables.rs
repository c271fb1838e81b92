//! `kf values`, `kf plot`, `--fps` and `--set`.

use crate::support::Folder;

const SCRIPT: &str =
    "FRAMES:4\nFPS:2\nANIMATIONPOINT:Height:1:4:0:3\nEXPR:Cam:<Height * 2, frame, clock>\n";

#[test]
fn values_print_a_row_a_frame() {
    let folder = Folder::new(SCRIPT, "");
    assert_eq!(
        folder.kf("values Script.kfs --frames 1,4").clean().out,
        "frame,Height,Cam.x,Cam.y,Cam.z\n1,0,0,1,0\n4,3,6,4,1\n"
    );
    let json: serde_json::Value =
        serde_json::from_str(&folder.kf("values Script.kfs Cam.x --format json").clean().out)
            .unwrap();
    assert_eq!(json[3], serde_json::json!({ "frame": 4, "Cam.x": 6 }));
    folder.kf("values Script.kfs Hieght").fails("did you mean `Height`?");
}

#[test]
fn fps_resamples_and_set_replaces() {
    let folder = Folder::new(SCRIPT, "Cam");
    let halves = folder.kf("values Script.kfs Cam.y --fps 4").clean().out;
    assert_eq!(halves, "frame,Cam.y\n1,1\n2,1.5\n3,2\n4,2.5\n5,3\n6,3.5\n7,4\n8,4.5\n");
    folder.kf("Script.kfs --set Height=-5").clean();
    assert_eq!(folder.read("out/scene_0004.pov"), "<-10,4,1>");
    folder.kf("Script.kfs --set 'Cam=<7,8,9>'").clean();
    assert_eq!(folder.read("out/scene_0004.pov"), "<7,8,9>");
    folder.kf("Script.kfs --set Cam=1").fails("it is a vector of 3 parts, not a number");
    folder.kf("Script.kfs --set cam=1").fails("did you mean `Cam`?");
    folder
        .script("FRAMES:1\nBONE:Cam:length=2")
        .kf("values Script.kfs Cam.tail --set Cam.angle=90")
        .says("1,0,2,0");
}

#[test]
fn odd_names_stay_text_in_tables_and_plots() {
    let folder = Folder::new("FRAMES:1\nANIMATIONPOINT:=a,\"<b>&:1:2:1:2", "");
    assert_eq!(folder.kf("values Script.kfs").out, "frame,\"'=a,\"\"<b>&\"\n1,1\n");
    folder.kf("values Script.kfs --format json").says(r#""=a,\"<b>&":1"#);
    folder.kf("plot Script.kfs").says(">=a,\"&lt;b&gt;&amp;</text>");
}

#[test]
fn a_plot_has_panels_keys_and_a_legend_and_stays_small() {
    let folder = Folder::new(SCRIPT, "");
    folder.kf("plot Script.kfs -o curves.svg").clean();
    let svg = folder.read("curves.svg");
    assert_eq!(
        [
            svg.matches("class=\"title\"").count(),
            svg.matches("<circle").count(),
            svg.matches(">z<").count()
        ],
        [2, 2, 1]
    );

    let tracks: String = (0..30)
        .map(|n| format!("EXPR:T{n}:noise(frame / 9, {n}) + (frame = 54321) * 50\n"))
        .collect();
    let svg = folder.script(&format!("FRAMES:100000\n{tracks}")).kf("plot Script.kfs").clean().out;
    assert!(svg.len() < 500_000, "{} bytes", svg.len());
    assert_eq!(svg.matches(">40</text>").count(), 30, "a one-frame spike should set each scale");
}

#[test]
fn a_number_in_brackets_is_no_unit() {
    let folder = Folder::new("DATA:V:t.csv:value=a", "V");
    folder.write("t.csv", "day,a\nMon,(5)\nTue,2\nWed,4\n");
    folder.kf("values Script.kfs").ok().says("this line below the header is left out");
}
