//! The command line. All I/O is in the modules below.

mod args;
mod beside;
mod check;
mod choices;
mod console;
mod data_folder;
mod disk;
mod dispatch;
mod dump;
mod editor;
mod export;
mod keyboard;
mod listing;
mod lsp;
mod output;
mod painter;
mod port;
mod prompt;
mod renum;
mod run;
mod sandbox;
mod signals;
mod system;
mod terminal;
mod verify;

pub use dispatch::main;
