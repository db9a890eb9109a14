//! The `understudy` program.

fn main() -> std::process::ExitCode {
    understudy::main()
}
