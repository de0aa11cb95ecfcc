//! Training the policy: among a position's quiet moves, the best one should be the likeliest.

use arrayvec::ArrayVec;

use super::lessons::Lesson;
use super::{Adam, hold_out};
use crate::engine::cpu;
use crate::engine::policy::cues::Tension;
use crate::engine::policy::inputs::{self, BIASES, ROWS, UNITS};
use crate::engine::policy::{ONE, Policy, WEIGHT_MOST};
use crate::rules::{Move, Piece, Position, Square};

const MAX_BATCH: usize = 2048;
/// With few lessons, batches are smaller, so that an epoch still has this many.
const MIN_BATCHES: usize = 64;
const RATE: f32 = 6e-3;
const DECAY: f32 = 0.03;
/// Sums are kept in so many parts, which the compiler adds side by side.
const LANES: usize = 8;

type Row = [f32; UNITS];

/// A quiet move, and the weights that it uses.
struct Candidate {
    mv: Move,
    rows: [usize; 2],
    biases: [usize; 2],
    /// Its logit, and then its probability.
    share: f32,
}

struct Pass {
    active: ArrayVec<u16, 35>,
    hidden: Row,
    candidates: ArrayVec<Candidate, 128>,
}

struct Model {
    rows: Adam,
    biases: Adam,
}

#[inline(always)]
fn dot(left: &Row, right: &Row) -> f32 {
    let mut sums = [0.0; LANES];
    for group in (0..UNITS).step_by(LANES) {
        for lane in 0..LANES {
            sums[lane] += left[group + lane] * right[group + lane];
        }
    }
    sums.iter().sum()
}

#[inline(always)]
fn add(sum: &mut Row, row: &Row, factor: f32) {
    for unit in 0..UNITS {
        sum[unit] += row[unit] * factor;
    }
}

/// A lesson's position, last point and best move; as they were, or in the mirror.
fn unpack(lesson: &Lesson, is_mirrored: bool) -> Option<(Position, Option<Square>, Move)> {
    let position = lesson.position.position()?;
    if !is_mirrored {
        return Some((position, lesson.last, lesson.best));
    }
    let position = position.setup().mirrored().try_into().ok()?;
    let best = Move::new(lesson.best.from().mirrored(), lesson.best.to().mirrored());
    Some((position, lesson.last.map(Square::mirrored), best))
}

impl Model {
    fn new(rng: &mut fastrand::Rng) -> Model {
        let mut rows: Vec<f32> = (0..ROWS * UNITS).map(|_| (rng.f32() - 0.5) * 0.1).collect();
        rows[..UNITS].fill(0.3);
        Model {
            rows: Adam::new(rows),
            biases: Adam::new(vec![0.0; BIASES]),
        }
    }

    #[inline(always)]
    fn forward(&self, position: &Position, last: Option<Square>) -> Pass {
        let rows: &[Row] = self.rows.values.as_chunks().0;
        let active = inputs::active(position, last);
        let mut hidden = [0.0; UNITS];
        for &input in &active {
            add(&mut hidden, &rows[usize::from(input)], 1.0);
        }
        let hidden = hidden.map(|sum| sum.clamp(0.0, 1.0));
        let tension = Tension::of(position);
        let mut candidates = ArrayVec::<_, 128>::new();
        position.generate(!position.occupied(), |role, from, targets| {
            let color = position.turn();
            let piece = Piece { color, role };
            candidates.extend(targets.into_iter().map(|to| Candidate {
                mv: Move::new(from, to),
                rows: [inputs::departure(piece, from), inputs::landing(piece, to)],
                biases: [tension.cue(role, from, to), inputs::way(piece, from, to)],
                share: 0.0,
            }));
        });
        let mut total = 0.0;
        for candidate in &mut candidates {
            let mut logit = 0.0;
            for (row, bias) in candidate.rows.into_iter().zip(candidate.biases) {
                logit += dot(&rows[row], &hidden) + self.biases.values[bias];
            }
            candidate.share = logit.clamp(-60.0, 60.0).exp();
            total += candidate.share;
        }
        for candidate in &mut candidates {
            candidate.share /= total;
        }
        Pass {
            active,
            hidden,
            candidates,
        }
    }

