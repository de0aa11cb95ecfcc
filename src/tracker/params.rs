//! Every number that the decoder weighs accounts by. `jipu measure fit` fits them on logs.
//!
//! A cost is in nats: an event that costs `c` is `exp(-c)` times as likely as nothing happening.

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident: $value:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) struct Params {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Params {
            pub const FITTED: Params = Params { $($name: $value,)* };

            pub fn by_name(&mut self) -> Vec<(&'static str, &mut f32)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

params! {
    // The camera.

    /// Scales the networks' log odds.
    evidence_gain: 1.3,
    /// Multiplies the odds of a piece against none. Empty points are seldom read half-heartedly.
    piece_odds: 6.8,
    /// A reading gains most of its strength in this time. A camera repeats its mistakes.
    ripen_s: 0.3,
    /// The strength that a reading still gains each time that its age grows e-fold.
    persistence_share: 0.13,
    /// The strength of a missing piece at first, when it is usually in a player's hand.
    lifted_share: 0.39,
    /// The time in which a missing piece reaches full strength.
    lifted_s: 8.0,
    /// That a piece is surely read as another kind.
    wrong_kind_chance: 0.03,
    /// More, for a piece so pale that it may as well be nothing.
    pale_wrong_kind_chance: 0.4,
    /// That a piece is surely read as the other side's.
    wrong_side_chance: 0.002,
    /// That a piece is surely read as nothing.
    missed_chance: 0.0005,
    /// That nothing is surely read as a piece.
    imagined_chance: 0.0002,

    // Play.

    /// A legal move is one of about 35.
    ply_nats: 2.7,
    /// While the board is out of sight, moves are to be expected.
    unseen_ply_nats: 2.5,
    /// More, for each ply that there was no time for.
    hurried_nats: 1.7,
    /// More, for each end of a move that has been in view and unchanged all along.
    untouched_nats: 3.0,
    /// More, for a game's first move out of turn.
    out_of_turn_nats: 5.0,
    /// More, for a later one: players who do it once do it again.
    out_of_turn_again_nats: 3.0,
    /// More, for a move that overlooks a check, a blocked leg or a screen.
    oversight_nats: 5.0,
    /// More, for a move of a shape or to a place that its piece never has.
    wild_nats: 5.4,
    /// Less, for a move that mates. Pieces seldom fall into a mate by chance.
    mating_nats: 1.5,
    /// More, for a move after mate.
    after_mate_nats: 6.0,
    /// More, for each piece that is missing while a move is made, if several are.
    amid_clearing_nats: 2.5,
    /// More, if the first mover is not the side that an early position suggests.
    other_turn_nats: 2.0,

    // Going back.

    /// Taking a move back.
    takeback_nats: 5.2,
    /// Taking an illegal move back.
    put_right_nats: 1.0,
    /// Each further ply that goes back at the same time.
    rewound_ply_nats: 1.0,
    /// Playing again a move that was gone back on, or one that a person has stated.
    redo_nats: 0.7,
    /// Leaving the game for other moves, for each ply gone back beyond two.
    branch_nats: 2.0,

    // Losing the thread.

    /// Moves were missed, and the position is read afresh.
    gap_nats: 13.0,
    /// More, for each point that has changed, up to eight.
    gap_point_nats: 1.6,
    /// More, if the board was in view all along.
    gap_in_view_nats: 12.0,
    /// More, if captured pieces have come back.
    gap_growth_nats: 15.0,
    /// More, for each piece beyond two that vanished in plain view.
    gap_loss_nats: 3.0,
    /// Red is now at the other end of the picture.
    turn_round_nats: 6.0,
    /// The picture is of another board.
    elsewhere_nats: 20.0,
    /// Each point that changes on that board.
    elsewhere_point_nats: 3.2,
    /// Each second of it.
    elsewhere_nats_per_s: 0.25,

    // Between games.

    /// The pieces begin to be cleared or set up.
    tidy_nats: 5.0,
    /// More, right after a move. Players look at the last move before they sweep it away.
    hasty_tidy_nats: 4.0,
    /// Each piece that is taken off then.
    tidy_removal_nats: 1.5,
    /// Each piece that is put down off its start point then.
    tidy_stray_nats: 9.1,
    /// The same while pieces are being swept off or shoved about.
    tidy_swept_nats: 3.0,
    /// Each point that becomes as it is at the start.
    tidy_homeward_nats: 0.38,
    /// Setting up is given up, and the pieces are cleared after all.
    set_up_undone_nats: 7.0,
    /// The same game goes on after all.
    resume_nats: 8.0,
    /// Another game begins.
    new_game_nats: 4.0,
    /// A game begins with two pieces swapped.
    swapped_start_nats: 4.5,
    /// More, if the two are not neighbours.
    far_swap_nats: 2.5,
    /// More again, if one of them is a general, whose place every child knows.
    general_swap_nats: 7.0,
    /// A game begins from some other position.
    read_start_nats: 7.8,
    /// More, for each start point that holds another piece than its own.
    stranger_nats: 2.3,
    /// More, if the last game's pieces were never cleared.
    uncleared_start_nats: 26.0,
    /// A point of a position that was read off the board turns out to have held something else.
    amend_nats: 0.7,

    // Confidence.

    /// Divides the margin between two accounts before it becomes odds.
    /// The fit prefers less, which saves flags but leaves more errors silent in other games.
    temperature: 1.0,
    /// The odds of a longer way to the same position, where there was time for it unseen.
    detour_odds: 0.2,
}

impl Params {
    /// How much a reading counts after it has been in view for so long.
    pub fn strength(&self, exposure_s: f32) -> f32 {
        let ripeness = 1.0 - (-exposure_s / self.ripen_s).exp();
        ripeness + self.persistence_share * (exposure_s / 2.0).ln_1p()
    }

    /// The same for an empty point, against a piece that should be there.
    pub fn strength_of_absence(&self, exposure_s: f32) -> f32 {
        let overdue = 1.0 - (-exposure_s / self.lifted_s).exp();
        self.strength(exposure_s) * (self.lifted_share + (1.0 - self.lifted_share) * overdue)
    }
}
