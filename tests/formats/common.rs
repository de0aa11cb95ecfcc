use jipu::formats::{Format, WriteOptions, to_bytes};
use jipu::game::{Game, Ply};

pub fn plies(moves: &str) -> Vec<Ply> {
    moves.split_whitespace().map(|mv| Ply::new(mv.parse().unwrap())).collect()
}

pub fn game(moves: &str) -> Game {
    let mut game = Game::default();
    game.moves = plies(moves);
    game
}

pub fn options(format: Format) -> WriteOptions {
    let mut options = WriteOptions::default();
    options.format = format;
    options
}

pub fn text(game: &Game, format: Format) -> String {
    String::from_utf8(to_bytes([game], &options(format)).unwrap()).unwrap()
}
