//! `retrobasic port`.

mod behaviour;
mod command;
mod drafts;
mod files;
mod games;
mod random;
mod reading;
mod records;
mod running;
mod shapes;
mod support;
