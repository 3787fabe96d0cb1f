//! Tells the VM how it is being built.
#![allow(clippy::disallowed_methods, clippy::disallowed_macros)]

use std::env;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo:rerun-if-changed=build.rs");
    // An optimised build for these processors turns a call at the end of a function into a jump.
    let is_optimised = !matches!(env::var("OPT_LEVEL")?.as_str(), "0" | "1");
    let processor = env::var("CARGO_CFG_TARGET_ARCH")?;
    println!("cargo:rustc-check-cfg=cfg(tail_calls)");
    if is_optimised && matches!(processor.as_str(), "x86_64" | "aarch64") {
        println!("cargo:rustc-cfg=tail_calls");
    }
    Ok(())
}
