//! The network in floating point, with its gradients.
//!
//! An input weight is the sum of one that all buckets share and the bucket's own, so that a rare bucket starts
//! from what the others have learnt.

use arrayvec::ArrayVec;

use super::sample::Sample;
use super::{Adam, logistic};
use crate::engine::nnue::NetworkFile;
use crate::engine::nnue::file::{HEADS, HIDDEN_ONE, OUTPUT_MOST, OUTPUT_ONE, UNIT_STEP};
use crate::engine::nnue::inputs::{self, Army, BIAS, BUCKETS, INPUTS, LAYERS, piece_input};
use crate::rules::Color;

/// The bias, two forces and 32 pieces.
const MAX_ACTIVE: usize = 35;
/// The sum of that many such weights still fits 16 bits.
const INPUT_MOST: f32 = 3.6;
/// A bucket's own weights see fewer examples, so they learn more slowly and fade faster.
const OWN_RATE: f32 = 0.5;
const OWN_DECAY: f32 = 4.0;
/// The mover's and the opponent's, each plain and mirrored.
const VIEWS: usize = 4;

type Group = [f32; UNIT_STEP];

pub(super) struct Model {
    units: usize,
    images: [usize; INPUTS],
    shared: Adam,
    own: Adam,
    /// The sums of those two.
    inputs: Vec<f32>,
    outputs: Adam,
    /// The last example's hidden units, for each view.
    hidden: Vec<f32>,
}

/// One forward pass.
struct Pass {
    /// For each view, the rows of input weights that it uses.
    rows: [ArrayVec<u16, MAX_ACTIVE>; VIEWS],
    layer: usize,
    lead: f32,
    margin: f32,
}

impl Pass {
    #[inline(always)]
    fn logit(&self) -> f32 {
        let wins = 1.0 + (self.lead - self.margin).min(30.0).exp();
        let losses = 1.0 + (-self.lead - self.margin).min(30.0).exp();
        (wins / losses).ln()
    }
}

impl Model {
    /// Units that `start` lacks are drawn at random, and at first count for nothing.
    pub fn new(units: usize, start: Option<&NetworkFile>, rng: &mut fastrand::Rng) -> Model {
        let mut small = || (rng.f32() - 0.5) * 0.06;
        let mut shared: Vec<f32> = (0..INPUTS * units).map(|_| small()).collect();
        shared[BIAS * units..][..units].fill(0.25);
        let mut own = vec![0.0; BUCKETS * INPUTS * units];
        let mut outputs = vec![0.0; LAYERS * HEADS * (2 * units + 1)];
        match start {
            None => outputs.fill_with(small),
            Some(start) => {
                let old = start.units;
                for (input, unit) in (0..INPUTS * old).map(|at| (at / old, at % old)) {
                    let weights: [f32; BUCKETS] = std::array::from_fn(|bucket| {
                        let weight = start.inputs[(bucket * INPUTS + input) * old + unit];
                        f32::from(weight) / HIDDEN_ONE as f32
                    });
                    let mean = weights.iter().sum::<f32>() / BUCKETS as f32;
                    shared[input * units + unit] = mean;
                    for (bucket, weight) in weights.into_iter().enumerate() {
                        own[(bucket * INPUTS + input) * units + unit] = weight - mean;
                    }
                }
                let old_heads = start.outputs.chunks(2 * old + 1);
                for (head, old_head) in outputs.chunks_mut(2 * units + 1).zip(old_heads) {
                    for (at, &weight) in old_head.iter().enumerate() {
                        head[at / old * units + at % old] = f32::from(weight) / OUTPUT_ONE as f32;
                    }
                }
            }
        }
        let mut model = Model {
            units,
            images: inputs::mirror_images(),
            inputs: own.clone(),
            shared: Adam::new(shared),
            own: Adam::new(own),
            outputs: Adam::new(outputs),
            hidden: vec![0.0; VIEWS * units],
        };
        model.join();
        model
    }

