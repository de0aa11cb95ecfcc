//! Where each piece attacks. The tables (about 130 KB) are computed by the compiler.

use super::bitboard::Bitboard;
use super::{Color, Piece, Role, Square};

/// Builds an array in a constant, where closures are not allowed.
macro_rules! table {
    ($length:expr, $zero:expr, |$index:ident| $entry:expr) => {{
        let mut table = [$zero; $length];
        let mut $index = 0;
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}

const ORTHOGONAL: [(i8, i8); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];
const DIAGONAL: [(i8, i8); 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

const fn bit(from: usize, files: i8, ranks: i8) -> u128 {
    match Square::at(from as u32).offset(files, ranks) {
        Some(square) => 1 << square.index(),
        None => 0,
    }
}

/// The points open to a piece of that role on `square`: none if it cannot be there, so that a table
/// of targets is also one of attackers.
const fn home(role: Role, square: usize) -> u128 {
    let piece = Piece {
        color: Square::at(square as u32).half(),
        role,
    };
    let mut points = 0;
    let mut index = 0;
    while index < 90 {
        points |= (piece.may_stand_on(Square::at(index)) as u128) << index;
        index += 1;
    }
    if points >> square & 1 == 1 { points } else { 0 }
}

#[derive(Clone, Copy)]
enum Leap {
    Step,
    Diagonal,
    Elephant,
    Horse,
    HorseBackwards,
}

/// The targets in the four directions whose bit in `blocked` is clear.
const fn leaps(leap: Leap, from: usize, blocked: usize) -> u128 {
    let mut targets = 0;
    let mut direction = 0;
    while direction < 4 {
        let (x, y) = ORTHOGONAL[direction];
        let (dx, dy) = DIAGONAL[direction];
        if blocked >> direction & 1 == 0 {
            targets |= match leap {
                Leap::Step => bit(from, x, y),
                Leap::Diagonal => bit(from, dx, dy),
                Leap::Elephant => bit(from, 2 * dx, 2 * dy),
                Leap::Horse => bit(from, 2 * x + y, 2 * y + x) | bit(from, 2 * x - y, 2 * y - x),
                Leap::HorseBackwards => bit(from, 2 * dx, dy) | bit(from, dx, 2 * dy),
            };
        }
        direction += 1;
    }
    targets
}

const fn soldier_steps(color: Color, from: usize, backwards: bool) -> u128 {
    let forward = if matches!(color, Color::Red) != backwards {
        1
    } else {
        -1
    };
    let crossed = Square::at(from as u32).half() as u8 != color as u8;
    bit(from, 0, forward)
        | if crossed {
            bit(from, -1, 0) | bit(from, 1, 0)
        } else {
            0
        }
}

/// Along a line of ten points: where a chariot at `from` attacks, and where a cannon would capture.
const fn line(from: usize, occupied: usize) -> [u16; 2] {
    let mut reach = [0; 2];
    let mut step = -1;
    while step <= 1 {
        let mut point = from as i32 + step;
        let mut screens = 0;
        while point >= 0 && point < 10 && screens < 2 {
            reach[screens] |= 1 << point;
            screens += occupied >> point & 1;
            point += step;
        }
        step += 2;
    }
    reach
}

const fn file_a(ranks: usize) -> u128 {
    let mut points = 0;
    let mut rank = 0;
    while rank < 10 {
        points |= ((ranks >> rank & 1) as u128) << (9 * rank);
        rank += 1;
    }
    points
}

static GENERAL: [u128; 90] = table!(90, 0, |at| leaps(Leap::Step, at, 0)
    & home(Role::General, at));
static ADVISOR: [u128; 90] = table!(90, 0, |at| leaps(Leap::Diagonal, at, 0)
    & home(Role::Advisor, at));
static ELEPHANT: [[u128; 16]; 90] = table!(90, [0; 16], |at| {
    let home = home(Role::Elephant, at);
    table!(16, 0, |eyes| leaps(Leap::Elephant, at, eyes) & home)
});
static HORSE: [[u128; 16]; 90] = table!(90, [0; 16], |at| table!(16, 0, |legs| leaps(
    Leap::Horse,
    at,
    legs
)));
static HORSE_BACKWARDS: [[u128; 16]; 90] = table!(90, [0; 16], |at| table!(16, 0, |legs| leaps(
    Leap::HorseBackwards,
    at,
    legs
)));
static SOLDIER: [[u128; 90]; 2] = table!(2, [0; 90], |side| table!(90, 0, |at| soldier_steps(
    Color::ALL[side],
    at,
    false
)));
static SOLDIER_BACKWARDS: [[u128; 90]; 2] =
    table!(2, [0; 90], |side| table!(90, 0, |at| soldier_steps(
        Color::ALL[side],
        at,
        true
    )));
static LINE: [[[u16; 2]; 1024]; 10] =
    table!(10, [[0; 2]; 1024], |at| table!(1024, [0; 2], |bits| line(
        at, bits
    )));
static FILE_A: [u128; 1024] = table!(1024, 0, |ranks| file_a(ranks));
static CROSS: [u128; 90] = table!(90, 0, |at| (file_a(1023) << (at % 9))
    ^ (511 << (at / 9 * 9)));

/// The 21 points centred on `square`. Those that wrap round the edge lead off the board, so do no harm.
#[inline(always)]
fn window(square: Square, occupied: Bitboard) -> usize {
    (occupied.0 << 10 >> square.index()) as usize
}

#[inline(always)]
fn diagonal_neighbours(square: Square, occupied: Bitboard) -> usize {
    let window = window(square, occupied);
    (window & 1) | (window >> 1 & 2) | (window >> 16 & 4) | (window >> 17 & 8)
}

#[inline(always)]
pub(crate) fn general(from: Square) -> Bitboard {
    Bitboard(GENERAL[from.index()])
}

#[inline(always)]
pub(crate) fn advisor(from: Square) -> Bitboard {
    Bitboard(ADVISOR[from.index()])
}

#[inline(always)]
pub(crate) fn elephant(from: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(ELEPHANT[from.index()][diagonal_neighbours(from, occupied)])
}

#[inline(always)]
pub(crate) fn horse(from: Square, occupied: Bitboard) -> Bitboard {
    let window = window(from, occupied);
    Bitboard(
        HORSE[from.index()]
            [(window >> 1 & 1) | (window >> 8 & 2) | (window >> 9 & 4) | (window >> 16 & 8)],
    )
}

/// The points from which a horse attacks `target`. Unlike a chess knight's, they differ from its own targets.
#[inline(always)]
pub(crate) fn horses_to(target: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(HORSE_BACKWARDS[target.index()][diagonal_neighbours(target, occupied)])
}

#[inline(always)]
pub(crate) fn soldier(color: Color, from: Square) -> Bitboard {
    Bitboard(SOLDIER[color as usize][from.index()])
}

/// The points from which a soldier of that side attacks `target`.
#[inline(always)]
pub(crate) fn soldiers_to(color: Color, target: Square) -> Bitboard {
    Bitboard(SOLDIER_BACKWARDS[color as usize][target.index()])
}

/// What a chariot attacks (up to and including the first piece each way), and what a cannon attacks
/// (from beyond that piece up to and including the second).
#[inline(always)]
pub(crate) fn lines(from: Square, occupied: Bitboard) -> (Bitboard, Bitboard) {
    let file = from.file() as usize;
    let rank = from.rank() as usize;
    let along_rank = LINE[file][(occupied.0 >> (9 * rank)) as usize & 511];
    // Ranks 0-7 of a file are a diagonal of the low word, which one multiplication gathers.
    let column = occupied.0 >> file;
    let low = (column as u64 & 0x8040_2010_0804_0201).wrapping_mul(0x0101_0101_0101_0101) >> 56;
    let high = (column >> 64) as u64;
    let along_file = LINE[rank][(low | (high & 256) | (high >> 8 & 512)) as usize];
    (
        on_lines(from, along_rank[0], along_file[0]),
        on_lines(from, along_rank[1], along_file[1]),
    )
}

/// The points of `from`'s rank that lie on these files, and those of its file on these ranks.
#[inline(always)]
fn on_lines(from: Square, files: u16, ranks: u16) -> Bitboard {
    let on_rank = u128::from(files & 511) << (9 * from.rank());
    Bitboard(on_rank | FILE_A[ranks as usize & 1023] << from.file())
}

/// The other points of a point's rank and file.
#[inline(always)]
pub(crate) fn cross(square: Square) -> Bitboard {
    Bitboard(CROSS[square.index()])
}

/// The points that a move must touch to check a general on `square`.
#[inline(always)]
pub(crate) fn check_zone(square: Square) -> Bitboard {
    static ZONE: [u128; 90] = table!(90, 0, |at| CROSS[at]
        | leaps(Leap::Horse, at, 0)
        | leaps(Leap::Diagonal, at, 0));
    Bitboard(ZONE[square.index()])
}

/// The points strictly between two points of one rank or file.
#[inline(always)]
pub(crate) fn between(a: Square, b: Square) -> Bitboard {
    let low = Bitboard::of(a.min(b));
    let high = Bitboard::of(a.max(b));
    cross(a) & cross(b) & Bitboard(high.0 - low.0)
}

/// The point that blocks a horse's leap.
#[inline(always)]
pub(crate) fn leg(from: Square, to: Square) -> Square {
    let files = to.file() as i32 - from.file() as i32;
    let ranks = to.rank() as i32 - from.rank() as i32;
    Square::at((from.index() as i32 + files / 2 + ranks / 2 * 9) as u32)
}

/// Where a piece could capture, whatever stands there.
#[inline(always)]
pub(crate) fn of(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::General => general(from),
        Role::Advisor => advisor(from),
        Role::Elephant => elephant(from, occupied),
        Role::Horse => horse(from, occupied),
        Role::Chariot => lines(from, occupied).0,
        Role::Cannon => lines(from, occupied).1,
        Role::Soldier => soldier(piece.color, from),
    }
}

/// Where a piece could move or capture, whoever owns the piece there.
#[inline(always)]
pub(crate) fn reach(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    if piece.role == Role::Cannon {
        let (slides, jumps) = lines(from, occupied);
        (slides & !occupied) | (jumps & occupied)
    } else {
        of(piece, from, occupied)
    }
}
