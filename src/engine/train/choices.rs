//! Learning from masters' moves: the move that was played should come out ahead of its rivals.
//!
//! Self-play says what a position is worth, but a search needs to know which of two siblings is better. This is
//! comparison training, with each move followed to the end of its exchanges.

use std::collections::HashSet;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::logistic;
use super::model::Model;
use super::sample::Sample;
use crate::engine::exchange;
use crate::engine::games::Played;
use crate::engine::nnue::{Accumulators, Network};
use crate::engine::score::{LOGISTIC_CP, MATE};
use crate::rules::{Move, Outcome, Position};

/// So many other moves are drawn, and the best few of them are the rivals.
const DRAWN_MOVES: usize = 12;
const RIVALS: usize = 3;
/// A lead of this much makes a move about three times as likely to be chosen.
const TEMPERATURE_CP: f32 = 35.0;
/// A rival this far from the master's move is no contest, or the master saw tactics that no evaluation can.
const CONTEST_CP: i32 = 180;
/// In a game that is decided, any move will do.
const DECIDED_CP: i32 = 700;
const MAX_PLIES: usize = 8;

/// A position, and what a master played in it.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    position: Sample,
    played: Move,
}

/// Each choice once, however many games share it.
pub(crate) fn of_games(games: &[Played]) -> Vec<Choice> {
    let mut seen = HashSet::new();
    let all = games.iter().flat_map(Played::positions);
    all.filter(|(position, played)| seen.insert((position.key(), *played)))
        .map(|(position, played)| Choice {
            position: Sample::new(&position, None, Outcome::Draw),
            played,
        })
        .collect()
}

/// Where the exchanges after a move end, and what that is worth to the side to move.
struct Leaf {
    position: Position,
    cp: i32,
}

/// Finds the ends of exchanges, by the network as it was a little while ago.
pub(super) struct Referee(Accumulators);

impl Referee {
    pub fn new(model: &Model) -> Referee {
        let network = Network::new(model.quantised());
        Referee(Accumulators::new(Arc::new(network)))
    }

    fn after(&mut self, position: &Position, ply: usize, mv: Move, window: [i32; 2]) -> Leaf {
        self.0.moved(ply, position, Some(mv));
        let leaf = self.settle(position.after(mv), ply + 1, [-window[1], -window[0]]);
        Leaf {
            cp: -leaf.cp,
            ..leaf
        }
    }

    fn settle(&mut self, position: Position, ply: usize, [alpha, beta]: [i32; 2]) -> Leaf {
        let must_move = position.is_check() && ply < MAX_PLIES;
        let mut best = Leaf {
            cp: match must_move {
                true => -MATE,
                false => self.0.evaluate(&position, ply),
            },
            position: position.clone(),
        };
        if best.cp >= beta || ply >= MAX_PLIES {
            return best;
        }
        let mut moves = match must_move {
            true => position.legal_moves(),
            false => position.legal_moves_to(position.side(!position.turn())),
        };
        moves.sort_unstable_by_key(|mv| -position.role_at(mv.to()).map_or(0, exchange::worth));
        for mv in moves {
            if best.cp < beta && (must_move || exchange::gains(&position, mv, 0)) {
                let leaf = self.after(&position, ply, mv, [alpha.max(best.cp), beta]);
                if leaf.cp > best.cp {
                    best = leaf;
                }
            }
        }
        best
    }

    /// The master's leaf and its rivals', best first. None if the choice teaches nothing.
    fn contest(
        &mut self,
        position: &Position,
        played: Move,
        rng: &mut fastrand::Rng,
    ) -> Option<(Leaf, ArrayVec<Leaf, DRAWN_MOVES>)> {
        self.0.begin(position);
        let chosen = self.after(position, 0, played, [-DECIDED_CP, DECIDED_CP]);
        if chosen.cp.abs() >= DECIDED_CP {
            return None;
        }
        let mut others = position.legal_moves();
        others.retain(|mv| *mv != played);
        rng.shuffle(&mut others);
        let window = [chosen.cp - CONTEST_CP, chosen.cp + CONTEST_CP];
        let mut rivals = ArrayVec::new();
        for &mv in others.iter().take(DRAWN_MOVES) {
            let leaf = self.after(position, 0, mv, window);
            if window[0] < leaf.cp && leaf.cp < window[1] {
                rivals.push(leaf);
            }
        }
        rivals.sort_unstable_by_key(|leaf: &Leaf| -leaf.cp);
        rivals.truncate(RIVALS);
        (!rivals.is_empty()).then_some((chosen, rivals))
    }

    /// Whether the master's move comes out ahead. None if it has no rival.
    pub fn agrees(&mut self, choice: Choice, rng: &mut fastrand::Rng) -> Option<bool> {
        let (chosen, rivals) = self.contest(&choice.position.position()?, choice.played, rng)?;
        Some(chosen.cp > rivals[0].cp)
    }

    /// Adds the gradient of the chances that each rival is preferred.
    #[inline(always)]
    pub fn teach(
        &mut self,
        model: &mut Model,
        choice: Choice,
        weight: f32,
        rng: &mut fastrand::Rng,
    ) {
        let Some(position) = choice.position.position() else {
            return;
        };
        let Some((chosen, rivals)) = self.contest(&position, choice.played, rng) else {
            return;
        };
        let sample = |leaf: &Leaf| Sample::new(&leaf.position, None, Outcome::Draw);
        let sign = |leaf: &Leaf| match leaf.position.turn() == position.turn() {
            true => 1.0,
            false => -1.0,
        };
        let chosen_logit = sign(&chosen) * model.logit(&sample(&chosen));
        let mut total = 0.0;
        for rival in &rivals {
            model.learn_logit(&sample(rival), |logit| {
                let lead_cp = (sign(rival) * logit - chosen_logit) * LOGISTIC_CP;
                let preferred = logistic(lead_cp / TEMPERATURE_CP);
                let slope = weight * preferred * (1.0 - preferred);
                total += slope;
                sign(rival) * slope
            });
        }
        model.learn_logit(&sample(&chosen), |_| -sign(&chosen) * total);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::nnue::NetworkFile;

    #[test]
    fn a_network_comes_to_prefer_the_moves_that_it_is_shown() {
        let edge_moves = "a3a4 i6i5 i3i4 a6a5 f0e1 d9e8 a0a1 i9i8".split(' ');
        let game = Played {
            outcome: None,
            moves: edge_moves.map(|mv| mv.parse().unwrap()).collect(),
        };
        let choices = of_games(&[game.clone(), game]);
        assert_eq!(choices.len(), 8);
        let shipped = include_bytes!("../../../models/engine/network.bin");
        let start = NetworkFile::parse(shipped).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut model = Model::new(start.units, Some(&start), &mut rng);
        let agreed = |model: &Model| {
            let mut referee = Referee::new(model);
            let mut rng = fastrand::Rng::with_seed(2);
            let trials = choices.iter().cycle().take(80);
            let verdicts = trials.map(|&choice| referee.agrees(choice, &mut rng));
            verdicts.filter(|verdict| *verdict != Some(false)).count()
        };
        assert!(agreed(&model) < 30);
        for _ in 0..30 {
            let mut referee = Referee::new(&model);
            for &choice in &choices {
                referee.teach(&mut model, choice, 1.0, &mut rng);
            }
            model.step(1e-3, 0.0);
        }
        assert!(agreed(&model) > 55);
    }
}
