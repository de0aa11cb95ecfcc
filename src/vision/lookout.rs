//! Keeping track of a camera's boards from a picture now and then, when their recorders are elsewhere.

use super::crop::Crop;
use super::error::VisionError;
use super::grid::{Corners, Grid};
use super::patch::{Density, Patch};
use super::room::MAX_BOARDS;
use super::{locate, survey};
use crate::rules::Square;
use crate::source::Frame;

/// A board is where it was while so many points look as they did when its grid was checked.
const FAMILIAR_POINTS: usize = 74;
/// Patches nearer than this show the same thing, in pictures that may differ in size and quality.
const ALIKE: f32 = 0.06;
/// The finder is asked about a board that looks strange at most this often.
const CHECK_S: f64 = 1.0;
/// A grid that has gone further than this, in cells, may be another board's.
const NEAR_CELLS: f64 = 3.0;
/// The time between searches: from the least to the most while boards are missing, and while none is.
const MISSING_S: (f64, f64) = (1.0, 8.0);
const IDLE_S: f64 = 30.0;
/// While boards are missing, that time is this share of the time since anything changed.
const PATIENCE: f64 = 0.25;
/// For this long after a change, a search takes in the whole picture at every scale.
const THOROUGH_S: f64 = 6.0;

/// A board as it looked when its grid was checked.
struct Likeness {
    corners: Corners,
    patches: Vec<Patch>,
    time_s: f64,
}

/// A board that an earlier look found.
#[derive(Clone, Copy)]
pub(crate) struct Sought {
    pub crop: Crop,
    pub is_lost: bool,
}

pub(crate) struct Findings {
    /// The boards in sight, in reading order, each with its index if it was sought.
    pub boards: Vec<(Option<usize>, Crop)>,
    /// No board was where it had been, so which is which is a guess.
    pub has_moved: bool,
}

#[derive(Default)]
pub(crate) struct Lookout {
    likenesses: Vec<Likeness>,
    /// How many boards the last look had in sight and how many it had lost, and since when.
    in_sight: Option<((usize, usize), f64)>,
    is_missing_boards: bool,
    searched_s: f64,
    time_s: f64,
    next_view: usize,
}

fn sample(frame: &Frame, grid: &Grid) -> opencv::Result<Vec<Patch>> {
    let sample = |square| Patch::sample(&frame.pixels, grid, square, Density::Fine);
    Square::all().map(sample).collect()
}

fn is_near(grid: &Grid, other: &Grid) -> bool {
    (grid.middle() - other.middle()).norm() < NEAR_CELLS * other.cell()
}

impl Lookout {
    /// How long after the last picture the next is of use.
    pub fn interval_s(&self) -> f64 {
        match self.is_missing_boards || self.in_sight.is_none() {
            true => (self.unchanged_s() * PATIENCE).clamp(MISSING_S.0, MISSING_S.1),
            false => IDLE_S,
        }
    }

    fn unchanged_s(&self) -> f64 {
        self.in_sight
            .map_or(0.0, |(_, since_s)| (self.time_s - since_s).abs())
    }

    /// Finds the boards that are sought, and others. `wanted` is how many there should be.
    pub fn look(
        &mut self,
        frame: &Frame,
        sought: &[Sought],
        wanted: usize,
    ) -> Result<Findings, VisionError> {
        self.time_s = frame.time_s();
        self.likenesses
            .retain(|known| sought.iter().any(|it| it.crop.corners == known.corners));
        let before: Vec<_> = sought
            .iter()
            .map(|board| board.crop.grid_in(frame.size()))
            .collect();
        let mut grids: Vec<Option<Grid>> = Vec::new();
        for (board, grid) in sought.iter().zip(&before) {
            let mut now = match grid {
                Some(grid) if !board.is_lost => self.confirm(frame, &board.crop, grid)?,
                _ => None,
            };
            now.take_if(|now| grids.iter().flatten().any(|other| other.overlaps(now)));
            grids.push(now);
        }
        self.note(&grids, wanted);
        let found = self.search(frame, &grids)?;
        identify(&before, &mut grids, found);
        grids.truncate(MAX_BOARDS.max(sought.len()));
        self.note(&grids, wanted);

        let mut pairs = grids.iter().zip(&before);
        let any_stayed = pairs.any(|pair| matches!(pair, (Some(a), Some(b)) if is_near(a, b)));
        let any_found = grids.iter().take(sought.len()).any(Option::is_some);
        let boards = crops(&grids, sought, frame.size());
        for (_, crop) in boards.iter().filter(|(index, _)| index.is_none()) {
            self.remember(frame, crop)?;
        }
        Ok(Findings {
            boards,
            has_moved: sought.len() > 1 && any_found && !any_stayed,
        })
    }

