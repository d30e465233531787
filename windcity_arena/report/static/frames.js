// Reads the script that report/viewer/storyboard.py writes. No rule is applied here: changes are only added up.
// Step 0 is the set-up. Turn t has step 2t - 1, just before its card is revealed, and step 2t, its end.

const OWNER = 7;
const HOUSE = 8;
const DUPLEX = 16;
const INSURED = 32;
const STATION = 64;

function readHalfTurn([text, changes, payments, money, scores, bank]) {
  return { text, changes, payments, money, scores, bank };
}

function readFrames(game) {
  let stone = game.stone;
  const frames = [{ ...readHalfTurn(game.setup), step: 0, number: 0, stone, turn: null, revealed: false }];
  game.turns.forEach(([mover, card, plan, order, path, legs, offer, storm, eventful], index) => {
    const actions = game.rules.cards[card].map(([does, steps, price]) => ({ does, steps, price }));
    const turn = { mover, card, actions, plan, order, path, legs, from: stone };
    const number = index + 1;
    frames.push({ ...readHalfTurn(offer), step: 2 * number - 1, number, stone, turn, revealed: false });
    stone = path.at(-1) ?? stone;
    frames.push({ ...readHalfTurn(storm), step: 2 * number, number, stone, turn, revealed: true, eventful });
  });
  return frames;
}

// The squares that are not empty, by cell.
function squaresAt(game, frames, step) {
  const squares = new Map(game.stations.map((cell) => [cell, STATION]));
  for (const { changes } of frames.slice(0, step + 1)) {
    for (let at = 0; at < changes.length; at += 2) {
      if (changes[at + 1]) squares.set(changes[at], changes[at + 1]);
      else squares.delete(changes[at]);
    }
  }
  return squares;
}

// The script has the reach from the west end of each row. The board is a cylinder, so it is turned from there.
function reachFrom(game, stone) {
  const { width } = game.rules;
  const bits = [...BigInt(`0x${game.reach[Math.floor(stone / width)]}`).toString(2)].reverse();
  return bits.flatMap((bit, cell) => (bit === "1" ? [cell - (cell % width) + ((cell + stone) % width)] : []));
}

// A turn's path, one cell at a time.
function hopsOf(turn) {
  const hops = [];
  turn.order.forEach((number, leg) => {
    const { does, steps } = turn.actions[number - 1];
    for (let done = 0; done < turn.legs[leg]; done++) {
      const [from, to] = [turn.path[hops.length - 1] ?? turn.from, turn.path[hops.length]];
      hops.push({ from, to, does, slide: done >= steps, ends: done === turn.legs[leg] - 1 });
    }
  });
  return hops;
}
