//! One fuzzer for every target, chosen by `TARGET`, so that it is built once.

#![no_main]

#[path = "../suite/fuzzing.rs"]
mod fuzzing;

use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzzing::fuzz(&TARGET, bytes));
