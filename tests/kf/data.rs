//! DATA, which makes tracks from tables.

use crate::support::{Folder, as_saved};

fn with_table(options: &str, table: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new(&format!("FPS:2\nDATA:D:table.csv:{options}"), "");
    folder.write("table.csv", table);
    folder
}

fn values(options: &str, table: &str) -> Vec<f64> {
    with_table(options, table).load().series("D")
}

#[test]
fn rows_play_by_seconds_by_frames_or_one_by_one() {
    let table = "t,v\n10,0\n11,4\n13,0\n";
    assert_eq!(values("time=t:value=v", table), [0.0, 2.0, 4.0, 3.0, 2.0, 1.0, 0.0]);
    assert_eq!(values("time=1:value=2:hold", table), [0.0, 0.0, 4.0, 4.0, 4.0, 4.0, 0.0]);
    assert_eq!(values("time=T:value=V:speed=2:start=1s", table), [0.0, 0.0, 0.0, 4.0, 2.0, 0.0]);
    assert_eq!(values("frame=t:value=v", table)[9..], [0.0, 4.0, 2.0, 0.0]);
    assert_eq!(
        values("value=v\nFRAMES:6\nLOOP:D:pingpong", "v\n1\n2\n4"),
        [1.0, 2.0, 4.0, 2.0, 1.0, 2.0]
    );
    assert_eq!(with_table("value=v\nEXPR:E:m\nMARK:m:end-1", table).load().number("E", 1), 2.0);
    // A cubic through a parabola's points is that parabola.
    assert_eq!(values("time=1:value=2:smooth", "1,1\n2,4\n3,9\n4,16")[3], 6.25);
}

#[test]
fn every_way_to_save_a_table_gives_the_same_values() {
    let plain = "t,x,y\n0,1.5,-2\n1,2.25,4\n2,1000.5,8\n";
    let expected = "frame,D.x,D.y\n1,1.5,-2\n2,1.875,1\n3,2.25,4\n4,501.375,6\n5,1000.5,8\n";
    let variants = [
        "t;x;y\n0;1,5;-2\n1;2,25;4\n2;1.000,5;8\n",
        "sep=;\nT;X;Y;\n0;1,5;\u{2212}2;\n1;2,25;4;\n2;1000,5;8;\n",
        "t\tx\ty\n0\t1,5\t-2\n1\t2,25\t4\n2\t1000,5\t8\n",
        "# t   x   y\n  0  1.5  -2\n  1  2.25e0\t4\n  2  1000.5  +8 \n",
        "t | x | y\n0 | 1.5 | -2\n1 | 2.25 | 4\n2 | 1000.5 | 8",
        "\"t\",\"x\",\"y\"\n\"0\",\"1,5\",\"-2\"\n\"1\",\"2,25\",\"4\"\n\"2\",\"1000,5\",\"8\"\n",
        "Run 5 of 2024,,\nRate,100,\n,,\nt,x,y\ns,m,m\n0,1.5,-2\n,,\n# again\n1,2.25,4\n\n2,\"1,000.5\",8\n",
        "note,y,x,t\n\"a, \"\"b\"\"\nc\",8,1000.5,2\nd,-2,1.5,0\n,4,2.25,1\ne,4,2.25,1\n",
        "t,x,y\n2024-02-29T23:59:59Z,1.5,-2\n2024-03-01 01:00:00+01:00,2.25,4\n2024-03-01T00:00:01.0,1000.5,8\n",
        "t,x,y\n11:59:59 AM,1.5,-2\n12:00:00 PM,2.25,4\n12:00:01,1000.5,8\n",
        "t,x,y\n1700000000.1,1.5,-2\n1700000001.1,2.25,4\n1700000002.1,1000.5,8\n",
    ];
    for (name, table) in as_saved(plain).into_iter().chain(variants.map(|text| (text, text.into())))
    {
        let printed = with_table("time=t:value=<x,y>", table).kf("values Script.kfs").clean().out;
        assert_eq!(printed, expected, "{name}");
    }
    assert_eq!(values("value=\"Höhe: m\"", "Höhe: m\n1,5\n2,75\n"), [1.5, 2.75]);
}

#[test]
fn gaps_are_bridged_with_one_warning() {
    let run = with_table("value=<a,b>", "a,b\n0,\nNaN,2\n4,#N/A\n6,6")
        .kf("values Script.kfs")
        .ok()
        .says("1,0,2\n2,2,2\n3,4,4\n4,6,6");
    assert_eq!(run.says("lacks 3 values").err.matches("warning").count(), 1);
}

