//! The sighting log: what one board showed and when, with no pictures.
//! `docs/recording.md` describes the bytes.

use serde::{Deserialize, Serialize};

use super::fact::Fact;
use crate::Lang;
use crate::game::AlertKind;
use crate::sighting::{CONTENTS, Odds, Sighting};

const NAME: &[u8] = b"jipu sightings ";
const VERSION: &[u8] = b"1\n";
/// Weeks of play.
pub(crate) const MAX_LOG_BYTES: usize = 256 << 20;

const FRAME: u8 = 0;
const PHOTO: u8 = 1;
const REMARK: u8 = 2;
/// A change is a point's index plus one of these.
const HIDES: u8 = 0;
const SHOWS_AGAIN: u8 = 90;
/// Followed by the point's index and a `Code`.
const READS: u8 = 180;

/// Steps of a `Code` in one nat.
const STEPS_PER_NAT: f32 = 24.0;
/// A reading whose probabilities all moved less than this is not written again.
const DEAD_BAND: f32 = 0.02;
/// Unchanged frames are left out, but never for longer than this, which would read as an outage.
const HEARTBEAT_MS: i64 = 1000;

/// Minus the logarithms of the 15 contents' probabilities, and of the chance of being hidden.
type Code = [u8; CONTENTS + 1];

