//! The front end for a web page: the core behind requests and replies in JSON.
//!
//! `page/core/protocol.ts` gives their types. `wasm/` exports the two `reply_to` functions, and
//! `build` puts them in one HTML file with the TypeScript in `page/`.

mod escapes;
mod events;
mod files;
mod json;
pub mod player;
mod session;
pub mod tools;
mod variables;
