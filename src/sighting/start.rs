//! The start position, as it should be and as children set it up.

use std::sync::LazyLock;

use super::odds::{Board, Odds, content};
use crate::rules::{Setup, Square};

pub(crate) static START: LazyLock<Board> = LazyLock::new(|| Setup::start().board);

/// Keeps one misread character from counting as certain.
const FLOOR: f32 = 0.01;

/// The two start points that look most as if each held the other's piece, with the lesser of
/// their log odds for that. Both must say so: one misread character is no swap.
pub(crate) fn swapped_pair(points: &[Odds; 90]) -> Option<([Square; 2], f32)> {
    let chance = |at: Square, home: Square| points[at.index()].0[content(START[home.index()])];
    let log_odds =
        |at: Square, other: Square| ((chance(at, other) + FLOOR) / (chance(at, at) + FLOOR)).ln();
    let homes = Square::all().filter(|at| START[at.index()].is_some());
    let mut best = None;
    let mut most = 0.0;
    for first in homes.clone() {
        for second in homes.clone().filter(|second| first < *second) {
            // Nearly every point looks more like its own piece, and logarithms are dear.
            if chance(first, second) <= chance(first, first) {
                continue;
            }
            let weaker = log_odds(first, second).min(log_odds(second, first));
            if weaker > most {
                best = Some(([first, second], weaker));
                most = weaker;
            }
        }
    }
    best
}

/// The points whose pieces are wrong, if the board is the start with pieces swapped.
pub(crate) fn swapped_points(board: &Board) -> Vec<Square> {
    let same_points = board
        .iter()
        .zip(*START)
        .all(|(seen, home)| seen.is_some() == home.is_some());
    let wrong = Square::all().filter(|at| same_points && board[at.index()] != START[at.index()]);
    wrong.collect()
}
