//! `jipu train policy`: gathers masters' moves and the engine's own, and fits the policy to them.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::threads::on_threads;
use crate::cli::pending::Pending;
use crate::engine::train::{lessons, policy, selfplay};
use crate::engine::{Engine, Options, games};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Games to learn from and to start from: tab-separated values, with the columns "result" and "moves" (ICCS)
    games: PathBuf,
    /// File to write, for the engine's option PolicyFile
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Positions that the engine searches, to add its moves to the masters'
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    positions: u64,
    /// Begin no deeper search after this many nodes
    #[arg(long, default_value_t = 200)]
    nodes: u64,
    /// Passes over the moves
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    epochs: u32,
    /// Positions searched at once
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1024))]
    threads: u32,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let file = Pending::new(&args.output)?;
    let games = games::read(&args.games)?;
    let masters = lessons::of_games(&games);
    ensure!(
        !masters.is_empty(),
        "{} has no moves to learn from",
        args.games.display()
    );
    let options = Options {
        hash_mb: 2,
        ..Options::default()
    };
    let limits = selfplay::limits(1, Some(args.nodes));
    let lessons = Mutex::new(masters);
    let bar = ProgressBar::new(args.positions);
    on_threads(args.threads, None, |mut rng| {
        let mut engine = Engine::new(options.clone())?;
        while bar.position() < args.positions {
            let walk = lessons::of_walk(&mut engine, &games, limits, &mut rng);
            bar.inc(walk.len() as u64);
            let mut lessons = lessons.lock().unwrap_or_else(PoisonError::into_inner);
            lessons.extend(walk);
        }
        Ok(())
    })?;
    bar.finish_and_clear();
    let lessons = lessons.into_inner().unwrap_or_else(PoisonError::into_inner);
    let policy = policy::train(lessons, args.epochs, |text| eprintln!("{text}"));
    file.finish(&policy.to_bytes())
}
