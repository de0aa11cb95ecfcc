//! The policy: a small network that guesses which quiet moves are best, before any is searched.
//!
//! Its file is a line with the version, then the rows and the single weights as little-endian 16-bit numbers.

pub(super) mod cues;
pub(super) mod inputs;

use std::sync::{Arc, LazyLock};

use cues::Tension;
use inputs::{BIASES, ROWS, UNITS};

use crate::rules::{Piece, Position, Role, Square};

const HEADER: &[u8] = b"jipu-policy 1\n";
/// What 1 is in a weight, a hidden unit and a logit.
pub(super) const ONE: i32 = 256;
/// The largest weight. The sum of a position's rows then fits 16 bits.
pub(super) const WEIGHT_MOST: i16 = 900;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
struct Row([i16; UNITS]);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Policy {
    rows: Vec<Row>,
    biases: Vec<i16>,
}

impl Policy {
    pub fn shipped() -> Arc<Policy> {
        static SHIPPED: LazyLock<Arc<Policy>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../../models/engine/policy.bin");
            Arc::new(Policy::parse(bytes).expect("tests load this file"))
        });
        SHIPPED.clone()
    }

    /// `rows` holds them end to end.
    pub(super) fn new(rows: &[i16], biases: &[i16]) -> Policy {
        let clip = |weight: i16| weight.clamp(-WEIGHT_MOST, WEIGHT_MOST);
        let rows = rows.as_chunks().0.iter();
        Policy {
            rows: rows.map(|row: &[i16; UNITS]| Row(row.map(clip))).collect(),
            biases: biases.to_vec(),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Policy, String> {
        let weights = bytes
            .strip_prefix(HEADER)
            .ok_or("this is no jipu policy of version 1: make one with `jipu train policy`")?;
        let size = 2 * (ROWS * UNITS + BIASES);
        if weights.len() != size {
            return Err(format!(
                "this policy should have {size} bytes of weights, but has {}",
                weights.len()
            ));
        }
        let pairs = weights.as_chunks().0.iter();
        let numbers: Vec<i16> = pairs.map(|&pair| i16::from_le_bytes(pair)).collect();
        let (rows, biases) = numbers.split_at(ROWS * UNITS);
        Ok(Policy::new(rows, biases))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = HEADER.to_vec();
        let rows = self.rows.iter().flat_map(|row| &row.0);
        for weight in rows.chain(&self.biases) {
            bytes.extend(weight.to_le_bytes());
        }
        bytes
    }

    /// Gives every legal quiet move to `visit`, with its logit. `last` is where the opponent has just moved to.
    #[inline(always)]
    pub(super) fn rate(
        &self,
        position: &Position,
        last: Option<Square>,
        mut visit: impl FnMut(Piece, Square, Square, i32),
    ) {
        let mut hidden = [0_i16; UNITS];
        for &input in &inputs::active(position, last) {
            let row = &self.rows[usize::from(input)].0;
            for unit in 0..UNITS {
                hidden[unit] += row[unit];
            }
        }
        for unit in &mut hidden {
            *unit = (*unit).clamp(0, ONE as i16);
        }
        let tension = Tension::of(position);
        let color = position.turn();
        position.generate(
            !position.occupied(),
            #[inline(always)]
            |role: Role, from, targets| {
                if targets.is_empty() {
                    return;
                }
                let piece = Piece { color, role };
                let departure = self.weigh(inputs::departure(piece, from), &hidden);
                for to in targets {
                    let landing = self.weigh(inputs::landing(piece, to), &hidden);
                    let logit = ((departure + landing) >> ONE.ilog2())
                        + i32::from(self.biases[tension.cue(role, from, to)])
                        + i32::from(self.biases[inputs::way(piece, from, to)]);
                    visit(piece, from, to, logit);
                }
            },
        );
    }

    #[inline(always)]
    fn weigh(&self, row: usize, hidden: &[i16; UNITS]) -> i32 {
        let mut sum = 0;
        for (weight, unit) in self.rows[row].0.iter().zip(hidden) {
            sum += i32::from(*weight) * i32::from(*unit);
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Move;

    /// Likeliest first.
    fn rated(position: &Position) -> Vec<(i32, Move)> {
        let mut rated = Vec::new();
        Policy::shipped().rate(position, None, |_, from, to, logit| {
            rated.push((logit, Move::new(from, to)));
        });
        rated.sort_by_key(|(logit, _)| -logit);
        rated
    }

    #[test]
    fn an_attacked_chariot_is_expected_to_move_whichever_side_owns_it() {
        let red = "2b1kab2/4a4/9/9/2p6/2R6/9/9/4A4/2B1KAB2 w".parse().unwrap();
        let black = "2b1kab2/4a4/9/9/2r6/2P6/9/9/4A4/2B1KAB2 b".parse().unwrap();
        let [red, black] = [rated(&red), rated(&black)];
        assert_eq!(red[0].1.from().to_string(), "c4");
        let logits = |rated: &[(i32, Move)]| rated.iter().map(|each| each.0).collect::<Vec<_>>();
        assert_eq!(logits(&red), logits(&black));
    }

    #[test]
    fn a_damaged_file_is_refused() {
        let bytes = Policy::shipped().to_bytes();
        assert!(Policy::parse(&bytes).is_ok());
        assert!(Policy::parse(&bytes[1..]).is_err());
        assert!(Policy::parse(&bytes[..bytes.len() - 1]).is_err());
    }
}
