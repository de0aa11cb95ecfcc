//! The engine as callers see it: options, memory, and the threads that share a search (lazy SMP).

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::endings::Tables;
use super::eval::Evaluator;
use super::history::History;
use super::search::{Memory, Search, Shared};
use super::time::Budget;
use super::transposition::Table;
use super::{
    Analysis, Evaluation, FULL_STRENGTH, Network, Parameters, Policy, Query, Signals, Techniques,
    Weights, strength,
};
use crate::rules::RuleSet;

/// Each thread has about 1.4 MB of its own, so this many stay within 64 MB.
pub(super) const MAX_THREADS: usize = 32;
pub(super) const MAX_HASH_MB: usize = 65_536;

/// How an [`Engine`] is set up. Start from `Options::default()`.
#[derive(Clone, Debug)]
pub struct Options {
    /// Size of the transposition table in megabytes; 16 by default.
    pub hash_mb: usize,
    /// Threads for one search, from 1 (the default) to 32.
    pub threads: usize,
    /// The strongest by default.
    pub evaluation: Evaluation,
    /// From 1 for a beginner to [`FULL_STRENGTH`], the default.
    pub level: u8,
    /// Plies without a capture that draw the game; WXF's 100 by default.
    pub move_limit: u32,
    /// What each move loses on the clock outside the search; 10 ms by default.
    pub overhead: Duration,
    pub(crate) techniques: Techniques,
    pub(crate) weights: Arc<Weights>,
    pub(crate) network: Option<Arc<Network>>,
    pub(crate) policy: Arc<Policy>,
    pub(crate) endings: Arc<Tables>,
    pub(crate) parameters: Parameters,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            hash_mb: 16,
            threads: 1,
            evaluation: Evaluation::default(),
            level: FULL_STRENGTH,
            move_limit: RuleSet::Wxf.move_limit(),
            overhead: Duration::from_millis(10),
            techniques: Techniques::default(),
            weights: Weights::shipped(),
            network: None,
            policy: Policy::shipped(),
            endings: Tables::installed(),
            parameters: Parameters::default(),
        }
    }
}

/// The transposition table did not fit in memory.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("there is no memory for a hash table of {0} MB: choose a smaller one")]
pub struct OutOfMemory(usize);

/// Searches positions. What it learns in one search speeds up the next of the same game.
pub struct Engine {
    options: Options,
    table: Table,
    memories: Vec<Memory>,
    /// The threads beside the caller's, which wait between searches.
    helpers: Option<AssertUnwindSafe<ThreadPool>>,
    rng: fastrand::Rng,
}

impl Engine {
    /// An engine that knows nothing yet.
    pub fn new(options: Options) -> Result<Engine, OutOfMemory> {
        let table =
            Table::new(options.hash_mb.min(MAX_HASH_MB)).or(Err(OutOfMemory(options.hash_mb)))?;
        let memory = |_| Memory {
            history: History::new(),
            evaluator: Evaluator::new(
                options.evaluation,
                options.weights.clone(),
                options.network.clone(),
            ),
        };
        let threads = options.threads.clamp(1, MAX_THREADS);
        // Helpers only fill the table, so if they cannot be started the search goes on without them.
        let start = || {
            ThreadPoolBuilder::new()
                .num_threads(threads - 1)
                .build()
                .ok()
        };
        let helpers = if threads > 1 { start() } else { None };
        let memories = (0..threads).map(memory).collect();
        Ok(Engine {
            options,
            table,
            memories,
            helpers: helpers.map(AssertUnwindSafe),
            rng: fastrand::Rng::new(),
        })
    }

    pub(crate) fn set_parameters(&mut self, parameters: Parameters) {
        self.options.parameters = parameters;
    }

    /// Forgets earlier searches.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.memories
            .iter_mut()
            .for_each(|memory| memory.history = History::new());
    }

    /// Searches until one of the query's limits is reached.
    pub fn search(&mut self, query: &Query) -> Analysis {
        self.search_with(query, &Signals::default(), &mut |_| {})
    }

    /// The same, but another thread may stop it, and `report` hears of each finished iteration.
    pub fn search_with(
        &mut self,
        query: &Query,
        signals: &Signals,
        report: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let began = Instant::now();
        let position = query.position();
        let mut candidates = position.legal_moves();
        if candidates.iter().any(|mv| query.only.contains(mv)) {
            candidates.retain(|mv| query.only.contains(mv));
        }
        if candidates.is_empty() {
            return Analysis::default();
        }
        let Some((main, helpers)) = self.memories.split_first_mut() else {
            return Analysis::default();
        };

        let mut limits = query.limits;
        let handicap = strength::nodes(self.options.level);
        limits.nodes = limits.nodes.into_iter().chain(handicap).min();
        let lines = if handicap.is_some() {
            query.lines.max(strength::CANDIDATES)
        } else {
            query.lines
        };
        self.table.grow_older();
        let shared = &Shared {
            table: &self.table,
            policy: &self.options.policy,
            endings: &self.options.endings,
            parameters: self.options.parameters,
            signals,
            limits,
            budget: Budget::new(&limits, self.options.overhead),
            began,
            techniques: self.options.techniques,
            move_limit: self.options.move_limit,
            nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        };
        let candidates = &candidates[..];
        let mut lead = || {
            let mut search = Search::new(shared, main, query, true);
            let analysis = search.deepen(position, candidates, lines, report);
            shared.finished.store(true, Relaxed);
            analysis
        };
        let mut analysis = match &self.helpers {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for memory in helpers {
                    scope.spawn(move |_| {
                        let mut search = Search::new(shared, memory, query, false);
                        search.deepen(position, candidates, lines, &mut |_| {});
                    });
                }
                lead()
            }),
        };
        if handicap.is_some() {
            strength::choose(&mut analysis.lines, self.options.level, &mut self.rng);
            analysis.lines.truncate(query.lines.max(1));
        }
        analysis
    }
}
