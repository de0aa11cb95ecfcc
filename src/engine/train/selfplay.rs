//! Games of the engine against itself. Endings are played until a mate, a table or the rules decide them.

use super::sample::Sample;
use super::starts;
use crate::engine::endings::{Fate, Tables};
use crate::engine::games::Played;
use crate::engine::margin::big_pieces;
use crate::engine::{Engine, Limits, Query, Score};
use crate::rules::{Color, Outcome, Position, RuleSet, judge};

/// Shorter than the rules' limit: long shuffles cost time and teach nothing.
pub(crate) const MOVE_LIMIT: u32 = 80;
/// Later in a shuffle the positions are all alike, and their scores have faded.
const KEPT_CLOCK: u32 = 40;
/// A game is drawn when it has been this level for so many plies without a capture.
const LEVEL_CP: i32 = 15;
const LEVEL_PLIES: u32 = 20;
/// Larger leads are not learnt from.
const MAX_LEAD_CP: i32 = 2000;
/// The plies played inside a table, for the network to learn its verdict from.
const TABLE_PLIES: u32 = 8;
/// Endings are long, and would crowd out all else. So this share of the games that begin before one are broken
/// off when so few chariots, horses and cannons are left, or at such a lead.
const BROKEN_OFF_SHARE: f32 = 0.85;
const ENDING_PIECES: u32 = 5;
const DECIDED_CP: i32 = 900;

/// A search of so many plies, or of whole iterations until it has had so many nodes.
pub(crate) fn limits(depth: u32, nodes: Option<u64>) -> Limits {
    match nodes {
        None => Limits::depth(depth),
        Some(nodes) => Limits {
            soft_nodes: Some(nodes),
            ..Limits::nodes(nodes.saturating_mul(20))
        },
    }
}

/// Plays one game, and returns its quiet positions.
pub(crate) fn play(
    engine: &mut Engine,
    tables: &Tables,
    games: &[Played],
    limits: Limits,
    rng: &mut fastrand::Rng,
) -> Vec<Sample> {
    let Some(start) = starts::choose(games, rng) else {
        return Vec::new();
    };
    let may_break_off = big_pieces(&start) > ENDING_PIECES && rng.f32() < BROKEN_OFF_SHARE;
    let mut query = Query::new(start, limits);
    let mut scored = Vec::new();
    let mut level_plies = 0;
    let mut table_plies = 0;
    engine.new_game();
    let outcome = loop {
        let (start, moves) = query.history();
        let position = query.position().clone();
        if let Some(outcome) = judge(start, moves, RuleSet::Wxf).outcome {
            break outcome;
        }
        if position.halfmove_clock() >= MOVE_LIMIT || level_plies >= LEVEL_PLIES {
            break Outcome::Draw;
        }
        if Tables::may_cover(&position)
            && let Some(fate) = tables.estimate(&position)
        {
            table_plies += 1;
            if table_plies > TABLE_PLIES {
                break outcome_of(fate, &position);
            }
        }
        let analysis = engine.search(&query);
        let Some(mv) = analysis.best_move() else {
            break Outcome::Draw;
        };
        let cp = match analysis.score() {
            Score::Cp(cp) => cp,
            Score::Mate(1..) => break Outcome::win_for(position.turn()),
            Score::Mate(_) => break Outcome::win_for(!position.turn()),
        };
        let is_capture = position.role_at(mv.to()).is_some();
        level_plies += 1;
        if is_capture || cp.abs() > LEVEL_CP {
            level_plies = 0;
        }
        let is_quiet = !is_capture && !position.is_check();
        if is_quiet && position.halfmove_clock() < KEPT_CLOCK && cp.abs() < MAX_LEAD_CP {
            // Undo the search's fading, which an evaluation must not learn.
            let unfaded = cp * 256 / (256 - position.halfmove_clock() as i32);
            scored.push((position.clone(), unfaded));
        }
        let is_done = big_pieces(&position) <= ENDING_PIECES || cp.abs() > DECIDED_CP;
        if may_break_off && is_quiet && is_done {
            break drawn_by_lot(analysis.score(), position.turn(), rng);
        }
        if is_capture {
            // What came before a capture cannot be repeated.
            query = Query::new(position.after(mv), limits);
        } else if query.play(mv).is_err() {
            break Outcome::Draw;
        }
    };
    let mut samples: Vec<_> = scored
        .iter()
        .map(|(position, cp)| Sample::new(position, Some(*cp), outcome))
        .collect();
    if let Some(last) = samples.last_mut() {
        last.end_game();
    }
    samples
}

/// A result that on average is what the side to move expects.
fn drawn_by_lot(score: Score, turn: Color, rng: &mut fastrand::Rng) -> Outcome {
    let lead = 2.0 * score.expectation() - 1.0;
    match rng.f32() < lead.abs() {
        true if lead > 0.0 => Outcome::win_for(turn),
        true => Outcome::win_for(!turn),
        false => Outcome::Draw,
    }
}

fn outcome_of(fate: Fate, position: &Position) -> Outcome {
    match fate {
        Fate::Wins(_) => Outcome::win_for(position.turn()),
        Fate::Draws => Outcome::Draw,
        Fate::Loses(_) => Outcome::win_for(!position.turn()),
    }
}
