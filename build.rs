//! The migrations and the pages are embedded by macros, which cannot tell cargo to watch a folder.

fn main() {
    println!("cargo::rerun-if-changed=migrations");
    println!("cargo::rerun-if-changed=static");
}
