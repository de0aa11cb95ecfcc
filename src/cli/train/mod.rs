//! `jipu train`: the commands that make the engine's weights, network, policy and search numbers.

mod policy;
mod threads;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use threads::on_threads;

use super::pending::Pending;
use crate::engine::train::sample::{self, Sample, Store};
use crate::engine::train::spsa::Tuner;
use crate::engine::train::{Schedule, choices, network, selfplay, tune};
use crate::engine::{
    Engine, Evaluation, Limits, Network, NetworkFile, Options, Parameters, Technique, Techniques,
    Weights, arena, games,
};

/// Fewer would leave none to validate on.
const MIN_POSITIONS: usize = 50_000;
const USUAL_UNITS: usize = 128;

#[derive(clap::Subcommand)]
pub(super) enum Args {
    /// Plays games against itself and adds their positions to a file. It can be interrupted and run again
    Selfplay(SelfplayArgs),
    /// Tunes the weights of the static evaluation, and the situation factor
    Tune {
        #[command(flatten)]
        fit: FitArgs,
        /// Leave the static weights as they are, and take only what the situation factor adds to them
        #[arg(long)]
        keep_static: bool,
    },
    /// Trains the network
    Network {
        #[command(flatten)]
        fit: FitArgs,
        /// A network to go on training [default: start from nothing]
        #[arg(long, value_name = "FILE")]
        network: Option<PathBuf>,
        /// Nearby positions, labelled by the dynamic evaluation, that each position brings along in each epoch
        #[arg(long, default_value_t = 0)]
        neighbours: u8,
        /// Hidden units; a narrower network is widened [default: those of --network, or 128]
        #[arg(long)]
        units: Option<usize>,
        /// Also learn to prefer the moves of these games (tab-separated values)
        #[arg(long, value_name = "FILE")]
        masters: Option<PathBuf>,
        /// The share of the masters' moves that each epoch goes through
        #[arg(long, default_value_t = 0.5)]
        masters_share: f32,
        /// How much a master's move counts
        #[arg(long, default_value_t = 0.1)]
        masters_weight: f32,
    },
    /// Trains the policy, which guesses the best quiet moves for the search
    Policy(policy::Args),
    /// Tunes the search's numbers by SPSA. It can be interrupted and run again
    Search(SearchArgs),
}

#[derive(clap::Args)]
pub(super) struct SearchArgs {
    /// Games to take openings from: tab-separated values, with the columns "result" and "moves" (ICCS)
    games: PathBuf,
    /// File to go on from and to write, for the engine's option SearchFile
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Pairs of games to play
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    pairs: u32,
    /// Nodes a move
    #[arg(long, default_value_t = 10_000)]
    nodes: u64,
    /// Pairs played at once
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1024))]
    threads: u32,
}

#[derive(clap::Args)]
pub(super) struct SelfplayArgs {
    /// Games to start from: tab-separated values, with the columns "result" and "moves" (ICCS)
    games: PathBuf,
    /// File to add to
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Stop when the file holds this many positions
    #[arg(long, default_value_t = 10_000_000)]
    positions: u64,
    /// Plies searched for each move
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=30))]
    depth: u32,
    /// Instead of a depth: begin no deeper search after this many nodes
    #[arg(long, conflicts_with = "depth")]
    nodes: Option<u64>,
    /// Games played at once
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1024))]
    threads: u32,
    /// How positions are judged
    #[arg(long, value_enum, default_value_t)]
    evaluation: Evaluation,
    /// Weights to use instead of those built in
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// A network to use instead of the one built in
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// For tests: makes a run on one thread repeatable
    #[arg(long, hide = true)]
    seed: Option<u64>,
}

#[derive(clap::Args)]
pub(super) struct FitArgs {
    /// Files written by `jipu train selfplay`
    #[arg(required_unless_present = "games")]
    positions: Vec<PathBuf>,
    /// Also learn from the results of these games (tab-separated values)
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,
    /// Weights to start from instead of those built in
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// File to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    schedule: Schedule,
}

impl FitArgs {
    fn load(&self) -> Result<(Pending, Arc<Weights>, Vec<Sample>)> {
        let Schedule {
            rate,
            decay,
            lambda,
            result_share,
            ..
        } = self.schedule;
        ensure!(
            [lambda, result_share]
                .iter()
                .all(|share| (0.0..=1.0).contains(share)),
            "--lambda and --result-share must be from 0 to 1"
        );
        ensure!(
            [rate, decay]
                .iter()
                .all(|factor| (0.0..=100.0).contains(factor)),
            "--rate and --decay must be from 0 to 100"
        );
        let file = Pending::new(&self.output)?;
        let weights = weights(self.weights.as_deref())?;
        let mut samples = Vec::new();
        for path in &self.positions {
            samples.extend(sample::read(path)?);
        }
        if let Some(path) = &self.games {
            samples.extend(sample::from_games(&games::read(path)?));
        }
        ensure!(
            samples.len() >= MIN_POSITIONS,
            "{} positions are too few: at least {MIN_POSITIONS} are needed",
            samples.len()
        );
        Ok((file, weights, samples))
    }
}

fn read<T>(path: &Path, parse: impl Fn(&[u8]) -> Result<T, String>) -> Result<Arc<T>> {
    let parsed = std::fs::read(path)
        .map_err(anyhow::Error::from)
        .and_then(|bytes| parse(&bytes).map_err(|why| anyhow!(why)));
    parsed
        .map(Arc::new)
        .with_context(|| format!("cannot read {}", path.display()))
}

