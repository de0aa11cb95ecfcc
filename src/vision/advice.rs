//! What is wrong with where the camera stands.

use opencv::prelude::*;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::warp::{self, in_picture};
use crate::Lang;
use crate::rules::Square;

/// A cell's short side over its long side at about 55° off vertical.
const LOWEST: f64 = 0.57;
const SMALLEST_CELL: f64 = 24.0;
/// Out of 255, for the brightest tenth of the board.
const DARKEST: u8 = 55;
/// Fine contrast over coarse contrast, at 32 pixels a cell.
const SOFTEST: f64 = 0.36;

/// Something to change about the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Advice {
    /// No board is in sight.
    NoBoard,
    /// The camera looks along the board rather than down on it.
    TooLow,
    /// Some points are outside the picture.
    CutOff,
    /// The board is small in the picture.
    TooFar,
    /// There is too little light.
    Dark,
    /// The picture is out of focus.
    Blurred,
}

impl Advice {
    /// What to do about it.
    pub fn describe(self, lang: Lang) -> &'static str {
        let (chinese, english) = match self {
            Advice::NoBoard => (
                "没有找到棋盘，请把整个棋盘放进画面",
                "no board found; get the whole board into the picture",
            ),
            Advice::TooLow => (
                "镜头太低，请架高一些、朝下拍",
                "the camera is too low; raise it and point it down",
            ),
            Advice::CutOff => (
                "棋盘没有拍全，请把镜头移远或对准",
                "part of the board is cut off; move the camera back or aim it",
            ),
            Advice::TooFar => (
                "棋盘在画面里太小，请靠近一些",
                "the board is small in the picture; move the camera closer",
            ),
            Advice::Dark => ("画面太暗，请增加照明", "the picture is too dark; add light"),
            Advice::Blurred => (
                "画面模糊，请擦净镜头并重新对焦",
                "the picture is blurred; wipe the lens and focus again",
            ),
        };
        lang.pick(chinese, english)
    }
}

pub(super) fn on_view(picture: &Mat, grid: &Grid) -> opencv::Result<Vec<Advice>> {
    const SIDE: usize = 256;
    let axes = grid.plane.slope(grid.centre());
    let middle = warp::crop(
        picture,
        grid.plane.map(grid.centre()),
        axes * 8.0,
        SIDE as i32,
    )?;
    let mut grey: Vec<u8> = middle
        .data_bytes()?
        .chunks_exact(3)
        .map(|pixel| pixel[1])
        .collect();
    let contrast = |step: usize| {
        let energy = |step: usize| {
            let pairs = grey.iter().zip(&grey[step..]);
            let squares = pairs.map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2));
            squares.sum::<u64>() as f64
        };
        (energy(step) + energy(step * SIDE) + 1.0).sqrt()
    };
    let sharpness = contrast(1) / contrast(4);
    let bright = *grey.select_nth_unstable(SIDE * SIDE * 9 / 10).1;
    // The sum of the squared singular values over their product gives their ratio.
    let stretch = axes.norm_squared() / axes.determinant().abs();
    let small = grid.cell() < SMALLEST_CELL;
    let checks = [
        (Advice::TooLow, stretch > LOWEST + 1.0 / LOWEST),
        (
            Advice::CutOff,
            Square::all().any(|square| !in_picture(picture, grid.face_pixel(square))),
        ),
        (Advice::TooFar, small),
        (Advice::Dark, bright < DARKEST),
        (Advice::Blurred, sharpness < SOFTEST && !small),
    ];
    Ok(checks
        .into_iter()
        .filter_map(|(advice, applies)| applies.then_some(advice))
        .collect())
}
