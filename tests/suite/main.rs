//! The tests that use the binary as a person or a script would. One executable builds quickest.

mod blocks;
mod cascade;
mod check;
mod choice;
mod dialects;
mod dump;
mod errors;
mod extended;
mod files;
mod fuzzing;
mod loading;
mod markdown;
mod microsoft;
mod port;
mod probes;
mod prompt;
mod readme;
mod recordings;
mod renum;
mod robots;
mod support;
mod terminal;
mod tutorial;
mod verify;
mod wumpus;
mod xref;