fn weights(path: Option<&Path>) -> Result<Arc<Weights>> {
    path.map_or(Ok(Weights::shipped()), |path| {
        read(path, |bytes| {
            Weights::parse(&String::from_utf8_lossy(bytes))
        })
    })
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let report = |text: &str| eprintln!("{text}");
    match args {
        Args::Selfplay(args) => generate(&args)?,
        Args::Tune { fit, keep_static } => {
            let (file, start, samples) = fit.load()?;
            let mut tuned = tune::tune(samples, &start, fit.schedule, report);
            if keep_static {
                tuned = tuned.rebased_on(&start);
            }
            file.finish(tuned.to_text().as_bytes())?;
        }
        Args::Network {
            fit,
            network,
            neighbours,
            units,
            masters,
            masters_share,
            masters_weight,
        } => {
            ensure!(
                [masters_share, masters_weight]
                    .iter()
                    .all(|factor| (0.0..=10.0).contains(factor)),
                "--masters-share and --masters-weight must be from 0 to 10"
            );
            let masters = masters.map(|path| games::read(&path)).transpose()?;
            let start = network.map(|path| read(&path, NetworkFile::parse));
            let start = start.transpose()?;
            let least = start.as_ref().map(|start| start.units());
            let units = units.or(least).unwrap_or(USUAL_UNITS);
            NetworkFile::check_units(units).map_err(|why| anyhow!(why))?;
            ensure!(
                Some(units) >= least,
                "a network cannot be narrowed: leave --units out"
            );
            let (file, weights, samples) = fit.load()?;
            let plan = network::Plan {
                units,
                start: start.as_deref(),
                neighbours: neighbours.into(),
                weights: &weights,
                choices: choices::of_games(&masters.unwrap_or_default()),
                choice_share: masters_share,
                choice_weight: masters_weight,
            };
            file.finish(&network::train(samples, plan, fit.schedule, report).to_bytes())?;
        }
        Args::Policy(args) => policy::run(&args)?,
        Args::Search(args) => tune_search(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn generate(args: &SelfplayArgs) -> Result<()> {
    let options = Options {
        hash_mb: 1,
        evaluation: args.evaluation,
        move_limit: selfplay::MOVE_LIMIT,
        techniques: Techniques::without(&[Technique::Margin]),
        weights: weights(args.weights.as_deref())?,
        network: args
            .network
            .as_deref()
            .map(|path| read(path, Network::parse))
            .transpose()?,
        ..Options::default()
    };
    let games = games::read(&args.games)?;
    let store = Mutex::new(Store::open(&args.output)?);
    ensure!(
        games.iter().any(|game| !game.moves.is_empty()),
        "{} has no moves to start from",
        args.games.display()
    );
    let limits = selfplay::limits(args.depth, args.nodes);
    let bar = ProgressBar::new(args.positions);
    let work = |mut rng: fastrand::Rng| {
        let mut engine = Engine::new(options.clone())?;
        let mut samples = Vec::new();
        loop {
            let mut store = store.lock().unwrap_or_else(PoisonError::into_inner);
            store
                .append(&samples)
                .with_context(|| format!("cannot write {}", args.output.display()))?;
            bar.set_position(store.len);
            if store.len >= args.positions {
                return Ok(());
            }
            drop(store);
            samples = selfplay::play(&mut engine, &options.endings, &games, limits, &mut rng);
        }
    };
    on_threads(args.threads, args.seed, work)
}

fn tune_search(args: &SearchArgs) -> Result<()> {
    const OPENING_PLIES: usize = 10;
    const MAX_OPENINGS: u32 = 5000;
    const PAIRS_BETWEEN_SAVES: u64 = 50;
    let parse = |bytes: &[u8]| Parameters::parse(&String::from_utf8_lossy(bytes));
    let start = match args.output.exists() {
        true => *read(&args.output, parse)?,
        false => Parameters::default(),
    };
    let save =
        |tuner: &Tuner| Pending::new(&args.output)?.finish(tuner.parameters().to_text().as_bytes());
    let tuner = Tuner::new(start);
    save(&tuner)?;
    let tuner = Mutex::new(tuner);
    let games = games::read(&args.games)?;
    let count = args.pairs.min(MAX_OPENINGS) as usize;
    let openings = arena::openings(&games, OPENING_PLIES, count, fastrand::u64(..))?;
    let bar = ProgressBar::new(args.pairs.into());
    let options = Options {
        hash_mb: 2,
        ..Options::default()
    };
    on_threads(args.threads, None, |mut rng| {
        let mut engines = [Engine::new(options.clone())?, Engine::new(options.clone())?];
        let lock = || tuner.lock().unwrap_or_else(PoisonError::into_inner);
        while bar.position() < args.pairs.into() {
            let opening = rng
                .choice(&openings)
                .context("the games have no level opening")?;
            let trial = lock().trial(&mut rng);
            let lead = trial.play(&mut engines, opening, Limits::nodes(args.nodes));
            let mut tuner = lock();
            tuner.learn(&trial, lead);
            bar.inc(1);
            if bar.position().is_multiple_of(PAIRS_BETWEEN_SAVES) {
                save(&tuner)?;
            }
        }
        save(&lock())
    })
}
