//! What the builtins and the input and output instructions do in detail.

mod apple;
pub mod binary;
mod bytes;
mod chain;
mod characters;
pub mod clock;
pub mod devices;
pub mod encoding;
mod files;
mod hardware;
pub mod held;
mod input;
mod linear;
mod matrix;
mod misc;
pub mod numerals;
pub mod open_files;
mod pixels;
mod print;
mod printer;
pub mod random;
mod reader;
mod records;
pub mod screen;
mod terminal;
mod text;
pub mod using;
