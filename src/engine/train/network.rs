//! Training the network, on one core.

use super::choices::{Choice, Referee};
use super::model::Model;
use super::neighbours::{self, WALK};
use super::sample::{Sample, with_targets};
use super::{Schedule, hold_out};
use crate::engine::{NetworkFile, Weights, cpu};

const MAX_BATCH: usize = 8192;
/// With few positions, batches are smaller, so that an epoch still has this many.
const MIN_BATCHES: usize = 64;
const RATE: f32 = 2e-3;
const DECAY: f32 = 0.1;
/// The referee of masters' choices gets the latest network after so many batches.
const REFEREE_BATCHES: usize = 20;
/// So many of the held-out choices are judged after each epoch.
const JUDGED_CHOICES: usize = 30_000;

/// The network to be trained.
pub(crate) struct Plan<'a> {
    /// At least those of `start`.
    pub units: usize,
    pub start: Option<&'a NetworkFile>,
    /// In the first epoch every sample brings about so many positions, labelled by `weights`. Their share then
    /// falls, and the last epoch has none.
    pub neighbours: usize,
    pub weights: &'a Weights,
    /// Masters' moves. Each epoch goes through this share of them, and each counts this much.
    pub choices: Vec<Choice>,
    pub choice_share: f32,
    pub choice_weight: f32,
}

fn agreement(model: &Model, held: &[Choice]) -> String {
    let mut referee = Referee::new(model);
    let mut rng = fastrand::Rng::with_seed(2);
    let judged = held.iter().step_by(held.len() / JUDGED_CHOICES + 1);
    let verdicts: Vec<bool> = judged
        .filter_map(|&choice| referee.agrees(choice, &mut rng))
        .collect();
    let agreed = verdicts.iter().filter(|&&agrees| agrees).count();
    match verdicts.len() {
        0 => String::new(),
        all => format!(", masters' moves ahead {:.3}", agreed as f64 / all as f64),
    }
}

fn errors(model: &mut Model, held: &[(Sample, f32)]) -> String {
    let mut sums = [0.0; 2];
    cpu::accelerated(
        #[inline(always)]
        || {
            for (sample, target) in held {
                let expected = model.expected(sample);
                sums[0] += f64::from(expected - target).powi(2);
                sums[1] += f64::from(expected - sample.result()).powi(2);
            }
        },
    );
    let [target, result] = sums.map(|sum| sum / held.len().max(1) as f64);
    format!("error {target:.6}, against results {result:.6}")
}

pub(crate) fn train(
    samples: Vec<Sample>,
    plan: Plan,
    schedule: Schedule,
    report: impl Fn(&str),
) -> NetworkFile {
    let mut examples = with_targets(samples, schedule);
    examples.retain(|(sample, _)| sample.position().is_some());
    let (mut examples, held) = hold_out(examples);
    let (mut choices, held_choices) = hold_out(plan.choices);
    let mut rng = fastrand::Rng::with_seed(1);
    rng.shuffle(&mut choices);
    let mut model = Model::new(plan.units, plan.start, &mut rng);
    report(&format!(
        "{} positions, {} more held out; {}{}",
        examples.len(),
        held.len(),
        errors(&mut model, &held),
        agreement(&model, &held_choices)
    ));
    let size = (examples.len() / MIN_BATCHES).clamp(1, MAX_BATCH);
    let batches = examples.len().div_ceil(size);
    let batch_choices = (plan.choice_share * choices.len() as f32) as usize / batches;
    let mut choices = choices.iter().copied().cycle();
    let mut referee = Referee::new(&model);
    for epoch in 0..schedule.epochs {
        rng.shuffle(&mut examples);
        let left = (schedule.epochs - 1 - epoch) as f32 / (schedule.epochs - 1).max(1) as f32;
        let walks = (left * (plan.neighbours * size) as f32) as usize / WALK;
        for (index, searched) in examples.chunks(size).enumerate() {
            let mut batch = searched.to_vec();
            for _ in 0..walks {
                let (origin, _) = examples[rng.usize(..examples.len())];
                batch.extend(neighbours::around(origin, plan.weights, &mut rng));
            }
            if batch_choices > 0 && index % REFEREE_BATCHES == 0 {
                referee = Referee::new(&model);
            }
            let rate = RATE * schedule.rate_at(epoch, index, batches);
            cpu::accelerated(
                #[inline(always)]
                || {
                    for (sample, target) in &batch {
                        model.learn(sample, *target);
                    }
                    for choice in choices.by_ref().take(batch_choices) {
                        referee.teach(&mut model, choice, plan.choice_weight, &mut rng);
                    }
                    model.step(rate, DECAY * schedule.decay);
                },
            );
        }
        report(&format!(
            "epoch {}: {}{}",
            epoch + 1,
            errors(&mut model, &held),
            agreement(&model, &held_choices)
        ));
    }
    model.quantised()
}
