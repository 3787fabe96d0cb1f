//! `retrobasic port`.

mod behaviour;
mod command;
mod files;
mod games;
mod random;
mod reading;
mod running;
mod shapes;
mod support;