    /// Adds the gradient of the cross-entropy.
    #[inline(always)]
    fn learn(&mut self, position: &Position, last: Option<Square>, best: Move) {
        let pass = self.forward(position, last);
        let rows: &[Row] = self.rows.values.as_chunks().0;
        let gradients: &mut [Row] = self.rows.gradient.as_chunks_mut().0;
        let mut inner = [0.0; UNITS];
        for candidate in &pass.candidates {
            let slope = candidate.share - f32::from(candidate.mv == best);
            for (row, bias) in candidate.rows.into_iter().zip(candidate.biases) {
                add(&mut inner, &rows[row], slope);
                add(&mut gradients[row], &pass.hidden, slope);
                self.biases.gradient[bias] += slope;
            }
        }
        for (inner, hidden) in inner.iter_mut().zip(pass.hidden) {
            *inner *= f32::from(0.0 < hidden && hidden < 1.0);
        }
        for &input in &pass.active {
            add(&mut gradients[usize::from(input)], &inner, 1.0);
        }
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        self.rows.step(rate, DECAY);
        self.biases.step(rate, DECAY / 10.0);
        let most = f32::from(WEIGHT_MOST) / ONE as f32;
        for weight in &mut self.rows.values {
            *weight = weight.clamp(-most, most);
        }
    }

    fn quantised(&self) -> Policy {
        let round = |weights: &Adam| -> Vec<i16> {
            let round = |value: &f32| (value * ONE as f32).round() as i16;
            weights.values.iter().map(round).collect()
        };
        Policy::new(&round(&self.rows), &round(&self.biases))
    }
}

/// The share of the lessons whose best move the policy puts first, and among its first five.
fn agreement(policy: &Policy, lessons: &[Lesson]) -> [f32; 2] {
    let mut hits = [0.0; 2];
    for (position, last, best) in lessons.iter().filter_map(|lesson| unpack(lesson, false)) {
        let mut rated = Vec::new();
        policy.rate(&position, last, |_, from, to, logit| {
            rated.push((-logit, Move::new(from, to) == best));
        });
        rated.sort_unstable();
        for (hits, first) in hits.iter_mut().zip([1, 5]) {
            *hits += f32::from(rated.iter().take(first).any(|&(_, is_best)| is_best));
        }
    }
    hits.map(|hits| hits / lessons.len().max(1) as f32)
}

pub(crate) fn train(lessons: Vec<Lesson>, epochs: u32, report: impl Fn(&str)) -> Policy {
    let (mut lessons, held) = hold_out(lessons);
    report(&format!(
        "{} moves, {} more held out",
        lessons.len(),
        held.len()
    ));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut model = Model::new(&mut rng);
    let size = (lessons.len() / MIN_BATCHES).clamp(1, MAX_BATCH);
    let steps = epochs as usize * lessons.len().div_ceil(size);
    let mut steps_left = steps;
    for epoch in 1..=epochs {
        rng.shuffle(&mut lessons);
        for batch in lessons.chunks(size) {
            cpu::accelerated(
                #[inline(always)]
                || {
                    for lesson in batch {
                        if let Some((position, last, best)) = unpack(lesson, rng.bool()) {
                            model.learn(&position, last, best);
                        }
                    }
                    model.step(RATE * steps_left as f32 / steps as f32);
                },
            );
            steps_left -= 1;
        }
        let [first, among_five] = agreement(&model.quantised(), &held);
        report(&format!(
            "epoch {epoch}: best move first {first:.3}, among five {among_five:.3}"
        ));
    }
    model.quantised()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::games::Played;
    use crate::engine::train::lessons;

    #[test]
    fn the_engine_comes_to_guess_the_moves_that_it_is_shown() {
        let edge_moves = "a3a4 i6i5 a4a5 i5i4 f0e1 d9e8 a0a1 i9i8".split(' ');
        let game = Played {
            outcome: None,
            moves: edge_moves.map(|mv| mv.parse().unwrap()).collect(),
        };
        let lessons = lessons::of_games(&[game.clone(), game]);
        assert_eq!(lessons.len(), 8);
        assert!(agreement(&Policy::shipped(), &lessons)[0] < 0.3);
        let policy = train(lessons.clone(), 60, |_| {});
        assert!(agreement(&policy, &lessons)[0] > 0.8);
        assert_eq!(Policy::parse(&policy.to_bytes()), Ok(policy));
    }
}
