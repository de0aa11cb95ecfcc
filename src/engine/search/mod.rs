//! One thread's search: its state, and what every kind of node shares.

mod endings;
mod mate;
mod node;
mod quiescence;
mod root;
mod technique;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use arrayvec::ArrayVec;
pub(crate) use technique::{Technique, Techniques};

use super::endings::Tables;
use super::eval::Evaluator;
use super::history::{self, Context, History};
use super::movepick::Guide;
use super::score::{MAX_CP, MAX_PLY, NO_VALUE, RULING};
use super::time::Budget;
use super::transposition::{Entry, Table};
use super::{Limits, Parameters, Policy, Query, Signals};
use crate::rules::{Move, Position, repetition};

/// How often, in nodes, a thread looks at the clock and the other threads.
const POLL_NODES: u64 = 256;

/// What the threads of one search have in common.
pub(super) struct Shared<'a> {
    pub table: &'a Table,
    pub policy: &'a Policy,
    pub endings: &'a Tables,
    pub parameters: Parameters,
    pub signals: &'a Signals,
    pub limits: Limits,
    pub budget: Budget,
    pub began: Instant,
    pub techniques: Techniques,
    pub move_limit: u32,
    pub nodes: AtomicU64,
    /// Set when the main thread is done.
    pub finished: AtomicBool,
}

/// What a thread keeps from one search to the next.
pub(super) struct Memory {
    pub history: History,
    pub evaluator: Evaluator,
}

/// The state of one ply of the line being searched.
#[derive(Clone, Default)]
struct Frame {
    eval: i32,
    /// The move made here and its history slot; none and 0 for a null move.
    played: Option<Move>,
    slot: usize,
    was_quiet: bool,
    /// Plies since a capture or a null move: how far back a repetition can lie.
    reversible: usize,
    killer: Option<Move>,
    /// The move that a singular search leaves out.
    excluded: Option<Move>,
    double_extensions: u8,
    cutoffs: u32,
    /// The plies by which the move being searched is reduced.
    reduction: i32,
    pv: ArrayVec<Move, MAX_PLY>,
}

