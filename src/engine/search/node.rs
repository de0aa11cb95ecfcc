//! Principal-variation search below the root.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::{Search, Technique};
use crate::engine::history::{self, Context};
use crate::engine::movepick::Picker;
use crate::engine::score::{DECISIVE, INFINITE, MATE, MAX_PLY, NO_VALUE};
use crate::engine::transposition::{Bound, Entry};
use crate::engine::{Parameters, cpu, exchange, policy};
use crate::rules::{Move, Position, Role};

/// The policy has seldom seen moves that it doubts more than this, and cannot tell them apart.
const DOUBT_MOST: i32 = 8 * policy::ONE;
/// The history that makes up for a 256th of a doubt.
const HISTORY_PER_DOUBT: i32 = 16;

/// In 1024ths of a ply.
#[inline(always)]
pub(super) fn late_move_reduction(parameters: &Parameters, depth: i32, tried: usize) -> i32 {
    static LOGS: LazyLock<[i32; 128]> =
        LazyLock::new(|| std::array::from_fn(|n| (21.5 * (n.max(1) as f64).ln()) as i32));
    let logs = &*LOGS;
    let growth = logs[depth as usize & 127] * logs[tried & 127];
    parameters.reduction_base + growth * parameters.reduction_growth / 256
}

/// What is known about a node before its moves are tried.
#[derive(Clone, Copy)]
struct Node<'a> {
    position: &'a Position,
    ply: usize,
    depth: i32,
    /// A fail high is expected.
    cut: bool,
    /// The evaluation is higher than two plies ago.
    improving: bool,
}

