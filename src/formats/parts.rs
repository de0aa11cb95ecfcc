//! A record as the plain, legal games that other programs can load.
//!
//! An illegal move or a gap ends a part. What cannot be played goes into that part's last comment,
//! and the next part starts from the next legal position.

use super::WriteOptions;
use super::remarks::Remarks;
use crate::game::{Game, Ply, replay};
use crate::rules::{Color, Position, Setup};

/// The tag that numbers the parts of one game: `2/3`.
const PART: &str = "Part";

/// The parts of a game, whose plies hold only moves, comments, glyphs and variations.
pub(super) fn split(game: &Game, options: &WriteOptions) -> Vec<Game> {
    let begin = |start: &Setup| {
        let mut part = Game::new(start.clone());
        part.tags = game.tags.clone();
        part
    };
    let mut alerts: Vec<_> = game.alerts.iter().collect();
    alerts.sort_by_key(|alert| alert.ply);
    let mut alerts = alerts.into_iter().peekable();

    let mut parts = Vec::new();
    let mut part = begin(&game.start);
    part.moves.reserve(game.moves.len());
    // The comment after the part's last move, or before its first.
    let mut remarks = Remarks::default();
    if !options.bare {
        remarks.text(game.comment.as_deref());
        if let Some(review) = &game.review {
            remarks.review(review, game, options.lang);
        }
    }
    let mut playable = Position::try_from(&game.start).is_ok();
    for (index, (before, ply)) in game.replay().enumerate() {
        let broken = !playable || ply.fen_before.is_some();
        playable = !ply.illegal && (!broken || Position::try_from(&before).is_ok());
        if playable {
            close(&mut part, std::mem::take(&mut remarks));
            if broken {
                parts.push(std::mem::replace(&mut part, begin(&before)));
            }
            part.moves.push(plain(ply, &before, options));
        } else {
            let dots = if before.turn == Color::Red { "." } else { "..." };
            let text = options.move_text(&before, ply.mv);
            remarks.command("move", format_args!("{} | {}{dots} {text}", ply.mv, before.fullmove));
        }
        remarks.ply(ply, &before, options);
        while let Some(alert) = alerts.next_if(|alert| alert.ply <= index) {
            remarks.alert(alert);
        }
    }
    alerts.for_each(|alert| remarks.alert(alert));
    close(&mut part, remarks);
    parts.push(part);

    let count = parts.len();
    for (index, part) in parts.iter_mut().enumerate() {
        part.result = if index + 1 == count { game.result } else { None };
        if count > 1 {
            part.set_tag(PART, &format!("{}/{count}", index + 1));
        }
    }
    parts
}

fn close(part: &mut Game, remarks: Remarks) {
    *part.moves.last_mut().map_or(&mut part.comment, |ply| &mut ply.comment) = remarks.finish();
}

/// The ply without its comment.
fn plain(ply: &Ply, before: &Setup, options: &WriteOptions) -> Ply {
    let mut plain = Ply::new(ply.mv);
    if !options.bare {
        plain.glyphs = ply.glyphs.clone();
        let lines = ply.variations.iter().filter(|line| !line.is_empty());
        plain.variations = lines.map(|line| plain_line(line, before, options)).collect();
    }
    plain
}

fn plain_line(line: &[Ply], start: &Setup, options: &WriteOptions) -> Vec<Ply> {
    replay(start, line)
        .map(|(before, ply)| {
            let mut remarks = Remarks::default();
            remarks.ply(ply, &before, options);
            let mut plain = plain(ply, &before, options);
            plain.comment = remarks.finish();
            plain
        })
        .collect()
}
