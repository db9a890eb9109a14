//! Rebuilds when an embedded folder gains or loses a file, which `include_dir!` alone does not notice.

fn main() {
    for folder in ["devices", "src/web/page", "src/web/call", "src/console/page", "src/studio/page"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
