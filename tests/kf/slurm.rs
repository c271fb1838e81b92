//! `kf render --slurm`, against a real one-node cluster in a network namespace of its own.

use std::process::{Child, Command, Stdio};

use crate::film::{flat_shots, reds};
use crate::render::{assert_as_lone_render, sliding};
use crate::sound::{clicked_frames, clicks};
use crate::support::{BALL, BLUE, Folder, KF, RED, Run, signal, wait_until, wall};
use crate::video::probe;

const SUBMIT: &str = "render Script.kfs --size 32x24 --slurm";

struct Cluster {
    home: Folder,
    /// The first only holds the namespace open.
    processes: Vec<Child>,
}

impl Cluster {
    fn start() -> Self {
        let home = Folder::empty();
        let path = home.path("").display().to_string();
        home.write("slurm.conf", include_str!("../../fixtures/slurm.conf").replace("HOME/", &path));
        let network =
            "ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost";
        home.program(
            "hold",
            &format!(
                "chmod 755 . && mkdir state spool && {network} && touch ready && exec sleep 900"
            ),
        );
        let holder = home.command("unshare", "--net --uts ./hold").spawn().unwrap();
        let mut cluster = Self { home, processes: vec![holder] };
        wait_until(|| cluster.home.path("ready").exists());

        cluster.run(&format!("mungekey --keyfile {path}key")).ok();
        cluster.daemon(&format!("munged -F --force --key-file {path}key --socket {path}munge.sock --pid-file {path}munge.pid --seed-file {path}seed"));
        wait_until(|| cluster.home.path("munge.sock").exists());
        cluster.daemon("slurmctld -D -c");
        cluster.daemon("slurmd -D -N localhost");
        wait_until(|| cluster.run("sinfo -h -o %t").out.trim() == "idle");
        cluster
    }

    fn command(&self, folder: &Folder, line: &str) -> Command {
        let mut command = folder
            .command("nsenter", &format!("--target {} --net --uts {line}", self.processes[0].id()));
        command.env("SLURM_CONF", self.home.path("slurm.conf"));
        command
    }

    fn daemon(&mut self, line: &str) {
        let daemon =
            self.command(&self.home, line).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        self.processes.push(daemon.unwrap());
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(&self.home, line))
    }

    fn submit(&self, folder: &Folder, options: &str) -> Child {
        self.command(folder, &format!("'{KF}' {SUBMIT} {options}")).spawn().unwrap()
    }

    /// The jobs that are waiting or running, a line for each task.
    fn jobs(&self) -> Vec<String> {
        self.run("squeue -h -r -o %i").ok().out.lines().map(String::from).collect()
    }

    fn release_all(&self) {
        self.run(&format!("scontrol release {}", self.jobs().join(","))).ok();
        wait_until(|| self.jobs().is_empty());
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for mut process in self.processes.drain(..).rev() {
            let _ = Command::new("kill").arg(process.id().to_string()).status();
            let _ = process.wait();
        }
    }
}

#[test]
#[ignore = "needs Slurm, povray and root"]
fn a_job_array_renders_an_ini_file_with_a_driven_include() {
    let (cluster, folder) =
        (Cluster::start(), Folder::new("", wall("#include \"paint.inc\"", "Paint")));
    folder
        .write("lib/paint.inc", "#declare Paint = rgb 1;")
        .write("a.ini", "+Iscene.pov +KFF2 +Llib");
    folder.write(
        "Script.kfs",
        "SOURCE:a.ini\nTEMPLATE:paint.inc\nKEYS:Paint:1=<1,0,0>:2=<0,0,1>\nCAMERA:roll=frame",
    );
    Run::finish(cluster.submit(&folder, "")).clean().says("2 rendered");
    assert_eq!([folder.colour(1), folder.colour(2)], [RED, BLUE]);
}

#[test]
#[ignore = "needs Slurm, povray and root"]
fn tasks_make_the_same_turntable_with_no_script() {
    let cluster = Cluster::start();
    let folder = Folder::new("", BALL.replace("Slide", "2"));
    let render = "render scene.pov --size 32x24 --turntable=4";
    let mut submit = cluster.command(&folder, &format!("'{KF}' {render} --slurm --tasks 2"));
    Run::of(&mut submit).clean().says("4 rendered");
    folder.kf(render).clean().says("0 rendered, 4 reused");
}

