//! A number for each pair of a piece and a point that it can reach, which is under three in five of all pairs.

use crate::rules::{Color, Piece, Role, Square};

/// Slot 0 stands for no piece.
pub(super) const SLOTS: usize = 2 * (9 + 5 + 7 + 3 * 90 + 55) + 1;

/// For Red and for Black, the slots of what they see, as if they played Red.
static NUMBERS: [[[u16; 90]; 14]; 2] = {
    let mut numbers = [[[0; 90]; 14]; 2];
    let mut index = 0;
    let mut next = 1;
    while index < 14 * 90 {
        let kind = index / 90;
        let square = Square::at(index as u32 % 90);
        let piece = Piece {
            color: Color::ALL[kind / 7],
            role: Role::ALL[kind % 7],
        };
        if piece.may_stand_on(square) {
            numbers[0][kind][square.index()] = next;
            numbers[1][(kind + 7) % 14][square.relative(Color::Black).index()] = next;
            next += 1;
        }
        index += 1;
    }
    assert!(next as usize == SLOTS);
    numbers
};

#[inline(always)]
pub(super) fn slot(piece: Piece, square: Square) -> usize {
    slot_seen_by(Color::Red, piece, square)
}

#[inline(always)]
pub(super) fn slot_seen_by(viewer: Color, piece: Piece, square: Square) -> usize {
    NUMBERS[viewer as usize][piece.index()][square.index()].into()
}
