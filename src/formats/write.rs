//! Writing games in any format.

use std::io::{self, Write};

use super::notation::push_move;
use super::{Notation, parts, pgn};
use crate::Lang;
use crate::game::Game;
use crate::rules::{Move, Setup};

/// A format that jipu writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// PGN, which most xiangqi programs open
    #[default]
    Pgn,
    /// jipu's JSON, one game a line
    Json,
}

impl Format {
    /// The format that a file name's extension stands for.
    pub fn from_extension(extension: &str) -> Option<Format> {
        match extension.to_ascii_lowercase().as_str() {
            "pgn" => Some(Format::Pgn),
            "json" | "jsonl" => Some(Format::Json),
            _ => None,
        }
    }
}

/// The character encoding of PGN and DhtmlXQ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8
    #[default]
    #[value(name = "utf-8", alias = "utf8")]
    Utf8,
    /// GB18030, for older Chinese programs
    #[value(alias = "gbk", alias = "gb2312")]
    Gb18030,
}

/// How games are written. Start from `default()` and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The format.
    pub format: Format,
    /// The notation of moves, where the format has a choice.
    pub notation: Notation,
    /// Whether Chinese moves use traditional characters.
    pub traditional: bool,
    /// The encoding, where the format has a choice.
    pub encoding: Encoding,
    /// The language of labels and remarks.
    pub lang: Lang,
    /// Whether PGN, XQF and DhtmlXQ leave out comments, variations, times and annotations. Doubts and alerts stay.
    pub bare: bool,
}

impl WriteOptions {
    pub(crate) fn move_text(&self, before: &Setup, mv: Move) -> String {
        let mut text = String::new();
        push_move(&mut text, before, mv, self.notation, self.traditional);
        text
    }
}

/// Writes games one after another to one file.
pub struct Writer<W> {
    out: W,
    options: WriteOptions,
}

impl<W: Write> Writer<W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W, options: WriteOptions) -> Writer<W> {
        Writer { out, options }
    }

    /// Writes one game.
    pub fn write(&mut self, game: &Game) -> io::Result<()> {
        match self.options.format {
            Format::Pgn => {
                let mut text = String::new();
                parts::split(game, &self.options).iter().for_each(|part| pgn::write(&mut text, part, &self.options));
                self.write_text(&text)
            }
            Format::Json => {
                let mut line = serde_json::to_vec(game)?;
                line.push(b'\n');
                self.out.write_all(&line)
            }
        }
    }

    fn write_text(&mut self, text: &str) -> io::Result<()> {
        match self.options.encoding {
            Encoding::Utf8 => self.out.write_all(text.as_bytes()),
            // The programs that need this encoding run on Windows.
            Encoding::Gb18030 => self.out.write_all(&encoding_rs::GB18030.encode(&text.replace('\n', "\r\n")).0),
        }
    }

    /// Ends the file, and gives the destination back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        Ok(self.out)
    }
}

/// These games as the contents of one file.
pub fn to_bytes<'a>(games: impl IntoIterator<Item = &'a Game>, options: &WriteOptions) -> io::Result<Vec<u8>> {
    let mut writer = Writer::new(Vec::new(), options.clone());
    games.into_iter().try_for_each(|game| writer.write(game))?;
    writer.finish()
}
