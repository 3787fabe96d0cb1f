//! From the text of a listing to what it means: one [`resolve::Program`].
//!
//! Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | [`limits`], [`diagnostic`] | The limits, and the form of a message |
//! | [`dialects`] | The rules and the builtins of each BASIC |
//! | [`source`] | The text of a file, from whichever machine's bytes |
//! | [`syntax`] | Text to tokens, and to the statements as they are written |
//! | [`resolve`] | Those statements to what they mean |
//! | [`detect`] | Choosing a dialect, and explaining a fault by what other dialects make of it |
//! | [`include`](mod@include) | Adding the lines of other files |

pub mod detect;
pub mod diagnostic;
pub mod dialects;
pub mod include;
pub mod limits;
pub mod resolve;
pub mod source;
mod span;
pub mod syntax;
