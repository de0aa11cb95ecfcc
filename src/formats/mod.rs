//! Notations and record files.

mod notation;
mod parts;
mod pgn;
mod remarks;
mod write;

pub use notation::{Notation, move_text};
pub use write::{Encoding, Format, WriteOptions, Writer, to_bytes};
