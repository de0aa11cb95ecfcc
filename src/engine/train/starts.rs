//! Where games of self-play begin.

use crate::engine::exchange;
use crate::engine::games::Played;
use crate::rules::{Color, Position, Role, Setup, Square};

/// A game's last plies are left out, so that its final position stays fit for measuring.
const SPARED_PLIES: usize = 12;
/// Of games, not of positions.
const ENDING_SHARE: f32 = 0.2;
/// An ending more lopsided than a chariot and a soldier teaches little.
const MAX_ENDING_LEAD_CP: i32 = 1100;
const GUARD_REMOVAL: f32 = 0.12;

/// A position of a real game, or an ending made of one. Then come up to four random moves, which bring the loose
/// pieces and uneven material that a search meets and masters avoid.
pub(super) fn choose(games: &[Played], rng: &mut fastrand::Rng) -> Option<Position> {
    let game = rng.choice(games)?;
    let plies = game.moves.len().saturating_sub(SPARED_PLIES).max(1);
    let is_ending = rng.f32() < ENDING_SHARE;
    let share = rng.f64().powf(if is_ending { 0.3 } else { 2.0 });
    let (mut position, _) = game.positions().nth((share * plies as f64) as usize)?;
    if is_ending {
        position = (0..10).find_map(|_| thinned(position.setup(), rng))?;
    }
    for _ in 0..rng.usize(0..=4) {
        position.make(rng.choice(position.legal_moves())?);
    }
    Some(position)
}

/// Takes off all but a few attackers, and now and then a guard.
fn thinned(mut setup: Setup, rng: &mut fastrand::Rng) -> Option<Position> {
    let mut attackers: Vec<Square> = Vec::new();
    for (square, piece) in setup.clone().pieces() {
        match piece.role {
            Role::General => {}
            Role::Advisor | Role::Elephant if rng.f32() < GUARD_REMOVAL => setup[square] = None,
            Role::Advisor | Role::Elephant => {}
            _ => attackers.push(square),
        }
    }
    rng.shuffle(&mut attackers);
    for &square in attackers.iter().skip(rng.usize(2..=8)) {
        setup[square] = None;
    }
    let mut force = [0; 2];
    for (_, piece) in setup
        .pieces()
        .filter(|(_, piece)| piece.role >= Role::Horse)
    {
        force[piece.color as usize] += exchange::worth(piece.role);
    }
    if (force[Color::Red as usize] - force[Color::Black as usize]).abs() > MAX_ENDING_LEAD_CP {
        return None;
    }
    setup.halfmove_clock = 0;
    setup.try_into().ok()
}
