//! jipu (记谱): a xiangqi recorder and engine.

#[doc(hidden)]
pub mod cli;
pub mod engine;
pub mod formats;
pub mod game;
mod lang;
pub mod rules;

pub use lang::Lang;
