//! What the policy learns from: positions in which the best move is known, and quiet.

use std::collections::HashSet;

use super::sample::Sample;
use super::starts;
use crate::engine::games::Played;
use crate::engine::{Engine, Limits, Query, Score};
use crate::rules::{Move, Outcome, Position, Square};

/// A walk is this long, unless one side leads by so much that any move will do.
const WALK_PLIES: usize = 24;
const DECIDED_CP: i32 = 1000;
/// Most positions of a search follow a poor move or a pass, so a walk has both.
const RANDOM_MOVE_SHARE: f32 = 0.2;
const PASS_SHARE: f32 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Lesson {
    pub(super) position: Sample,
    /// Where the opponent has just moved to.
    pub(super) last: Option<Square>,
    pub(super) best: Move,
}

impl Lesson {
    /// None if the move is a capture.
    fn new(position: &Position, last: Option<Square>, best: Move) -> Option<Lesson> {
        position.role_at(best.to()).is_none().then(|| Lesson {
            position: Sample::new(position, None, Outcome::Draw),
            last,
            best,
        })
    }
}

/// Each master's choice once, however many games share it.
pub(crate) fn of_games(games: &[Played]) -> Vec<Lesson> {
    let mut seen = HashSet::new();
    let mut lessons = Vec::new();
    for game in games {
        let mut last = None;
        for (position, played) in game.positions() {
            if seen.insert((position.key(), played)) {
                lessons.extend(Lesson::new(&position, last, played));
            }
            last = Some(played.to());
        }
    }
    lessons
}

/// The engine's own choices, along a short walk from a position of one of the games.
pub(crate) fn of_walk(
    engine: &mut Engine,
    games: &[Played],
    limits: Limits,
    rng: &mut fastrand::Rng,
) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    let Some(mut position) = starts::choose(games, rng) else {
        return lessons;
    };
    let mut last = None;
    for _ in 0..WALK_PLIES {
        let analysis = engine.search(&Query::new(position.clone(), limits));
        let Some(best) = analysis.best_move() else {
            break;
        };
        lessons.extend(Lesson::new(&position, last, best));
        if matches!(analysis.score(), Score::Cp(cp) if cp.abs() > DECIDED_CP) {
            break;
        }
        if rng.f32() < PASS_SHARE && !position.is_check() {
            position.pass();
            last = None;
            continue;
        }
        let random = rng.choice(position.legal_moves());
        let played = random.filter(|_| rng.f32() < RANDOM_MOVE_SHARE);
        let played = played.unwrap_or(best);
        position.make(played);
        last = Some(played.to());
    }
    lessons
}
