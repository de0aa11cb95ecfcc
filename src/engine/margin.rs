//! The margin of draws. In an ending, good defence holds a small lead and nothing holds a large one.
//!
//! The evaluation is learnt from quick games, whose mistakes blur that line. The search uses it as it is, since it
//! must still press a small lead. Only the score that is reported is put right. `models/margin.py` fits the numbers.

use crate::rules::{Position, Role};

/// A lead of this size counts for half, and the share grows by odds of e with each step.
const MARGIN_CP: f32 = 115.0;
const STEP_CP: f32 = 45.0;
/// With so many chariots, horses and cannons on the board the margin holds in full, and not at all.
const ENDING_PIECES: f32 = 4.0;
const MIDDLEGAME_PIECES: f32 = 8.0;

pub(super) fn big_pieces(position: &Position) -> u32 {
    let roles = [Role::Chariot, Role::Horse, Role::Cannon];
    roles.map(|role| position.all(role).len()).iter().sum()
}

/// What a lead that the search has found is worth against good defence.
pub(super) fn discounted(cp: i32, position: &Position) -> i32 {
    let missing = MIDDLEGAME_PIECES - big_pieces(position) as f32;
    let lateness = (missing / (MIDDLEGAME_PIECES - ENDING_PIECES)).clamp(0.0, 1.0);
    let held = 1.0 / (1.0 + ((cp.abs() as f32 - MARGIN_CP) / STEP_CP).exp());
    (cp as f32 * (1.0 - lateness * held)).round() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_small_leads_in_endings_shrink_and_their_order_is_kept() {
        let ending: Position = "2bakab2/9/9/4r4/9/2P6/9/9/4A4/R3K4 w".parse().unwrap();
        assert_eq!(discounted(120, &Position::start()), 120);
        assert!((1..30).contains(&discounted(70, &ending)));
        assert_eq!(discounted(-800, &ending), -800);
        let all: Vec<i32> = (-999..999).map(|cp| discounted(cp, &ending)).collect();
        assert!(all.is_sorted());
    }
}