    #[inline(always)]
    fn join(&mut self) {
        let size = self.shared.values.len();
        for (inputs, own) in (self.inputs.chunks_mut(size)).zip(self.own.values.chunks(size)) {
            for ((input, own), shared) in inputs.iter_mut().zip(own).zip(&self.shared.values) {
                *input = (own + shared).clamp(-INPUT_MOST, INPUT_MOST);
            }
        }
    }

    pub fn quantised(&self) -> NetworkFile {
        let round = |values: &[f32], one: i32| {
            let round = |value: &f32| (value * one as f32).round() as i16;
            values.iter().map(round).collect()
        };
        NetworkFile {
            units: self.units,
            inputs: round(&self.inputs, HIDDEN_ONE),
            outputs: round(&self.outputs.values, OUTPUT_ONE),
        }
    }

    /// Where a head's weights for a view begin. View 4 gives its bias.
    #[inline(always)]
    fn head_at(&self, layer: usize, head: usize, view: usize) -> usize {
        (layer * HEADS + head) * (2 * self.units + 1) + view / 2 * self.units
    }

    #[inline(always)]
    fn active_rows(&self, sample: &Sample) -> ([ArrayVec<u16, MAX_ACTIVE>; VIEWS], usize) {
        let mut armies = [Army::default(); 2];
        let mut pieces = ArrayVec::<_, 32>::new();
        for (square, piece) in sample.pieces() {
            armies[piece.color as usize].add(piece, square);
            pieces.push((square, piece));
        }
        let mut rows: [ArrayVec<u16, MAX_ACTIVE>; VIEWS] = Default::default();
        for (side, viewer) in [sample.turn(), !sample.turn()].into_iter().enumerate() {
            let first = armies[viewer as usize].bucket() * INPUTS;
            let mut switch_on = |input: usize| {
                rows[2 * side].push((first + input) as u16);
                rows[2 * side + 1].push((first + self.images[input]) as u16);
            };
            switch_on(BIAS);
            for color in Color::ALL {
                switch_on(armies[color as usize].force_input(color == viewer));
            }
            for &(square, piece) in &pieces {
                switch_on(piece_input(viewer, piece, square));
            }
        }
        (rows, inputs::layer(armies))
    }

    #[inline(always)]
    fn forward(&mut self, sample: &Sample) -> Pass {
        let (rows, layer) = self.active_rows(sample);
        let groups = self.units / UNIT_STEP;
        let inputs: &[Group] = self.inputs.as_chunks().0;
        let mut products = [[0.0; UNIT_STEP]; HEADS];
        for (view, rows) in rows.iter().enumerate() {
            for group in 0..groups {
                let mut sum: Group = [0.0; UNIT_STEP];
                for &row in rows {
                    let weights = &inputs[usize::from(row) * groups + group];
                    (0..UNIT_STEP).for_each(|unit| sum[unit] += weights[unit]);
                }
                let hidden = sum.map(|sum| sum.clamp(0.0, 1.0));
                self.hidden.as_chunks_mut().0[view * groups + group] = hidden;
                for (head, products) in products.iter_mut().enumerate() {
                    let at = self.head_at(layer, head, view) + group * UNIT_STEP;
                    let weights = &self.outputs.values[at..][..UNIT_STEP];
                    for unit in 0..UNIT_STEP {
                        products[unit] += hidden[unit] * hidden[unit] * weights[unit];
                    }
                }
            }
        }
        let logit = |head: usize| {
            products[head].iter().sum::<f32>()
                + self.outputs.values[self.head_at(layer, head, VIEWS)]
        };
        Pass {
            lead: logit(0),
            margin: logit(1),
            rows,
            layer,
        }
    }

    /// The points that the side to move can expect.
    #[inline(always)]
    pub fn expected(&mut self, sample: &Sample) -> f32 {
        logistic(self.logit(sample))
    }

    #[inline(always)]
    pub fn logit(&mut self, sample: &Sample) -> f32 {
        self.forward(sample).logit()
    }

    /// Adds an example's gradient.
    #[inline(always)]
    pub fn learn(&mut self, sample: &Sample, target: f32) {
        self.learn_logit(sample, |logit| {
            let expected = logistic(logit);
            (expected - target) * expected * (1.0 - expected)
        });
    }