    /// Notes how a new board looks, so that the finder need not confirm what it has just found.
    fn remember(&mut self, frame: &Frame, crop: &Crop) -> opencv::Result<()> {
        if let Some(grid) = crop.grid_in(frame.size()) {
            self.likenesses.push(Likeness {
                corners: crop.corners,
                patches: sample(frame, &grid)?,
                time_s: self.time_s,
            });
        }
        Ok(())
    }

    /// The board's grid, if it is at or near where it was.
    fn confirm(
        &mut self,
        frame: &Frame,
        crop: &Crop,
        grid: &Grid,
    ) -> Result<Option<Grid>, VisionError> {
        let patches = sample(frame, grid)?;
        let is_own = |known: &Likeness| known.corners == crop.corners;
        if let Some(known) = self.likenesses.iter().find(|known| is_own(known)) {
            let pairs = patches.iter().zip(&known.patches);
            let familiar = pairs.filter(|(a, b)| a.distance(b) < ALIKE).count();
            if familiar >= FAMILIAR_POINTS || (self.time_s - known.time_s).abs() < CHECK_S {
                return Ok(Some(grid.clone()));
            }
        }
        self.likenesses.retain(|known| !is_own(known));
        let found = locate::follow(&frame.pixels, grid)?.filter(|found| is_near(found, grid));
        if found.is_some() {
            self.likenesses.push(Likeness {
                corners: crop.corners,
                patches,
                time_s: self.time_s,
            });
        }
        Ok(found)
    }

    fn note(&mut self, grids: &[Option<Grid>], wanted: usize) {
        let count = grids.iter().flatten().count();
        self.is_missing_boards = count < wanted.max(grids.len());
        let counts = (count, grids.len() - count);
        if self.in_sight.is_none_or(|(known, _)| known != counts) {
            self.in_sight = Some((counts, self.time_s));
            self.searched_s = f64::NEG_INFINITY;
        }
    }

    /// Grids other than these, if a search is due.
    fn search(&mut self, frame: &Frame, grids: &[Option<Grid>]) -> Result<Vec<Grid>, VisionError> {
        // Pictures that were asked for at this interval must not just miss it.
        if (self.time_s - self.searched_s).abs() < self.interval_s() * 0.8 {
            return Ok(Vec::new());
        }
        self.searched_s = self.time_s;
        let views = survey::views(frame.size());
        self.next_view = (self.next_view + 1) % views.len();
        let is_thorough = self.unchanged_s() < THOROUGH_S;
        let mut boards: Vec<Grid> = grids.iter().flatten().cloned().collect();
        let known = boards.len();
        for (index, view) in views.iter().enumerate() {
            let is_needed = self.is_missing_boards && (is_thorough || view.is_wide(frame.size()));
            if (is_needed || index == self.next_view) && !view.is_taken(&boards) {
                boards.extend(view.search(&frame.pixels, &boards)?);
            }
        }
        Ok(boards.split_off(known))
    }
}

/// Gives each grid that was found to a board that lacks one, or else adds it.
fn identify(before: &[Option<Grid>], grids: &mut Vec<Option<Grid>>, found: Vec<Grid>) {
    let is_same_row = found.len() == grids.len() && grids.iter().all(Option::is_none);
    let pairs: Vec<(usize, usize)> = match is_same_row {
        // The camera has moved, and the boards have kept their order.
        true => {
            let old: Option<Vec<&Grid>> = before.iter().map(Option::as_ref).collect();
            let old = old.map_or((0..before.len()).collect(), |old| {
                survey::reading_order(&old)
            });
            let new = survey::reading_order(&found.iter().collect::<Vec<_>>());
            old.into_iter().zip(new).collect()
        }
        false => {
            let lost = before.iter().zip(grids.iter()).enumerate();
            let lost = lost.filter(|(_, (_, now))| now.is_none());
            let lost = lost.filter_map(|(index, (old, _))| Some((index, old.as_ref()?)));
            survey::nearest_pairs(lost, &found)
        }
    };
    for (nth, grid) in found.into_iter().enumerate() {
        match pairs.iter().find(|(_, paired)| *paired == nth) {
            Some(&(index, _)) => grids[index] = Some(grid),
            None => grids.push(Some(grid)),
        }
    }
}

fn crops(
    grids: &[Option<Grid>],
    sought: &[Sought],
    size: (u32, u32),
) -> Vec<(Option<usize>, Crop)> {
    let indexed = grids.iter().enumerate();
    let (indices, in_sight): (Vec<usize>, Vec<&Grid>) = indexed
        .filter_map(|(index, grid)| Some((index, grid.as_ref()?)))
        .unzip();
    let crop = |nth: usize| match sought.get(indices[nth]) {
        Some(board) => (Some(indices[nth]), board.crop.moved_to(in_sight[nth], size)),
        None => (None, Crop::round(in_sight[nth], size)),
    };
    let order = survey::reading_order(&in_sight);
    order.into_iter().map(crop).collect()
}
