//! Keeps `syntax/grammar.generated` in step with `syntax/grammar.lalrpop`.
//!
//! The parser is committed, so that a first build need not compile LALRPOP. CI generates it again.
#![allow(clippy::disallowed_methods, clippy::disallowed_macros)]

use std::error::Error;
use std::fs;

const GRAMMAR: &str = "syntax/grammar.lalrpop";
const PARSER: &str = "syntax/grammar.generated";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={GRAMMAR}");
    let add = |sum: u32, &byte: &u8| sum.wrapping_mul(31).wrapping_add(byte.into());
    let heading = format!(
        "// grammar's checksum: {}\n",
        fs::read(GRAMMAR)?.iter().fold(0, add)
    );

    #[cfg(feature = "lalrpop")]
    {
        let folder = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
        lalrpop::Configuration::new()
            .emit_whitespace(false)
            .set_in_dir("syntax")
            .set_out_dir(&folder)
            .process()?;
        fs::write(
            PARSER,
            heading.clone() + &fs::read_to_string(folder.join("grammar.rs"))?,
        )?;
    }

    if !fs::read_to_string(PARSER)?.starts_with(&heading) {
        let command = "cargo check --features retrobasic-language/lalrpop";
        println!("cargo::error=the grammar has changed, so generate the parser: {command}");
    }
    Ok(())
}
