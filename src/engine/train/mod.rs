//! Making the engine's numbers: self-play, tuning of the terms and of the search, and training of the network.

pub(crate) mod choices;
mod counts;
pub(crate) mod lessons;
mod model;
mod neighbours;
pub(crate) mod network;
pub(crate) mod policy;
pub(crate) mod sample;
pub(crate) mod selfplay;
mod situation;
pub(crate) mod spsa;
mod starts;
pub(crate) mod tune;

/// How a model is fitted.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Schedule {
    /// Passes over the positions
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub epochs: u32,
    /// Multiplies the usual learning rate
    #[arg(long, default_value_t = 1.0)]
    pub rate: f32,
    /// Multiplies the usual pull of the weights towards zero
    #[arg(long, default_value_t = 1.0)]
    pub decay: f32,
    /// How much of a position's score is taken from the next position of its game
    #[arg(long, default_value_t = 0.7)]
    pub lambda: f32,
    /// How much of the target is the game's result; the rest is the score
    #[arg(long, default_value_t = 0.1)]
    pub result_share: f32,
}

impl Schedule {
    /// The factor on the learning rate, which falls to nothing along a cosine.
    fn rate_at(&self, epoch: u32, batch: usize, batches: usize) -> f32 {
        let progress = (epoch as f32 + batch as f32 / batches as f32) / self.epochs as f32;
        self.rate * (0.5 + 0.5 * (progress * std::f32::consts::PI).cos())
    }
}

#[inline(always)]
fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Splits off one run of positions in twenty for validation. Neighbours come from one game and share its result,
/// so they have to stay on one side of the split.
fn hold_out<T: Copy>(mut samples: Vec<T>) -> (Vec<T>, Vec<T>) {
    let mut held = Vec::new();
    let mut index = 0;
    samples.retain(|&sample| {
        let trains = index / 2000 % 20 != 19;
        held.extend((!trains).then_some(sample));
        index += 1;
        trains
    });
    (samples, held)
}

/// The Adam optimiser, with decoupled weight decay.
struct Adam {
    values: Vec<f32>,
    gradient: Vec<f32>,
    mean: Vec<f32>,
    square: Vec<f32>,
    steps: i32,
}

impl Adam {
    fn new(values: Vec<f32>) -> Adam {
        let zeros = vec![0.0; values.len()];
        Adam {
            values,
            gradient: zeros.clone(),
            mean: zeros.clone(),
            square: zeros,
            steps: 0,
        }
    }

    /// Applies the gradient gathered so far, and clears it.
    #[inline(always)]
    fn step(&mut self, rate: f32, decay: f32) {
        self.steps = self.steps.saturating_add(1);
        let size =
            rate * (1.0 - 0.999_f32.powi(self.steps)).sqrt() / (1.0 - 0.9_f32.powi(self.steps));
        let moments = self.mean.iter_mut().zip(&mut self.square);
        for ((value, gradient), (mean, square)) in
            self.values.iter_mut().zip(&mut self.gradient).zip(moments)
        {
            // The tiny terms keep the moments of unused weights from turning subnormal, which is slow.
            *mean = 0.9 * *mean + 0.1 * *gradient + 1e-20;
            *square = 0.999 * *square + 0.001 * *gradient * *gradient + 1e-20;
            *value -= size * *mean / (square.sqrt() + 1e-8) + rate * decay * *value;
            *gradient = 0.0;
        }
    }
}
