//! Generates the parser from `syntax/grammar.lalrpop`.
#![allow(clippy::disallowed_methods, clippy::disallowed_macros)]

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo:rerun-if-changed=syntax/grammar.lalrpop");
    lalrpop::Configuration::new().set_in_dir(".").process()
}
