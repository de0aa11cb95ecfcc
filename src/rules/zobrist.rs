//! Zobrist keys. They are the same in every build, so the opening book may store them.

use super::{Piece, Square};

/// The `n`th output of SplitMix64.
const fn random(n: u64) -> u64 {
    let mut z = (n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

pub(super) const BLACK_TO_MOVE: u64 = random(14 * 90);

static PIECES: [u64; 14 * 90] = {
    let mut keys = [0; 14 * 90];
    let mut index = 0;
    while index < keys.len() {
        keys[index] = random(index as u64);
        index += 1;
    }
    keys
};

#[inline(always)]
pub(super) fn key(piece: Piece, square: Square) -> u64 {
    PIECES[piece.index() * 90 + square.index()]
}
