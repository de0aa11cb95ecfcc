//! The options that a GUI can set.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::ValueEnum;

use crate::engine::endings::Tables;
use crate::engine::threads::{MAX_HASH_MB, MAX_THREADS};
use crate::engine::{
    Book, Evaluation, FULL_STRENGTH, Network, Options, Parameters, Policy, Protocol, Technique,
    Techniques, Weights,
};

/// The largest book, network or weights file; with it the engine stays within its memory.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub(super) struct Settings {
    pub engine: Options,
    pub lines: usize,
    pub book: Book,
    pub use_book: bool,
    /// Whether UCCI times are milliseconds rather than seconds.
    pub milliseconds: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            engine: Options::default(),
            lines: 1,
            book: Book::shipped(),
            use_book: true,
            milliseconds: true,
        }
    }
}

/// The `option` lines of the greeting.
pub(super) fn list(protocol: Protocol) -> Vec<String> {
    let defaults = Options::default();
    let spin = |default: u64, min: u64, max: usize| match protocol {
        Protocol::Uci => format!("spin default {default} min {min} max {max}"),
        Protocol::Ucci => format!("spin min {min} max {max} default {default}"),
    };
    let chosen = format!("{:?}", defaults.evaluation).to_lowercase();
    let choices = "var static var dynamic var neural";
    let combo = match protocol {
        Protocol::Uci => format!("combo default {chosen} {choices}"),
        Protocol::Ucci => format!("combo {choices} default {chosen}"),
    };
    let text = || "string default <empty>".to_string();
    let options = [
        (
            "Hash",
            "hashsize",
            spin(defaults.hash_mb as u64, 1, MAX_HASH_MB),
        ),
        ("Threads", "threads", spin(1, 1, MAX_THREADS)),
        ("MultiPV", "multipv", spin(1, 1, 128)),
        ("Ponder", "ponder", "check default false".into()),
        ("Clear Hash", "newgame", "button".into()),
        ("OwnBook", "usebook", "check default true".into()),
        ("BookFile", "bookfiles", text()),
        (
            "Skill Level",
            "level",
            spin(FULL_STRENGTH.into(), 1, FULL_STRENGTH.into()),
        ),
        ("Evaluation", "evaluation", combo),
        ("EvalFile", "evalfile", text()),
        ("WeightsFile", "weightsfile", text()),
        ("PolicyFile", "policyfile", text()),
        ("SearchFile", "searchfile", text()),
        ("TablesPath", "egtbpaths", text()),
        (
            "Move Limit",
            "movelimit",
            spin(defaults.move_limit.into(), 20, 1000),
        ),
        (
            "Move Overhead",
            "moveoverhead",
            spin(defaults.overhead.as_millis() as u64, 0, 5000),
        ),
        ("Without", "without", text()),
        ("", "usemillisec", "check default true".into()),
    ];
    let line = |(uci, ucci, kind): (&str, &str, String)| match protocol {
        Protocol::Uci => (!uci.is_empty()).then(|| format!("option name {uci} type {kind}")),
        Protocol::Ucci => Some(format!("option {ucci} type {kind}")),
    };
    options.into_iter().filter_map(line).collect()
}

/// The bytes of a file; none for the empty name, which stands for what is built in.
fn file(path: &str) -> Result<Option<Vec<u8>>, String> {
    if path.is_empty() || path == "<empty>" {
        return Ok(None);
    }
    let path = path.trim_matches('"');
    let mut bytes = Vec::new();
    let fail = |error| format!("cannot read {path:.200}: {error}");
    let metadata = std::fs::metadata(path).map_err(fail)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(format!(
            "{path:.200} must be a file of at most {} MB",
            MAX_FILE_BYTES >> 20
        ));
    }
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
        .map_err(fail)?;
    Ok(Some(bytes))
}

impl Settings {
    /// Sets an option by its UCI or UCCI name. Returns whether the engine has to be built anew.
    pub fn set(&mut self, name: &str, value: &str) -> Result<bool, String> {
        let number = |min: usize, max: usize| {
            let number = value
                .parse()
                .ok()
                .filter(|number| (min..=max).contains(number));
            number.ok_or_else(|| format!("{name} must be a number from {min} to {max}"))
        };
        let switch = || match value.to_ascii_lowercase().as_str() {
            "true" | "on" => Ok(true),
            "false" | "off" => Ok(false),
            _ => Err(format!("{name} must be true or false")),
        };
        let key = name.to_ascii_lowercase().replace([' ', '_'], "");
        let engine = &mut self.engine;
        match key.as_str() {
            "multipv" => self.lines = number(1, 128)?,
            "ponder" => drop(switch()?),
            "ownbook" | "usebook" => self.use_book = switch()?,
            "usemillisec" => self.milliseconds = switch()?,
            "bookfile" | "bookfiles" => {
                self.book = file(value)?
                    .map_or(Ok(Book::shipped()), Book::from_bytes)
                    .map_err(|error| error.to_string())?;
            }
            "ucivariant" if value == "xiangqi" => {}
            _ => {
                match key.as_str() {
                    // UCCI's 0 means "as the engine likes".
                    "hashsize" if value == "0" => engine.hash_mb = Options::default().hash_mb,
                    "hash" | "hashsize" => engine.hash_mb = number(1, MAX_HASH_MB)?,
                    "threads" => engine.threads = number(0, MAX_THREADS)?.max(1),
                    "clearhash" | "newgame" => {}
                    "skilllevel" | "level" => {
                        engine.level = number(0, FULL_STRENGTH.into())?.max(1) as u8
                    }
                    "movelimit" => engine.move_limit = number(20, 1000)? as u32,
                    "moveoverhead" => {
                        engine.overhead = Duration::from_millis(number(0, 5000)? as u64)
                    }
                    "evaluation" => {
                        engine.evaluation = Evaluation::from_str(value, true)
                            .or(Err("Evaluation must be static, dynamic or neural"))?;
                    }
                    "evalfile" => {
                        engine.network = file(value)?
                            .map(|bytes| Network::parse(&bytes))
                            .transpose()?
                            .map(Arc::new)
                    }
                    "weightsfile" => {
                        let weights = file(value)?
                            .map(|bytes| Weights::parse(&String::from_utf8_lossy(&bytes)));
                        engine.weights =
                            weights.transpose()?.map_or_else(Weights::shipped, Arc::new);
                    }
                    "policyfile" => {
                        let policy = file(value)?.map(|bytes| Policy::parse(&bytes));
                        engine.policy = policy.transpose()?.map_or_else(Policy::shipped, Arc::new);
                    }
                    "searchfile" => {
                        let parameters = file(value)?
                            .map(|bytes| Parameters::parse(&String::from_utf8_lossy(&bytes)));
                        engine.parameters = parameters.transpose()?.unwrap_or_default();
                    }
                    "tablespath" | "egtbpaths" => {
                        engine.endings = match value.trim_matches('"') {
                            "" | "<empty>" => Tables::installed(),
                            folder => Tables::with_folder(Path::new(folder))
                                .map_err(|error| format!("{error:#}"))?,
                        }
                    }
                    "without" => {
                        let names = value
                            .split([',', ' '])
                            .filter(|name| !matches!(*name, "" | "<empty>"));
                        let off = names.map(|name| {
                            Technique::from_str(name, true)
                                .map_err(|_| format!("no technique is called {name:.40}"))
                        });
                        engine.techniques =
                            Techniques::without(&off.collect::<Result<Vec<_>, _>>()?);
                    }
                    _ => return Err(format!("there is no option {name:.40}")),
                }
                return Ok(true);
            }
        }
        Ok(false)
    }
}
