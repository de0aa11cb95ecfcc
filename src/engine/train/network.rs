//! Training the network, in floating point on one core, and quantising it.

use arrayvec::ArrayVec;

use super::sample::Sample;
use super::{Adam, Schedule, hold_out, logistic};
use crate::engine::eval::sheet;
use crate::engine::nnue::{self, HIDDEN_ONE, INPUTS, OUTPUT_MOST, OUTPUT_ONE, PARAMETERS, UNITS};
use crate::engine::score::LOGISTIC_CP;
use crate::engine::{Network, Weights, cpu, exchange};
use crate::rules::{Move, Outcome, attacks};

const BATCH: usize = 2048;
const RATE: f32 = 2e-3;
const DECAY: f32 = 0.1;
/// Where the output layers begin among the parameters.
const OUTPUTS: usize = (INPUTS + 1) * UNITS;
/// With 32 pieces on the board, an accumulator of such weights still fits 16 bits.
const HIDDEN_MOST: f32 = 3.8;

type Units = [f32; UNITS];

#[derive(Clone, Copy)]
struct Example {
    sample: Sample,
    /// What the output is added to.
    base: f32,
    /// The search's score less the dynamic evaluation, as a logit.
    missing: f32,
    target: f32,
    bucket: u8,
}

/// One forward pass. The four views are the mover's and the opponent's, each plain and mirrored.
struct Pass {
    inputs: ArrayVec<[u16; 4], 32>,
    hidden: [Units; 4],
    layer: usize,
    expected: f32,
}

impl Pass {
    #[inline(always)]
    fn new(values: &[f32], example: &Example) -> Pass {
        let (rows, turn) = (values.as_chunks::<UNITS>().0, example.sample.turn());
        let mut inputs = ArrayVec::new();
        for (square, piece) in example.sample.pieces() {
            let [ours, theirs] = [nnue::input(turn, piece, square), nnue::input(!turn, piece, square)];
            inputs.push([
                ours as u16,
                nnue::mirrored_input(ours) as u16,
                theirs as u16,
                nnue::mirrored_input(theirs) as u16,
            ]);
        }
        let layer = OUTPUTS + usize::from(example.bucket) * (2 * UNITS + 1);
        let (mut hidden, mut products) = ([[0.0; UNITS]; 4], [0.0; UNITS]);
        for view in 0..4 {
            let mut sum = rows[INPUTS];
            for input in &inputs {
                let row = &rows[usize::from(input[view])];
                (0..UNITS).for_each(|unit| sum[unit] += row[unit]);
            }
            let weights = &values[layer + view / 2 * UNITS..][..UNITS];
            for unit in 0..UNITS {
                hidden[view][unit] = sum[unit].clamp(0.0, 1.0);
                products[unit] += hidden[view][unit] * hidden[view][unit] * weights[unit];
            }
        }
        let logit = example.base + products.iter().sum::<f32>() + values[layer + 2 * UNITS];
        Pass { inputs, hidden, layer, expected: logistic(logit) }
    }

    #[inline(always)]
    fn back(&self, values: &[f32], gradient: &mut [f32], target: f32) {
        let slope = (self.expected - target) * self.expected * (1.0 - self.expected);
        gradient[self.layer + 2 * UNITS] += slope;
        for (view, hidden) in self.hidden.iter().enumerate() {
            let at = self.layer + view / 2 * UNITS;
            let (weights, outputs) = (&values[at..][..UNITS], &mut gradient[at..][..UNITS]);
            let mut inner: Units = [0.0; UNITS];
            for unit in 0..UNITS {
                outputs[unit] += slope * hidden[unit] * hidden[unit];
                inner[unit] = if hidden[unit] < 1.0 { 2.0 * slope * weights[unit] * hidden[unit] } else { 0.0 };
            }
            let rows = gradient.as_chunks_mut::<UNITS>().0;
            (0..UNITS).for_each(|unit| rows[INPUTS][unit] += inner[unit]);
            for input in &self.inputs {
                let row = &mut rows[usize::from(input[view])];
                (0..UNITS).for_each(|unit| row[unit] += inner[unit]);
            }
        }
    }
}

#[inline(always)]
fn learn(adam: &mut Adam, batch: &[Example], rate: f32, decay: f32) -> f64 {
    let mut squares = 0.0;
    for example in batch {
        let pass = Pass::new(&adam.values, example);
        pass.back(&adam.values, &mut adam.gradient, example.target);
        squares += f64::from(pass.expected - example.target).powi(2);
    }
    adam.step(rate, decay);
    let (hidden, outputs) = adam.values.split_at_mut(OUTPUTS);
    let output_most = f32::from(OUTPUT_MOST) / OUTPUT_ONE as f32;
    hidden.iter_mut().for_each(|value| *value = value.clamp(-HIDDEN_MOST, HIDDEN_MOST));
    outputs.iter_mut().for_each(|value| *value = value.clamp(-output_most, output_most));
    squares
}

