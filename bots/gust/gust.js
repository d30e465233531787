// Gust, a Wind City bot for Node. docs/author/protocol.md describes the messages.
// Standard output is for replies alone: print with console.error.
"use strict";

const readline = require("node:readline");

const PROTOCOL = 1;
const ROW_WORTH = 0.3; // a small pull to the north, so that games end

let random; // from the greeting's seed, since Math.random would make a game impossible to reproduce
let reserve; // money that is kept for plans, whatever the threat

// One function for each kind of decision. Each gets the whole question and returns the answer.
const decide = {
  start: ({ options }) => best(options, () => 0),

  // As far north as it may, where the stone comes last.
  place: ({ options }) => best(options, ([, row]) => row),

  plan: ({ view, previews }) => best(previews, (preview) => worth(view, preview)).plan,

  order: ({ view, previews }) => best(previews, (preview) => worth(view, preview)).order,

  renew: ({ view, options, previews }) =>
    cover(view, options, view.ruleset.renewal, view.money - previews[0].price),

  insure: ({ view, options }) => cover(view, options, view.ruleset.insurance, view.money),

  // A beach house is premium already, so a duplex adds nothing to it.
  build: ({ view, options }) => best(options, (cell) => (houseAt(view, cell).premium ? -1 : cell[1])),
};

// What a move gains on the average rival, in money.
function worth(view, { plan, order, price, path, lost, stations, bonus }) {
  const income = bonus + stations.length * view.ruleset.station_value - price;
  if (view.money + income < 0) return -Infinity; // bankrupt

  const rivals = view.players - view.bankrupt.length - 1;
  const [, row] = path.at(-1) ?? view.stone;
  let total = income + row * ROW_WORTH;
  for (const cell of lost) {
    const house = houseAt(view, cell);
    const value = priceOf(house, view.ruleset.house_value);
    total += house.owner === view.seat ? -value : value / rivals;
  }
  const buys = plan.length > order.length; // a `buy` is the one action that is not in the order
  if (buys && view.bank + lost.length > 0 && hasSite(view, row)) {
    total += view.ruleset.house_value.premium - view.ruleset.house_value.plain;
  }
  return total;
}

// Whether a duplex could be built, and would add value, with the stone in this row.
function hasSite(view, row) {
  const suits = (house) => house.owner === view.seat && !house.premium && !house.insured;
  return (
    row < view.rows - view.ruleset.no_buy_rows &&
    view.houses.some((house) => suits(house) && house.cell[1] > row)
  );
}

// The premium houses that the stone can reach, as far as the money goes.
function cover(view, cells, prices, money) {
  const chosen = [];
  for (const cell of cells) {
    const house = houseAt(view, cell);
    const price = priceOf(house, prices);
    if (house.premium && view.reach.some((near) => same(near, cell)) && money - price >= reserve) {
      money -= price;
      chosen.push(cell);
    }
  }
  return chosen;
}

const same = (a, b) => a[0] === b[0] && a[1] === b[1];
const houseAt = (view, cell) => view.houses.find((house) => same(house.cell, cell));
const priceOf = (house, prices) => (house.premium ? prices.premium : prices.plain);

// The item with the highest merit; chance settles a tie.
function best(items, merit) {
  const merits = items.map(merit);
  const highest = Math.max(...merits);
  const tied = items.filter((_, index) => merits[index] === highest);
  return tied[Math.floor(random() * tied.length)];
}

// Park and Miller's generator, whose products stay exact in a JavaScript number.
function seeded(seed) {
  const modulus = 2 ** 31 - 1;
  let state = 1 + (seed % (modulus - 1));
  return () => (state = (state * 48271) % modulus) / modulus;
}

function reply(message) {
  if (message.type === "hello") {
    if (message.protocol !== PROTOCOL) throw new Error(`Gust speaks protocol ${PROTOCOL} only.`);
    random = seeded(message.seed);
    reserve = message.options.reserve ?? 20;
    return { ready: true };
  }
  return { answer: decide[message.kind](message) };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(reply(JSON.parse(line))));
});
