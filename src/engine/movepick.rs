//! Move ordering. Moves are generated in stages, since most nodes end on the first or second.

use arrayvec::ArrayVec;

use super::exchange;
use super::history::{Context, History};
use super::policy::{self, Policy};
use super::slots::slot;
use crate::rules::{Move, Piece, Position, Role, Square};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Stored,
    FindCaptures,
    GoodCaptures,
    Killer,
    FindQuiets,
    Quiets,
    BadCaptures,
}

/// A move below its score, which fits 18 bits, in one number, so that picking the best is a plain maximum.
#[inline(always)]
fn pack(score: i32, from: Square, to: Square) -> i32 {
    score << 14 | (from.index() << 7 | to.index()) as i32
}

#[inline(always)]
fn move_of(packed: i32) -> Move {
    let packed = packed as u32;
    Move::new(Square::at(packed >> 7 & 127), Square::at(packed & 127))
}

/// The most that the policy adds to a score, or takes off. With the history, that fits [`pack`].
const GUESS_MOST: i32 = 100_000;

/// The policy, with what it needs to know of a node.
#[derive(Clone, Copy)]
pub(super) struct Guide<'a> {
    pub policy: &'a Policy,
    /// Where the opponent has just moved to.
    pub last: Option<Square>,
    /// The history that a logit of 1 counts as.
    pub weight: i32,
}

pub(super) struct Picker<'a> {
    stage: Stage,
    stored: Option<Move>,
    killer: Option<Move>,
    context: Context,
    guide: Option<Guide<'a>>,
    /// What the policy added to the score of its likeliest move.
    best_guess: i32,
    /// The score of the move that was picked last.
    last_score: i32,
    scored: ArrayVec<i32, 128>,
    bad_captures: ArrayVec<Move, 64>,
    /// Set to pass over the quiet moves that are left.
    pub skip_quiets: bool,
}

impl<'a> Picker<'a> {
    /// `stored` and `killer` are hints from other nodes, and need not be legal.
    #[inline(always)]
    pub fn new(
        stored: Option<Move>,
        killer: Option<Move>,
        context: Context,
        guide: Option<Guide<'a>>,
    ) -> Picker<'a> {
        let scored = ArrayVec::new();
        let bad_captures = ArrayVec::new();
        Picker {
            stage: Stage::Stored,
            stored,
            killer,
            context,
            guide,
            best_guess: -GUESS_MOST,
            last_score: 0,
            scored,
            bad_captures,
            skip_quiets: false,
        }
    }

    /// Whether the last move given was a capture that loses material.
    pub fn at_bad_captures(&self) -> bool {
        self.stage == Stage::BadCaptures
    }

    /// How far the logit of the last move given, whose history is `merit`, lies below the likeliest's.
    /// None unless the policy rated that move. What the history has learnt since then counts too.
    #[inline(always)]
    pub fn doubt(&self, merit: i32) -> Option<i32> {
        let guide = self.guide.filter(|_| self.stage == Stage::Quiets)?;
        let guess = self.last_score - merit;
        Some((self.best_guess - guess) * policy::ONE / guide.weight)
    }

    #[inline(always)]
    pub fn next(&mut self, position: &Position, history: &History) -> Option<Move> {
        loop {
            match self.stage {
                Stage::Stored => {
                    self.stage = Stage::FindCaptures;
                    let wanted =
                        |mv: Move| !self.skip_quiets || position.role_at(mv.to()).is_some();
                    if self
                        .stored
                        .is_some_and(|mv| wanted(mv) && position.is_legal(mv))
                    {
                        return self.stored;
                    }
                }
                Stage::FindCaptures => {
                    self.stage = Stage::GoodCaptures;
                    self.find_captures(position, history);
                }
                Stage::GoodCaptures => match self.take_best() {
                    Some(mv) if Some(mv) == self.stored => {}
                    Some(mv) if exchange::gains(position, mv, -20) => return Some(mv),
                    Some(mv) => self.bad_captures.insert(0, mv),
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer | Stage::FindQuiets | Stage::Quiets if self.skip_quiets => {
                    self.stage = Stage::BadCaptures
                }
                Stage::Killer => {
                    self.stage = Stage::FindQuiets;
                    let playable =
                        |mv: Move| position.role_at(mv.to()).is_none() && position.is_legal(mv);
                    if self.killer != self.stored && self.killer.is_some_and(playable) {
                        return self.killer;
                    }
                }
                Stage::FindQuiets => {
                    self.stage = Stage::Quiets;
                    self.find_quiets(position, history);
                }
                Stage::Quiets => match self.take_best() {
                    None => self.stage = Stage::BadCaptures,
                    mv if mv == self.stored || mv == self.killer => {}
                    mv => return mv,
                },
                Stage::BadCaptures => return self.bad_captures.pop(),
            }
        }
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        // With the index in the low bits, one pass finds both the best move and its place.
        let ranked = self
            .scored
            .iter()
            .zip(0..)
            .map(|(&packed, index)| packed & !0x3fff | index);
        let best = self.scored.swap_remove(ranked.max()? as usize & 127);
        self.last_score = best >> 14;
        Some(move_of(best))
    }

    #[inline(always)]
    fn find_captures(&mut self, position: &Position, history: &History) {
        let color = position.turn();
        position.generate(
            position.side(!color),
            #[inline(always)]
            |role, from, targets| {
                for to in targets {
                    let victim = position.role_at(to).unwrap_or(Role::Soldier);
                    let learnt = history.capture(slot(Piece { color, role }, to), victim);
                    self.scored.push(pack(
                        16 * exchange::worth(victim) - exchange::worth(role) + learnt / 2,
                        from,
                        to,
                    ));
                }
            },
        );
    }

    #[inline(always)]
    fn find_quiets(&mut self, position: &Position, history: &History) {
        let merit = history.quiet(self.context);
        let Some(guide) = self.guide else {
            let color = position.turn();
            return position.generate(
                !position.occupied(),
                #[inline(always)]
                |role, from, targets| {
                    for to in targets {
                        let score = merit(slot(Piece { color, role }, to), from);
                        self.scored.push(pack(score, from, to));
                    }
                },
            );
        };
        guide.policy.rate(
            position,
            guide.last,
            #[inline(always)]
            |piece, from, to, logit| {
                let guess = (logit * guide.weight / policy::ONE).clamp(-GUESS_MOST, GUESS_MOST);
                self.best_guess = self.best_guess.max(guess);
                let score = guess + merit(slot(piece, to), from);
                self.scored.push(pack(score, from, to));
            },
        );
    }
}
