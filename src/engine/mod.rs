//! The engine: search, evaluation, opening book, exact endings, UCI and UCCI, and a client for other engines.
//!
//! ```
//! use jipu::engine::{Engine, Limits, Options, Query, Score};
//!
//! let position = "3k5/9/9/9/9/9/9/9/9/R3K4 w".parse()?;
//! let mut engine = Engine::new(Options::default())?;
//! let analysis = engine.search(&Query::new(position, Limits::depth(4)));
//! assert_eq!(analysis.score(), Score::Mate(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod arena;
pub(crate) mod bench;
mod book;
mod cpu;
pub(crate) mod endings;
mod eval;
mod exchange;
mod external;
pub(crate) mod games;
mod history;
mod margin;
mod movepick;
mod nnue;
mod parameters;
mod policy;
pub(crate) mod protocol;
mod query;
mod score;
mod search;
mod signals;
mod slots;
mod strength;
mod threads;
mod time;
pub(crate) mod train;
mod transposition;
mod wire;

pub use book::{Book, BookError, BookMove};
pub use eval::Evaluation;
pub(crate) use eval::Weights;
#[cfg(feature = "server")]
pub(crate) use eval::sheet::initiative;
pub use external::{External, ExternalError, Launch};
pub(crate) use nnue::{Network, NetworkFile};
pub(crate) use parameters::Parameters;
pub(crate) use policy::Policy;
pub use query::{Analysis, Clock, Limits, Line, Query};
pub use score::Score;
pub(crate) use search::{Technique, Techniques};
pub use signals::Signals;
pub use strength::FULL_STRENGTH;
pub use threads::{Engine, Options, OutOfMemory};
pub use wire::Protocol;