impl Search<'_> {
    #[inline(never)]
    pub(super) fn node<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: i32,
        beta: i32,
        depth: i32,
        cut: bool,
    ) -> i32 {
        if depth <= 0 || ply >= MAX_PLY {
            return self.quiesce::<PV>(position, ply, alpha, beta);
        }
        cpu::accelerated(
            #[inline(always)]
            || self.expand::<PV>(position, ply, alpha, beta, depth, cut),
        )
    }

    #[inline(always)]
    fn expand<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        mut alpha: i32,
        mut beta: i32,
        mut depth: i32,
        cut: bool,
    ) -> i32 {
        depth = depth.min(MAX_PLY as i32);
        if PV {
            self.frames[ply].pv.clear();
        }

        // 1. The rules or a table may settle it; and no mate here beats a shorter one already found.
        if let Some(value) = self.known(position, ply) {
            return value;
        }
        alpha = alpha.max(ply as i32 - MATE);
        beta = beta.min(MATE - ply as i32 - 1);
        if alpha >= beta {
            return alpha;
        }

        // 2. An earlier search of this position may already answer the question.
        let excluded = self.frames[ply].excluded;
        let entry = if excluded.is_some() {
            None
        } else {
            self.probe(position, ply)
        };
        let stored = entry.and_then(|entry| entry.mv);
        if let Some(entry) = entry
            && !PV
            && entry.depth >= depth
            && entry.bound.settles(entry.value, beta)
            && self.trusts_table(position)
        {
            return entry.value;
        }
        let was_pv = PV || entry.is_some_and(|entry| entry.was_pv);

        // 3. The evaluation steers all pruning. In check it means nothing.
        let in_check = position.is_check();
        let (raw_eval, eval) = match excluded {
            Some(_) => (NO_VALUE, self.frames[ply].eval),
            None if in_check => (NO_VALUE, NO_VALUE),
            None => self.evaluate(position, ply, entry),
        };
        self.frames[ply].eval = eval;
        self.frames[ply + 1].killer = None;
        self.frames[ply + 2].cutoffs = 0;
        self.frames[ply].double_extensions = self.frames[ply - 1].double_extensions;
        let earlier = [2, 4]
            .iter()
            .filter_map(|&ago| ply.checked_sub(ago))
            .map(|ply| self.frames[ply].eval)
            .find(|&eval| eval != NO_VALUE);
        let improving = !in_check && earlier.is_none_or(|earlier| eval > earlier);

        // A move that was much reduced, and yet raised its side's evaluation, gets a ply back.
        let before = &self.frames[ply - 1];
        let is_comparable = excluded.is_none() && !in_check && before.eval != NO_VALUE;
        if is_comparable && before.reduction >= 3 && -eval > before.eval {
            depth += 1;
        }

        // 4. Far from the window, a cheap search or none is enough.
        if !PV && !in_check && excluded.is_none() && beta.abs() < DECISIVE {
            let estimate = match entry {
                Some(entry)
                    if entry.bound.settles(entry.value, eval) && entry.value.abs() < DECISIVE =>
                {
                    entry.value
                }
                _ => eval,
            };
            if let Some(value) = self.shortcut(
                Node {
                    position,
                    ply,
                    depth,
                    cut,
                    improving,
                },
                estimate,
                beta,
            ) {
                return value;
            }
        }

        // 5. With no move to try first, ordering is poor; a shallower search will supply one for next time.
        if depth >= 3
            && stored.is_none()
            && excluded.is_none()
            && (PV || cut)
            && self.techniques.has(Technique::Reductions)
        {
            depth -= 1;
        }

        let node = Node {
            position,
            ply,
            depth,
            cut,
            improving,
        };
        let context = self.context(ply);
        let killer = self.frames[ply].killer;
        let mut picker = Picker::new(stored, killer, context, self.guide(ply));
        let mut best = -INFINITE;
        let mut best_move = None;
        let mut tried = 0;
        let mut failed = ArrayVec::<Move, 32>::new();
        while let Some(mv) = picker.next(position, self.history) {
            if Some(mv) == excluded {
                continue;
            }
            tried += 1;
            self.table.prefetch(position.key_after(mv));
            let victim = position.role_at(mv.to());
            let slot = history::slot_of(position, mv);
            let merit = match victim {
                None => self.history.quiet(context)(slot, mv.from()),
                Some(role) => self.history.capture(slot, role),
            };
            let tuned = &self.parameters;
            let mut reduction = late_move_reduction(tuned, depth, tried);
            let doubt = picker.doubt(merit).map(|doubt| doubt.min(DOUBT_MOST));
            if let Some(doubt) = doubt {
                reduction += tuned.reduction_by_doubt * (doubt - tuned.usual_doubt) / policy::ONE;
            }

            // 6. Once some move avoids mate, late and hopeless ones are skipped.
            if best > -DECISIVE && self.techniques.has(Technique::Pruning) {
                let enough = (tuned.move_count + tuned.move_count_per_ply * depth * depth) / 16;
                picker.skip_quiets |= tried as i32 >= if improving { enough } else { enough / 2 };
                let shallow = (depth - reduction / 1024 + merit / tuned.history_per_ply).max(0);
                let hope = eval + tuned.futility_margin + tuned.futility_per_ply * shallow;
                let tolerated = tuned.doubt_margin
                    + tuned.doubt_per_ply * (depth + i32::from(improving))
                    + merit / HISTORY_PER_DOUBT;
                if victim.is_some() || position.gives_check(mv) {
                    let sacrifice = tuned.exchange_margin + tuned.exchange_capture * depth;
                    if !exchange::gains(position, mv, -sacrifice) {
                        continue;
                    }
                } else if (!in_check && shallow <= 8 && hope <= alpha)
                    || doubt.is_some_and(|doubt| doubt > tolerated)
                    || (depth <= 4 && merit < -tuned.history_pruning * depth)
                    || !exchange::gains(position, mv, -tuned.exchange_quiet * shallow * shallow)
                {
                    continue;
                }
            }

            // 7. A stored move far better than all others is searched deeper.
            let mut new_depth = depth - 1;
            if let Some(entry) = entry.filter(|entry| entry.mv == Some(mv)) {
                match self.singular_extension::<PV>(node, entry, beta) {
                    ControlFlow::Continue(extension) => new_depth += extension,
                    ControlFlow::Break(value) => return value,
                }
            }

            // 8. Later moves get a null window and less depth, and are searched again if they surprise.
            let next = self.enter(position, ply, mv);
            let scouts = !PV || (tried > 1 && self.techniques.has(Technique::Windows));
            let mut value = INFINITE;
            if scouts
                && depth >= 2
                && tried > 1 + usize::from(PV)
                && self.techniques.has(Technique::Reductions)
            {
                let tuned = &self.parameters;
                let cuts_often = self.frames[ply + 1].cutoffs > 3;
                let is_forcing = victim.is_some() || Some(mv) == killer;
                reduction += tuned.reduction_at_cut_node * i32::from(cut);
                reduction += tuned.reduction_not_improving * i32::from(!improving);
                reduction += tuned.reduction_after_cutoffs * i32::from(cuts_often);
                reduction -= tuned.relief_on_pv * i32::from(was_pv);
                reduction -= tuned.relief_for_check * i32::from(next.is_check());
                reduction -= tuned.relief_for_capture * i32::from(is_forcing);
                reduction -= tuned.relief_in_check * i32::from(in_check);
                reduction -= tuned.relief_by_history * merit / 1024;
                let reduced = (new_depth - reduction / 1024).clamp(0, new_depth.max(1));
                self.frames[ply].reduction = new_depth - reduced;
                value = -self.node::<false>(&next, ply + 1, -alpha - 1, -alpha, reduced, true);
                self.frames[ply].reduction = 0;
                if value > alpha && reduced < new_depth {
                    let lead = value - best;
                    new_depth += i32::from(lead > self.parameters.deeper_margin + 2 * new_depth);
                    new_depth -= i32::from(lead < self.parameters.shallower_margin);
                    if reduced < new_depth {
                        value = -self.node::<false>(
                            &next,
                            ply + 1,
                            -alpha - 1,
                            -alpha,
                            new_depth,
                            !cut,
                        );
                    }
                }
            } else if scouts {
                value = -self.node::<false>(&next, ply + 1, -alpha - 1, -alpha, new_depth, !cut);
            }
            if PV && value > alpha {
                value = -self.node::<true>(&next, ply + 1, -beta, -alpha, new_depth, false);
            }
            self.leave();
            if self.stopped {
                return 0;
            }

            best = best.max(value);
            if value > alpha {
                alpha = value;
                best_move = Some(mv);
                if PV {
                    self.extend_pv(ply, mv);
                }
                if value >= beta {
                    self.frames[ply].cutoffs += 1;
                    break;
                }
            } else if !failed.is_full() {
                failed.push(mv);
            }
        }

        // 9. With no legal move the side to move has lost, in check or not.
        if tried == 0 {
            return if excluded.is_some() {
                alpha
            } else {
                ply as i32 - MATE
            };
        }

        // 10. What was learnt goes to the histories and the table.
        if self.techniques.has(Technique::History) {
            self.learn(node, context, best_move, &failed);
        }
        if excluded.is_none() {
            let bound = match best_move {
                None => Bound::Upper,
                Some(_) if best >= beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let entry = Entry {
                mv: best_move,
                value: best,
                eval: raw_eval,
                depth,
                bound,
                was_pv,
            };
            self.table.store(position.key(), ply, entry);
            let quiet = !in_check && best_move.is_none_or(|mv| position.role_at(mv.to()).is_none());
            if quiet
                && best.abs() < DECISIVE
                && bound.settles(best, eval)
                && self.techniques.has(Technique::Correction)
            {
                self.history.correct(position, best - eval, depth);
            }
        }
        best
    }

    /// Reverse futility, razoring and the null move.
    #[inline(always)]
    fn shortcut(&mut self, node: Node, estimate: i32, beta: i32) -> Option<i32> {
        let Node {
            position,
            ply,
            depth,
            cut,
            improving,
        } = node;
        if self.techniques.has(Technique::Pruning) {
            let tuned = &self.parameters;
            let margin = tuned.reverse_futility_margin * depth
                - tuned.reverse_futility_improving * i32::from(improving);
            if depth <= 8 && estimate - margin >= beta {
                return Some((estimate + beta) / 2);
            }
            if depth <= 3
                && estimate + tuned.razoring_margin + tuned.razoring_per_ply * depth < beta
            {
                let value = self.quiesce::<false>(position, ply, beta - 1, beta);
                if value < beta {
                    return Some(value);
                }
            }
        }

        // Without a chariot, horse or cannon, zugzwang is the rule rather than the exception.
        let big = position.side(position.turn())
            & (position.all(Role::Chariot)
                | position.all(Role::Horse)
                | position.all(Role::Cannon));
        let may_pass =
            big.any() && self.frames[ply - 1].played.is_some() && ply >= self.null_from_ply;
        if !may_pass || depth < 2 || estimate < beta || !self.techniques.has(Technique::NullMove) {
            return None;
        }
        let tuned = &self.parameters;
        let reduction = (tuned.null_reduction + tuned.null_reduction_per_ply * depth) / 1024;
        let reduced = depth - reduction - ((estimate - beta) / tuned.null_lead_per_ply).min(3);
        let mut next = position.clone();
        next.pass();
        self.table.prefetch(next.key());
        let frame = &mut self.frames[ply];
        frame.played = None;
        frame.slot = 0;
        frame.was_quiet = false;
        self.frames[ply + 1].reversible = 0;
        self.evaluator.moved(ply, position, None);
        let value = -self.node::<false>(&next, ply + 1, -beta, 1 - beta, reduced, !cut);
        if value < beta {
            return None;
        }
        // Deep down, or with one big piece left, a real move has to confirm the result.
        if self.null_from_ply == 0 && reduced > 0 && (depth >= 14 || !big.several()) {
            self.null_from_ply = ply + 1 + reduced as usize * 3 / 4;
            let verified = self.node::<false>(position, ply, beta - 1, beta, reduced, false);
            self.null_from_ply = 0;
            if verified < beta {
                return None;
            }
        }
        Some(if value >= DECISIVE { beta } else { value })
    }

    /// Searches without the stored move. Continues with its extension, or breaks if other moves fail high too.
    #[inline(always)]
    fn singular_extension<const PV: bool>(
        &mut self,
        node: Node,
        entry: Entry,
        beta: i32,
    ) -> ControlFlow<i32, i32> {
        let Node {
            position,
            ply,
            depth,
            cut,
            ..
        } = node;
        let reliable = entry.depth >= depth - 3
            && matches!(entry.bound, Bound::Lower | Bound::Exact)
            && entry.value.abs() < DECISIVE;
        if depth < 6
            || !reliable
            || ply as i32 >= 2 * self.root_depth
            || !self.techniques.has(Technique::Singular)
        {
            return ControlFlow::Continue(0);
        }
        let threshold = entry.value - self.parameters.singular_margin * depth / 16;
        self.frames[ply].excluded = entry.mv;
        let value = self.node::<false>(
            position,
            ply,
            threshold - 1,
            threshold,
            (depth - 1) / 2,
            cut,
        );
        self.frames[ply].excluded = None;
        if value < threshold {
            let double = !PV
                && value < threshold - self.parameters.double_extension_margin
                && self.frames[ply].double_extensions < 6;
            self.frames[ply].double_extensions += u8::from(double);
            ControlFlow::Continue(1 + i32::from(double))
        } else if !PV && threshold >= beta {
            ControlFlow::Break(threshold)
        } else {
            ControlFlow::Continue(if entry.value >= beta {
                -2
            } else {
                -i32::from(cut)
            })
        }
    }

    /// Rewards the best move and marks down those tried before it. If none was good, the opponent's move was.
    fn learn(&mut self, node: Node, context: Context, best_move: Option<Move>, failed: &[Move]) {
        let Node {
            position,
            ply,
            depth,
            ..
        } = node;
        let tuned = &self.parameters;
        let bonus = (tuned.history_bonus_per_ply * depth - 70).min(tuned.history_bonus_most);
        let Some(best_move) = best_move else {
            let before = &self.frames[ply - 1];
            if before.was_quiet
                && let Some(mv) = before.played
            {
                self.history
                    .reward_quiet(before.slot, mv, self.context(ply - 1), bonus / 2);
            }
            return;
        };
        let best_is_quiet = position.role_at(best_move.to()).is_none();
        if best_is_quiet {
            self.frames[ply].killer = Some(best_move);
        }
        for (mv, bonus) in failed
            .iter()
            .map(|&mv| (mv, -bonus))
            .chain([(best_move, bonus)])
        {
            let slot = history::slot_of(position, mv);
            match position.role_at(mv.to()) {
                Some(victim) => self.history.reward_capture(slot, victim, bonus),
                None if best_is_quiet => self.history.reward_quiet(slot, mv, context, bonus),
                None => {}
            }
        }
    }
}
