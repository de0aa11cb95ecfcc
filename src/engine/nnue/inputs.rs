//! What the network sees of a position, and which of its weights are used for it.

use crate::engine::slots::{SLOTS, slot, slot_seen_by};
use crate::rules::{Color, Piece, Position, Role, Square};

/// The input that is always on.
pub(in crate::engine) const BIAS: usize = 0;
/// The counts of one side's chariots, horses, cannons and soldiers. Three soldiers stand for more too.
const FORCES: usize = 3 * 3 * 3 * 4;
/// The bias, pieces on points, the viewer's force, and the other side's.
pub(in crate::engine) const INPUTS: usize = SLOTS + 2 * FORCES;
/// Sets of input weights, chosen by the state of the viewer's palace.
pub(in crate::engine) const BUCKETS: usize = 8;
/// Output layers, chosen by the number of chariots, horses and cannons.
pub(in crate::engine) const LAYERS: usize = 8;
pub(in crate::engine) const LAYER_BY_BIG_PIECES: [u8; 13] = [0, 0, 1, 2, 3, 4, 4, 5, 5, 6, 7, 7, 7];

const HOME: Square = Square::at(4);

/// The input that a piece on a point switches on, as `viewer` sees it.
#[inline(always)]
pub(in crate::engine) fn piece_input(viewer: Color, piece: Piece, square: Square) -> usize {
    slot_seen_by(viewer, piece, square)
}

/// For each input, the one that the mirror image switches on.
pub(in crate::engine) fn mirror_images() -> [usize; INPUTS] {
    let mut images = std::array::from_fn(|input| input);
    for (piece, square) in placings() {
        images[slot(piece, square)] = slot(piece, square.mirrored());
    }
    images
}

/// Every piece, on every point that it can reach.
pub(super) fn placings() -> impl Iterator<Item = (Piece, Square)> {
    let pieces = Color::ALL.map(|color| Role::ALL.map(|role| Piece { color, role }));
    let pieces = pieces.into_iter().flatten();
    let all = pieces.flat_map(|piece| Square::all().map(move |square| (piece, square)));
    all.filter(|(piece, square)| piece.may_stand_on(*square))
}

/// One side's pieces, as far as they choose weights.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::engine) struct Army {
    counts: [u8; 7],
    is_home: bool,
}

impl Army {
    #[inline(always)]
    pub fn of(position: &Position, color: Color) -> Army {
        let mut counts = [0; 7];
        for role in Role::ALL {
            counts[role as usize] = position.pieces(color, role).len() as u8;
        }
        let is_home = position.general(color).relative(color) == HOME;
        Army { counts, is_home }
    }

    /// Adds a piece that stands on this point.
    #[inline(always)]
    pub fn add(&mut self, piece: Piece, square: Square) {
        self.counts[piece.role as usize] += 1;
        self.moved(piece, square);
    }

    #[inline(always)]
    pub(super) fn moved(&mut self, piece: Piece, to: Square) {
        if piece.role == Role::General {
            self.is_home = to.relative(piece.color) == HOME;
        }
    }

    #[inline(always)]
    pub(super) fn lose(&mut self, role: Role) {
        self.counts[role as usize] -= 1;
    }

    #[inline(always)]
    fn count(self, role: Role, most: u8) -> usize {
        self.counts[role as usize].min(most).into()
    }

    #[inline(always)]
    pub fn bucket(self) -> usize {
        let lacks = |role| usize::from(self.count(role, 2) < 2);
        4 * usize::from(!self.is_home) + 2 * lacks(Role::Advisor) + lacks(Role::Elephant)
    }

    /// The input for its attackers, for itself or for its opponent.
    #[inline(always)]
    pub fn force_input(self, is_viewer: bool) -> usize {
        let big = 9 * self.count(Role::Chariot, 2)
            + 3 * self.count(Role::Horse, 2)
            + self.count(Role::Cannon, 2);
        SLOTS + FORCES * usize::from(!is_viewer) + 4 * big + self.count(Role::Soldier, 3)
    }

    #[inline(always)]
    fn big_pieces(self) -> usize {
        self.count(Role::Chariot, 2) + self.count(Role::Horse, 2) + self.count(Role::Cannon, 2)
    }
}

#[inline(always)]
pub(in crate::engine) fn layer([red, black]: [Army; 2]) -> usize {
    LAYER_BY_BIG_PIECES[red.big_pieces() + black.big_pieces()].into()
}