#[test]
#[ignore = "needs Slurm, povray and root"]
fn tasks_render_a_list_of_steps() {
    let cluster = Cluster::start();
    let folder = Folder::empty();
    for step in ["1", "2", "3"] {
        folder.write(&format!("s{step}.pov"), BALL.replace("Slide", step));
    }
    let command = format!("'{KF}' render s1.pov s2.pov s3.pov --size 32x24 --slurm --tasks 2");
    Run::of(&mut cluster.command(&folder, &command)).clean().says("3 rendered");
    folder.kf("render 's*.pov' --size 32x24").clean().says("0 rendered, 3 reused");
}

#[test]
#[ignore = "needs Slurm, povray and root"]
fn tasks_build_the_same_stage_from_their_own_frames() {
    let cluster = Cluster::start();
    let folder = crate::meshes::showing("m.ply\nFRAMES:4\nEXPR:M.translate:x * frame");
    folder.write("m.ply", crate::meshes::PLY);
    let render = "render Script.kfs --size 16x12 --alpha";
    let mut submit = cluster.command(&folder, &format!("'{KF}' {render} --slurm --tasks 2"));
    Run::of(&mut submit).ok().says("4 rendered");
    folder.kf(render).ok().says("0 rendered, 4 reused");
}

#[test]
#[ignore = "needs Slurm, povray and root"]
fn tasks_blur_and_share_one_light() {
    let scene =
        format!("{BALL}global_settings {{ radiosity {{ count 9 }} }} background {{ rgb 0.3 }}")
            .replace("x * Slide", "0")
            .replace("-z * 6", "<Slide, 0, -6>");
    let (cluster, folder) =
        (Cluster::start(), Folder::new(&(sliding(6) + "BLUR:samples=2"), scene));
    folder.program("spy", "echo \"$@\" >> calls; exec povray \"$@\"");
    Run::finish(cluster.submit(&folder, "--reuse-light --povray ./spy")).clean().says("6 rendered");
    // The fewest views, once for all the tasks, and then two moments for each frame.
    assert_eq!(
        ["Radiosity_To_File", "Load_Radiosity"]
            .map(|word| folder.read("calls").matches(word).count()),
        [3, 12]
    );
    folder.kf("render Script.kfs here --size 32x24 --reuse-light --frames 5").clean();
    assert_eq!(folder.pixels("here/scene_0005.png"), folder.pixels("out/scene_0005.png"));
}

#[test]
#[ignore = "needs Slurm, povray and root"]
fn a_task_has_the_views_of_a_local_render_and_says_when_it_is_too_short_for_masks() {
    let cluster = Cluster::start();
    let scene = BALL.replace("x * Slide", "x");
    let folder = Folder::new("FRAMES:6\nCAMERA:orbit=9 * frame", scene);
    Run::finish(cluster.submit(&folder, "--reuse=parse")).clean().says("6 rendered");
    folder.kf("render Script.kfs here --size 32x24 --reuse=parse --frames 5").clean();
    assert_eq!(folder.pixels("here/scene_0005.png"), folder.pixels("out/scene_0005.png"));

    let folder = Folder::new(&sliding(12), BALL);
    Run::finish(cluster.submit(&folder, "--reuse")).clean().says("too few images to reuse pixels");
}

#[test]
#[ignore = "needs Slurm, povray, ffmpeg and root"]
fn a_job_array_makes_a_film() {
    let cluster = Cluster::start();
    let folder =
        flat_shots("SHOT:count.kfs:to=7\nSHOT:count.kfs:from=6:to=8:speed=0.5\nAUDIO:click.wav");
    folder.write("click.wav", clicks(&[0.25], 1.0)).write("Script.kfs", folder.bytes("film.kfs"));
    Run::finish(cluster.submit(&folder, "-o a.mov --frames 2-10")).clean().says("8 rendered");
    let expected = [20, 30, 40, 50, 60, 60, 65, 70, 75];
    let found = reds(&folder, "a.mov");
    assert!(
        found.len() == 9
            && found.iter().zip(expected).all(|(found, wanted)| found.abs_diff(wanted) <= 1),
        "{found:?}"
    );
    assert_eq!(clicked_frames(&folder, "a.mov", 24.0), [6]);
}