#[test]
fn nan_is_bridged_however_a_c_library_prints_it() {
    for nan in ["-1.#IND", "1.#QNAN", "-nan(ind)"] {
        let animation = with_table("value=v", format!("t,v\n0,0\n1,{nan}\n2,4\n")).load();
        assert_eq!(animation.series("D"), [0.0, 2.0, 4.0], "{nan}");
        assert!(animation.warns("lacks 1 value"), "{nan}");
    }
}

#[test]
fn empty_readings_at_the_start_keep_their_time() {
    assert_eq!(values("value=x", "x,y\nNaN,NaN\nNaN,NaN\n1,1\n2,2"), [1.0, 1.0, 1.0, 2.0]);
}

#[test]
fn the_long_form_becomes_a_family() {
    let folder = with_table(
        "time=time:value=x:by=id\nFRAMES:5\nLOOP:D:offset",
        "time,id,x\n0,moon,1\n0,earth,10\n1,earth,20\n1,moon,3\n",
    );
    assert_eq!(
        [folder.load().series("D[0]"), folder.load().series("D[1]")],
        [[1.0, 2.0, 3.0, 4.0, 5.0], [10.0, 15.0, 20.0, 25.0, 30.0]]
    );
    folder
        .kf("inspect table.csv")
        .clean()
        .says("4 rows")
        .says("DATA:Probe:table.csv:time=time:value=x:by=id");
}

#[test]
fn inspect_goes_by_what_a_file_is_and_not_by_how_it_starts() {
    with_table("value=1", "5\n1\n4\n").kf("inspect table.csv").clean().says("3 rows");
    let cut_recording = crate::bvh::SWING.replace("MOTION", "");
    with_table("value=1", cut_recording).kf("inspect table.csv").fails("expected ROOT or MOTION");
}

#[test]
fn what_kf_values_prints_reads_back() {
    let folder = Folder::new("FRAMES:9\nPATH:Cam:1:9:x:y:-3*z\nANIMATIONPOINT:-a,b:1:9:0:1", "");
    let printed = folder.kf("values Script.kfs --frames 3-9").clean().out;
    let read = with_table(
        "frame=frame:value=\"-a,b\"\nDATA:Cam:table.csv:frame=frame:value=Cam",
        &printed,
    );
    assert_eq!(
        read.kf("values Script.kfs Cam D --frames 3-9").clean().out,
        printed.replace("\"'-a,b\"", "D")
    );
}

#[test]
fn the_row_numbers_that_r_writes_shift_no_column() {
    for separator in [" ", "\t", ",", ";"] {
        let table = "\"t\" \"v\"\n\"1\" 0 10\n\"2\" 1 20\n".replace(' ', separator);
        let values =
            with_table("frame=t:value=v", &table).kf("values Script.kfs --frames 1").clean().out;
        assert!(values.ends_with("\n1,20\n"), "{table}: {values}");
    }
}

