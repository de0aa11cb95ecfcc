//! The search of captures and check evasions beyond the horizon.

use super::{Search, Technique};
use crate::engine::movepick::Picker;
use crate::engine::score::{DECISIVE, MATE, MAX_PLY, NO_VALUE};
use crate::engine::transposition::{Bound, Entry};
use crate::engine::{cpu, exchange};
use crate::rules::Position;

impl Search<'_> {
    #[inline(never)]
    pub(super) fn quiesce<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        cpu::accelerated(
            #[inline(always)]
            || self.settle::<PV>(position, ply, alpha, beta),
        )
    }

    #[inline(always)]
    fn settle<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        if PV {
            self.frames[ply].pv.clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if let Some(value) = self.known(position, ply) {
            return value;
        }
        let entry = self.probe(position, ply);
        if let Some(entry) = entry
            && !PV
            && entry.bound.settles(entry.value, beta)
            && self.trusts_table(position)
        {
            return entry.value;
        }
        if ply >= MAX_PLY || !self.techniques.has(Technique::Quiescence) {
            return self.evaluate(position, ply, entry).1;
        }

        // 1. Out of check, the side to move may stand on the evaluation.
        let in_check = position.is_check();
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let (raw_eval, eval) = if in_check {
            (NO_VALUE, NO_VALUE)
        } else {
            self.evaluate(position, ply, entry)
        };
        let mut best = match entry {
            _ if in_check => ply as i32 - MATE,
            Some(entry)
                if entry.bound.settles(entry.value, eval) && entry.value.abs() < DECISIVE =>
            {
                entry.value
            }
            _ => eval,
        };
        if best >= beta {
            if entry.is_none() {
                let entry = Entry {
                    mv: None,
                    value: best,
                    eval: raw_eval,
                    depth: 0,
                    bound: Bound::Lower,
                    was_pv,
                };
                self.table.store(position.key(), ply, entry);
            }
            return best;
        }
        alpha = alpha.max(best);

        // 2. Only captures that could matter are tried; in check, also quiet moves until one escapes mate.
        let mut picker = Picker::new(
            entry.and_then(|entry| entry.mv),
            None,
            self.context(ply),
            None,
        );
        picker.skip_quiets = !in_check;
        let mut best_move = None;
        while let Some(mv) = picker.next(position, self.history) {
            self.table.prefetch(position.key_after(mv));
            if best > -DECISIVE {
                if picker.at_bad_captures() {
                    break;
                }
                let gain = position.role_at(mv.to()).map_or(0, exchange::worth);
                let hope = eval + self.parameters.capture_futility + gain;
                if !in_check && hope <= alpha && !position.gives_check(mv) {
                    best = best.max(hope);
                    continue;
                }
            }
            let next = self.enter(position, ply, mv);
            let value = -self.quiesce::<PV>(&next, ply + 1, -beta, -alpha);
            self.leave();
            if self.stopped {
                return 0;
            }
            best = best.max(value);
            picker.skip_quiets |= best > -DECISIVE;
            if value > alpha {
                alpha = value;
                best_move = Some(mv);
                if PV {
                    self.extend_pv(ply, mv);
                }
                if value >= beta {
                    break;
                }
            }
        }
        let bound = if best >= beta {
            Bound::Lower
        } else {
            Bound::Upper
        };
        self.table.store(
            position.key(),
            ply,
            Entry {
                mv: best_move,
                value: best,
                eval: raw_eval,
                depth: 0,
                bound,
                was_pv,
            },
        );
        best
    }
}