    /// Adds the gradient of any loss, whose slope at the sample's logit is given by `slope_at`.
    #[inline(always)]
    pub fn learn_logit(&mut self, sample: &Sample, slope_at: impl FnOnce(f32) -> f32) {
        let pass = self.forward(sample);
        let slope = slope_at(pass.logit());
        let wins = logistic(pass.lead - pass.margin);
        let losses = logistic(-pass.lead - pass.margin);
        let slopes = [slope * (wins + losses), slope * (losses - wins)];
        for (head, slope) in slopes.into_iter().enumerate() {
            let at = self.head_at(pass.layer, head, VIEWS);
            self.outputs.gradient[at] += slope;
        }
        let groups = self.units / UNIT_STEP;
        for (view, rows) in pass.rows.iter().enumerate() {
            for group in 0..groups {
                let hidden: Group = self.hidden.as_chunks().0[view * groups + group];
                let mut inner: Group = [0.0; UNIT_STEP];
                for (head, slope) in slopes.into_iter().enumerate() {
                    let at = self.head_at(pass.layer, head, view) + group * UNIT_STEP;
                    let weights = &self.outputs.values[at..][..UNIT_STEP];
                    let gradient = &mut self.outputs.gradient[at..][..UNIT_STEP];
                    for unit in 0..UNIT_STEP {
                        gradient[unit] += slope * hidden[unit] * hidden[unit];
                        let rise = if hidden[unit] < 1.0 {
                            2.0 * hidden[unit]
                        } else {
                            0.0
                        };
                        inner[unit] += slope * weights[unit] * rise;
                    }
                }
                let gradients: &mut [Group] = self.own.gradient.as_chunks_mut().0;
                for &row in rows {
                    let gradient = &mut gradients[usize::from(row) * groups + group];
                    (0..UNIT_STEP).for_each(|unit| gradient[unit] += inner[unit]);
                }
            }
        }
    }

    /// Applies the gradients gathered so far.
    #[inline(always)]
    pub fn step(&mut self, rate: f32, decay: f32) {
        for own in self.own.gradient.chunks(self.shared.gradient.len()) {
            for (shared, own) in self.shared.gradient.iter_mut().zip(own) {
                *shared += own;
            }
        }
        self.shared.step(rate, decay);
        self.own.step(rate * OWN_RATE, decay * OWN_DECAY);
        self.outputs.step(rate, decay);
        let most = f32::from(OUTPUT_MOST) / OUTPUT_ONE as f32;
        for head in self.outputs.values.chunks_mut(2 * self.units + 1) {
            for weight in &mut head[..2 * self.units] {
                *weight = weight.clamp(-most, most);
            }
        }
        self.join();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::nnue::{Accumulators, Network};
    use crate::engine::score::LOGISTIC_CP;
    use crate::rules::{Outcome, Position};

    #[test]
    fn the_engine_evaluates_as_the_widened_model_does() {
        let mut rng = fastrand::Rng::with_seed(4);
        let shipped = include_bytes!("../../../models/engine/network.bin");
        let start = NetworkFile::parse(shipped).unwrap();
        let mut model = Model::new(start.units + UNIT_STEP, Some(&start), &mut rng);
        let mut widened = Accumulators::new(Arc::new(Network::new(model.quantised())));
        let mut narrow = Accumulators::new(Network::shipped());
        let mut position = Position::start();
        for _ in 0..150 {
            let Some(mv) = rng.choice(position.legal_moves()) else {
                break;
            };
            position.play(mv);
            widened.begin(&position);
            narrow.begin(&position);
            let value = narrow.evaluate(&position, 0);
            assert_eq!(widened.evaluate(&position, 0), value);
            let expected = model.expected(&Sample::new(&position, None, Outcome::Draw));
            let error = expected - logistic(value as f32 / LOGISTIC_CP);
            assert!(error.abs() < 0.01, "{position}: {error}");
        }
    }
}
