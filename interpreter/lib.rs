//! A small, fast interpreter for 1970s BASIC.
//!
//! ```
//! use retrobasic::{Program, Script};
//!
//! let listing = "10 INPUT \"NUMBER\";N\n20 PRINT \"ITS SQUARE IS\";N*N\n";
//! let program = Program::load("square.bas", listing.as_bytes(), None)?;
//!
//! let mut script = Script::default();
//! script.input = "12\n".into();
//! let transcript = program.run(&script);
//!
//! assert_eq!(transcript.output, "NUMBER? 12\nITS SQUARE IS 144 \n");
//! assert_eq!(transcript.status, 0);
//! # Ok::<(), retrobasic::Refusal>(())
//! ```
//!
//! Without the default `cli` feature, the crate has no terminal or file-system code.

// The interpreter is the crates in `language/` and `vm/`, and docs/tour.md walks through them.
#![warn(missing_docs)]

mod api;

pub use api::{Program, Refusal, Script, Transcript};
pub use language::dialects::Dialect;
