//! What is at stake in a quiet move: who attacks and guards its two points, and what it threatens.

use crate::rules::bitboard::Bitboard;
use crate::rules::{Color, Piece, Position, Role, Square, attacks};

/// The cheapest attacker of a point, or none, and whether it is guarded.
const STANDINGS: usize = 4 * 2;
/// Whether a move gives check, attacks a chariot, and attacks a loose horse or cannon.
const THREATS: usize = 2 * 2 * 2;
pub(in crate::engine) const CUES: usize = 7 * STANDINGS * STANDINGS * THREATS;

/// The points that one side attacks.
struct Cover {
    by_small: Bitboard,
    by_small_or_minor: Bitboard,
    once: Bitboard,
    twice: Bitboard,
}

impl Cover {
    #[inline(always)]
    fn of(position: &Position, color: Color) -> Cover {
        let occupied = position.occupied();
        let mut once = Bitboard::EMPTY;
        let mut twice = Bitboard::EMPTY;
        macro_rules! add {
            ($($role:ident),*) => {{
                $(for from in position.pieces(color, Role::$role) {
                    let attacked = attacks::of(Piece { color, role: Role::$role }, from, occupied);
                    twice |= once & attacked;
                    once |= attacked;
                })*
                once
            }};
        }
        let by_small = add!(Advisor, Elephant, Soldier);
        let by_small_or_minor = add!(Horse, Cannon);
        let once = add!(Chariot, General);
        Cover {
            by_small,
            by_small_or_minor,
            once,
            twice,
        }
    }
}

/// For each role, the points from which it would attack one of `targets`.
#[inline(always)]
fn posts(position: &Position, targets: Bitboard) -> [Bitboard; 7] {
    let occupied = position.occupied();
    let mut posts = [Bitboard::EMPTY; 7];
    for target in targets {
        let (slides, jumps) = attacks::lines(target, occupied);
        posts[Role::Chariot as usize] |= slides;
        posts[Role::Cannon as usize] |= jumps;
        posts[Role::Horse as usize] |= attacks::horses_to(target, occupied);
        posts[Role::Soldier as usize] |= attacks::soldiers_to(position.turn(), target);
    }
    posts
}

/// A position's attacks, as they bear on the side to move.
pub(in crate::engine) struct Tension {
    /// The two bits of each point's cheapest attacker.
    attackers: [Bitboard; 2],
    ours: Cover,
    posts: [[Bitboard; 7]; 3],
}

impl Tension {
    #[inline(always)]
    pub fn of(position: &Position) -> Tension {
        let enemy = !position.turn();
        let theirs = Cover::of(position, enemy);
        let minor = position.pieces(enemy, Role::Horse) | position.pieces(enemy, Role::Cannon);
        Tension {
            attackers: [
                theirs.once ^ theirs.by_small_or_minor ^ theirs.by_small,
                theirs.by_small_or_minor,
            ],
            ours: Cover::of(position, position.turn()),
            posts: [
                posts(position, position.pieces(enemy, Role::General)),
                posts(position, position.pieces(enemy, Role::Chariot)),
                posts(position, minor & !theirs.once),
            ],
        }
    }

    #[inline(always)]
    fn standing(&self, point: Square, guarded: Bitboard) -> usize {
        usize::from(self.attackers[0].has(point))
            + 2 * usize::from(self.attackers[1].has(point))
            + 4 * usize::from(guarded.has(point))
    }

    /// The number, below [`CUES`], of a quiet move.
    #[inline(always)]
    pub fn cue(&self, role: Role, from: Square, to: Square) -> usize {
        // Any piece but a cannon attacks the point that it moves to, and cannot guard itself.
        let guarded = match role {
            Role::Cannon => self.ours.once,
            _ => self.ours.twice,
        };
        let threat = |kind: usize| usize::from(self.posts[kind][role as usize].has(to)) << kind;
        let origin = role as usize * STANDINGS + self.standing(from, self.ours.once);
        let way = origin * STANDINGS + self.standing(to, guarded);
        way * THREATS + threat(0) + threat(1) + threat(2)
    }
}
