//! The extended dialect, without a terminal.

mod action;
mod basics;
mod control;
mod manual;
mod procedures;
mod records;
mod released;
mod run;
mod words;
