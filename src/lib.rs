//! jipu (记谱): a xiangqi recorder and engine.

pub mod annotate;
#[doc(hidden)]
pub mod cli;
pub mod engine;
pub mod formats;
pub mod game;
#[cfg(feature = "server")]
mod hall;
mod lang;
#[cfg(feature = "vision")]
mod measure;
#[cfg(feature = "vision")]
pub mod recorder;
pub mod rules;
#[cfg(feature = "server")]
mod server;
#[cfg(feature = "vision")]
mod sighting;
#[cfg(feature = "vision")]
pub mod source;
#[cfg(feature = "vision")]
mod tracker;
#[cfg(feature = "vision")]
pub mod vision;

pub use lang::Lang;
