//! The sighting logs of several boards, interleaved in one file. `docs/recording.md` describes the bytes.

use crate::tracker::{Log, LogError, MAX_LOG_BYTES};
use crate::vision::MAX_BOARDS;

const NAME: &[u8] = b"jipu boards ";
const VERSION: &[u8] = b"1\n";

#[derive(Clone, Copy, Default, PartialEq)]
struct Written {
    number: usize,
    length: usize,
}

/// Grows only at its end.
pub(super) struct RowLog {
    pub bytes: Vec<u8>,
    boards: [Written; MAX_BOARDS],
}

impl RowLog {
    pub fn new() -> RowLog {
        RowLog {
            bytes: [NAME, VERSION].concat(),
            boards: Default::default(),
        }
    }

    /// Adds what is new of a board's number and log.
    pub fn catch_up(&mut self, index: usize, number: usize, log: &Log) {
        let length = log.bytes().len();
        let now = Written { number, length };
        let before = std::mem::replace(&mut self.boards[index], now);
        if before != now {
            let new = &log.bytes()[before.length..];
            self.bytes.extend([index as u8, number as u8]);
            self.bytes.extend((new.len() as u32).to_le_bytes());
            self.bytes.extend(new);
        }
    }
}

pub(super) fn begins(head: &[u8]) -> bool {
    head.starts_with(NAME)
}

/// Each board's number and log, and whether the file ends in the middle of an entry.
pub(super) fn parse(bytes: &[u8]) -> Result<(Vec<(usize, Log)>, bool), LogError> {
    let versioned = bytes.strip_prefix(NAME).ok_or(LogError::NotALog)?;
    let Some(mut rest) = versioned.strip_prefix(VERSION) else {
        return Err(LogError::of_version(bytes, NAME.len()));
    };
    if bytes.len() > MAX_LOG_BYTES {
        return Err(LogError::TooLarge);
    }
    let mut boards: Vec<(usize, Vec<u8>)> = Vec::new();
    while let Some((&[index, number, length @ ..], body)) = rest.split_first_chunk::<6>() {
        let index = usize::from(index);
        let number = usize::from(number);
        if index > boards.len().min(MAX_BOARDS - 1) || !(1..=MAX_BOARDS).contains(&number) {
            return Err(LogError::Damaged(bytes.len() - rest.len()));
        }
        let Some((part, after)) = body.split_at_checked(u32::from_le_bytes(length) as usize) else {
            break;
        };
        boards.resize_with(boards.len().max(index + 1), Default::default);
        boards[index].0 = number;
        boards[index].1.extend(part);
        rest = after;
    }
    let parsed = |(number, bytes): (usize, Vec<u8>)| Ok((number, Log::parse(&bytes)?));
    let logs: Result<Vec<_>, LogError> = boards.into_iter().map(parsed).collect();
    Ok((logs?, !rest.is_empty()))
}
