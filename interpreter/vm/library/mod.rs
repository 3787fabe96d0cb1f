//! What the builtins and the input and output instructions do in detail.

pub mod binary;
mod bytes;
mod chain;
pub mod clock;
pub mod devices;
pub mod encoding;
mod files;
mod hardware;
pub mod held;
mod input;
mod linear;
mod matrix;
mod micro;
mod misc;
pub mod numerals;
pub mod open_files;
mod pace;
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
