//! `retrobasic port`.

mod behaviour;
mod command;
mod games;
mod random;
mod reading;
mod shapes;
mod support;
