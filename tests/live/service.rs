//! What the package installs: the units, the watchdog, the screen's script, the manual and `doctor`.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::process::{DEADLINE, Kiosk, Process, free_port, understudy, wait_until};
use crate::speech::VirtualRoom;

const SERVICES: [&str; 6] = [
    "understudy",
    "understudy-models",
    "understudy-console",
    "understudy-robot",
    "understudy-till",
    "understudy-printer",
];

#[test]
fn the_units_are_sound_and_each_service_is_rated_3_or_better() {
    let folder = TempDir::new().unwrap();
    assert!(Command::new("cp").args(["-rL", "systemd/."]).arg(folder.path()).status().unwrap().success());
    let unit = |name: &str| folder.path().join(format!("{name}.service"));
    let screen = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/screen");
    for name in SERVICES.iter().chain(&["understudy-screen"]) {
        let text = std::fs::read_to_string(unit(name)).unwrap().replace("/usr/lib/understudy/screen", screen);
        std::fs::write(unit(name), text.replace("/usr/bin/understudy", env!("CARGO_BIN_EXE_understudy"))).unwrap();
        let verdict = Command::new("systemd-analyze").args(["verify", "--man=no"]).arg(unit(name)).output().unwrap();
        assert!(
            verdict.status.success() && !String::from_utf8_lossy(&verdict.stderr).contains("understudy"),
            "{verdict:?}"
        );
    }
    for name in SERVICES {
        let mut rate = Command::new("systemd-analyze");
        let rating = rate.args(["security", "--offline=true", "--threshold=30"]).arg(unit(name)).output().unwrap();
        assert!(rating.status.success(), "{}", String::from_utf8_lossy(&rating.stdout));
    }
}

#[test]
fn the_watchdog_hears_nothing_more_once_a_loop_hangs() {
    let room = VirtualRoom::start();
    let (socket, log) = (room.folder.path().join("notify"), room.folder.path().join("log"));
    let systemd = UnixDatagram::bind(&socket).unwrap();
    let next = |patience| {
        let mut message = [0; 64];
        systemd.set_read_timeout(Some(patience)).unwrap();
        systemd.recv(&mut message).ok().map(|length| String::from_utf8_lossy(&message[..length]).trim().to_owned())
    };
    let kiosk = Kiosk::start_with("--speaker default", |command| {
        room.admit_with_a_voice_that_sticks(command);
        command
            .env("NOTIFY_SOCKET", &socket)
            .env("WATCHDOG_USEC", "4000000")
            .stderr(std::fs::File::create(&log).unwrap());
    });
    assert_eq!([(); 3].map(|()| next(DEADLINE).unwrap()), ["READY=1", "WATCHDOG=1", "WATCHDOG=1"]);

    let mut mqtt = Watcher::connect(kiosk.broker_port);
    room.make_the_voice_stick(&mut mqtt);
    let complaints = || std::fs::read_to_string(&log).unwrap().matches("the voice is stuck").count();
    let drain = || std::iter::from_fn(|| next(Duration::from_millis(1))).count();
    wait_until("it has noticed", || (drain(), complaints()).1 >= 2);
    drain();
    wait_until("three more beats have been left out", || complaints() >= 5);
    assert_eq!(drain(), 0);

    // The rest of it lives on, and stops cleanly.
    mqtt.command(json!({"command": "reset"}));
    assert!(kiosk.terminate().success());
    assert_eq!(next(DEADLINE).unwrap(), "STOPPING=1");
}

#[test]
fn the_screen_waits_for_the_server_and_starts_the_browser_with_a_new_profile() {
    let (folder, port) = (TempDir::new().unwrap(), free_port());
    let (cage, asked) = (folder.path().join("cage"), folder.path().join("cage.asked"));
    std::fs::write(&cage, "#!/bin/sh\necho \"$@\" >\"$0.asked\"\n").unwrap();
    std::fs::set_permissions(&cage, PermissionsExt::from_mode(0o755)).unwrap();
    let mut screen = Command::new("packaging/screen");
    screen.arg(format!("http://127.0.0.1:{port}")).env("RUNTIME_DIRECTORY", folder.path());
    let mut screen =
        Process::start(screen.env("PATH", format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap())));
    drop(Kiosk::start("--scenario counter"));
    assert!(!asked.exists());

    let _kiosk = Kiosk::start(&format!("--device packaging/etc/kiosk.toml --listen 127.0.0.1:{port}"));
    wait_until("the script has ended", || screen.0.try_wait().unwrap().is_some());
    let asked = std::fs::read_to_string(asked).unwrap();
    assert!(
        asked.starts_with("-s -- ")
            && asked.contains(" --kiosk ")
            && asked.contains(&format!("--user-data-dir={}/", folder.path().display())),
        "{asked}"
    );
}

#[test]
fn the_manual_has_a_page_for_each_command_and_completions() {
    let share = TempDir::new().unwrap();
    assert!(understudy("manual").arg(share.path()).status().unwrap().success());
    for (file, part) in
        [("man/man1/understudy-run.1", "microphone"), ("bash-completion/completions/understudy.bash", "doctor")]
    {
        assert!(std::fs::read_to_string(share.path().join(file)).unwrap().contains(part), "{file}");
    }
}

#[test]
fn the_doctor_names_a_cure_for_each_fault_and_passes_once_they_are_mended() {
    let (room, port) = (VirtualRoom::start(), free_port());
    let examine = |flags: &str| {
        let mut doctor =
            understudy(&format!("doctor --threads 1 --robot tray --broker mqtt://127.0.0.1:{port} {flags}"));
        let output =
            doctor.arg("--state-dir").arg(room.folder.path()).env("PULSE_SERVER", &room.server).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let report = examine("--speaker tuba --model missing.bin");
    for cure in [
        "it is silent; unmute",
        "there is no speaker \"tuba\"",
        "check that it runs",
        "mend that first",
        "give --model",
    ] {
        assert!(
            report.lines().any(|line| line.starts_with("FAIL") && line.contains(cure)),
            "{cure} is not in {report}"
        );
    }

    let _mosquitto = Mosquitto::start_on(port, "");
    Watcher::connect(port).retain("tray/status", &json!({"online": true}));
    let mut hiss = Command::new("pacat");
    hiss.args(["-d", "mic", "--volume=20000", "/dev/urandom"]).env("PULSE_SERVER", &room.server).stderr(Stdio::null());
    let _hiss = Process::start(&mut hiss);
    let report = examine("");
    // How long the turn takes is this machine's affair.
    let (checks, turn) = report.split_once("\n\nMicrophones:").unwrap().0.rsplit_once('\n').unwrap();
    assert!(
        checks.lines().filter(|line| line.starts_with("ok")).count() == 8 && turn.contains(" ms with base"),
        "{report}"
    );
}
