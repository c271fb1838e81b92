//! What kf does, and never does, to the output folder.

use std::fs;

use crate::support::{Folder, Run};

fn sliding(frames: u32) -> String {
    format!("FRAMES:{frames}\nANIMATIONPOINT:A:1:100001:0:100000\n")
}

fn numbers(folder: &Folder) -> Vec<u32> {
    folder.list("out", ".pov").iter().map(|name| name[6..name.len() - 4].parse().unwrap()).collect()
}

#[test]
fn unchanged_frames_are_not_touched() {
    let folder = Folder::new("FRAMES:3\nKEYS:A:1=0:2=1:3=2", "A");
    folder.kf("Script.kfs").clean();
    for name in folder.list("out", ".pov") {
        fs::File::options()
            .write(true)
            .open(folder.path("out").join(name))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
    }
    folder.write("out/scene_0001.pov", "0 and more");
    folder.script("FRAMES:3\nKEYS:A:1=0:2=1:3=5").kf("Script.kfs").says("2 written, 1 unchanged");
    assert_eq!(
        fs::metadata(folder.path("out/scene_0002.pov")).unwrap().modified().unwrap(),
        std::time::UNIX_EPOCH
    );
    assert_eq!(folder.read("out/scene_0001.pov"), "0");
}

#[test]
fn shrinking_removes_only_this_scripts_unedited_frames() {
    let folder = Folder::new(&sliding(6), "A");
    folder.write("Second.kfs", "SOURCE:scene.pov\nFILENUMBER:6\nFRAMES:2\nKEYS:A:1=5");
    folder.kf("Script.kfs --shard 1/2").clean();
    folder.kf("Script.kfs --shard 2/2").clean();
    folder.kf("Second.kfs").says("1 written, 1 unchanged");
    folder.write("out/scene_0004.pov", "edited").write("out/scene_0009.pov", "mine");
    folder.kf("Script.kfs --frames 1").clean();
    folder.script(&sliding(2)).kf("Script.kfs").says("2 surplus removed");
    assert_eq!(numbers(&folder), [1, 2, 4, 6, 7, 9]);
}

#[test]
fn a_new_file_number_adds_a_shot_and_a_new_width_replaces_one() {
    let folder = Folder::new("FRAMES:2", "");
    folder.kf("Script.kfs").clean();
    folder.script("FILENUMBER:9999\nFRAMES:2").kf("Script.kfs").clean();
    folder.script("FILENUMBER:9999\nFRAMES:1").kf("Script.kfs").clean();
    assert_eq!(folder.list("out", ".pov"), ["scene_0001.pov", "scene_0002.pov", "scene_9999.pov"]);
}

#[test]
fn state_stored_in_format_1_still_opens() {
    let folder = Folder::new(&sliding(1), "A");
    folder.write("out/scene_0002.pov", "1");
    folder.write(
        "out/.kf/frames/5679b0d46465d7c2-00000000-stored",
        "kf frames 1\n0002 d5ece997bd108a6694a1fbd37802a476\n",
    );
    folder.kf("Script.kfs").says("1 surplus removed");
}

#[test]
fn damaged_state_loses_nothing_and_is_rebuilt() {
    let folder = Folder::new(&sliding(3), "A");
    folder.kf("Script.kfs").clean();
    let name = format!("out/.kf/frames/{}", folder.list("out/.kf/frames", "")[0]);
    let (log, third) = (folder.read(&name), folder.bytes("out/scene_0003.pov"));
    let third_entry = log.find("\n0003 ").unwrap() + 1;
    let third_entry_end = third_entry + log[third_entry..].find('\n').unwrap();
    let shrink_with = |log: &[u8]| {
        fs::remove_dir_all(folder.path("out/.kf/frames")).unwrap();
        folder.write(&name, log).write("out/scene_0003.pov", &third).kf("Script.kfs").clean();
        numbers(&folder)
    };
    folder.script(&sliding(2));
    assert_eq!(shrink_with(log.as_bytes()), [1, 2]);
    // The frame is as kf wrote it, so only the lack of proof keeps it.
    for length in (0..third_entry_end).step_by(5) {
        assert_eq!(shrink_with(&[&log.as_bytes()[..length], b"\xff\0"].concat()), [1, 2, 3]);
    }
    fs::remove_dir_all(folder.path("out/.kf")).unwrap();
    folder.write("out/.kf", "junk").kf("Script.kfs").clean();
    folder.script(&sliding(1)).kf("Script.kfs").clean();
    assert_eq!(numbers(&folder), [1, 3]);
}

#[test]
fn inputs_are_never_overwritten() {
    let folder = Folder::new("FRAMES:2", "#include \"a.inc\"");
    folder.write("a.inc", "#include \"scene_0002.pov\"").write("scene_0002.pov", "precious");
    folder.kf(".").fails("would overwrite");
    assert_eq!(folder.list("", ".pov"), ["scene.pov", "scene_0002.pov"]);
    folder.write("1.kfs", "SOURCE:2.pov\nFRAMES:2").write("2.pov", "precious");
    folder.kf("1.kfs . --name '#.kfs'").fails("would overwrite");
    folder.kf("1.kfs . --name '#.pov'").fails("would overwrite");
    assert_eq!([folder.read("2.pov"), folder.read("scene_0002.pov")], ["precious"; 2]);
}

