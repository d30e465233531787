//! Compiles the C engine and links it, with no crate to download.

use std::process::Command;

fn main() {
    let object = format!("{}/engine.o", std::env::var("OUT_DIR").unwrap());
    let status = Command::new("cc")
        .args(["-O2", "-fPIC", "-DWINDCITY_ENGINE_IMPLEMENTATION", "-c", "-x", "c", "windcity_engine.h"])
        .args(["-o", &object])
        .status();
    assert!(status.expect("the engine needs the C compiler `cc`").success());
    println!("cargo:rustc-link-arg={object}");
    println!("cargo:rustc-link-arg=-lc"); // again, since a linker searches only the libraries that follow
    println!("cargo:rerun-if-changed=windcity_engine.h");
}
