//! Which of the policy's weights a position and a move use. All is seen from the side to move.

use arrayvec::ArrayVec;

use super::cues::CUES;
use crate::engine::slots::{SLOTS, slot_seen_by};
use crate::rules::{Piece, Position, Role, Square};

pub(in crate::engine) const UNITS: usize = 64;

/// The slots of the mover's own pieces are the first so many.
const OWN_SLOTS: usize = SLOTS / 2 + 1;

// Rows of weights. Row 0 is the bias, and the pieces on their points follow it.
const IN_CHECK: usize = SLOTS;
const LAST_MOVES: usize = IN_CHECK + 1;
const DEPARTURES: usize = LAST_MOVES + SLOTS - OWN_SLOTS;
const LANDINGS: usize = DEPARTURES + OWN_SLOTS;
pub(in crate::engine) const ROWS: usize = LANDINGS + OWN_SLOTS;

/// Single weights: one for each cue, and then one for each piece's way from point to point.
pub(in crate::engine) const BIASES: usize = CUES + OWN_SLOTS * 90;

/// The rows that add up to the hidden units. `last` is where the opponent has just moved to.
#[inline(always)]
pub(in crate::engine) fn active(position: &Position, last: Option<Square>) -> ArrayVec<u16, 35> {
    let viewer = position.turn();
    let mut rows = ArrayVec::new();
    rows.push(0);
    for color in [viewer, !viewer] {
        for square in position.side(color) {
            let role = position.role_at(square).unwrap_or(Role::General);
            rows.push(slot_seen_by(viewer, Piece { color, role }, square) as u16);
        }
    }
    if position.is_check() {
        rows.push(IN_CHECK as u16);
    }
    if let Some(square) = last
        && let Some(piece) = position.piece_at(square)
        && piece.color != viewer
    {
        rows.push((LAST_MOVES + slot_seen_by(viewer, piece, square) - OWN_SLOTS) as u16);
    }
    rows
}

/// The row that weighs the hidden units for all moves of a piece.
#[inline(always)]
pub(in crate::engine) fn departure(piece: Piece, from: Square) -> usize {
    DEPARTURES + slot_seen_by(piece.color, piece, from)
}

/// The row that weighs them for a piece's moves to a point.
#[inline(always)]
pub(in crate::engine) fn landing(piece: Piece, to: Square) -> usize {
    LANDINGS + slot_seen_by(piece.color, piece, to)
}

/// The single weight of a piece's way.
#[inline(always)]
pub(in crate::engine) fn way(piece: Piece, from: Square, to: Square) -> usize {
    CUES + slot_seen_by(piece.color, piece, from) * 90 + to.relative(piece.color).index()
}
