// The JSON record, replayed: positions, move text and a tree to walk. Legality is the server's business.

/** @typedef {"zh" | "en"} Lang */
/** @typedef {"chinese" | "traditional" | "wxf" | "iccs"} Notation */
/** @typedef {{cp?: number, mate?: number}} Eval */

/**
 * @typedef {object} Ply
 * @property {string} iccs
 * @property {number} [time_s]
 * @property {number} [clock_s]
 * @property {boolean} [doubtful]
 * @property {string[]} [alternatives]
 * @property {boolean} [illegal]
 * @property {string} [fen_before]
 * @property {Eval} [eval]
 * @property {number} [chances]
 * @property {"inaccuracy" | "mistake" | "blunder" | null} [judgement]
 * @property {string} [note]
 * @property {string[]} [themes]
 * @property {boolean} [suggested]
 * @property {boolean} [sequel]
 * @property {string} [comment]
 * @property {number[]} [glyphs]
 * @property {Ply[][]} [variations]
 */

/**
 * @typedef {object} Review
 * @property {string} [opening]
 * @property {number} [left_book]
 * @property {number[]} turning_points
 * @property {number} [red_accuracy]
 * @property {number} [black_accuracy]
 * @property {string} [red_practice]
 * @property {string} [black_practice]
 */

/**
 * @typedef {object} Game
 * @property {Record<string, string>} [tags]
 * @property {string} start_fen
 * @property {string} [result]
 * @property {string} [comment]
 * @property {Ply[]} moves
 * @property {{kind: string, ply: number, time_s: number, message: string}[]} [alerts]
 * @property {Review} [review]
 */

/**
 * @typedef {object} Setup
 * @property {string[]} points FEN letters by `rank * 9 + file`; "" where empty
 * @property {boolean} red whether Red is to move
 * @property {number} number the move number
 */

/**
 * A position in the tree of a game, and the move that led to it.
 * @typedef {object} Step
 * @property {Ply | null} ply null at the start
 * @property {Setup} before
 * @property {Setup} after
 * @property {string} text the move in words
 * @property {number} index into the game's moves; -1 at the start and in variations
 * @property {Step | null} previous
 * @property {Step | null} next
 * @property {Step[]} variations first steps of the lines played instead
 */

/** @type {(cp: number) => number} The score that such a lead earns, by the curve of `annotate/verdict.rs`. */
export const expectedScore = (cp) => 1 / (1 + Math.exp(-cp / 118));

export const START_FEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";

/** @param {string} letter */
export const isRed = (letter) => letter !== "" && letter < "a";

/** @param {string} name such as "h2" */
export const pointIndex = (name) => Number(name[1]) * 9 + name.charCodeAt(0) - 97;

/** @param {number} index */
export const pointName = (index) => "abcdefghi"[index % 9] + Math.floor(index / 9);

/** @param {string} iccs */
export const endpoints = (iccs) => [pointIndex(iccs), pointIndex(iccs.slice(2))];

/**
 * @param {string} fen
 * @returns {Setup}
 */
export function parseFen(fen) {
  const [placement, side, , , , number] = fen.split(" ");
  const letters = placement.split("/").reverse().join("");
  const points = [...letters].flatMap((letter) =>
    letter <= "9" ? Array(Number(letter)).fill("") : [letter],
  );
  return { points, red: side !== "b", number: Number(number) || 1 };
}

/**
 * The position after a move, legal or not.
 * @param {Setup} setup
 * @param {string} iccs
 * @returns {Setup}
 */
export function play(setup, iccs) {
  const [from, to] = endpoints(iccs);
  const points = [...setup.points];
  const piece = points[from];
  const red = piece ? isRed(piece) : setup.red;
  points[from] = "";
  if (piece) points[to] = piece;
  return { points, red: !red, number: setup.number + (red ? 0 : 1) };
}

/**
 * The character on a piece.
 * @param {string} letter
 * @param {boolean} traditional
 */
export function pieceName(letter, traditional) {
  const names = traditional ? "帥仕相馬車炮兵將士象馬車炮卒" : "帅仕相马车炮兵将士象马车炮卒";
  return names["KABNRCPkabnrcp".indexOf(letter)];
}

/**
 * The move as a player would write it; the same text as the command line gives.
 * @param {Setup} setup
 * @param {string} iccs
 * @param {Notation} notation
 */
