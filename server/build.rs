//! The embedded files are tracked one by one, so cargo must be told to look for new ones.

fn main() {
    println!("cargo::rerun-if-changed=../public");
    println!("cargo::rerun-if-changed=../style");
}
