//! What the recorder tells the arbiter.

use serde::{Deserialize, Serialize};

/// Something that a person should look at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    /// What happened.
    pub kind: AlertKind,
    /// An index into the game's moves, from 0. It equals their number for an alert after the last move.
    pub ply: usize,
    /// When it happened, in seconds.
    pub time_s: f64,
    /// The same in words.
    pub message: String,
}

/// The kinds of [`Alert`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AlertKind {
    /// A move broke the rules.
    IllegalMove,
    /// A move was taken back.
    Takeback,
    /// Moves were missed.
    Gap,
    /// A position has repeated often enough for a ruling.
    Repetition,
    /// The limit of moves without a capture is reached.
    MoveLimit,
    /// Neither side can mate.
    DeadDraw,
    /// The camera needs attention.
    Camera,
    /// The video or stream broke off.
    SourceBroke,
    /// The board cannot be read.
    Unclear,
}
