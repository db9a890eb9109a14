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
    let has_failed = understudy::main() != ExitCode::SUCCESS;
    std::io::stdout().flush().ok();
    _exit(has_failed.into())
}
