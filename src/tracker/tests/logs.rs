//! The sighting log's bytes.

use super::*;
use crate::tracker::log::LogError;

fn filmed() -> Simulator {
    let mut table = Simulator::new(3);
    table.noise = 0.005;
    table.wait(3.0);
    play(&mut table, OPENING);
    table
}

#[test]
fn a_log_that_is_taken_up_again_grows_as_if_it_never_stopped() {
    let table = filmed();
    let (before, after) = table.sightings.split_at(30);
    let mut first = Log::default();
    before.iter().for_each(|it| _ = first.add(it));
    first.flush();
    let mut resumed = Tracker::new(Log::parse(first.bytes()).unwrap(), Lang::En);
    assert!(!resumed.observe(&before[0]));
    after.iter().for_each(|it| _ = resumed.observe(it));
    resumed.finish();
    assert!(resumed.log().bytes().starts_with(first.bytes()));
    assert_eq!(games(&mut resumed), whole(&table));
}

#[test]
fn a_two_hour_game_takes_under_a_megabyte() {
    let mut table = Simulator::new(0);
    table.noise = 0.002;
    for _ in 0..5 {
        play(&mut table, "a0a1 a9a8 a1a0 a8a9");
        table.wait(112.0);
    }
    let times_longer = 2.0 * 3600.0 / table.time_s;
    assert!(table.log().bytes().len() as f64 * times_longer < 1e6);
}

#[test]
fn a_log_that_is_cut_off_keeps_its_whole_entries() {
    let log = filmed().log();
    let bytes = log.bytes();
    for length in (17..bytes.len()).step_by(97) {
        let kept = Log::parse(&bytes[..length]).unwrap();
        assert!(bytes.starts_with(kept.bytes()));
        assert!(length - kept.bytes().len() < 90 * 18 + 12);
    }
}

#[test]
fn other_files_and_later_versions_are_refused_by_name() {
    let error = |bytes: &[u8]| Log::parse(bytes).err();
    assert_eq!(error(b"[Event \"?\"]"), Some(LogError::NotALog));
    assert_eq!(error(b"jipu sightings 2\n"), Some(LogError::Later));
    assert_eq!(
        error(b"jipu sightings 1\n\x07"),
        Some(LogError::Damaged(17))
    );
}

#[test]
fn a_log_copied_as_text_or_cut_in_its_first_line_is_damaged_not_later() {
    for bytes in [b"jipu sightings 1\r\n".as_slice(), b"jipu sightings 1"] {
        assert_eq!(Log::parse(bytes).err(), Some(LogError::Damaged(16)));
    }
}

#[test]
fn a_damaged_log_is_refused_or_decoded_without_a_panic() {
    let log = filmed().log();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut decoded = 0;
    for _ in 0..60 {
        let mut bytes = log.bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(17..bytes.len());
            bytes[at] = rng.u8(..);
        }
        if let Ok(log) = Log::parse(&bytes) {
            decoded += crate::tracker::whole(&log, Params::FITTED, Lang::En).len();
        }
    }
    assert!(decoded > 10);
}
