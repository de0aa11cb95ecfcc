//! jipu (记谱): a xiangqi recorder and engine.

#[doc(hidden)]
pub mod cli;
mod lang;
pub mod rules;

pub use lang::Lang;
