//! From the engine's scores to winning chances, and from lost chances to a verdict.

use crate::engine::{Analysis, Query, Score};
use crate::game::Judgement;
use crate::rules::Move;

/// The expected score is `1 / (1 + e^(-cp / SCALE))`. `models/chances.py` fits this to master games.
const SCALE: f32 = 118.0;
/// The expected score that a move must throw away to earn each verdict.
const VERDICTS: [(f32, Judgement); 3] = [
    (0.28, Judgement::Blunder),
    (0.17, Judgement::Mistake),
    (0.09, Judgement::Inaccuracy),
];
/// A smaller change in the expected score from one ply to the next is the search's own noise.
const SURPRISE: f32 = 0.13;
/// A deficit that grows so many times, to more than a chariot, is a blunder however few chances were left to lose.
const COLLAPSE_GROWTH: f32 = 2.5;
const CHARIOT_CP: f32 = 1000.0;
const PIECE_CP: f32 = 450.0;
/// No lead counts for more: past this, a score mostly tells how far the search has looked.
const HOPELESS_CP: f32 = 1500.0;
/// Nobody is blamed for missing a longer mate than this.
const LONGEST_MATE: i32 = 8;

/// How a position stands for the side to move.
#[derive(Clone, Debug)]
pub(super) struct Assessment {
    /// As the engine gave it.
    pub score: Score,
    /// In our centipawns; a mate is worth more than any material.
    worth: f32,
    /// The best play; empty if the game is over.
    pub line: Vec<Move>,
}

impl Assessment {
    /// None if the engine gave no score, or chose a move that it was told not to.
    pub fn of(analysis: Analysis, query: &Query, unit: f32) -> Option<Assessment> {
        let obeyed = query.only.is_empty()
            || analysis
                .best_move()
                .is_some_and(|mv| query.only.contains(&mv));
        let scored = analysis.depth > 0 || query.position().outcome().is_some();
        let score = analysis.score();

        let line = analysis
            .lines
            .into_iter()
            .next()
            .map(|line| line.moves)
            .unwrap_or_default();
        (obeyed && scored).then(|| Assessment::new(score, line, unit))
    }

    /// `unit` is what one of the engine's centipawns is worth in ours.
    pub fn new(score: Score, line: Vec<Move>, unit: f32) -> Assessment {
        let worth = match score {
            Score::Cp(cp) => cp as f32 * unit,
            Score::Mate(1..) => 10_000.0,
            Score::Mate(_) => -10_000.0,
        };
        Assessment { score, worth, line }
    }

    /// How things stood a ply earlier, had `mv` been the best move there.
    pub fn backed_up(&self, mv: Move) -> Assessment {
        let score = match self.score {
            Score::Cp(cp) => Score::Cp(-cp),
            Score::Mate(moves @ 1..) => Score::Mate(-moves),
            Score::Mate(moves) => Score::Mate(1 - moves),
        };
        Assessment {
            score,
            worth: -self.worth,
            line: [&[mv], &self.line[..]].concat(),
        }
    }

    /// The expected score, from 0 to 1.
    pub fn chances(&self) -> f32 {
        1.0 / (1.0 + (-self.worth / SCALE).exp())
    }

    /// In how many moves the side to move mates, if that is few enough to be seen.
    pub fn mates_in(&self) -> Option<i32> {
        if let Score::Mate(moves @ 1..=LONGEST_MATE) = self.score {
            Some(moves)
        } else {
            None
        }
    }

    pub fn is_mated(&self) -> bool {
        matches!(self.score, Score::Mate(..=0))
    }
}

/// A move between the positions before and after it.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub mv: Move,
    /// For the mover.
    pub before: &'a Assessment,
    /// For the opponent.
    pub after: &'a Assessment,
}

impl Step<'_> {
    pub fn is_best(self) -> bool {
        self.before.line.first() == Some(&self.mv)
    }

    /// The move, and the best play after it.
    pub fn played_line(self) -> Vec<Move> {
        [&[self.mv], &self.after.line[..]].concat()
    }

    /// The expected score that the move threw away.
    pub fn loss(self) -> f32 {
        if self.is_best() {
            0.0
        } else {
            (self.before.chances() + self.after.chances() - 1.0).max(0.0)
        }
    }

    /// Whether the position after the move belies the one before it, for better or for worse.
    pub fn is_surprise(self) -> bool {
        (self.before.chances() + self.after.chances() - 1.0).abs() >= SURPRISE
    }

    /// Whether the move did clearly better than anything the engine saw before it.
    pub fn beats_engine(self) -> bool {
        let mates = self.after.is_mated() && !matches!(self.before.score, Score::Mate(1..));
        mates || 1.0 - self.after.chances() - self.before.chances() >= SURPRISE
    }

    pub fn missed_mate(self) -> Option<i32> {
        if self.is_best() || self.after.is_mated() {
            return None;
        }
        self.before.mates_in()
    }

    pub fn allowed_mate(self) -> Option<i32> {
        if self.is_best() || self.before.is_mated() {
            return None;
        }
        self.after.mates_in()
    }

    pub fn judgement(self) -> Option<Judgement> {
        let by_chances = VERDICTS
            .iter()
            .find(|&&(least, _)| self.loss() >= least)
            .map(|&(_, verdict)| verdict);
        // In a game that is all but decided, chances barely move; a pupil should still hear of these.
        let before = self.before.worth;
        let after = (-self.after.worth).max(-HOPELESS_CP);
        if !self.is_best() && after < -CHARIOT_CP && after < COLLAPSE_GROWTH * before {
            return Some(Judgement::Blunder);
        }
        let drops_piece = !self.is_best() && before - after >= PIECE_CP && before < HOPELESS_CP;
        let careless = drops_piece
            || self.missed_mate().is_some()
            || self.allowed_mate().is_some_and(|moves| moves <= 2);
        by_chances.or(careless.then_some(Judgement::Inaccuracy))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict on a move that was not the best. Both scores are the mover's.
    fn verdict(before_cp: i32, after_cp: i32) -> Option<Judgement> {
        let best = "b0c2".parse().unwrap();
        let step = Step {
            mv: "a0a1".parse().unwrap(),
            before: &Assessment::new(Score::Cp(before_cp), vec![best], 1.0),
            after: &Assessment::new(Score::Cp(-after_cp), Vec::new(), 1.0),
        };
        step.judgement()
    }

    #[test]
    fn losing_more_never_earns_a_milder_verdict() {
        let order = [
            None,
            Some(Judgement::Inaccuracy),
            Some(Judgement::Mistake),
            Some(Judgement::Blunder),
        ];
        for before in (-2000..=2000).step_by(50) {
            let severity = |loss| {
                let given = verdict(before, before - loss);
                order.iter().position(|&each| each == given)
            };
            assert!((0..4000).step_by(50).map(severity).is_sorted(), "{before}");
        }
    }

    #[test]
    fn a_collapse_is_a_blunder_unless_the_game_was_already_lost() {
        assert_eq!(verdict(-500, -1800), Some(Judgement::Blunder));
        assert_eq!(verdict(-900, -1800), Some(Judgement::Inaccuracy));
        assert_eq!(verdict(-1300, -2500), None);
    }
}
