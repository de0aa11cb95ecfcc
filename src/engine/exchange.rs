//! Static exchange evaluation.
//!
//! Attackers are found afresh after every capture, because in xiangqi a departing piece can also take a
//! cannon's screen away, bring another cannon to bear, or free a horse's leg. For the same reason, many a
//! recapture is illegal.

use super::cpu;
use crate::rules::bitboard::Bitboard;
use crate::rules::{Color, Move, Position, Role, Square};

const CHEAPEST_FIRST: [Role; 7] = [
    Role::Soldier,
    Role::Advisor,
    Role::Elephant,
    Role::Horse,
    Role::Cannon,
    Role::Chariot,
    Role::General,
];

/// Rough worth, for ordering and pruning only.
#[inline(always)]
pub(super) fn worth(role: Role) -> i32 {
    [0, 170, 170, 430, 430, 950, 100][role as usize]
}

/// Whether the mover gains at least `threshold` if both sides capture on the target while it pays.
#[inline(always)]
pub(super) fn gains(position: &Position, mv: Move, threshold: i32) -> bool {
    let mut balance = position.role_at(mv.to()).map_or(0, worth) - threshold;
    if balance < 0 {
        return false;
    }
    balance = position.role_at(mv.from()).map_or(0, worth) - balance;
    if balance <= 0 {
        return true;
    }
    holds(position, mv, balance)
}

/// Whether the mover comes through the recaptures, when losing the piece would leave it `balance` short.
#[inline(never)]
fn holds(position: &Position, mv: Move, balance: i32) -> bool {
    cpu::accelerated(
        #[inline(always)]
        || recapture(position, mv, balance),
    )
}

#[inline(always)]
fn recapture(position: &Position, mv: Move, mut balance: i32) -> bool {
    let target = Bitboard::of(mv.to());
    let mut occupied = (position.occupied() ^ Bitboard::of(mv.from())) | target;
    let mut side = position.turn();
    let mut mover_wins = true;
    loop {
        side = !side;
        let attackers = position.attackers(mv.to(), occupied) & position.side(side);
        let Some((role, from)) = cheapest_legal(position, side, attackers, mv.to(), occupied)
        else {
            return mover_wins;
        };
        if role == Role::General {
            return !mover_wins;
        }
        mover_wins = !mover_wins;
        balance = worth(role) - balance;
        if balance < i32::from(mover_wins) {
            return mover_wins;
        }
        occupied ^= Bitboard::of(from);
    }
}

/// The cheapest of `attackers` that can take on `target` without leaving its general in check.
#[inline(always)]
fn cheapest_legal(
    position: &Position,
    side: Color,
    attackers: Bitboard,
    target: Square,
    occupied: Bitboard,
) -> Option<(Role, Square)> {
    if attackers.is_empty() {
        return None;
    }
    for role in CHEAPEST_FIRST {
        for from in attackers & position.all(role) {
            let general = match role {
                Role::General => target,
                _ => position.general(side),
            };
            let occupied = occupied ^ Bitboard::of(from);
            let checkers = position.threats_to_general(side, general, occupied) & occupied;
            if (checkers & !Bitboard::of(target)).is_empty() {
                return Some((role, from));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(fen: &str, mv: &str) -> i32 {
        let position = fen.parse().unwrap();
        let mv = mv.parse().unwrap();
        (-2000..2000)
            .rev()
            .find(|&threshold| gains(&position, mv, threshold))
            .unwrap()
    }

    #[test]
    fn screens_and_legs_change_as_pieces_leave() {
        let soldier = worth(Role::Soldier);
        let chariot = worth(Role::Chariot);
        // The chariot was the black cannon's only screen.
        assert_eq!(outcome("3k5/9/9/p1R3c2/9/9/9/9/9/4K4 w", "c6a6"), soldier);
        // It was one of two, so the cannon now bears on the point.
        assert_eq!(
            outcome("3k5/9/9/p1R1p1c2/9/9/9/9/9/4K4 w", "c6a6"),
            soldier - chariot
        );
        // The advisor blocked the horse's leg.
        assert_eq!(
            outcome("5k3/9/9/9/9/9/9/2nA5/4p4/3K5 w", "d2e1"),
            soldier - worth(Role::Advisor)
        );
    }

    #[test]
    fn a_piece_does_not_recapture_if_that_leaves_its_general_in_check() {
        let soldier = worth(Role::Soldier);
        let chariot = worth(Role::Chariot);
        // The elephant is one of the cannon's two screens.
        let pinned = "4k4/4a4/4b4/9/R1p6/9/9/4C4/9/3K5 w";
        assert_eq!(outcome(pinned, "a5c5"), soldier);
        let free = "4k4/4a4/4b4/9/R1p6/9/9/5C3/9/3K5 w";
        assert_eq!(outcome(free, "a5c5"), soldier - chariot);
        // The chariot uncovers the cannon's check, which the other chariot cannot meet by taking it.
        let uncovering = "2r1k4/4a4/9/9/2p1R4/9/9/4C4/9/3K5 w";
        assert_eq!(outcome(uncovering, "e5c5"), soldier);
    }

    #[test]
    fn a_general_does_not_recapture_into_the_other_generals_sight() {
        assert_eq!(
            outcome("4k4/R3a4/9/9/9/9/9/9/9/4K4 w", "a8e8"),
            worth(Role::Advisor)
        );
        assert_eq!(
            outcome("4k4/R3a4/9/9/9/9/9/9/9/3K5 w", "a8e8"),
            worth(Role::Advisor) - worth(Role::Chariot)
        );
    }
}
