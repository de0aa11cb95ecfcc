//! The margin of draws. In an ending, good defence holds a lead up to a size that depends on the material.
//!
//! The evaluation is learnt from quick games, in which fortresses fall. The search uses it as it is, since it must
//! still press a small lead. Only the score that is reported is put right, by margins that `models/margin.py` fits
//! to masters' results.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::rules::{Color, Position, Role};

/// A lead equal to the margin wins half the time, and the odds grow by e with each step.
const STEP_CP: f32 = 60.0;
/// Outside endings, a lead of about this much has odds of e. A reported score means the same in all phases.
const CHANCES_CP: f32 = 120.0;
/// With so many chariots, horses and cannons on the board the margin holds in full, and not at all.
const ENDING_PIECES: f32 = 4.0;
const MIDDLEGAME_PIECES: f32 = 8.0;
const MOST_COUNTED: u32 = 3;

const ATTACKERS: [(Role, &str); 4] = [
    (Role::Chariot, "R"),
    (Role::Horse, "N"),
    (Role::Cannon, "C"),
    (Role::Soldier, "P"),
];
const DEFENDERS: [(Role, &str); 3] = [
    (Role::Chariot, "r"),
    (Role::Horse, "n"),
    (Role::Cannon, "c"),
];
const GUARDS: [(Role, &str); 2] = [(Role::Advisor, "a"), (Role::Elephant, "b")];
/// The leader's own guards add to its lead, but help to win only as screens for its cannons.
const CANNONS_AND_SCREENS: [(Role, &str); 3] = [
    (Role::Cannon, "C"),
    (Role::Advisor, "A"),
    (Role::Elephant, "B"),
];

/// Each term is named `attackers:defenders:guards`, with `*` for any, or `+` and the leader's cannons and guards.
static TERMS: LazyLock<HashMap<&str, f32>> = LazyLock::new(|| {
    let rows = include_str!("../../models/engine/margins.txt").lines();
    let term = |row: &'static str| {
        let (name, cp) = row.split_once(' ')?;
        Some((name, cp.parse().ok()?))
    };
    let terms: Option<_> = rows.skip(1).map(term).collect();
    terms.expect("tests load this file")
});

pub(super) fn big_pieces(position: &Position) -> u32 {
    let roles = [Role::Chariot, Role::Horse, Role::Cannon];
    roles.map(|role| position.all(role).len()).iter().sum()
}

fn margin_cp(position: &Position, leader: Color) -> f32 {
    let letters = |color: Color, kinds: &[(Role, &str)]| -> String {
        let count = |role| position.pieces(color, role).len().min(MOST_COUNTED) as usize;
        let runs = kinds.iter().map(|&(role, kind)| kind.repeat(count(role)));
        runs.collect()
    };
    let attackers = letters(leader, &ATTACKERS);
    let defenders = letters(!leader, &DEFENDERS);
    let guards = letters(!leader, &GUARDS);
    let names = [
        "*:*:*".to_owned(),
        format!("*:*:{guards}"),
        format!("*:{defenders}:{guards}"),
        format!("{attackers}:*:*"),
        format!("{attackers}:{defenders}:*"),
        format!("{attackers}:{defenders}:{guards}"),
        format!("+{}", letters(leader, &CANNONS_AND_SCREENS)),
    ];
    let known = names.iter().filter_map(|name| TERMS.get(name.as_str()));
    known.sum()
}

/// What a lead that the search has found is worth against good defence. It is never worth more.
pub(super) fn discounted(cp: i32, position: &Position) -> i32 {
    let missing = MIDDLEGAME_PIECES - big_pieces(position) as f32;
    let lateness = (missing / (MIDDLEGAME_PIECES - ENDING_PIECES)).clamp(0.0, 1.0);
    let leader = match cp > 0 {
        true => position.turn(),
        false => !position.turn(),
    };
    let lead = cp.abs() as f32;
    let winning_odds = ((lead - margin_cp(position, leader)) / STEP_CP).exp();
    // The games that are not won are drawn, and give each side half a point.
    let worth = CHANCES_CP * (2.0 * winning_odds).ln_1p();
    let discount = lateness * (lead - worth).max(0.0);
    cp.signum() * (lead - discount).round() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_small_leads_in_endings_shrink_and_their_order_is_kept() {
        let ending: Position = "2bakab2/9/9/4r4/9/2P6/9/9/4A4/R3K4 w".parse().unwrap();
        assert_eq!(discounted(120, &Position::start()), 120);
        assert!((1..60).contains(&discounted(120, &ending)));
        assert_eq!(discounted(-800, &ending), -800);
        let all: Vec<i32> = (-9999..=9999).map(|cp| discounted(cp, &ending)).collect();
        assert!(all.is_sorted());
    }

    #[test]
    fn one_lead_is_level_in_a_textbook_draw_and_stands_in_a_textbook_win() {
        let reported = |cp, fen: &str| discounted(cp, &fen.parse().unwrap());
        let against_a_cannon = reported(450, "2bakab2/9/4c4/2P6/5R3/9/9/9/9/3K5 w");
        assert!((1..100).contains(&against_a_cannon), "{against_a_cannon}");
        let for_black = reported(-450, "3k5/9/9/9/9/5r3/2p6/4C4/9/2BAKAB2 w");
        assert_eq!(for_black, -against_a_cannon);
        let two_horses = reported(450, "2bakab2/9/9/2N6/5N3/9/9/9/9/3K5 w");
        assert!(two_horses > 200, "{two_horses}");
    }
}
