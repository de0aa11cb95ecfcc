//! The result of a finished game.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Color;

/// Who won. Written `1-0`, `0-1` or `1/2-1/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// 红胜.
    #[serde(rename = "1-0")]
    RedWins,
    /// 黑胜.
    #[serde(rename = "0-1")]
    BlackWins,
    /// 和棋.
    #[serde(rename = "1/2-1/2")]
    Draw,
}

impl Outcome {
    /// A win for that side.
    pub fn win_for(color: Color) -> Outcome {
        match color {
            Color::Red => Outcome::RedWins,
            Color::Black => Outcome::BlackWins,
        }
    }

    /// The side that won, unless the game is drawn.
    pub fn winner(self) -> Option<Color> {
        match self {
            Outcome::RedWins => Some(Color::Red),
            Outcome::BlackWins => Some(Color::Black),
            Outcome::Draw => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::RedWins => "1-0",
            Outcome::BlackWins => "0-1",
            Outcome::Draw => "1/2-1/2",
        })
    }
}
