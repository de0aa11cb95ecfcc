//! Each point's last reading. Only a point that has changed and come to rest is read again.

use super::error::VisionError;
use super::grid::Grid;
use super::memory::Memory;
use super::patch::Patch;
use super::read::{self, PHOTO_LOOKS, Read};
use crate::rules::Square;
use crate::sighting::{Known, Odds, piece};
use crate::source::Frame;

/// Patches nearer than this show the same thing; the camera's noise is added to it.
const SAME: f32 = 0.028;
const NEARLY_STILL: f32 = 0.05;
const MOST_NOISE: f32 = 0.04;
/// A patch this many times further from the point's empty look shows something on it.
const UNLIKE_EMPTY: f32 = 3.0;
/// What looking like the empty point, or unlike it, adds to the network's log odds.
const EMPTY_LOOK_LOG_ODDS: f32 = 1.5;
/// So many points read again since the grid was checked, with so many still changed, suggest a slow drift.
const DRIFT_READS: usize = 70;
const DRIFT_POINTS: usize = 25;
/// Every point is read again this often, so that no misreading lasts; less often once the record bears it out.
const REFRESH_S: f64 = 45.0;
const LEARNT_REFRESH_S: f64 = 300.0;
/// The network must be this sure of a piece, or of none, for its look to be learnt.
const LEARNT_CHANCE: f32 = 0.9;

struct Seen {
    patch: Patch,
    read: Read,
    odds: Odds,
    time_s: f64,
    learnt: bool,
}

impl Seen {
    fn is_stale(&self, at: Square, time_s: f64) -> bool {
        let least_s = if self.learnt {
            LEARNT_REFRESH_S
        } else {
            REFRESH_S
        };
        // Staggered, so that the refreshing is spread over many frames.
        time_s - self.time_s > least_s * (1.0 + at.index() as f64 / 90.0)
    }
}

#[derive(Default)]
struct Spot {
    last: Option<Patch>,
    /// The last clear look: a hand that passes leaves it valid.
    clear: Option<Seen>,
    cover: Option<Patch>,
    /// How it looked when it was last known to be empty.
    empty: Option<Patch>,
    /// How it looked when the grid was last checked.
    anchor: Option<Patch>,
    showing: bool,
}

/// How a frame compares with what is cached.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// Points that look as they did.
    pub familiar: usize,
    /// Points that have come to rest looking new.
    pub settled: usize,
}

pub(super) struct Cache {
    spots: Vec<Spot>,
    memory: Memory,
    rereads: usize,
    noise: f32,
}

impl Default for Cache {
    fn default() -> Cache {
        Cache {
            spots: Square::all().map(|_| Spot::default()).collect(),
            memory: Memory::default(),
            rereads: 0,
            noise: 0.0,
        }
    }
}

impl Cache {
    fn alike(&self, patch: &Patch, other: Option<&Patch>) -> bool {
        other.is_some_and(|other| patch.distance(other) < SAME + self.noise)
    }

    /// `sparse` frames are too far apart to show what is moving.
    pub fn survey(&self, patches: &[Patch], sparse: bool) -> Survey {
        let mut survey = Survey {
            familiar: 0,
            settled: 0,
        };
        for (spot, patch) in self.spots.iter().zip(patches) {
            if self.alike(patch, spot.clear.as_ref().map(|seen| &seen.patch)) {
                survey.familiar += 1;
            } else if (sparse || self.alike(patch, spot.last.as_ref()))
                && !self.alike(patch, spot.cover.as_ref())
            {
                survey.settled += 1;
            }
        }
        survey
    }

    pub fn has_drifted(&self) -> bool {
        let changed = |spot: &&Spot| {
            let moved = |last| !self.alike(last, spot.anchor.as_ref());
            spot.showing && spot.last.as_ref().is_some_and(moved)
        };
        self.rereads >= DRIFT_READS && self.spots.iter().filter(changed).count() >= DRIFT_POINTS
    }

    /// Notes that the grid has just been checked.
    pub fn anchor(&mut self, patches: &[Patch]) {
        self.rereads = 0;
        for (spot, patch) in self.spots.iter_mut().zip(patches) {
            spot.anchor = Some(patch.clone());
        }
    }

    /// Takes the patches of a grid that has moved. `before` are those of the old grid in the same
    /// frame, if it moved so little that each point still shows what it showed.
    pub fn regrid(&mut self, patches: &[Patch], before: Option<&[Patch]>) {
        for (index, patch) in patches.iter().enumerate() {
            let old = std::mem::take(&mut self.spots[index]);
            let before = before.map(|before| &before[index]);
            let clear = old.clear.filter(|seen| self.alike(&seen.patch, before));
            self.spots[index] = Spot {
                last: Some(patch.clone()),
                clear: clear.map(|seen| Seen {
                    patch: patch.clone(),
                    learnt: seen.learnt && seen.read.glyph.is_some(),
                    ..seen
                }),
                ..Spot::default()
            };
        }
    }

    pub fn clear(&mut self) {
        self.spots.fill_with(Spot::default);
    }

