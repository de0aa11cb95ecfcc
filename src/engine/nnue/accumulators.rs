//! The hidden layer at each ply of the line being searched, brought up to date only when it is needed.

use std::sync::Arc;

use super::inputs::{self, Army, BIAS, piece_input};
use super::network::Network;
use super::simd::{Block, Instructions};
use crate::engine::score::MAX_PLY;
use crate::rules::{Color, Move, Piece, Position, Role};

const PLIES: usize = MAX_PLY + 2;

/// A move as the network sees it.
#[derive(Clone, Copy)]
struct Change {
    piece: Piece,
    mv: Move,
    victim: Option<Role>,
}

#[derive(Clone, Copy, Default)]
struct Ply {
    /// What led here; none for a null move.
    change: Option<Change>,
    armies: [Army; 2],
    buckets: [u8; 2],
    /// Whether each side's row is right.
    is_fresh: [bool; 2],
}

pub(in crate::engine) struct Accumulators {
    network: Arc<Network>,
    simd: Instructions,
    plies: Vec<Ply>,
    /// For each side, a row for each ply.
    rows: [Vec<Block>; 2],
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Accumulators {
        Accumulators {
            simd: Instructions::best(),
            plies: vec![Ply::default(); PLIES],
            rows: Color::ALL.map(|_| vec![Block::ZERO; PLIES * network.blocks]),
            network,
        }
    }

    pub fn begin(&mut self, position: &Position) {
        let armies = Color::ALL.map(|color| Army::of(position, color));
        self.plies[0] = Ply {
            armies,
            buckets: armies.map(|army| army.bucket() as u8),
            ..Ply::default()
        };
        for viewer in Color::ALL {
            self.refresh(position, 0, viewer);
        }
    }

    #[inline(always)]
    pub fn moved(&mut self, ply: usize, position: &Position, mv: Option<Move>) {
        let mut next = self.plies[ply];
        next.is_fresh = [false; 2];
        next.change = None;
        if let Some(mv) = mv
            && let Some(role) = position.role_at(mv.from())
        {
            let color = position.turn();
            let piece = Piece { color, role };
            let victim = position.role_at(mv.to());
            next.change = Some(Change { piece, mv, victim });
            if role == Role::General || victim.is_some() {
                next.armies[color as usize].moved(piece, mv.to());
                if let Some(victim) = victim {
                    next.armies[!color as usize].lose(victim);
                }
                next.buckets = [next.armies[0].bucket() as u8, next.armies[1].bucket() as u8];
            }
        }
        self.plies[ply + 1] = next;
    }

    /// The network's output in centipawns for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position, ply: usize) -> i32 {
        for viewer in Color::ALL {
            match self.last_fresh(ply, viewer) {
                Some(fresh) => {
                    for before in fresh..ply {
                        self.step(before, viewer);
                    }
                }
                None => self.refresh(position, ply, viewer),
            }
        }
        let blocks = self.network.blocks;
        let row = |color: Color| &self.rows[color as usize][ply * blocks..][..blocks];
        let layer = inputs::layer(self.plies[ply].armies);
        let hidden = [row(position.turn()), row(!position.turn())];
        self.network.output(self.simd, layer, hidden)
    }

    /// The last ply whose row is right, unless the bucket has changed since.
    #[inline(always)]
    fn last_fresh(&self, ply: usize, viewer: Color) -> Option<usize> {
        let side = viewer as usize;
        let bucket = self.plies[ply].buckets[side];
        let mut at = ply;
        while !self.plies[at].is_fresh[side] {
            at = at.checked_sub(1)?;
            if self.plies[at].buckets[side] != bucket {
                return None;
            }
        }
        Some(at)
    }

    /// Makes the row after `ply` from the one at it.
    #[inline(always)]
    fn step(&mut self, ply: usize, viewer: Color) {
        let side = viewer as usize;
        let blocks = self.network.blocks;
        let (before, after) = self.rows[side][ply * blocks..][..2 * blocks].split_at_mut(blocks);
        self.plies[ply + 1].is_fresh[side] = true;
        let next = &self.plies[ply + 1];
        let Some(Change { piece, mv, victim }) = next.change else {
            return after.copy_from_slice(before);
        };
        let network = &*self.network;
        let bucket = next.buckets[side].into();
        let to = network.row(bucket, piece_input(viewer, piece, mv.to()));
        let from = network.row(bucket, piece_input(viewer, piece, mv.from()));
        let Some(role) = victim else {
            return self.simd.update(after, before, [to], [from]);
        };
        let color = !piece.color;
        let taken = network.row(bucket, piece_input(viewer, Piece { color, role }, mv.to()));
        let force = |at: &Ply| at.armies[color as usize].force_input(color == viewer);
        let added = [to, network.row(bucket, force(next))];
        let removed = [from, taken, network.row(bucket, force(&self.plies[ply]))];
        self.simd.update(after, before, added, removed);
    }

    #[inline(never)]
    fn refresh(&mut self, position: &Position, ply: usize, viewer: Color) {
        let side = viewer as usize;
        let here = &mut self.plies[ply];
        here.is_fresh[side] = true;
        let row = |input| self.network.row(here.buckets[side].into(), input);
        let mut rows = arrayvec::ArrayVec::<_, 35>::new();
        rows.push(row(BIAS));
        for color in Color::ALL {
            rows.push(row(here.armies[color as usize].force_input(color == viewer)));
        }
        for color in Color::ALL {
            for square in position.side(color) {
                let role = position.role_at(square).unwrap_or(Role::General);
                rows.push(row(piece_input(viewer, Piece { color, role }, square)));
            }
        }
        let blocks = self.network.blocks;
        let sum = &mut self.rows[side][ply * blocks..][..blocks];
        self.simd.sum(sum, &rows);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::nnue::NetworkFile;
    use crate::engine::nnue::file::HEADS;
    use crate::engine::nnue::inputs::{BUCKETS, INPUTS, LAYERS};

    #[test]
    fn updates_agree_with_a_fresh_start_and_with_the_mirror_image() {
        let mut rng = fastrand::Rng::with_seed(3);
        let units = 160;
        let mut draw = |count| (0..count).map(|_| rng.i16(-60..60)).collect();
        let file = NetworkFile {
            units,
            inputs: draw(BUCKETS * INPUTS * units),
            outputs: draw(LAYERS * HEADS * (2 * units + 1)),
        };
        assert_eq!(NetworkFile::parse(&file.to_bytes()).as_ref(), Ok(&file));
        let network = Arc::new(Network::new(file));
        let mut running = Accumulators::new(network.clone());
        let mut fresh = Accumulators::new(network);
        for _ in 0..10 {
            let mut position = Position::start();
            running.begin(&position);
            for ply in 0..MAX_PLY {
                let Some(mv) = rng.choice(position.legal_moves()) else {
                    break;
                };
                running.moved(ply, &position, Some(mv));
                position.play(mv);
                if rng.bool() {
                    continue;
                }
                let value = running.evaluate(&position, ply + 1);
                let mirrored = position.setup().mirrored().try_into().unwrap();
                for seen in [&position, &mirrored] {
                    fresh.begin(seen);
                    assert_eq!(fresh.evaluate(seen, 0), value, "{seen}");
                }
            }
        }
    }
}