/// Something that the recorder has to say about the camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Notice {
    pub kind: AlertKind,
    pub time_s: f64,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Remark {
    Fact(Fact),
    Notice(Notice),
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{}", self.describe(Lang::En))]
pub(crate) enum LogError {
    NotALog,
    Later,
    TooLarge,
    /// At this byte.
    Damaged(usize),
}

impl LogError {
    /// For a file with an unknown version at byte `at`. One copied as text has a changed line end.
    pub fn of_version(bytes: &[u8], at: usize) -> LogError {
        let rest = &bytes[at..];
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits > 0 && rest.get(digits) == Some(&b'\n') {
            LogError::Later
        } else {
            LogError::Damaged(at + digits)
        }
    }

    pub fn describe(&self, lang: Lang) -> String {
        let megabytes = MAX_LOG_BYTES >> 20;
        let (chinese, english) = match self {
            LogError::NotALog => (
                "不是观察日志，请选用 --sightings 保存的文件".to_owned(),
                "not a sighting log; give a file that --sightings saved".to_owned(),
            ),
            LogError::Later => (
                "这份观察日志来自更新的 jipu，请升级".to_owned(),
                "this sighting log is from a later jipu; update jipu".to_owned(),
            ),
            LogError::TooLarge => (
                format!("观察日志超过 {megabytes} MB，请把视频分段记谱"),
                format!("the sighting log is over {megabytes} MB; record the video in parts"),
            ),
            LogError::Damaged(at) => (
                format!("观察日志在第 {at} 字节处损坏，请重新复制"),
                format!("the sighting log is damaged at byte {at}; copy it again"),
            ),
        };
        lang.pick(chinese, english)
    }
}

/// The board as the bytes so far leave it.
#[derive(Clone)]
struct Shown {
    time_ms: i64,
    lone: bool,
    /// Each point's last clear reading, and whether it is in view.
    points: [(Odds, bool); 90],
}

impl Shown {
    const NOTHING: Shown = Shown {
        time_ms: 0,
        lone: false,
        points: [(Odds::HIDDEN, false); 90],
    };

    fn sighting(&self, time_ms: i64) -> Sighting {
        let shown = |(odds, visible)| if visible { odds } else { Odds::HIDDEN };
        Sighting {
            time_s: time_ms as f64 / 1000.0,
            points: self.points.map(shown),
            lone: self.lone,
        }
    }
}

/// Bytes are only ever added, so a stored copy is kept current by appending.
#[derive(Clone)]
pub(crate) struct Log {
    bytes: Vec<u8>,
    shown: Shown,
    /// The time of the latest frame, written or not.
    latest_ms: Option<i64>,
    /// Whether the latest frame changed anything. The one after it is written, to confirm it.
    changed: bool,
    remarks: Vec<Remark>,
}

impl Default for Log {
    fn default() -> Log {
        Log {
            bytes: [NAME, VERSION].concat(),
            shown: Shown::NOTHING,
            latest_ms: None,
            changed: false,
            remarks: Vec::new(),
        }
    }
}

impl Log {
    /// Whether a file that begins like this is a log, of any version.
    pub fn begins(head: &[u8]) -> bool {
        head.starts_with(NAME)
    }

    /// An entry that a crash cut off is left out, so that `bytes` is shorter than what was given.
    pub fn parse(bytes: &[u8]) -> Result<Log, LogError> {
        let versioned = bytes.strip_prefix(NAME).ok_or(LogError::NotALog)?;
        if !versioned.starts_with(VERSION) {
            return Err(LogError::of_version(bytes, NAME.len()));
        }
        if bytes.len() > MAX_LOG_BYTES {
            return Err(LogError::TooLarge);
        }
        let mut log = Log::default();
        let mut reader = Reader::new(bytes);
        loop {
            let whole = reader.at;
            match reader.entry() {
                Ok(Some(remark)) => log.remarks.push(remark),
                Ok(None) if log.latest_ms >= Some(reader.shown.time_ms) => {
                    return Err(LogError::Damaged(whole));
                }
                Ok(None) => {
                    log.latest_ms = Some(reader.shown.time_ms);
                    log.shown.clone_from(&reader.shown);
                }
                Err(Fault::Damaged) => return Err(LogError::Damaged(whole)),
                Err(Fault::Ended) => {
                    log.bytes = bytes[..whole].to_vec();
                    return Ok(log);
                }
            }
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The time of the latest frame.
    pub fn latest_s(&self) -> Option<f64> {
        self.latest_ms.map(|time_ms| time_ms as f64 / 1000.0)
    }

    pub(super) fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    pub(super) fn sightings(&self) -> impl Iterator<Item = Sighting> {
        let mut reader = Reader::new(&self.bytes);
        std::iter::from_fn(move || {
            while reader.entry().ok()?.is_some() {}
            Some(reader.shown.sighting(reader.shown.time_ms))
        })
    }

    pub(super) fn add_remark(&mut self, remark: Remark) {
        self.flush();
        let text = serde_json::to_vec(&remark).expect("remarks have only text keys");
        self.bytes.push(REMARK);
        write_number(&mut self.bytes, text.len() as i64);
        self.bytes.extend(text);
        self.remarks.push(remark);
    }

    /// Returns the sighting as the log has it, or none if it is no later than the last.
    pub(super) fn add(&mut self, sighting: &Sighting) -> Option<Sighting> {
        let time_ms = (sighting.time_s * 1000.0).round() as i64;
        if self.latest_ms >= Some(time_ms) {
            return None;
        }
        let mut changes = Vec::new();
        let mut count = 0;
        for (index, odds) in (0..).zip(&sighting.points) {
            count += u8::from(self.note_change(index, odds, &mut changes));
        }
        let overdue = time_ms.saturating_sub(self.shown.time_ms) > HEARTBEAT_MS;
        let changed = count > 0 || sighting.lone || self.latest_ms.is_none();
        if changed || overdue {
            self.flush();
        }
        self.shown.lone = sighting.lone;
        if changed || self.changed {
            self.write_frame(time_ms, count, &changes);
        }
        self.latest_ms = Some(time_ms);
        self.changed = changed;
        Some(self.shown.sighting(time_ms))
    }

    /// Writes the latest frame, if it was left out for being unchanged.
    pub(super) fn flush(&mut self) {
        if let Some(latest_ms) = self.latest_ms
            && latest_ms > self.shown.time_ms
        {
            self.write_frame(latest_ms, 0, &[]);
        }
    }

    fn note_change(&mut self, index: u8, odds: &Odds, changes: &mut Vec<u8>) -> bool {
        let (known, visible) = &mut self.shown.points[usize::from(index)];
        let was_visible = std::mem::replace(visible, !odds.is_hidden());
        if *visible && odds.distance(known) >= DEAD_BAND {
            let code = encode(odds);
            let decoded = decode(&code);
            if decoded != *known {
                *known = decoded;
                changes.extend([READS, index]);
                changes.extend(code);
                return true;
            }
        }
        if *visible != was_visible {
            changes.push(index + if *visible { SHOWS_AGAIN } else { HIDES });
        }
        *visible != was_visible
    }

    fn write_frame(&mut self, time_ms: i64, count: u8, changes: &[u8]) {
        self.bytes.push(if self.shown.lone { PHOTO } else { FRAME });
        write_number(&mut self.bytes, time_ms.wrapping_sub(self.shown.time_ms));
        self.bytes.push(count);
        self.bytes.extend(changes);
        self.shown.time_ms = time_ms;
    }
}

fn encode(odds: &Odds) -> Code {
    let hidden = (1.0 - odds.visible()).max(0.0);
    std::array::from_fn(|index| {
        let chance = odds.0.get(index).copied().unwrap_or(hidden);
        (-chance.ln() * STEPS_PER_NAT).round() as u8
    })
}

fn decode(code: &Code) -> Odds {
    let chances = code.map(|steps| (-f32::from(steps) / STEPS_PER_NAT).exp());
    let total: f32 = chances.iter().sum();
    Odds(std::array::from_fn(|index| chances[index] / total))
}

/// LEB128 of the number's 64 bits.
fn write_number(bytes: &mut Vec<u8>, number: i64) {
    let mut rest = number as u64;
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

enum Fault {
    Ended,
    Damaged,
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    shown: Shown,
}

impl<'a> Reader<'a> {
    fn new(bytes: &'a [u8]) -> Reader<'a> {
        Reader {
            bytes,
            at: NAME.len() + VERSION.len(),
            shown: Shown::NOTHING,
        }
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let taken = self.bytes[self.at..].get(..length).ok_or(Fault::Ended)?;
        self.at += length;
        Ok(taken)
    }

    fn byte(&mut self) -> Result<u8, Fault> {
        Ok(self.take(1)?[0])
    }

    fn number(&mut self) -> Result<i64, Fault> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= i64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Fault::Damaged)
    }

    /// A remark, or none for a frame, which is then in `shown`.
    fn entry(&mut self) -> Result<Option<Remark>, Fault> {
        match self.byte()? {
            REMARK => {
                let length = self.number()? as usize;
                serde_json::from_slice(self.take(length)?).map_err(|_| Fault::Damaged)
            }
            kind @ (FRAME | PHOTO) => {
                self.shown.lone = kind == PHOTO;
                self.shown.time_ms = self.shown.time_ms.wrapping_add(self.number()?);
                for _ in 0..self.byte()? {
                    self.change()?;
                }
                Ok(None)
            }
            _ => Err(Fault::Damaged),
        }
    }

    fn change(&mut self) -> Result<(), Fault> {
        match self.byte()? {
            change @ HIDES..READS => {
                self.shown.points[usize::from(change % 90)].1 = change >= SHOWS_AGAIN;
            }
            READS => {
                let index = usize::from(self.byte()?);
                let code = self.take(size_of::<Code>())?;
                let odds = decode(code.try_into().map_err(|_| Fault::Damaged)?);
                *self.shown.points.get_mut(index).ok_or(Fault::Damaged)? = (odds, true);
            }
            _ => return Err(Fault::Damaged),
        }
        Ok(())
    }
}
