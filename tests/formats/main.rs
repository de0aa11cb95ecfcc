//! Records: notations, reading, writing and annotating.

mod common;
mod notation;
mod recorded;