pub(super) struct Search<'a> {
    shared: &'a Shared<'a>,
    table: &'a Table,
    techniques: Techniques,
    parameters: Parameters,
    history: &'a mut History,
    evaluator: &'a mut Evaluator,
    frames: Vec<Frame>,
    /// The key before each move, and the move, from the game's last capture to the current node.
    keys: Vec<u64>,
    moves: Vec<Move>,
    is_main: bool,
    nodes: u64,
    /// How many of `nodes` have been added to the shared count.
    nodes_shared: u64,
    stopped: bool,
    root_depth: i32,
    selective_depth: usize,
    /// Null moves are off before this ply, while one is being verified.
    null_from_ply: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        memory: &'a mut Memory,
        query: &Query,
        is_main: bool,
    ) -> Search<'a> {
        let (start, played) = query.history();
        let mut position = start.clone();
        let mut keys = Vec::new();
        let mut moves = Vec::new();
        for &mv in played {
            keys.push(position.key());
            moves.push(mv);
            position.make(mv);
            if position.halfmove_clock() == 0 {
                keys.clear();
                moves.clear();
            }
        }
        let mut frames = vec![Frame::default(); MAX_PLY + 3];
        frames[0].reversible = keys.len();
        memory.evaluator.begin(&position);
        Search {
            shared,
            table: shared.table,
            techniques: shared.techniques,
            parameters: shared.parameters,
            history: &mut memory.history,
            evaluator: &mut memory.evaluator,
            frames,
            keys,
            moves,
            is_main,
            nodes: 0,
            nodes_shared: 0,
            stopped: false,
            root_depth: 0,
            selective_depth: 0,
            null_from_ply: 0,
        }
    }

    /// The nodes of all threads so far.
    fn total_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    fn poll(&mut self) {
        let nodes = self.total_nodes();
        let shared = self.shared;
        let spent = || {
            shared.limits.nodes.is_some_and(|most| nodes >= most)
                || shared
                    .budget
                    .most
                    .is_some_and(|most| shared.began.elapsed() >= most)
        };
        // The first iteration may overrun a limit a little, so that there is a move with a score.
        let has_move = self.root_depth > 1 || self.nodes > 20_000;
        self.stopped |= shared.finished.load(Relaxed)
            || (has_move
                && (shared.signals.is_stopped() || (!shared.signals.is_pondering() && spent())));
    }

    /// Makes a move at `ply`. Every call is paired with [`leave`](Search::leave).
    #[inline(always)]
    fn enter(&mut self, position: &Position, ply: usize, mv: Move) -> Position {
        let next = position.after(mv);
        debug_assert_eq!(next.key(), position.key_after(mv));
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_NODES) {
            self.poll();
        }
        let frame = &mut self.frames[ply];
        frame.played = Some(mv);
        frame.slot = history::slot_of(position, mv);
        frame.was_quiet = position.role_at(mv.to()).is_none();
        self.frames[ply + 1].reversible = if frame.was_quiet {
            frame.reversible + 1
        } else {
            0
        };
        self.keys.push(position.key());
        self.moves.push(mv);
        self.evaluator.moved(ply, position, Some(mv));
        next
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.keys.pop();
        self.moves.pop();
    }

    #[inline(always)]
    fn context(&self, ply: usize) -> Context {
        let slot = |ago| {
            ply.checked_sub(ago)
                .map_or(0, |ply: usize| self.frames[ply].slot)
        };
        if self.techniques.has(Technique::Continuation) {
            [slot(1), slot(2), slot(4)]
        } else {
            [0; 3]
        }
    }

    #[inline(always)]
    fn guide(&self, ply: usize) -> Option<Guide<'a>> {
        self.techniques.has(Technique::Policy).then(|| Guide {
            policy: self.shared.policy,
            last: self.frames[ply - 1].played.map(Move::to),
            weight: self.parameters.policy_in_order,
        })
    }

    #[inline(always)]
    fn probe(&self, position: &Position, ply: usize) -> Option<Entry> {
        if !self.techniques.has(Technique::Table) {
            return None;
        }
        self.table.probe(position.key(), ply)
    }

    /// The value of a position that needs no search.
    #[inline(always)]
    fn known(&self, position: &Position, ply: usize) -> Option<i32> {
        self.ruling(position, ply)
            .or_else(|| self.proven_mate(position, ply))
    }

    /// The value of a position in which the rules end the game although there may be legal moves.
    #[inline(always)]
    fn ruling(&self, position: &Position, ply: usize) -> Option<i32> {
        let reversible = self.frames[ply].reversible;
        if reversible == 0 {
            return (!position.has_attackers() && position.has_legal_move()).then_some(0);
        }
        if position.halfmove_clock() >= self.shared.move_limit && position.has_legal_move() {
            return Some(0);
        }
        // A cycle inside the search could be repeated at will. One that began in the game needs a third occurrence.
        let mut ago = 4;
        let mut seen = false;
        while ago <= reversible {
            let at = self.keys.len() - ago;
            if self.keys[at] == position.key() {
                if ago < ply || seen {
                    return Some(match repetition::wxf_loser(position, &self.moves[at..]) {
                        // A draw that wavers by a point keeps the search from settling into it blindly.
                        None => (self.nodes & 2) as i32 - 1,
                        Some(loser) if loser == position.turn() => ply as i32 - RULING,
                        Some(_) => RULING - ply as i32,
                    });
                }
                seen = true;
            }
            ago += 2;
        }
        None
    }

    /// The evaluation as it is stored, and as corrected by history and faded towards the move limit.
    #[inline(always)]
    fn evaluate(&mut self, position: &Position, ply: usize, entry: Option<Entry>) -> (i32, i32) {
        let raw = match entry {
            Some(entry) if entry.eval != NO_VALUE => entry.eval,
            _ => {
                let eval = self.evaluator.evaluate(position, ply);
                self.with_endings(position, eval)
            }
        };
        let faded = raw * (256 - position.halfmove_clock().min(128) as i32) / 256;
        // Searches of other positions must not talk it out of a table's verdict.
        if self.may_probe(position) {
            return (raw, faded);
        }
        let correction =
            self.history.correction(position) * self.parameters.correction_share / 16384;
        (raw, (faded + correction).clamp(-MAX_CP, MAX_CP))
    }

    /// Near the move limit a stored value may come from a path with more time left.
    #[inline(always)]
    fn trusts_table(&self, position: &Position) -> bool {
        position.halfmove_clock().saturating_add(10) < self.shared.move_limit
    }

    fn extend_pv(&mut self, ply: usize, mv: Move) {
        let (here, deeper) = self.frames.split_at_mut(ply + 1);
        here[ply].pv = std::iter::once(mv)
            .chain(deeper[0].pv.iter().copied())
            .take(MAX_PLY)
            .collect();
    }
}