/// A position a few safe random moves away, labelled by the dynamic evaluation plus part of what the search
/// found it to be missing in the original. These cost a hundredth of a searched position.
fn neighbour(example: &Example, weights: &Weights, rng: &mut fastrand::Rng) -> Option<Example> {
    let mut position = example.sample.position()?;
    let mut moves = rng.usize(1..=5);
    for _ in 0..4 * moves {
        let from = position.side(position.turn());
        let from = from.into_iter().nth(rng.usize(..from.len() as usize))?;
        let targets =
            attacks::reach(position.piece_at(from)?, from, position.occupied()) & !position.side(position.turn());
        let Some(to) = targets.into_iter().nth(rng.usize(..targets.len().max(1) as usize)) else { continue };
        let mv = Move::new(from, to);
        if position.is_legal(mv) && !position.gives_check(mv) && exchange::gains(&position, mv, -100) {
            position.make(mv);
            moves -= 1;
            if moves == 0 {
                break;
            }
        }
    }
    let missing = if position.turn() == example.sample.turn() { example.missing } else { -example.missing };
    let target = logistic(sheet::evaluate(&position, weights, true) as f32 / LOGISTIC_CP + 0.5 * missing);
    let sample = Sample::new(&position, None, Outcome::Draw);
    Some(Example { sample, base: 0.0, missing: 0.0, target, bucket: nnue::bucket(&position) as u8 })
}

/// Trains a network and returns its file. In each epoch, every sample brings so many `neighbours`.
pub(crate) fn train(
    samples: Vec<Sample>,
    weights: &Weights,
    residual: bool,
    neighbours: usize,
    schedule: Schedule,
    report: impl Fn(&str),
) -> Vec<u8> {
    let example = |sample: Sample| {
        let position = sample.position()?;
        let terms = sheet::evaluate(&position, weights, true) as f32 / LOGISTIC_CP;
        let missing = sample.score().map_or(0.0, |score| (f32::from(score) / LOGISTIC_CP - terms).clamp(-1.0, 1.0));
        Some(Example {
            sample,
            base: if residual { terms } else { 0.0 },
            missing,
            target: sample.target(schedule.result_share),
            bucket: nnue::bucket(&position) as u8,
        })
    };
    let (mut examples, held) = hold_out(samples.into_iter().filter_map(example).collect());
    let error = |expect: &dyn Fn(&Example) -> f32| {
        held.iter().map(|example| f64::from(expect(example) - example.target).powi(2)).sum::<f64>()
            / held.len().max(1) as f64
    };
    report(&format!(
        "{} positions, {} more held out; error {:.6}",
        examples.len(),
        held.len(),
        error(&|example| logistic(example.base))
    ));

    let mut rng = fastrand::Rng::with_seed(1);
    let first = |index| (rng.f32() - 0.5) * 0.06 + if index / UNITS == INPUTS { 0.25 } else { 0.0 };
    let mut adam = Adam::new((0..PARAMETERS).map(first).collect());
    for epoch in 0..schedule.epochs {
        rng.shuffle(&mut examples);
        let mut squares = 0.0;
        let originals = BATCH / (1 + neighbours);
        for (index, chunk) in examples.chunks(originals).enumerate() {
            let rate = RATE * schedule.rate_at(epoch, index, examples.len().div_ceil(originals));
            let mut batch = chunk.to_vec();
            batch.extend(
                (0..neighbours * chunk.len())
                    .filter_map(|_| neighbour(&examples[rng.usize(..examples.len())], weights, &mut rng)),
            );
            squares += cpu::accelerated(
                #[inline(always)]
                || learn(&mut adam, &batch, rate, DECAY * schedule.decay),
            );
        }
        let (trained, held_out) = (
            squares / (examples.len() * (1 + neighbours)) as f64,
            error(&|example| Pass::new(&adam.values, example).expected),
        );
        report(&format!("epoch {}: error {held_out:.6} (in training {trained:.6})", epoch + 1));
    }
    let scale = |index| if index < OUTPUTS { HIDDEN_ONE } else { OUTPUT_ONE } as f32;
    let quantised: Vec<i16> =
        adam.values.iter().enumerate().map(|(index, value)| (value * scale(index)).round() as i16).collect();
    Network::encode(&quantised, residual)
}