    /// Takes a frame in which the board is not in sight.
    pub fn pass(&mut self, patches: Vec<Patch>) {
        for (spot, patch) in self.spots.iter_mut().zip(patches) {
            spot.last = Some(patch);
            spot.showing = false;
        }
    }

    pub fn read(
        &mut self,
        frame: &Frame,
        grid: &Grid,
        patches: Vec<Patch>,
        sparse: bool,
    ) -> Result<[Odds; 90], VisionError> {
        let motions: Vec<f32> = (self.spots.iter().zip(&patches))
            .map(|(spot, patch)| {
                spot.last
                    .as_ref()
                    .map_or(f32::INFINITY, |last| patch.distance(last))
            })
            .collect();
        // The quietest third of the board shows the camera's own noise.
        let quiet = *motions.clone().select_nth_unstable_by(30, f32::total_cmp).1;
        if quiet.is_finite() {
            self.noise += (quiet.min(MOST_NOISE) - self.noise) * 0.1;
        }
        let mut points = [Odds::HIDDEN; 90];
        for (square, patch) in Square::all().zip(patches) {
            // A moving shadow is no reason to wait: the network tells it from a hand.
            let still = sparse || motions[square.index()] < NEARLY_STILL + self.noise;
            points[square.index()] = self.watch(frame, grid, square, patch, still)?;
        }
        Ok(points)
    }

    fn watch(
        &mut self,
        frame: &Frame,
        grid: &Grid,
        at: Square,
        patch: Patch,
        still: bool,
    ) -> Result<Odds, VisionError> {
        let spot = &self.spots[at.index()];
        let same = spot
            .clear
            .as_ref()
            .filter(|seen| self.alike(&patch, Some(&seen.patch)));
        let is_stale = same.is_some_and(|seen| seen.is_stale(at, frame.time_s()));
        let is_new = same.is_none() && !self.alike(&patch, spot.cover.as_ref());
        let mut showing = same.is_some();
        if still && (is_stale || is_new) {
            let read = self.look(frame, grid, at, &patch)?;
            showing = !read.is_hidden();
            let odds = read.odds(|glyph| self.memory.pieces(glyph));
            let spot = &mut self.spots[at.index()];
            if showing {
                self.rereads += usize::from(spot.clear.is_some());
                spot.clear = Some(Seen {
                    patch: patch.clone(),
                    read,
                    odds,
                    time_s: frame.time_s(),
                    learnt: false,
                });
            } else {
                spot.cover = Some(patch.clone());
                if is_stale {
                    spot.clear = None;
                }
            }
        }
        let spot = &mut self.spots[at.index()];
        spot.last = Some(patch);
        spot.showing = showing;
        Ok(match &spot.clear {
            Some(seen) if showing => seen.odds,
            _ => Odds::HIDDEN,
        })
    }

    /// Asks the networks, and this board's own empty look.
    fn look(
        &self,
        frame: &Frame,
        grid: &Grid,
        at: Square,
        patch: &Patch,
    ) -> Result<Read, VisionError> {
        let mut occupancy = read::occupancy(&frame.pixels, grid, at)?;
        if let Some(empty) = &self.spots[at.index()].empty {
            let unlikeness = patch.distance(empty) / (SAME + self.noise);
            if unlikeness < 1.0 {
                occupancy.favour_piece(-EMPTY_LOOK_LOG_ODDS);
            } else if unlikeness > UNLIKE_EMPTY {
                occupancy.favour_piece(EMPTY_LOOK_LOG_ODDS);
            }
        }
        if occupancy.is_hidden() {
            return Ok(Read {
                occupancy,
                glyph: None,
            });
        }
        let looks = if frame.lone { PHOTO_LOOKS } else { 1 };
        read::face(&frame.pixels, grid, at, occupancy, looks)
    }

    /// Takes the points now in view as examples of what they are known to hold.
    pub fn learn(&mut self, known: &Known) {
        let mut learnt_a_face = false;
        for (spot, content) in self.spots.iter_mut().zip(known) {
            let (Some(seen), Some(content), true) = (&mut spot.clear, content, spot.showing) else {
                continue;
            };
            if seen.learnt {
                continue;
            }
            match (piece(*content), &seen.read.glyph) {
                (None, _) if seen.read.occupancy.empty > LEARNT_CHANCE => {
                    spot.empty = Some(seen.patch.clone());
                }
                (Some(piece), Some(glyph)) if seen.read.occupancy.piece > LEARNT_CHANCE => {
                    self.memory.learn(piece, glyph);
                    learnt_a_face = true;
                }
                _ => continue,
            }
            seen.learnt = true;
        }
        if learnt_a_face {
            self.reconsider();
        }
    }

    /// Forgets the set, when what was learnt of it may be wrong.
    pub fn forget(&mut self) {
        self.memory = Memory::default();
        for seen in self.spots.iter_mut().filter_map(|spot| spot.clear.as_mut()) {
            seen.learnt = false;
        }
        self.reconsider();
    }

    fn reconsider(&mut self) {
        for seen in self.spots.iter_mut().filter_map(|spot| spot.clear.as_mut()) {
            seen.odds = seen.read.odds(|glyph| self.memory.pieces(glyph));
        }
    }
}
