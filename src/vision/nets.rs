//! The three embedded networks. `models/vision` trains them, and cuts the same crops as this module's callers.

use std::sync::{Arc, LazyLock};

use ndarray::{Array3, Array4, ArrayD, ArrayView4, Axis, Ix3};
use opencv::prelude::*;
use tract_onnx::prelude::{
    DatumExt, Framework, InferenceModelExt, IntoRunnable, IntoTensor, SpecialOps, Tensor,
    TractResult, TypedModel, TypedRunnableModel, tvec,
};
use tract_onnx::tract_core::ops::change_axes::AxisOp;

use super::VisionError;

pub(super) const FINDER_SIDE: i32 = 320;
pub(super) const POINT_SIDE: i32 = 32;
pub(super) const GLYPH_SIDE: i32 = 40;
pub(super) const EMBEDDING: usize = 64;

type Net = LazyLock<Result<Arc<TypedRunnableModel>, String>>;

static FINDER: Net = LazyLock::new(|| load(include_bytes!("../../models/finder.onnx")));
static POINT: Net = LazyLock::new(|| load(include_bytes!("../../models/point.onnx")));
static GLYPH: Net = LazyLock::new(|| load(include_bytes!("../../models/glyph.onnx")));

fn load(bytes: &[u8]) -> Result<Arc<TypedRunnableModel>, String> {
    plan(bytes).map_err(|error| format!("{error:#}"))
}

fn plan(mut bytes: &[u8]) -> TractResult<Arc<TypedRunnableModel>> {
    let model = tract_onnx::onnx().model_for_read(&mut bytes)?;
    let mut model = model.into_typed()?;
    take_channels_last(&mut model)?;
    #[cfg(target_arch = "x86_64")]
    super::convolution::substitute(&mut model)?;
    model.into_optimized()?.into_runnable()
}

/// Has a network take a picture as OpenCV lays it out, rather than plane by plane.
fn take_channels_last(model: &mut TypedModel) -> TractResult<()> {
    let planes = model.input_outlets()?[0];
    let shape = &model.outlet_fact(planes)?.shape;
    let shape = [0, 2, 3, 1].map(|axis| shape[axis].clone());
    let pixels = model.add_source("pixels", f32::fact(shape))?;
    let moved = model.wire_node("planes", AxisOp::Move(3, 1), &[pixels])?[0];
    for inlet in model.outlet_successors(planes).to_vec() {
        model.add_edge(moved, inlet)?;
    }
    model.set_input_outlets(&[pixels])?;
    model.compact()
}

fn failure(error: impl ToString) -> VisionError {
    VisionError::Library(error.to_string())
}

fn run(net: &Net, input: Array4<f32>) -> Result<ArrayD<f32>, VisionError> {
    let mut outputs = net
        .as_ref()
        .map_err(failure)?
        .run(tvec![Tensor::from(input).into()])
        .map_err(failure)?;
    outputs
        .remove(0)
        .into_tensor()
        .into_plain_array()
        .map_err(failure)
}

/// A picture's bytes as a batch of one.
fn batch(picture: &Mat) -> Result<Array4<f32>, VisionError> {
    let shape = (1, picture.rows() as usize, picture.cols() as usize, 3);
    let pixels = ArrayView4::from_shape(shape, picture.data_bytes()?).map_err(failure)?;
    Ok(pixels.mapv(f32::from))
}

/// Dark sets and dim rooms then look like any other.
fn standardised(picture: &Mat) -> Result<Array4<f32>, VisionError> {
    let batch = batch(picture)?;
    let mean = batch.mean().unwrap_or_default();
    let centred = batch - mean;
    let spread = centred.pow2().mean().unwrap_or_default().sqrt();
    Ok(centred / (spread + 8.0))
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub(super) fn softmax<const N: usize>(logits: [f32; N]) -> [f32; N] {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let odds = logits.map(|logit| (logit - top).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odd| odd / total)
}

/// Maps at a quarter of the size: junction, face, offset x and y, face to foot x and y, edge, river bank.
pub(super) fn finder(view: &Mat) -> Result<Array3<f32>, VisionError> {
    let maps = run(&FINDER, batch(view)?.mapv_into(|value| value / 64.0 - 2.0))?;
    maps.index_axis_move(Axis(0), 0)
        .into_dimensionality::<Ix3>()
        .map_err(failure)
}

/// What is on a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Occupancy {
    pub empty: f32,
    pub piece: f32,
    /// The face's centre from the crop's, right and down, in cells.
    pub offset: [f32; 2],
    pub radius: f32,
}

impl Occupancy {
    /// As sure as the network ever is of an empty point.
    pub const BARE: Occupancy = Occupancy {
        empty: 0.999,
        piece: 0.0005,
        offset: [0.0; 2],
        radius: 0.0,
    };

    pub fn is_hidden(&self) -> bool {
        self.empty + self.piece < 0.5
    }

    /// Adds to the log odds of a piece against none. The chance of being hidden stays.
    pub fn favour_piece(&mut self, log_odds: f32) {
        let visible = self.empty + self.piece;
        let piece = self.piece * log_odds.exp();
        self.piece = visible * piece / (piece + self.empty).max(f32::MIN_POSITIVE);
        self.empty = (visible - self.piece).max(0.0);
    }
}

pub(super) fn point(crop: &Mat) -> Result<Occupancy, VisionError> {
    let out = run(&POINT, standardised(crop)?)?;
    let [empty, piece, _hidden] = softmax(std::array::from_fn(|i| out[[0, i]]));
    Ok(Occupancy {
        empty,
        piece,
        offset: [out[[0, 3]] / 4.0, out[[0, 4]] / 4.0],
        radius: out[[0, 5]] / 4.0,
    })
}

/// What a piece's face shows, as logits.
#[derive(Clone, Debug)]
pub(super) struct Glyph {
    pub kinds: [f32; 7],
    pub red: f32,
    pub embedding: [f32; EMBEDDING],
}

pub(super) fn glyph(crop: &Mat) -> Result<Glyph, VisionError> {
    let out = run(&GLYPH, standardised(crop)?)?;
    Ok(Glyph {
        kinds: std::array::from_fn(|i| out[[0, i]]),
        red: out[[0, 7]],
        embedding: std::array::from_fn(|i| out[[0, 8 + i]]),
    })
}