#[test]
#[ignore = "needs Slurm, povray, ffmpeg and root"]
fn a_job_array_renders_and_encodes_whatever_the_names() {
    let (cluster, folder) = (Cluster::start(), Folder::new(&sliding(20), BALL));
    folder.program("spy", "echo \"$SLURM_ARRAY_TASK_ID $@\" >> calls; exec povray \"$@\"");
    let video = "$(touch hacked); `x` %j.mp4";
    let options =
        format!("'100% $(touch hacked)' -o '{video}' --povray ./spy --sbatch '--cpus-per-task 1'");
    Run::finish(cluster.submit(&folder, &options)).clean().says("20 rendered");
    assert_eq!(probe(&folder, video, "stream=nb_read_frames"), "20");
    assert!(!folder.path("hacked").exists());
    let calls = folder.read("calls");
    let renders: Vec<&str> = calls.lines().filter(|line| line.contains("+WT")).collect();
    assert!(
        renders.iter().all(|line| line.contains("+WT1 ") && line.starts_with(['0', '1', '2'])),
        "{calls}"
    );
    std::fs::rename(folder.path("100% $(touch hacked)"), folder.path("out")).unwrap();
    assert_as_lone_render(&folder, 20, 20, "");
}

#[test]
#[ignore = "needs Slurm, povray, ffmpeg and root"]
fn a_failed_or_cancelled_task_is_named_and_only_it_is_redone() {
    let (cluster, folder) = (Cluster::start(), Folder::new(&sliding(12), BALL));
    folder.program("faulty", "case \"$*\" in *+SF8*) exit 3;; esac; exec povray \"$@\"");
    let failed =
        Run::finish(cluster.submit(&folder, "-o a.gif --povray ./faulty --jobs 2 --keep-going"))
            .fails("no fresh image of frame 8\n");
    let log = failed.err.split_whitespace().find(|word| word.contains(".log")).unwrap();
    assert!(folder.read(log.trim_end_matches('.')).contains("POV-Ray failed on frame 8"));
    assert!(!folder.path("a.gif").exists());

    let waiting = cluster.submit(&folder, "--sbatch=--hold");
    wait_until(|| cluster.jobs().len() == 1);
    cluster.run(&format!("scancel {}", cluster.jobs()[0])).ok();
    Run::finish(waiting).fails("no fresh image of frame 8\n").says("never started");
    Run::finish(cluster.submit(&folder, "-o a.gif")).clean().says("Submitted 1 frame ");
    assert_eq!(probe(&folder, "a.gif", "stream=nb_read_frames"), "12");
}

#[test]
#[ignore = "needs Slurm, povray, ffmpeg and root"]
fn an_interrupt_cancels_and_an_edit_gives_no_mixed_video() {
    let (cluster, folder) = (Cluster::start(), Folder::new(&sliding(8), BALL));
    let waiting = cluster.submit(&folder, "-o a.mp4 --sbatch=--hold");
    wait_until(|| cluster.jobs().len() == 3);
    signal(waiting.id(), "INT");
    assert_eq!(Run::finish(waiting).code, Some(130));
    wait_until(|| cluster.jobs().is_empty());

    Run::finish(cluster.submit(&folder, "-o a.mp4 --sbatch=--hold --detach")).clean();
    folder.script("FRAMES:8\nANIMATIONPOINT:Slide:1:end:-2:1");
    cluster.release_all();
    assert!(!folder.path("a.mp4").exists());

    Run::finish(cluster.submit(&folder, "-o a.mp4 --sbatch=--hold --detach")).clean();
    cluster.release_all();
    assert_eq!(probe(&folder, "a.mp4", "stream=nb_read_frames"), "8");
}

