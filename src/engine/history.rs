//! What a thread has learnt about moves and about the evaluation's errors.

use super::slots::{SLOTS, slot};
use crate::rules::bitboard::Bitboard;
use crate::rules::{Color, Move, Piece, Position, Role, Square};

const CORRECTIONS: usize = 1 << 13;

/// The slot of the piece that a legal move puts down.
#[inline(always)]
pub(super) fn slot_of(position: &Position, mv: Move) -> usize {
    slot(
        Piece {
            color: position.turn(),
            role: position.role_at(mv.from()).unwrap_or(Role::General),
        },
        mv.to(),
    )
}

/// Moves towards `bonus`, ever more slowly near `limit`, so that old results fade.
#[inline(always)]
fn nudge(entry: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*entry);
    let bonus = bonus.clamp(-limit, limit);
    *entry = (old + bonus - old * bonus.abs() / limit) as i16;
}

/// The slots of the moves one, two and four plies ago.
pub(super) type Context = [usize; 3];

pub(super) struct History {
    quiet: Box<[[i16; SLOTS]; 90]>,
    capture: Vec<[i16; 7]>,
    continuation: Vec<[i16; SLOTS]>,
    correction: Vec<[i16; 2]>,
}

impl History {
    pub fn new() -> History {
        History {
            quiet: Box::new([[0; SLOTS]; 90]),
            capture: vec![[0; 7]; SLOTS],
            continuation: vec![[0; SLOTS]; SLOTS],
            correction: vec![[0; 2]; 4 * CORRECTIONS],
        }
    }

    /// Scores the quiet moves of one node, given each one's slot and starting point.
    #[inline(always)]
    pub fn quiet(&self, context: Context) -> impl Fn(usize, Square) -> i32 + '_ {
        let by_origin = &*self.quiet;
        let one = &self.continuation[context[0]];
        let two = &self.continuation[context[1]];
        let four = &self.continuation[context[2]];
        move |slot, from| {
            i32::from(by_origin[from.index()][slot])
                + i32::from(one[slot])
                + i32::from(two[slot])
                + (i32::from(four[slot]) >> 1)
        }
    }

    #[inline]
    pub fn reward_quiet(&mut self, slot: usize, mv: Move, context: Context, bonus: i32) {
        nudge(&mut self.quiet[mv.from().index()][slot], bonus, 8192);
        for earlier in context.into_iter().filter(|&earlier| earlier != 0) {
            nudge(&mut self.continuation[earlier][slot], bonus, 8192);
        }
    }

    #[inline(always)]
    pub fn capture(&self, slot: usize, victim: Role) -> i32 {
        i32::from(self.capture[slot][victim as usize])
    }

    #[inline]
    pub fn reward_capture(&mut self, slot: usize, victim: Role, bonus: i32) {
        nudge(&mut self.capture[slot][victim as usize], bonus, 8192);
    }

    /// Four partial views of a position: the guards, the soldiers, and each side's big pieces.
    #[inline(always)]
    fn patterns(position: &Position) -> [usize; 4] {
        let hash = |points: Bitboard, salt: Bitboard| {
            let fold = |bits: u128| {
                bits as u64 ^ ((bits >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9)
            };
            let mixed =
                fold(points.0).wrapping_add(fold(salt.0).wrapping_mul(0x94d0_49bb_1331_11eb));
            ((mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 51) as usize
        };
        let guards = position.all(Role::General)
            | position.all(Role::Advisor)
            | position.all(Role::Elephant);
        let big =
            position.all(Role::Chariot) | position.all(Role::Horse) | position.all(Role::Cannon);
        let side = |color| {
            hash(
                big & position.side(color),
                position.pieces(color, Role::Cannon),
            )
        };
        [
            hash(guards, position.all(Role::General)),
            hash(
                position.all(Role::Soldier),
                position.pieces(Color::Red, Role::Soldier),
            ) + CORRECTIONS,
            side(Color::Red) + 2 * CORRECTIONS,
            side(Color::Black) + 3 * CORRECTIONS,
        ]
    }

    /// A multiple of how much searches of similar positions have beaten their evaluation.
    #[inline(always)]
    pub fn correction(&self, position: &Position) -> i32 {
        let turn = position.turn() as usize;
        History::patterns(position)
            .iter()
            .map(|&pattern| i32::from(self.correction[pattern][turn]))
            .sum()
    }

    #[inline]
    pub fn correct(&mut self, position: &Position, error: i32, depth: i32) {
        for pattern in History::patterns(position) {
            nudge(
                &mut self.correction[pattern][position.turn() as usize],
                (error * depth).clamp(-2048, 2048),
                8192,
            );
        }
    }
}