#[test]
fn what_is_ambiguous_is_an_error_at_its_row() {
    for (table, place, cause) in [
        ("t,v\n0,1\n1,oops\n2,3", "csv:3:3", "expected a number"),
        ("t,v\nabout 0,1\n1,2\n2,3", "csv:2:1", "expected a number"),
        ("t,v\n0,1\n1,inf", "csv:3:3", "finite"),
        ("t,v\n0,1\n1,2\n0,3", "csv:4:1", "`by=`"),
        ("t,v\n0,1,5\n1,2,5", "csv:2:5", "decimal comma"),
        ("t\tv\n0\t1,234\n1\t2", "csv:2:3", "decimals or thousands"),
        ("t;v\n0;1.234\n1;2,5", "csv:3:3", "commas and points"),
        ("t,v\n01/02/2024,1\n01/03/2024,2", "csv:2:1", "either way round"),
        ("t,v\n23:59:59,1\n00:00:01,2", "csv:3:1", "next day"),
        ("t,v\n5,1\n00:00:09,2", "csv:3:1", "mixes"),
        ("t v w\n0 1 2\n1 2\n2 2 2", "csv:3:1", "short"),
        ("t v\n1 0 10\n2 1 20", "Script.kfs:3", "longer than the header"),
        ("t,v\n0,1\n1,\"1\" 500", "csv:3:", "expected a number"),
        ("t,v,v\n0,1,2", "Script.kfs:3", "both called"),
        ("t,w\n0,1", "Script.kfs:3", "its columns are `t`, `w`"),
        ("0,1", "Script.kfs:3", "no header"),
        ("", "csv:1", "no rows"),
    ] {
        with_table("time=t:value=v", table).kf("values Script.kfs").fails(place).says(cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn a_table_is_opened_once_however_many_lines_name_it() {
    let folder = with_table("value=1\nFOR:i=1..3:DATA:C[i]:./table.csv:value=i", "1,2,3\n4,5,6");
    folder
        .run(
            "strace",
            &format!("-f -e trace=openat -o trace {} values Script.kfs", crate::support::KF),
        )
        .says("2,4,4,5,6");
    assert_eq!(folder.read("trace").matches("table.csv").count(), 1);
}

#[test]
fn a_mark_that_may_part_thousands_is_settled_by_an_option() {
    let german = "t;v\n1;950\n2;1.050\n3;1.200\n";
    with_table("value=v", german).kf("values Script.kfs").fails("csv:3:3").says("`decimal=comma`");
    assert_eq!(values("value=v:decimal=comma", german), [950.0, 1050.0, 1200.0]);
    assert_eq!(values("value=v:decimal=point", german), [950.0, 1.05, 1.2]);
    assert_eq!(values("value=v:decimal=comma", "t;v\n1;1.234\n2;2,5"), [1234.0, 2.5]);

    let american = "v\n950\n\"1,050\"\n";
    with_table("value=v", american).kf("values Script.kfs").fails("`decimal=point`");
    assert_eq!(values("value=v:decimal=point", american), [950.0, 1050.0]);
    with_table("value=v:decimal=comma", "v\n1.5").kf("values Script.kfs").fails("`decimal=`");

    for doubtful in ["t;v\n1;1.125\n2;2.250", "t\tv\n1\t950\n2\t1.050"] {
        assert!(with_table("value=v", doubtful).load().warns("could mark thousands"), "{doubtful}");
    }
    for plain in ["t;v\n1;0.125\n2;2.250", "t v\n1 1.125\n2 2.250", "t,v\n1,0\n2,1.050"] {
        with_table("value=v", plain).kf("values Script.kfs").clean();
    }
}

#[test]
fn lines_that_name_one_table_may_read_it_differently() {
    let options = "value=v:decimal=comma\nDATA:E:table.csv:value=v:decimal=point";
    let animation = with_table(options, "t;v\n1;1.050").load();
    assert_eq!([animation.number("D", 1), animation.number("E", 1)], [1050.0, 1.05]);
}

#[test]
fn dates_that_could_be_misread_are_settled_by_an_option() {
    let daily = "time=t:value=v:speed=2 * 86400";
    let compact = "t,v\n20240130,0\n20240131,10\n20240202,30\n";
    with_table(daily, compact).kf("values Script.kfs").fails("csv:2:1").says("`dates=ymd`");
    assert_eq!(values(&format!("{daily}:dates=ymd"), compact), [0.0, 10.0, 20.0, 30.0]);
    assert_eq!(values("time=t:value=v:speed=2:dates=none", compact).len(), 73);
    assert!(with_table(daily, "t,v\n20240130,0\n20240131,1").load().warns("look like dates"));

    let local = "t,v\n01/02/2024,0\n02/02/2024,10\n";
    with_table(daily, local).kf("values Script.kfs").fails("`dates=dmy`");
    assert_eq!(values(&format!("{daily}:dates=dmy"), local).len(), 2);
    assert_eq!(values(&format!("{daily}:dates=mdy"), local).len(), 32);
}

#[test]
fn rows_without_values_keep_their_frames_however_they_are_written() {
    for table in [
        "x,y\n,\n10,1\n,\n30,3\nNA,\n",
        "x\n\"\"\n10\n\"\"\n30\nNA\n",
        "x\ty\n\t\n10\t1\n\t\n30\t3\nNA\t\n",
        "# x y\nnan nan\n10 1\nnan nan\n30 3\nnan nan\n",
        "id,x\na,NaN\nb,10\nc,\nd,30\ne,<NA>\n",
    ] {
        let animation = with_table("value=x", table).load();
        assert_eq!(animation.series("D"), [10.0, 10.0, 20.0, 30.0, 30.0], "{table}");
        assert!(animation.warns("lacks 3 values"), "{table}");
        with_table("value=x", table).kf("inspect table.csv").says("5 rows");
    }
    let spaced = "x,y\n1,1\n,\n2,2\n";
    assert!(with_table("value=x", spaced).load().warns("`empty=skip`"));
    assert_eq!(values("value=x:empty=skip", spaced), [1.0, 2.0]);
}

#[test]
fn a_blank_line_in_one_column_could_be_a_cell() {
    let table = "x\n0\n\n20\n30\n\n# the end\n";
    with_table("value=x", table).kf("values Script.kfs").fails("csv:3:1").says("`empty=gap`");
    assert_eq!(values("value=x:empty=gap", table), [0.0, 10.0, 20.0, 30.0]);
    assert_eq!(values("value=x:empty=skip", table), [0.0, 20.0, 30.0]);
    for (name, saved) in as_saved("x\n0\n20\n30\n") {
        let printed = with_table("value=x", saved).kf("values Script.kfs").clean().out;
        assert_eq!(printed, "frame,D\n1,0\n2,20\n3,30\n", "{name}");
    }
}

#[test]
fn a_row_that_starts_like_a_comment_is_not_lost() {
    assert_eq!(values("value=v", "r,v\n#REF!,1\n0.5,2\n#DIV/0!,3\n1,4"), [1.0, 2.0, 3.0, 4.0]);

    let labelled = "run,v\n#7,1\nlast,2\n";
    with_table("value=v", labelled)
        .kf("values Script.kfs")
        .fails("csv:2:1")
        .says("`comments=none`");
    assert_eq!(values("value=v:comments=none", labelled), [1.0, 2.0]);
    assert_eq!(values("value=v:comments=skip", labelled), [2.0]);
    assert_eq!(values("value=v:comments=none", "tint,v\n#f00,1\n#0f0,2"), [1.0, 2.0]);

    let disabled = "t,v\n0,1\n# 1,9\n2,3\n";
    assert!(with_table("value=v", disabled).load().warns("1 row commented out"));
    with_table("value=v:comments=skip", disabled).kf("values Script.kfs").clean();
}

#[test]
fn ditto_marks_that_swallow_a_row_draw_a_warning() {
    assert!(with_table("value=v", "id,v\na,1\n\",2\n\",3\nb,4").load().warns("a quote joins"));
}

#[test]
fn the_header_and_the_separator_may_be_stated() {
    assert_eq!(values("value=v:header=3..4", "7,7\n\nt,v\n0,0\n1,5\n2,6"), [5.0, 6.0]);
    assert_eq!(values("value=\"2020\":header=1", "2020,2021\n1,2\n3,4"), [1.0, 3.0]);
    assert_eq!(values("value=2:header=none", "sep=|\n1,5|2\n3|4"), [2.0, 4.0]);
    assert_eq!(values("value=1:separator=semicolon", "1,5\n2,5"), [1.5, 2.5]);
    with_table("value=1:header=none", "x\n1").kf("values Script.kfs").fails("expected a number");
    with_table("value=1:header=9", "x\n1").kf("values Script.kfs").fails("`header=`");
    with_table("value=1:header=0", "x\n1").kf("values Script.kfs").fails("from 1");
}

#[test]
fn a_header_of_numbers_is_not_played_in_silence() {
    let indexed = with_table("value=2", ",0,1\n0,5.5,1.25\n1,6.5,2.25\n");
    assert_eq!(indexed.kf("values Script.kfs").clean().out, "frame,D\n1,5.5\n2,6.5\n");

    let array = "0,1,2\n5.5,1.0,2.0\n6.5,2.5,3.0\n";
    with_table("value=1", array).kf("values Script.kfs").fails("csv:1:1").says("`header=1`");
    with_table("value=1", "0,1\n5.5,1.25\n6.5,2.25").kf("values Script.kfs").fails("`header=1`");
    assert_eq!(values("value=1:header=1", array), [5.5, 6.5]);
    assert_eq!(values("value=1:header=none", array), [0.0, 5.5, 6.5]);

    for doubtful in
        ["0\n5.5\n6.5", "0 1\n0.1 0.99\n0.2 0.98", "0,1,2\n7,7,7\n9,9,9", "2020,2021\n5,9\n6,8"]
    {
        assert!(with_table("value=1", doubtful).load().warns("could be a header"), "{doubtful}");
    }
    for plain in ["0\n0.5\n1", "0,1\n1,5\n2,9", "0,1,2\n1,2,3\n2,3,4"] {
        with_table("value=1", plain).kf("values Script.kfs").clean();
    }
}

#[test]
fn only_units_pass_in_silence_between_the_header_and_the_data() {
    with_table("value=v", "t,v\n[d],[furlong]\n0,1").kf("values Script.kfs").clean();
    for table in ["t,v\nwarming,up\n0,1", "t,v\n-,-\n0,1", "v\nerror\n1", "# t v\noops 5\n0 1\n1 1"]
    {
        with_table("value=v", table)
            .kf("values Script.kfs")
            .ok()
            .says("csv:2:1")
            .says("`header=1..2`");
    }
    assert!(with_table("value=1", "v\nerror\n1").load().warns("below the header"));
    assert!(with_table("value=2", "oops,5\n0,1\n1,1").load().warns("could be a row"));
}

#[test]
fn empty_rows_at_the_end_lengthen_the_data_only_if_asked() {
    let padded = "x,y\n1,1\n2,2\n,\n,\n";
    let animation = with_table("value=x", padded).load();
    assert_eq!(animation.series("D"), [1.0, 2.0]);
    assert!(animation.warns("the last 2 empty rows"));
    assert_eq!(values("value=x:empty=gap", padded), [1.0, 2.0, 2.0, 2.0]);
    with_table("value=x:empty=skip", padded).kf("values Script.kfs").clean();
}
