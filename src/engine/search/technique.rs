//! Switches for measuring what each part of the search is worth.

/// A part of the search that can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Technique {
    /// Aspiration windows, and the null windows of principal-variation search
    Windows,
    /// The transposition table
    Table,
    /// The search of captures beyond the horizon
    Quiescence,
    /// History and killer ordering
    History,
    /// Iterative deepening
    Deepening,
    /// Null-move pruning
    NullMove,
    /// Late-move reductions
    Reductions,
    /// Futility, razoring, and pruning by move count, history and exchange value
    Pruning,
    /// Singular extensions
    Singular,
    /// Continuation history
    Continuation,
    /// Correction of the evaluation by earlier searches
    Correction,
    /// The tables of exact endings
    Endings,
    /// The discount on small leads in endings, in the scores that are reported
    Margin,
    /// The policy's guesses at the best quiet moves
    Policy,
}

/// The techniques in use; all by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Techniques {
    off: u16,
}

impl Techniques {
    pub fn without(off: &[Technique]) -> Techniques {
        Techniques {
            off: off
                .iter()
                .fold(0, |bits, &technique| bits | 1 << technique as u16),
        }
    }

    #[inline(always)]
    pub fn has(self, technique: Technique) -> bool {
        self.off >> technique as u16 & 1 == 0
    }
}
