//! The rules and the engine, through the public API and the binary.

mod rules;
