//! Watching one board: a frame to a sighting, for as little work as the frame allows.

use super::advice::{self, Advice};
use super::cache::{Cache, Survey};
use super::error::VisionError;
use super::follow::Follower;
use super::grid::{Corners, Grid};
use super::overlay::Overlay;
use super::patch::{Density, Patch};
use super::plane::{Plane, Xy};
use super::window::Window;
use crate::rules::Square;
use crate::sighting::{Known, Sighting};
use crate::source::Frame;

/// Frames further apart than this cannot show what is moving, so each is read as it is.
const SPARSE_S: f64 = 0.7;
/// With more points than this looking as they did, the board is where it was.
const FAMILIAR_POINTS: usize = 45;
/// With fewer than this it may be gone, and is checked this often.
const STRANGE_POINTS: usize = 30;
const STRANGE_CHECK_S: f64 = 2.0;
/// So many points changed at once that the board itself may have moved.
const JOLT_POINTS: usize = 24;
/// A grid that moves by less than this, in cells, leaves each point showing what it showed.
const SLIGHT_CELLS: f64 = 0.25;
/// The camera is judged this often, when so many points are in view; less often while it stands well and still.
const ADVICE_S: f64 = 4.0;
const CALM_ADVICE_S: f64 = 15.0;
const ADVICE_POINTS: usize = 70;

#[derive(Default)]
pub(crate) struct Eye {
    follower: Follower,
    cache: Cache,
    advice: Vec<Advice>,
    last_s: Option<f64>,
    /// When the camera was last judged, and where the grid then was.
    advised: Option<(f64, Corners)>,
}

impl Eye {
    /// Fixes the grid, or frees it to be found.
    pub fn set_corners(&mut self, corners: Option<Corners>) {
        self.follower.set_corners(corners);
    }

    pub fn corners(&self, flipped: bool) -> Option<Corners> {
        self.turned(flipped).map(|grid| grid.corners())
    }

    fn turned(&self, flipped: bool) -> Option<Grid> {
        let grid = self.follower.grid()?;
        Some(if flipped {
            grid.flipped()
        } else {
            grid.clone()
        })
    }

    pub fn overlay(&self, frame: &Frame, flipped: bool, most: u32) -> Result<Overlay, VisionError> {
        Overlay::new(frame, self.turned(flipped), most)
    }

    /// Has what follows drawn on this board, which lies in that window of the overlay's picture.
    pub fn aim(&self, overlay: &mut Overlay, window: Window, flipped: bool) {
        let outward = Plane::scaling(Xy::repeat(1.0), window.origin());
        overlay.aim(self.turned(flipped).map(|grid| grid.redrawn(&outward)));
    }

    /// Whether the picture showed more boards than the one that is watched.
    pub fn has_company(&self) -> bool {
        self.follower.has_company
    }

    pub fn advice(&self) -> Vec<Advice> {
        match self.follower.grid() {
            Some(_) => self.advice.clone(),
            None => vec![Advice::NoBoard],
        }
    }

    /// The points keep their numbers from frame to frame, but Red may be at either end.
    pub fn look(&mut self, frame: &Frame) -> Result<Sighting, VisionError> {
        let time_s = frame.time_s();
        let last_s = self.last_s.replace(time_s);
        let sparse = frame.lone || last_s.is_none_or(|last_s| time_s - last_s > SPARSE_S);
        if self.follower.resize(frame) {
            self.cache.clear();
        }
        let patches = self.hold_grid(frame, sparse)?;
        let Some(grid) = self.follower.grid() else {
            self.cache.pass(patches);
            return Ok(Sighting::blind(time_s));
        };
        let points = self.cache.read(frame, grid, patches, sparse)?;
        let in_view = points.iter().filter(|odds| !odds.is_hidden()).count();
        let is_due = self.advised.is_none_or(|(at_s, corners)| {
            let is_calm = self.advice.is_empty() && corners == grid.corners();
            time_s - at_s > if is_calm { CALM_ADVICE_S } else { ADVICE_S }
        });
        if in_view > ADVICE_POINTS && is_due {
            self.advice = advice::on_view(&frame.pixels, grid)?;
            self.advised = Some((time_s, grid.corners()));
        }
        Ok(Sighting {
            time_s,
            points,
            lone: frame.lone,
        })
    }

    /// Brings the grid up to date, and returns the patches of its points.
    fn hold_grid(&mut self, frame: &Frame, sparse: bool) -> Result<Vec<Patch>, VisionError> {
        let was_held = self.follower.is_held(frame.time_s());
        let mut followed = was_held && self.follower.flow(frame)?;
        let mut patches = self.sample(frame, self.follower.last_grid())?;
        let mut survey = self.cache.survey(&patches, sparse);
        let is_jolted = survey.settled >= JOLT_POINTS;
        if !was_held && (survey.familiar <= FAMILIAR_POINTS || is_jolted) && !frame.lone {
            followed = self.follower.flow(frame)?;
            if self.follower.is_held(frame.time_s()) {
                patches = self.sample(frame, self.follower.last_grid())?;
                survey = self.cache.survey(&patches, sparse);
            }
        }
        if survey.familiar > FAMILIAR_POINTS {
            self.follower.recognise();
        }
        let is_held = self.follower.is_held(frame.time_s());
        let slipped = is_held && !followed && survey.familiar <= STRANGE_POINTS;
        // An arm changes as many points as a jolt does, and the flow tells them apart for less than the finder.
        let is_vouched_for = followed && (is_held || survey.familiar > FAMILIAR_POINTS);
        let has_drifted = survey.familiar > FAMILIAR_POINTS && self.cache.has_drifted();
        let in_doubt = slipped
            || (!is_vouched_for && self.looks_moved(frame, survey))
            || (has_drifted && !(is_held && followed));
        if self.follower.wants_check(frame) || (in_doubt && self.follower.grid().is_some()) {
            patches = self.check_grid(frame, patches)?;
        }
        Ok(patches)
    }

    fn looks_moved(&self, frame: &Frame, survey: Survey) -> bool {
        let is_strange = survey.familiar < STRANGE_POINTS;
        survey.settled >= JOLT_POINTS
            || (is_strange && self.follower.has_waited(frame, STRANGE_CHECK_S))
    }

    fn check_grid(
        &mut self,
        frame: &Frame,
        mut patches: Vec<Patch>,
    ) -> Result<Vec<Patch>, VisionError> {
        let old = self.follower.last_grid().cloned();
        if self.follower.check(frame)? {
            let new = self.follower.last_grid();
            let is_slight = old
                .zip(new)
                .is_some_and(|(old, new)| new.distance(&old) < SLIGHT_CELLS);
            let before = std::mem::replace(&mut patches, self.sample(frame, new)?);
            self.cache.regrid(&patches, is_slight.then_some(&before));
        }
        self.cache.anchor(&patches);
        Ok(patches)
    }

    fn sample(&self, frame: &Frame, grid: Option<&Grid>) -> opencv::Result<Vec<Patch>> {
        let Some(grid) = grid else {
            return Ok(Vec::new());
        };
        let density = match self.follower.is_held(frame.time_s()) {
            true => Density::Fine,
            false => Density::Coarse,
        };
        let sample = |square| Patch::sample(&frame.pixels, grid, square, density);
        Square::all().map(sample).collect()
    }

    /// Takes the points now in view as examples of what they are known to hold.
    pub fn learn(&mut self, known: &Known) {
        self.cache.learn(known);
    }

    /// Forgets the set, when what was learnt of it may be wrong.
    pub fn forget(&mut self) {
        self.cache.forget();
    }
}
