//! The `understudy` program.

use std::io::Write;
use std::process::ExitCode;

/// It ends without running the C++ libraries' destructors. A thread may still be loading the voice or recognizing
/// speech, and would crash on what they free. Waiting for it could take for ever.
#[expect(unsafe_code)]
fn main() {
    unsafe extern "C" {
        safe fn _exit(status: std::ffi::c_int) -> !;
    }
    #[cfg(target_arch = "aarch64")]
    hand_over_to_faster_build();
    let has_failed = understudy::main() != ExitCode::SUCCESS;
    std::io::stdout().flush().ok();
    _exit(has_failed.into())
}

/// whisper.cpp's instructions are fixed when it is built. So the arm64 package has a second build, with the dot products
/// and half floats of a Pi 5, and tells the first where that is. If it cannot be started, this one does the work.
#[cfg(target_arch = "aarch64")]
fn hand_over_to_faster_build() {
    use std::arch::is_aarch64_feature_detected as has;
    use std::os::unix::process::CommandExt;

    if let Some(faster) = option_env!("UNDERSTUDY_ARMV8_2_BUILD")
        && (has!("dotprod") && has!("fp16"))
    {
        let error = std::process::Command::new(faster).arg0("understudy").args(std::env::args_os().skip(1)).exec();
        eprintln!("Going on without this processor's faster instructions: cannot start {faster}: {error}");
    }
}