export function moveText({ points }, iccs, notation = "chinese") {
  const [from, to] = endpoints(iccs);
  const piece = points[from];
  const red = isRed(piece);
  const role = piece.toUpperCase();
  const across = Math.abs((from % 9) - (to % 9));
  const forward = (Math.floor(to / 9) - Math.floor(from / 9)) * (red ? 1 : -1);
  const shape = /** @type {Record<string, RegExp>} */ ({ A: /11/, B: /22/, N: /12|21/ })[role];
  const fits = (shape ?? /0[^0]|[^0]0/).test(`${across}${Math.abs(forward)}`);
  if (notation === "iccs" || !piece || !fits) return iccs;

  /** @param {number} point */
  const fileOf = (point) => (red ? 9 - (point % 9) : (point % 9) + 1);
  // Like pieces that share a file: the owner's right first, front to back.
  const like = points.flatMap((letter, point) => (letter === piece ? [point] : []));
  const doubled = like
    .filter((point) => like.some((other) => other !== point && other % 9 === point % 9))
    .sort((a, b) => fileOf(a) - fileOf(b) || (red ? b - a : a - b));
  const overall = "AB".includes(role) ? -1 : doubled.indexOf(from);
  const number = forward && !shape ? Math.abs(forward) : fileOf(to);
  const direction = 1 - Math.sign(forward);

  if (notation === "wxf") {
    const letter = "KAEHRCP"["KABNRCP".indexOf(role)];
    const place = doubled.filter((point) => point % 9 === from % 9).indexOf(from);
    let head = `${place + 1}${fileOf(from)}`;
    if (overall < 0) head = letter + fileOf(from);
    else if (doubled.length === 2) head = letter + "+-"[place];
    return head + "+=-"[direction] + number;
  }
  const traditional = notation === "traditional";
  const numerals = red ? "一二三四五六七八九" : "１２３４５６７８９";
  const name = pieceName(piece, traditional);
  const rear = traditional ? "後" : "后";
  const places = [`前${rear}`, `前中${rear}`][doubled.length - 2] ?? "一二三四五六七八九";
  const head = overall < 0 ? name + numerals[fileOf(from) - 1] : places[overall] + name;
  return head + (traditional ? "進平退" : "进平退")[direction] + numerals[number - 1];
}

/**
 * The start of the game, then a step for each move of its main line.
 * @param {Game} game
 * @param {Notation} notation
 * @returns {Step[]}
 */
export function replay(game, notation = "chinese") {
  const start = parseFen(game.start_fen);
  /** @type {Step} */
  const root = {
    ply: null,
    before: start,
    after: start,
    text: "",
    index: -1,
    previous: null,
    next: null,
    variations: [],
  };
  const main = stepsOf(game.moves, root, start, notation);
  main.forEach((step, index) => (step.index = index));
  root.next = main[0] ?? null;
  return [root, ...main];
}

/**
 * @param {Ply[]} line
 * @param {Step} previous
 * @param {Setup} setup
 * @param {Notation} notation
 * @returns {Step[]}
 */
function stepsOf(line, previous, setup, notation) {
  return line.map((ply, at) => {
    const stood = ply.fen_before ? parseFen(ply.fen_before) : setup;
    const piece = stood.points[pointIndex(ply.iccs)];
    const before = { ...stood, red: piece ? isRed(piece) : stood.red };
    const variations = (ply.variations ?? []).flatMap((other) =>
      stepsOf(other, previous, before, notation).slice(0, 1),
    );
    setup = play(before, ply.iccs);
    const text = moveText(before, ply.iccs, notation);
    /** @type {Step} */
    const step = { ply, before, after: setup, text, index: -1, previous, next: null, variations };
    if (at > 0) previous.next = step;
    return (previous = step);
  });
}

/**
 * Several moves in a row, as a player would write them.
 * @param {Setup} setup
 * @param {string[]} moves
 * @param {Notation} notation
 */
export function lineText(setup, moves, notation) {
  const texts = moves.map((iccs) => {
    const text = moveText(setup, iccs, notation);
    setup = play(setup, iccs);
    return text;
  });
  return texts.join(" ");
}

/** Seconds as a clock shows them: 9:05, or 1:09:05. @param {number} seconds */
export function durationText(seconds) {
  const whole = Math.round(seconds);
  const padded = (/** @type {number} */ number) => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  const larger = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${padded(minutes % 60)}`;
  return `${larger}:${padded(whole % 60)}`;
}

/**
 * The seconds that each move took, by the moves' times or else by the clocks. NaN where neither says.
 * @param {Game} game
 */
export function thinkingTimes({ moves, tags }) {
  const increment = Number(/\+(\d+)/.exec(tags?.TimeControl ?? "")?.[1] ?? 0);
  return moves.map(({ time_s = NaN, clock_s = NaN }, index) => {
    const filmed = time_s - (moves[index - 1]?.time_s ?? NaN);
    const clocked = (moves[index - 2]?.clock_s ?? NaN) + increment - clock_s;
    return Math.max(0, Number.isNaN(filmed) ? clocked : filmed);
  });
}