#[test]
fn jobs_frames_and_shards_at_once_give_the_same_bytes() {
    let script = "FRAMES:150\nBONE:A:length=1\nBONE:B:parent=A:length=1\nIK:B:target=<noise(time, 1), 1, sin(time)>\nEXPR:Lag:B.tail(frame - 3)";
    let folder = Folder::new(script, "B.world Lag");
    folder.kf("Script.kfs one --jobs 1").clean();
    let shards =
        [1, 2, 3].map(|shard| folder.start(&format!("Script.kfs out --shard {shard}/3 --jobs 4")));
    shards.into_iter().for_each(|shard| drop(Run::finish(shard).clean().says("50 written")));
    folder.kf("Script.kfs some --frames 140,7-8").clean();
    assert_eq!(folder.list("some", ".pov").len(), 3);
    for (other, name) in ["out", "some"]
        .iter()
        .flat_map(|it| folder.list(it, ".pov").into_iter().map(move |name| (it, name)))
    {
        assert_eq!(folder.read(&format!("{other}/{name}")), folder.read(&format!("one/{name}")));
    }
    folder.kf("Script.kfs --frames 151").fails("there is no frame 151");
}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::support::{KF, signal, wait_until};

    #[test]
    fn frames_get_ordinary_permissions() {
        let folder = Folder::new("FRAMES:1", "");
        folder.run("sh", &format!("-c 'umask 027; exec \"$0\" Script.kfs' '{KF}'")).clean();
        let permissions = fs::metadata(folder.path("out/scene_0001.pov")).unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, 0o640);
    }

    #[test]
    fn an_interrupt_or_a_kill_leaves_only_whole_frames() {
        for (name, code) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
            let folder = Folder::new(&sliding(1_000_000), "A end");
            let child = folder.start("Script.kfs");
            wait_until(|| folder.path("out/scene_0000070.pov").exists());
            signal(child.id(), name);
            assert_eq!(Run::finish(child).code, code);
            for number in numbers(&folder) {
                assert_eq!(
                    folder.read(&format!("out/scene_{number:07}.pov")),
                    format!("{} end", number - 1)
                );
            }
            folder.kf("Script.kfs --frames 1").clean();
            assert_eq!(folder.list("out/.kf/tmp", ""), [""; 0]);
        }
    }

    #[test]
    fn a_write_that_fails_midway_leaves_the_old_frame() {
        let folder = Folder::new("FRAMES:1", "old");
        folder.kf("Script.kfs").clean();
        folder.write("scene.pov", "new ".repeat(100_000));
        let limited = format!("-c 'trap \"\" XFSZ; ulimit -f 20; exec \"$0\" Script.kfs' '{KF}'");
        folder.run("sh", &limited).fails("cannot write out/scene_0001.pov");
        assert_eq!(folder.read("out/scene_0001.pov"), "old");
    }

    #[test]
    fn a_closed_pipe_is_no_failure() {
        let folder = Folder::new(&sliding(100_000), "A");
        for arguments in
            ["values Script.kfs", "completions bash", "man", "eases", "check Script.kfs"]
        {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            Run::finish(folder.command(KF, arguments).stdout(writer).spawn().unwrap()).clean();
        }
    }
}

#[test]
fn a_side_file_goes_when_the_last_frame_that_includes_it_does() {
    let script = "FRAMES:8\nCONST:Gain:1\nEXPR:Glow:Gain * 100 + frame\nEXPR:Size:Gain";
    let folder = Folder::new(script, "#include \"glow.inc\"\n#include \"size.inc\"");
    folder.write("glow.inc", "#declare Glow = 1;").write("size.inc", "#declare Size = 1;");
    let choices = ["1-2", "1-5", "4-8", "5", "2-3,7", "1-8 --shard 1/2", "1-3", "1-8"];
    for (gain, choice) in choices.into_iter().enumerate() {
        folder.kf(&format!("Script.kfs --set Gain={gain} --frames {choice}")).ok();

        let frames = folder.list("out", ".pov");
        let text: String = frames.iter().map(|name| folder.read(&format!("out/{name}"))).collect();
        let after_folder = text.split("kf-parts/").skip(1);
        let mut included: Vec<&str> =
            after_folder.filter_map(|rest| rest.split('"').next()).collect();
        included.sort();
        included.dedup();
        assert!(included.len() > frames.len());
        assert_eq!(folder.list("out/kf-parts", ""), included, "--frames {choice}");
    }
}

#[test]
fn the_log_of_a_run_that_has_not_finished_is_left_alone() {
    let folder = Folder::new("FRAMES:4\nEXPR:Glow:frame", "#include \"glow.inc\"");
    folder.write("glow.inc", "#declare Glow = 1;").kf("Script.kfs").ok();
    let name = format!("out/.kf/frames/{}", folder.list("out/.kf/frames", "")[0]);
    let unfinished = folder.read(&name).strip_suffix("end\n").unwrap().to_owned();

    folder.write(&name, &unfinished).kf("Script.kfs --frames 1-2").ok();
    assert_eq!(folder.read(&name), unfinished);
}
