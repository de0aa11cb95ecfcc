//! Every number of the search that can be tuned. `jipu train search` does so by SPSA.

use std::fmt::Write;

const HEADER: &str = "jipu-search 1";

/// How one number may vary.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tunable {
    pub name: &'static str,
    pub least: i32,
    pub most: i32,
}

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $least:literal..=$most:literal;)*) => {
        /// Margins are in centipawns, and reductions in 1024ths of a ply.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct Parameters {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Default for Parameters {
            fn default() -> Parameters {
                Parameters { $($name: $value,)* }
            }
        }

        pub(super) const TUNABLES: &[Tunable] = &[
            $(Tunable { name: stringify!($name), least: $least, most: $most },)*
        ];

        impl Parameters {
            /// In the order of [`TUNABLES`].
            pub(super) fn values_mut(&mut self) -> [&mut i32; TUNABLES.len()] {
                [$(&mut self.$name,)*]
            }
        }
    };
}

parameters! {
    /// Half the first window at the root.
    aspiration_width = 14 in 4..=50;

    /// A node this far above beta, for each ply of depth, is not searched.
    reverse_futility_margin = 65 in 20..=160;
    reverse_futility_improving = 60 in 0..=150;
    /// A node this far below beta gets only a search of captures.
    razoring_margin = 150 in 0..=450;
    razoring_per_ply = 280 in 50..=500;
    null_reduction = 4300 in 2048..=6144;
    null_reduction_per_ply = 342 in 100..=600;
    /// The lead over beta that takes one more ply off the null move's search.
    null_lead_per_ply = 180 in 60..=400;

    /// In 16ths of a move: the quiet moves that are tried at no depth, and more for the square of the depth.
    move_count = 120 in 16..=240;
    move_count_per_ply = 18 in 4..=32;
    /// A quiet move is skipped this far below alpha.
    futility_margin = 50 in 0..=250;
    futility_per_ply = 85 in 20..=200;
    /// The history that counts as one ply of depth in pruning.
    history_per_ply = 6000 in 2000..=12000;
    /// A quiet move with a history this bad, for each ply of depth, is skipped.
    history_pruning = 4500 in 500..=8000;
    /// The loss in an exchange at which a capture or check is skipped, and more for each ply of depth. Sacrifices
    /// are common in xiangqi, so these are far above what suits chess.
    exchange_margin = 320 in 0..=700;
    exchange_capture = 240 in 40..=400;
    /// The same for a quiet move, for the square of the depth.
    exchange_quiet = 55 in 5..=120;
    /// Beyond the horizon, a capture must bring the evaluation this near to alpha.
    capture_futility = 350 in 40..=600;

    /// The history that a logit of 1 from the policy counts as, in ordering moves.
    policy_in_order = 5000 in 1000..=9000;
    /// A doubt is how far a move's logit lies below the likeliest's, in 256ths. This one leaves the reduction as it is.
    usual_doubt = 540 in 0..=1000;
    /// The reduction for a doubt of 1 more.
    reduction_by_doubt = 380 in 0..=900;
    /// A quiet move is skipped at this doubt, and more for each ply of depth.
    doubt_margin = 300 in 0..=900;
    doubt_per_ply = 260 in 80..=500;

    /// In 16ths of a centipawn for each ply: by how much the stored move must lead to be extended.
    singular_margin = 24 in 6..=60;
    double_extension_margin = 20 in 0..=80;

    reduction_base = 750 in 0..=1800;
    /// In 256ths: the share of the product of the logarithms of depth and move count.
    reduction_growth = 300 in 128..=400;
    reduction_at_cut_node = 1100 in 0..=2400;
    reduction_not_improving = 950 in 0..=1800;
    reduction_after_cutoffs = 700 in 0..=1600;
    relief_on_pv = 700 in 0..=2200;
    relief_for_check = 900 in 0..=2000;
    relief_for_capture = 850 in 0..=2200;
    relief_in_check = 700 in 0..=1500;
    /// In 1024ths: how much of a move's history comes off its reduction.
    relief_by_history = 80 in 30..=280;
    /// A reduced move that beats the best by more than the first is searched again deeper; by less than the
    /// second, shallower.
    deeper_margin = 65 in 10..=130;
    shallower_margin = 8 in 0..=30;

    history_bonus_per_ply = 260 in 80..=440;
    history_bonus_most = 1500 in 600..=3000;
    /// In 16384ths: how much of the corrections is added to the evaluation.
    correction_share = 118 in 30..=220;
}

impl Parameters {
    /// Reads lines of a name and a number. One that is left out keeps its usual value.
    pub fn parse(text: &str) -> Result<Parameters, String> {
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        if lines.next().map(str::trim) != Some(HEADER) {
            return Err(format!("a file of search numbers begins with \"{HEADER}\""));
        }
        let mut parameters = Parameters::default();
        for line in lines.map(str::trim).filter(|line| !line.is_empty()) {
            let (name, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            let place = TUNABLES.iter().position(|tunable| tunable.name == name);
            let place = place.ok_or_else(|| format!("the search has no number {name:.40}"))?;
            let Tunable { least, most, .. } = TUNABLES[place];
            let value = value.trim().parse().ok();
            let value = value.filter(|value| (least..=most).contains(value));
            *parameters.values_mut()[place] =
                value.ok_or_else(|| format!("{name} must be from {least} to {most}"))?;
        }
        Ok(parameters)
    }

    pub fn to_text(mut self) -> String {
        let mut text = format!("{HEADER}\n");
        for (tunable, value) in TUNABLES.iter().zip(self.values_mut()) {
            let _ = writeln!(text, "{} {value}", tunable.name);
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_numbers_lie_within_their_ranges_and_others_are_refused() {
        let usual = Parameters::default();
        assert_eq!(Parameters::parse(&usual.to_text()), Ok(usual));
        for bad in ["history_per_ply 0", "history_per_ply", "luck 3"] {
            assert!(Parameters::parse(&format!("{HEADER}\n{bad}")).is_err());
        }
    }
}
