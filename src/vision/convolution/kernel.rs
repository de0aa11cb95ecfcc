//! A convolution and its ReLU, straight from a picture whose channels come last.

/// Output channels are worked out so many at a time.
pub(super) const LANES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Avx2,
    Avx512,
}

/// Instructions that this processor has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Instructions(Kind);

impl Instructions {
    /// Slowest first.
    pub fn present() -> impl Iterator<Item = Instructions> {
        let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        let has_avx512 = is_x86_feature_detected!("avx512f");
        let kinds = [(Kind::Avx2, has_avx2), (Kind::Avx512, has_avx512)];
        let present = kinds.into_iter().filter(|(_, is_present)| *is_present);
        present.map(|(kind, _)| Instructions(kind))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
struct Lanes([f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn add(&mut self, weights: Lanes, value: f32) {
        for (sum, weight) in self.0.iter_mut().zip(weights.0) {
            *sum = weight.mul_add(value, *sum);
        }
    }
}

/// Square kernels, with the same padding on every side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub height: usize,
    pub width: usize,
    pub inputs: usize,
    /// A multiple of [`LANES`].
    pub outputs: usize,
    pub side: usize,
    pub stride: usize,
    pub padding: usize,
}

impl Shape {
    pub fn output_size(&self) -> [usize; 2] {
        let after = |length| (length + 2 * self.padding - self.side) / self.stride + 1;
        [after(self.height), after(self.width)]
    }

    /// The values in one row of the padded picture.
    fn row_length(&self) -> usize {
        (self.width + 2 * self.padding) * self.inputs
    }

    /// Where each output pixel's window begins in the padded picture.
    fn corners(self) -> impl Iterator<Item = usize> {
        let [height, width] = self.output_size();
        let corner =
            move |row, column| self.stride * (row * self.row_length() + column * self.inputs);
        (0..height).flat_map(move |row| (0..width).map(move |column| corner(row, column)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Kernel {
    instructions: Instructions,
    pub shape: Shape,
    /// By group of outputs, row, column and input.
    weights: Vec<Lanes>,
    biases: Vec<Lanes>,
}

impl Kernel {
    /// `weights` are by output, input, row and column, as ONNX has them.
    pub fn new(
        instructions: Instructions,
        shape: Shape,
        weights: &[f32],
        biases: &[f32],
    ) -> Kernel {
        let taps = shape.side * shape.side;
        let mut grouped = Vec::with_capacity(weights.len() / LANES);
        for group in weights.chunks(LANES * shape.inputs * taps) {
            for tap in 0..taps {
                for input in 0..shape.inputs {
                    let weight = |lane| group[(lane * shape.inputs + input) * taps + tap];
                    grouped.push(Lanes(std::array::from_fn(weight)));
                }
            }
        }
        Kernel {
            instructions,
            shape,
            weights: grouped,
            biases: biases.as_chunks().0.iter().copied().map(Lanes).collect(),
        }
    }

    pub fn apply(&self, picture: &[f32], output: &mut [f32]) {
        let padded = self.padded(picture);
        match self.instructions.0 {
            // SAFETY: the processor has these instructions.
            Kind::Avx2 => unsafe { self.with_avx2(&padded, output) },
            // SAFETY: as above.
            Kind::Avx512 => unsafe { self.with_avx512(&padded, output) },
        }
    }

    /// As many sums at a time as fit the 16 registers.
    #[target_feature(enable = "avx2,fma")]
    fn with_avx2(&self, padded: &[f32], output: &mut [f32]) {
        self.sweep::<6, 1>(padded, output);
    }

    /// The same for 32 registers of twice the width.
    #[target_feature(enable = "avx512f")]
    fn with_avx512(&self, padded: &[f32], output: &mut [f32]) {
        match self.biases.len() {
            groups if groups % 4 == 0 => self.sweep::<5, 4>(padded, output),
            groups if groups % 3 == 0 => self.sweep::<8, 3>(padded, output),
            groups if groups % 2 == 0 => self.sweep::<8, 2>(padded, output),
            _ => self.sweep::<8, 1>(padded, output),
        }
    }

    fn padded(&self, picture: &[f32]) -> Vec<f32> {
        let shape = &self.shape;
        let margin = shape.padding * (shape.row_length() + shape.inputs);
        let mut padded =
            Vec::with_capacity((shape.height + 2 * shape.padding) * shape.row_length());
        for (index, row) in picture.chunks(shape.width * shape.inputs).enumerate() {
            padded.resize(margin + index * shape.row_length(), 0.0);
            padded.extend_from_slice(row);
        }
        padded.resize(padded.len() + margin, 0.0);
        padded
    }

    #[inline(always)]
    fn sweep<const PIXELS: usize, const GROUPS: usize>(&self, padded: &[f32], output: &mut [f32]) {
        let groups = self.biases.len();
        let (output, _) = output.as_chunks_mut::<LANES>();
        let mut corners = self.shape.corners();
        for tile in output.chunks_mut(PIXELS * groups) {
            // The last tile is filled up with pixels that are thrown away.
            let corners = [(); PIXELS].map(|()| corners.next().unwrap_or(0));
            for first in (0..groups).step_by(GROUPS) {
                let sums = self.sums::<PIXELS, GROUPS>(padded, corners, first);
                for (pixel, sums) in tile.chunks_mut(groups).zip(&sums) {
                    for (group, sum) in pixel[first..].iter_mut().zip(sums) {
                        for (value, sum) in group.iter_mut().zip(sum.0) {
                            *value = sum.max(0.0);
                        }
                    }
                }
            }
        }
    }

    /// The groups of outputs from `first` on, for the windows that begin at `corners`.
    #[inline(always)]
    fn sums<const PIXELS: usize, const GROUPS: usize>(
        &self,
        padded: &[f32],
        corners: [usize; PIXELS],
        first: usize,
    ) -> [[Lanes; GROUPS]; PIXELS] {
        let shape = &self.shape;
        // One row of a window lies in one piece.
        let run = shape.side * shape.inputs;
        let mut sums = [std::array::from_fn(|group| self.biases[first + group]); PIXELS];
        for row in 0..shape.side {
            let mut weights = [&self.weights[..run]; GROUPS];
            for (group, weights) in (first..).zip(&mut weights) {
                *weights = &self.weights[(group * shape.side + row) * run..][..run];
            }
            let mut values = [&padded[..run]; PIXELS];
            for (values, corner) in values.iter_mut().zip(corners) {
                *values = &padded[corner + row * shape.row_length()..][..run];
            }
            for at in 0..run {
                let mut column = [Lanes([0.0; LANES]); GROUPS];
                for group in 0..GROUPS {
                    column[group] = weights[group][at];
                }
                for pixel in 0..PIXELS {
                    for group in 0..GROUPS {
                        sums[pixel][group].add(column[group], values[pixel][at]);
                    }
                }
            }
        }
        sums
    }
}
