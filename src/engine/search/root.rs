//! Iterative deepening, aspiration windows and the root node.

use super::node::late_move_reduction;
use super::{Search, Technique, mate};
use crate::engine::score::{DECISIVE, INFINITE, MATE, MAX_PLY, NO_VALUE};
use crate::engine::{Analysis, Line, Score, exchange, margin};
use crate::rules::{Move, Position};

/// In a search of so many nodes, an exhaustive one for a mate in so many moves is cheap by comparison.
const PROOFS: [(u64, u32); 2] = [(5_000, 2), (100_000, 3)];

struct RootMove {
    /// The line and value from the last search of this move that beat alpha.
    pv: Vec<Move>,
    value: i32,
    /// Its value in the search under way, or -INFINITE if it is not the best.
    rank: i32,
    nodes: u64,
}

impl Search<'_> {
    /// Searches `candidates`, which are legal and not empty, and reports the best `lines` after each iteration.
    pub fn deepen(
        &mut self,
        position: &Position,
        candidates: &[Move],
        lines: usize,
        report: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let shared = self.shared;
        let lines = lines.clamp(1, candidates.len());
        let entry = self.probe(position, 0);
        let eval = self.evaluate(position, 0, entry).1;
        self.frames[0].eval = if position.is_check() { NO_VALUE } else { eval };
        let mut moves: Vec<_> = candidates
            .iter()
            .map(|&mv| RootMove {
                pv: vec![mv],
                value: eval,
                rank: -INFINITE,
                nodes: 0,
            })
            .collect();
        moves.sort_by_key(|root| {
            let victim = position.role_at(root.pv[0].to()).map_or(0, exchange::worth);
            (
                entry.and_then(|entry| entry.mv) != Some(root.pv[0]),
                -victim,
            )
        });

        let last = shared
            .limits
            .depth
            .map_or(MAX_PLY as u32, |depth| depth.max(1))
            .min(MAX_PLY as u32 - 10) as i32;
        let first = if self.techniques.has(Technique::Deepening) {
            1
        } else {
            last
        };
        let mut finished = 0;
        let mut stable = 0;
        let mut proofs = &PROOFS[..];
        for depth in first..=last {
            self.root_depth = depth;
            let best_before = moves[0].pv[0];
            let value_before = moves[0].value;
            for line in 0..lines {
                self.aspirate(position, &mut moves[line..], depth);
                if self.stopped {
                    break;
                }
                moves[..=line].sort_by_key(|root| -root.value);
            }
            if self.stopped {
                break;
            }
            finished = depth;
            if !self.is_main {
                continue;
            }
            if lines == 1 && self.proves_mate(position, &mut moves, &mut proofs) {
                report(&self.analysis(position, &moves[..1], finished));
                break;
            }
            report(&self.analysis(position, &moves[..lines], finished));

            let best = &moves[0];
            stable = if best.pv[0] == best_before {
                stable + 1
            } else {
                0
            };
            let share = best.nodes as f64 / self.nodes.max(1) as f64;
            let mate_plies = MATE - best.value.abs();
            let found_mate = best.value > 0
                && shared
                    .limits
                    .mate
                    .is_some_and(|n| mate_plies as u32 / 2 < n);
            // Well past the length of a mate, nothing shorter is left to find.
            let settled =
                lines == 1 && shared.budget.most.is_some() && depth >= 2 * mate_plies + 24;
            let forced = moves.len() == 1 && shared.budget.is_on_a_clock() && depth >= 4;
            let spent = shared.budget.is_spent(
                shared.began.elapsed(),
                stable,
                share,
                value_before - best.value,
            );
            let enough = shared
                .limits
                .soft_nodes
                .is_some_and(|nodes| self.nodes >= nodes);
            if found_mate
                || enough
                || (!shared.signals.is_pondering() && (settled || forced || spent))
            {
                break;
            }
        }
        self.analysis(position, &moves[..lines], finished)
    }

    /// Tries the proof that has come due, if any, and brings a mate to the front.
    fn proves_mate(
        &self,
        position: &Position,
        moves: &mut [RootMove],
        proofs: &mut &[(u64, u32)],
    ) -> bool {
        // A node takes about a microsecond.
        let planned = self
            .shared
            .budget
            .expected()
            .map(|time| time.as_micros() as u64);
        let planned = planned
            .into_iter()
            .chain(self.shared.limits.nodes)
            .min()
            .unwrap_or(0);
        let due = proofs
            .iter()
            .take_while(|(nodes, _)| self.nodes.max(planned) >= *nodes)
            .count();
        let Some(&(_, length)) = proofs.split_off(..due).and_then(<[_]>::last) else {
            return false;
        };
        // Whether a repeating move is allowed is for the main search to say.
        let fresh = |mv: &Move| !self.keys.contains(&position.key_after(*mv));
        let candidates: Vec<Move> = moves.iter().map(|root| root.pv[0]).filter(fresh).collect();
        let Some(line) = mate::prove(position, &candidates, length) else {
            return false;
        };
        moves.sort_by_key(|root| root.pv[0] != line[0]);
        moves[0].value = MATE - line.len() as i32;
        moves[0].pv = line;
        true
    }

    /// A line that ends in a table's mate is played out.
    fn line(&self, position: &Position, root: &RootMove) -> Line {
        let score = match Score::from_value(root.value) {
            Score::Cp(cp) if self.techniques.has(Technique::Margin) => {
                Score::Cp(margin::discounted(cp, position))
            }
            score => score,
        };
        let mut moves = root.pv.clone();
        if matches!(score, Score::Mate(_)) {
            let end = (moves.iter()).fold(position.clone(), |position, &mv| position.after(mv));
            moves.extend(self.shared.endings.mating_line(&end));
        }
        Line { score, moves }
    }

    fn analysis(&mut self, position: &Position, moves: &[RootMove], depth: i32) -> Analysis {
        Analysis {
            lines: moves.iter().map(|root| self.line(position, root)).collect(),
            depth: depth as u32,
            selective_depth: self.selective_depth as u32,
            nodes: self.total_nodes(),
            time: self.shared.began.elapsed(),
        }
    }

    /// Brings the best of `moves` to the front, starting with a narrow window round its last value.
    fn aspirate(&mut self, position: &Position, moves: &mut [RootMove], depth: i32) {
        let guess = moves[0].value;
        let narrow = depth >= 4
            && moves[0].nodes > 0
            && guess.abs() < DECISIVE
            && self.techniques.has(Technique::Windows);
        let mut width = if narrow {
            self.parameters.aspiration_width + guess.abs() / 24
        } else {
            2 * INFINITE
        };
        let mut alpha = (guess - width).max(-INFINITE);
        let mut beta = (guess + width).min(INFINITE);
        let mut fail_highs = 0;
        loop {
            let value = self.root(position, moves, alpha, beta, (depth - fail_highs).max(1));
            moves.sort_by_key(|root| -root.rank);
            if self.stopped || (alpha < value && value < beta) {
                return;
            }
            if value <= alpha {
                beta = (alpha + beta) / 2;
                alpha = (value - width).max(-INFINITE);
                fail_highs = 0;
            } else {
                beta = (value + width).min(INFINITE);
                fail_highs = if value < DECISIVE {
                    (fail_highs + 1).min(2)
                } else {
                    0
                };
            }
            width += width / 2;
        }
    }

    fn root(
        &mut self,
        position: &Position,
        moves: &mut [RootMove],
        mut alpha: i32,
        beta: i32,
        depth: i32,
    ) -> i32 {
        moves.iter_mut().for_each(|root| root.rank = -INFINITE);
        let mut best = -INFINITE;
        for (tried, root) in moves.iter_mut().enumerate() {
            let mv = root.pv[0];
            let nodes_before = self.nodes;
            let next = self.enter(position, 0, mv);
            let mut value = INFINITE;
            if tried > 0 && self.techniques.has(Technique::Windows) {
                let late = tried > 2 && self.frames[0].was_quiet && !next.is_check();
                let reduces = late && depth > 2 && self.techniques.has(Technique::Reductions);
                let reduction = if reduces {
                    (late_move_reduction(&self.parameters, depth, tried) / 1024 - 1)
                        .clamp(0, depth - 2)
                } else {
                    0
                };
                value =
                    -self.node::<false>(&next, 1, -alpha - 1, -alpha, depth - 1 - reduction, true);
                if value > alpha && reduction > 0 {
                    value = -self.node::<false>(&next, 1, -alpha - 1, -alpha, depth - 1, true);
                }
            }
            if value > alpha {
                value = -self.node::<true>(&next, 1, -beta, -alpha, depth - 1, false);
            }
            self.leave();
            root.nodes += self.nodes - nodes_before;
            if self.stopped {
                break;
            }
            best = best.max(value);
            if value > alpha {
                self.extend_pv(0, mv);
                root.value = value;
                root.rank = value;
                root.pv = self.frames[0].pv.to_vec();
                alpha = value;
                if value >= beta {
                    break;
                }
            }
        }
        best
    }
}