#[test]
#[ignore = "needs Slurm, povray and root"]
fn a_profiles_filters_and_a_closed_pipe_change_nothing() {
    let (cluster, folder) = (Cluster::start(), Folder::new(&sliding(12), BALL));
    let filtered = |options: &str| {
        let mut command = cluster.command(&folder, &format!("'{KF}' {SUBMIT} {options}"));
        command
            .envs([
                ("SQUEUE_STATES", "SUSPENDED"),
                ("SQUEUE_PARTITION", "other"),
                ("SCANCEL_NAME", "other"),
            ])
            .spawn()
            .unwrap()
    };
    let held = filtered("--sbatch=--hold");
    wait_until(|| cluster.jobs().len() == 3);
    signal(held.id(), "INT");
    assert_eq!(Run::finish(held).code, Some(130));
    wait_until(|| cluster.jobs().is_empty());

    let mut unread = filtered("--detach --tasks 2 --sbatch '--hold -a 1-99%1'");
    drop(unread.stdout.take());
    Run::finish(unread).ok();
    assert_eq!(cluster.jobs().len(), 2);
    cluster.run("squeue -h -o %i").says("_[0-1%1]");
    cluster.release_all();
    Run::finish(filtered("--force")).clean().says("12 rendered");
}

/// One real cluster cannot be two, nor refuse a user, nor have a slow disk. So these stand in for Slurm.
fn site(sbatch: &str) -> (Folder, Command) {
    let folder = Folder::new(&sliding(40), BALL);
    let log = format!("echo \"${{0##*/}} $*\" >> '{}'", folder.path("calls").display());
    let squeue = "echo 'CLUSTER: other'; cat state";
    for (name, answer) in [
        ("sbatch", sbatch),
        ("squeue", squeue),
        ("scancel", ""),
        ("scontrol", "echo 'SchedulerParameters = a,max_array_tasks=4,b'"),
    ] {
        folder.program(&format!("bin/{name}"), &format!("{log}\n{answer}"));
    }
    let mut command =
        folder.command(KF, &format!("{SUBMIT} --sheet a.png --sbatch '-M other,third'"));
    command.env(
        "PATH",
        format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap()),
    );
    folder.write("calls", "").write("state", "PENDING");
    (folder, command)
}

#[test]
#[ignore = "needs povray"]
fn jobs_on_another_cluster_are_watched_and_cancelled_there() {
    let (folder, mut command) = site("echo 'Welcome'; echo '77;other'");
    let running = command.spawn().unwrap();
    wait_until(|| folder.read("calls").matches("squeue").count() == 2);
    signal(running.id(), "INT");
    Run::finish(running).says("job 77 on other");
    let calls = folder.read("calls");
    assert!(
        calls.contains("--array=0-3 ")
            && calls.contains("--clusters=other --dependency=afterany:77")
            && calls.contains("scancel"),
        "{calls}"
    );
    assert!(
        calls.lines().all(|line| line.starts_with("sbatch") || line.contains(" --clusters=other ")),
        "{calls}"
    );
}

#[test]
#[ignore = "needs povray"]
fn a_refusal_is_explained_and_costs_no_image() {
    let (folder, mut command) =
        site("echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1");
    folder.kf(&format!("{} --frames 1", SUBMIT.replace("--slurm", ""))).ok();
    let image = folder.bytes("out/scene_0001.png");
    Run::of(command.arg("--force")).fails("The array has 4 tasks").says("--tasks N");
    assert_eq!(folder.bytes("out/scene_0001.png"), image);
}

#[test]
#[ignore = "needs povray"]
fn images_that_show_up_after_the_jobs_have_ended_are_waited_for() {
    let (folder, mut command) = site("echo 77");
    folder.script(&sliding(2)).write("state", "COMPLETED");
    let running = command.spawn().unwrap();
    wait_until(|| folder.read("calls").contains("squeue"));
    folder.kf("render Script.kfs --size 32x24").clean();
    folder.write(&format!("out/.kf/slurm/{}/encoded", folder.list("out/.kf/slurm", "")[0]), "");
    Run::finish(running).clean();
    assert_eq!(folder.read("calls").matches("squeue").count(), 1);
}

#[test]
#[ignore = "needs Slurm, povray and root"]
fn each_frame_of_a_job_is_an_event() {
    let cluster = Cluster::start();
    let scene = format!("{BALL}#if (frame_number = 2) #error \"no\" #end");
    let folder = Folder::new(&sliding(3), scene);
    let run = Run::finish(cluster.submit(&folder, "--keep-going --format json"));
    let run = run.fails(r#"{"event":"submitted","jobs":["#);
    assert_eq!(crate::batch::frames_with(&run, "done"), [1, 3]);
    assert_eq!(crate::batch::frames_with(&run, "failed"), [2]);
}
