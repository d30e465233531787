"use strict";
{
// Building elements. Text only ever goes in as text nodes, so a bot's name cannot become markup.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const use = (piece, attributes = {}) => svg("use", { href: `#${piece}`, ...attributes });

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

// Draws the board, with north at the top, and moves the stone over it.

const CELL = 40;
const MARGIN = 20;
const HEADINGS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
const ANGLES = { north: 0, east: 90, south: 180, west: 270 };

class Board {
  constructor(element, game, frames) {
    Object.assign(this, { element, game, frames, rules: game.rules, animation: 0, drawn: new Map() });
    const [width, height] = [this.rules.width * CELL, (this.rules.rows + 1) * CELL];
    [this.reach, this.trail, this.pieces, this.marks, this.slides] = Array.from({ length: 5 }, () => svg("g"));
    this.stone = svg("g", { class: "stone" }, use("stone"));
    const layers = [...this.ground(width), this.reach, this.trail, this.pieces, this.marks, this.stone, this.slides];
    element.setAttribute("viewBox", `${-MARGIN} 0 ${width + 2 * MARGIN} ${height + MARGIN}`);
    element.replaceChildren(
      svg("clipPath", { id: "edge" }, svg("rect", { width, height, rx: 10 })),
      svg("g", { "clip-path": "url(#edge)" }, ...layers),
      svg("g", { class: "axis" }, ...this.labels(width, height)),
    );
  }

  // Each part of the board as [name, first row, rows].
  parts() {
    const { rows, seaRows, stripRows } = this.rules;
    const parts = [["sea", 0, seaRows]];
    for (let row = seaRows; row < rows; row += stripRows) parts.push([`strip ${parts.length}`, row, stripRows]);
    return parts;
  }

  ground(width) {
    const { rows, seaRows } = this.rules;
    const band = (kind, row, count) =>
      svg("rect", { class: kind, width, y: (rows + 1 - row - count) * CELL, height: count * CELL });
    const bands = this.parts().map(([, row, count], part) => band(part ? `land${part % 2}` : "sea", row, count));
    let lines = "";
    for (let x = CELL; x < width; x += CELL) lines += `M${x} ${CELL}V${(rows + 1) * CELL}`;
    for (let row = 1; row <= rows; row++) lines += `M0 ${row * CELL}H${width}`;
    const borders = this.parts().map(([, row, count]) => `M0 ${(rows + 1 - row - count) * CELL}H${width}`);
    return [
      ...bands,
      band("waves", 0, seaRows),
      band("beach", seaRows, 1),
      band("outside", rows, 1),
      svg("path", { class: "lines", d: lines }),
      svg("path", { class: "borders", d: borders.join("") }),
      svg("text", { class: "edge", x: width / 2, y: CELL / 2 + 4 }, width > 300 ? "the game ends here" : ""),
    ];
  }

  labels(width, height) {
    const { rows, seaRows } = this.rules;
    const labels = [];
    for (let column = 0; column < this.rules.width; column++) {
      labels.push(svg("text", { x: (column + 0.5) * CELL, y: height + 15 }, column));
    }
    for (let row = 0; row < rows; row++) labels.push(svg("text", { x: -11, y: (rows - row + 0.6) * CELL }, row));
    for (const [name, row, count] of [["beach", seaRows, 1], ...this.parts()]) {
      const beach = row === seaRows && name !== "beach" ? 1 : 0;
      const transform = `translate(${width + 6} ${(rows + 1 - row - (count + beach) / 2) * CELL}) rotate(90)`;
      if (count > beach) labels.push(svg("text", { transform }, name));
    }
    return labels;
  }

  middle(cell) {
    const { width, rows } = this.rules;
    return [((cell % width) + 0.5) * CELL, (rows - Math.floor(cell / width) + 0.5) * CELL];
  }

  piece(cell, square, gone) {
    const { width } = this.rules;
    const group = svg("g", { class: gone ? "gone" : "piece", transform: `translate(${this.middle(cell)})` });
    let title = "Station";
    if (square & HOUSE) {
      const seat = square & OWNER;
      const kind = square & DUPLEX ? "duplex" : "house";
      if (square & INSURED) group.append(use("cover"));
      group.append(use(kind, { class: `walls seat${seat}` }), use(`emblem${seat}`, { class: "emblem", y: 5 }));
      if (square & INSURED) group.append(use("shield"));
      if (gone) group.append(use("wreck", { class: "wreck" }));
      title = `Seat ${seat}'s ${square & INSURED ? "insured " : ""}${kind}`;
    } else {
      group.append(use("station"));
    }
    group.append(svg("title", {}, `${title} at [${cell % width}, ${Math.floor(cell / width)}]`));
    return group;
  }

  // Redraws a cell only if it has changed, which keeps the slider smooth.
  set(cell, square, gone) {
    const old = this.drawn.get(cell);
    if (old && old.square === square && old.gone === gone) return;
    old?.element.remove();
    this.drawn.delete(cell);
    if (!square) return;
    const element = this.pieces.appendChild(this.piece(cell, square, gone));
    this.drawn.set(cell, { square, gone, element });
  }

  show(step) {
    cancelAnimationFrame(this.animation);
    const frame = this.frames[step];
    const squares = squaresAt(this.game, this.frames, step);
    const before = frame.revealed ? squaresAt(this.game, this.frames, step - 1) : squares;
    for (const cell of new Set([...this.drawn.keys(), ...before.keys(), ...squares.keys()])) {
      this.set(cell, squares.get(cell) ?? before.get(cell), !squares.has(cell));
    }
    const near = frame.turn && !frame.revealed ? reachFrom(this.game, frame.stone) : [];
    const outline = near.map((cell) => `M${this.middle(cell)}m-20-20h40v40h-40z`).join("");
    this.reach.replaceChildren(svg("path", { class: "reach", d: outline }));
    this.trail.replaceChildren();
    this.slides.replaceChildren();
    if (frame.revealed && frame.turn.path.length) {
      const [cx, cy] = this.middle(frame.turn.from);
      this.trail.append(svg("circle", { class: "origin", cx, cy, r: 6 }));
      for (const hop of hopsOf(frame.turn)) this.track(hop);
    }
    this.put(this.middle(frame.stone), 0);
  }

  // A hop is drawn as two halves, which lie at opposite edges when the stone wraps around.
  track({ from, to, does, slide, ends }) {
    const [east, south] = HEADINGS[does].map((unit) => (unit * CELL) / 2);
    const [x, y] = this.middle(to);
    const d = `M${this.middle(from)}l${east} ${south}M${x - east} ${y - south}L${x} ${y}`;
    this.trail.append(svg("path", { class: slide ? "trail slide" : "trail", d }));
    const transform = `translate(${x - east} ${y - south}) rotate(${ANGLES[does]})`;
    // A slide starts on a house and ends under the stone, so its mark lies above both.
    if (slide) this.slides.append(use("slide", { transform }));
    else if (ends) this.trail.append(svg("path", { class: "tip", d: "M0-8 7 4H-7z", transform }));
  }

  // Outlines the cells that notes and reviews point to.
  mark(remarks) {
    const { width, rows } = this.rules;
    const outlines = remarks.flatMap(({ cells, kind, seat }) =>
      cells
        .filter(([column, row]) => column >= 0 && column < width && row >= 0 && row <= rows)
        .map(([column, row]) => {
          const transform = `translate(${this.middle(row * width + column)})`;
          return use("marked", { class: `marked ${kind} seat${seat}`, transform });
        }),
    );
    this.marks.replaceChildren(...outlines);
  }

  put([x, y], angle) {
    this.stone.setAttribute("transform", `translate(${x},${y}) rotate(${angle})`);
  }

  // Blows the stone along the path that ends at `step`, and returns how many milliseconds that takes.
  animate(step, speed) {
    const hops = hopsOf(this.frames[step].turn);
    const pace = Math.min(150, 4000 / hops.length) / speed;
    const before = squaresAt(this.game, this.frames, step - 1);
    const after = squaresAt(this.game, this.frames, step);
    this.show(step - 1);
    this.reach.replaceChildren();
    const start = performance.now();
    let passed = 0;
    const draw = () => {
      const progress = (performance.now() - start) / pace;
      if (progress >= hops.length) return this.show(step);
      for (; passed + 1 <= progress; passed++) {
        const { to } = hops[passed];
        this.track(hops[passed]);
        if (!after.has(to) && !(before.get(to) & INSURED)) this.set(to, before.get(to), true);
      }
      const { from, to, does } = hops[passed];
      const part = progress - passed;
      const [[x, y], offset] = part < 0.5 ? [this.middle(from), part] : [this.middle(to), part - 1];
      const [east, south] = HEADINGS[does];
      this.put([x + east * offset * CELL, y + south * offset * CELL], -progress * 90);
      this.animation = requestAnimationFrame(draw);
    };
    draw();
    return hops.length * pace;
  }
}

// Names the seats. `viewer` is the seat whose knowledge is shown, or null for the referee, who knows all.

const BANK = -1;

class Names {
  constructor(game, viewer) {
    Object.assign(this, { game, viewer });
  }

  knows(seat) {
    return this.viewer === null || this.viewer === seat;
  }

  text(seat) {
    return this.knows(seat) ? this.game.bots[seat] : `Seat ${seat}`;
  }

  // A bot that sits in several seats is told apart by the seat's number.
  suffix(seat) {
    const { bots } = this.game;
    const twice = this.viewer === null && bots.indexOf(bots[seat]) !== bots.lastIndexOf(bots[seat]);
    return twice ? ` (seat ${seat})` : "";
  }

  // With `inTable` it links to the bot's page, and needs no suffix, since the row has the seat's number.
  element(seat, inTable = false) {
    if (seat === BANK) return html("span", { class: "who" }, "bank");
    const emblem = svg("svg", { viewBox: "-7 -7 14 14", "aria-hidden": true }, use(`emblem${seat}`));
    const page = inTable && this.knows(seat) && this.game.pages[seat];
    const label = html(page ? "a" : "span", page ? { class: "bot", href: page } : { class: "bot" }, this.text(seat));
    return html("span", { class: `who seat${seat}` }, emblem, label, inTable ? "" : this.suffix(seat));
  }

  // A sentence of the script, in which {2} stands for seat 2.
  tell(sentence) {
    return sentence.split(/\{(\d)\}/).map((part, index) => (index % 2 ? this.element(Number(part)) : part));
  }
}

// The chart of scores. Each seat's line has its own dashes and emblem.

const CHART = { height: 170, left: 36, right: 14, top: 26, bottom: 22 };
const DASHES = ["none", "7 3", "1 4", "9 3 1 3", "4 4"];

// The first of 1, 2, 5, 10, 20... that cuts `span` into at most `parts`.
function niceStep(span, parts) {
  for (let scale = 1; ; scale *= 10) {
    for (const step of [scale, 2 * scale, 5 * scale]) if (span <= step * parts) return step;
  }
}

class Chart {
  constructor(element, frames, seek) {
    Object.assign(this, { element, frames });
    this.measure();
    const pick = (event) => {
      const x = event.clientX - element.getBoundingClientRect().left - CHART.left;
      seek(2 * Math.round(((x / this.span) * this.horizon) / 2));
    };
    element.addEventListener("click", pick);
    element.addEventListener("pointermove", (event) => event.buttons === 1 && this.horizon === frames.length - 1 && pick(event));
  }

  measure() {
    this.width = this.element.clientWidth || 400;
  }

  // A seat knows only its own score, and only so far. Even the scale must not tell it more.
  // `horizon` is the step at the right edge.
  show(step, viewer, horizon, mistakes) {
    const { width } = this;
    const last = (this.horizon = horizon);
    const seats = viewer === null ? [...this.frames[0].scores.keys()] : [viewer];
    const known = viewer === null ? this.frames : this.frames.slice(0, step + 1);
    const scores = known.flatMap((frame) => seats.map((seat) => frame.scores[seat]));
    const [least, most] = [Math.min(...scores), Math.max(...scores)];
    const unit = niceStep(Math.max(most - least, 10), 4);
    const low = Math.floor(least / unit) * unit;
    const high = Math.max(Math.ceil(most / unit) * unit, low + unit);
    const floor = CHART.height - CHART.bottom;
    this.span = width - CHART.left - CHART.right;
    const x = (at) => +(CHART.left + (this.span * at) / last).toFixed(1);
    const y = (score) => +(floor - ((floor - CHART.top) * (score - low)) / (high - low)).toFixed(1);

    const parts = [svg("text", { class: "axis", x: 8, y: 14 }, "Score by turn. A tick is a loss or a build.")];
    for (let score = low; score <= high; score += unit) {
      const label = score.toLocaleString("en", { notation: score < 10000 ? "standard" : "compact" });
      parts.push(svg("path", { class: "rule", d: `M${x(0)} ${y(score)}H${x(last)}` }));
      parts.push(svg("text", { class: "axis", x: x(0) - 9, y: y(score) + 4, "text-anchor": "end" }, label));
    }
    for (let turn = 0; 2 * turn <= last; turn += niceStep(last / 2, 8)) {
      parts.push(svg("text", { class: "axis", x: x(2 * turn), y: floor + 16, "text-anchor": "middle" }, turn));
    }
    const ticks = known.filter((frame) => frame.eventful).map((frame) => `M${x(frame.step)} ${floor}v-5`);
    parts.push(svg("path", { class: "events", d: ticks.join("") }));
    for (const mistake of mistakes.filter((each) => stepOf(each) <= horizon)) {
      parts.push(svg("path", { class: "mistake", d: `M${x(stepOf(mistake))} ${CHART.top}l-5-8h10z` }));
    }
    parts.push(svg("path", { class: "cursor", d: `M${x(step)} ${CHART.top - 4}V${floor}` }));
    for (const seat of seats) {
      const line = (frames, kind) =>
        svg("polyline", {
          class: `${kind} seat${seat}`,
          points: frames.map((frame) => `${x(frame.step)},${y(frame.scores[seat])}`).join(" "),
          "stroke-dasharray": DASHES[seat],
        });
      parts.push(line(known.slice(step), "future"), line(known.slice(0, step + 1), "past"));
    }
    for (const seat of seats) {
      parts.push(use(`emblem${seat}`, { class: `seat${seat}`, x: x(step), y: y(this.frames[step].scores[seat]) }));
    }
    this.element.setAttribute("viewBox", `0 0 ${width} ${CHART.height}`);
    this.element.replaceChildren(...parts);
  }
}

// The words and figures beside the board.

const PAYMENTS = { premium: "Premium", renewal: "Renewal", stations: "Stations", bonus: "Bonus", plan: "Plan" };
const PLACES = ["1st", "2nd", "3rd", "4th", "5th"];

class Panels {
  constructor(game, frames) {
    Object.assign(this, { game, frames, siteName: document.title.replace(/^Replay · /, "") });
    for (const figure of document.querySelectorAll("[data-figure]")) {
      figure.textContent = game.rules.figures[figure.dataset.figure];
    }
  }

  // What does not change from step to step.
  showGame(names) {
    this.names = names;
    const { game } = this;
    const title = game.title || "A game of Wind City";
    byId("title").replaceChildren(game.listing ? html("a", { href: game.listing }, title) : title);
    const who = names.viewer === null ? game.bots.join(" v ") : `Seat ${names.viewer}'s view`;
    document.title = [game.title, who, !game.title && names.viewer === null && game.seed, this.siteName].filter(Boolean).join(" · ");
    const choices = game.bots.map((bot, seat) => [seat, `Seat ${seat}${names.knows(seat) ? `: ${bot}` : ""}`]);
    byId("seen-by").replaceChildren(
      ...[["", "the referee"], ...choices].map(([value, label]) => html("option", { value }, label)),
    );
    byId("seen-by").value = names.viewer ?? "";
    const seed = game.seed && names.viewer === null ? [" Seed: ", html("code", {}, game.seed)] : [];
    byId("about").replaceChildren("Ruleset: ", html("bdi", {}, game.rules.name), ".", ...seed);
  }

  show(step) {
    this.frame = this.frames[step];
    this.over = step === this.frames.length - 1;
    byId("ending").hidden = !this.over;
    byId("ending").replaceChildren(...(this.over ? this.ending() : []));
    byId("moment").replaceChildren(...this.moment());
    byId("sentence").replaceChildren(...this.sentence());
    byId("card").replaceChildren(...this.card());
    byId("payments").replaceChildren(...this.payments());
    byId("seats").replaceChildren(...this.seats());
  }

  ending() {
    const [winner, ...others] = this.game.ending.map((sentence) => this.names.tell(sentence));
    const score = "A score is a seat's money plus the value of its houses.";
    return [html("p", { class: "winner" }, ...winner), ...[...others, [score]].map((words) => html("p", { class: "nil" }, ...words))];
  }

  moment() {
    const { turn, number, revealed } = this.frame;
    if (!turn) return ["Set-up"];
    const details = [this.names.viewer === null && `of ${this.game.turns.length}`, !revealed && "before the reveal"];
    return [`Turn ${number} `, html("small", {}, details.filter(Boolean).join(", "))];
  }

  sentence() {
    const { turn, number, revealed, step, text } = this.frame;
    const tell = (words) => this.names.tell(words);
    const faults = this.game.faults.filter(([when, seat]) => when === number && this.names.knows(seat));
    const parts = faults.map(([, , words]) => html("span", { class: "fault" }, ...tell(`${words} `)));
    if (!turn) return [...parts, "The stone lies at sea and all the houses stand. ", ...tell("{0} begins.")];
    if (!revealed) return [...parts, ...tell(`{${turn.mover}} draws a card and makes a plan. ${text}`)];
    parts.push(html("span", { class: "earlier" }, ...tell(`${this.frames[step - 1].text} `)), ...tell(text));
    if (this.over) parts.push(html("b", {}, ` The game is over: ${this.game.end}.`));
    return parts;
  }

  card() {
    const { turn, revealed } = this.frame;
    if (!turn) return [];
    if (!revealed && !this.names.knows(turn.mover)) {
      return [html("h3", {}, "Card and plan"), html("p", { class: "face-down" }, "Still secret")];
    }
    const rows = turn.actions.map(({ does, steps, price }, index) => {
      const picture = steps
        ? use("arrow", { transform: `rotate(${ANGLES[does]})` })
        : use("house", { transform: "scale(.55)" });
      const planned = turn.plan.includes(index + 1);
      return html(
        "li",
        { class: planned ? "planned" : "" },
        svg("svg", { viewBox: "-10 -10 20 20", "aria-hidden": true }, picture),
        html("span", {}, steps ? `${does} ${steps}` : does),
        html("em", {}, planned ? this.fate(index + 1) : ""),
        html("span", { title: "Price" }, price),
      );
    });
    return [html("h3", {}, `Card ${turn.card}`, html("span", {}, "Price")), html("ol", {}, ...rows)];
  }

  // The order is chosen only after the insurance, so before the reveal not even the mover knows it.
  fate(number) {
    const { turn, revealed } = this.frame;
    const leg = turn.order.indexOf(number);
    if (!revealed || leg < 0) return "planned";
    return turn.legs[leg] ? PLACES[leg] : "dropped";
  }

  payments() {
    const { turn, revealed, step, payments, bank } = this.frame;
    if (!turn) return [];
    const all = revealed ? [...this.frames[step - 1].payments, ...payments] : payments;
    const rows = all.map(([what, from, to, amount]) => {
      const parties = html("span", { class: "parties" }, this.names.element(from), " → ", this.names.element(to));
      return html("li", { title: PAYMENTS[what] }, html("em", {}, PAYMENTS[what]), parties, html("b", {}, amount));
    });
    const heading = html("h3", {}, "Payments", html("span", { id: "bank" }, `Houses in the bank: ${bank}`));
    return [heading, rows.length ? html("ul", {}, ...rows) : html("p", { class: "nil" }, "None so far")];
  }

  seats() {
    const { game, frame, names } = this;
    const squares = [...squaresAt(game, this.frames, frame.step).values()];
    return game.bots.map((_, seat) => {
      const houses = squares.filter((square) => square & HOUSE && (square & OWNER) === seat).length;
      const secret = (values) => (names.knows(seat) ? values[seat] : html("abbr", { title: "Secret" }, "?"));
      const who = html("th", { scope: "row", class: "name" }, html("span", { class: "nil" }, seat), " ");
      who.append(names.element(seat, true), ...this.tags(seat));
      const autopilot = names.knows(seat) && this.forfeitTurn(seat) <= frame.number;
      const score = html("b", autopilot ? { class: "autopilot", title: "The autopilot's score" } : {}, secret(frame.scores));
      const moving = frame.turn?.mover === seat && !this.over;
      const cells = [secret(frame.money), houses, score].map((cell) => html("td", {}, cell));
      return html("tr", moving ? { "aria-current": true } : {}, who, ...cells);
    });
  }

  forfeitTurn(seat) {
    return this.game.faults.find(([, who]) => who === seat)?.[0] ?? Infinity;
  }

  tags(seat) {
    const { game, frame } = this;
    const { viewer } = this.names;
    const when = this.forfeitTurn(seat);
    const tags = [];
    const nobodyWins = game.faults.length === game.bots.length;
    if (this.over && !nobodyWins) {
      tags.push(html("span", { class: `tag place${game.places[seat]}` }, PLACES[game.places[seat] - 1]));
    }
    if (game.ruined[seat] && frame.step >= 2 * game.ruined[seat]) {
      tags.push(html("span", { class: "tag bad" }, "bankrupt"));
    }
    if (viewer === null ? when < Infinity : viewer === seat && when <= frame.number) {
      const label = when ? `forfeit in turn ${when}` : "forfeit in set-up";
      tags.push(html("a", { class: "tag bad", href: addressOf(2 * when, viewer) }, label));
    }
    return tags;
  }
}

// What is private to a seat: its notes, what it printed, and the mistakes that a review found.

// The step at which a decision is shown. The order and the duplex are chosen once the card is revealed.
const stepOf = ({ turn, decision }) => Math.max(0, 2 * turn - (["order", "build"].includes(decision) ? 0 : 1));

class Remarks {
  constructor(game) {
    this.game = game;
    const notes = Object.entries(game.private).flatMap(([seat, output]) =>
      output.notes.map((note) => ({ ...note, seat: Number(seat), kind: "noted" })),
    );
    this.mistakes = game.mistakes.map((mistake) => ({ ...mistake, kind: "mistake" }));
    this.all = [...notes, ...this.mistakes];
  }

  // Those of the frame's turn, so far.
  at(frame, names) {
    return this.all.filter((each) => each.turn === frame.number && stepOf(each) <= frame.step && names.knows(each.seat));
  }

  // A review is hindsight, and is there to be jumped through, so a seat's view has all of that seat's.
  knownMistakes(names) {
    return this.mistakes.filter((each) => names.knows(each.seat));
  }

  show(frame, names, over) {
    const lines = this.at(frame, names).map(({ seat, kind, decision, text, cells }) => {
      const label = kind === "noted" ? [names.element(seat), ` notes, at ${decision}: `] : ["Review of ", names.element(seat), ": "];
      const marked = cells.length ? ` Marked: ${cells.map(([column, row]) => `[${column}, ${row}]`).join(" ")}` : "";
      return html("p", { class: `remark ${kind} seat${seat}` }, ...label, html("bdi", {}, text), html("small", {}, marked));
    });
    byId("remarks").replaceChildren(...lines);
    this.showReview(names);
    this.showOutput(names, over);
  }

  showReview(names) {
    const items = this.knownMistakes(names).map((mistake) => {
      const link = html("a", { href: addressOf(stepOf(mistake), names.viewer) }, mistake.turn ? `Turn ${mistake.turn}` : "Set-up");
      return html("li", {}, link, " ", names.element(mistake.seat), `: ${mistake.text}`);
    });
    byId("review").hidden = !items.length;
    byId("review").replaceChildren(html("h2", {}, "The costliest decisions"), html("ol", {}, ...items));
  }

  // Printed text does not say in which turn it was printed, so a seat's view holds it back until the end.
  showOutput(names, over) {
    const state = `${names.viewer} ${names.viewer === null || over}`;
    if (state === this.outputState) return;
    this.outputState = state;
    const fold = (text, ...title) =>
      text ? [html("details", { class: "card fold" }, html("summary", {}, ...title), html("pre", { tabindex: 0 }, text))] : [];
    const parts = Object.entries(this.game.private).flatMap(([key, { printed, fault }]) => {
      const seat = Number(key);
      if (!names.knows(seat)) return [];
      if (names.viewer !== null && !over) return [html("p", { class: "note" }, "Anything that this seat printed is shown at the end of the game.")];
      return [...fold(printed, "What ", names.element(seat), " printed"), ...fold(fault, "Why ", names.element(seat), " forfeited")];
    });
    byId("output").replaceChildren(...parts);
  }
}

// The controls: buttons, slider, keys, and the address that names the step being shown.

const PAUSES = { quiet: 500, offer: 1300, storm: 1500 };
const HORIZON_STEPS = 40;
const ICONS = { play: "M6 3v14l11-7z", pause: "M5 4h4v12H5zM11 4h4v12h-4z" };

const address = () => new URLSearchParams(location.hash.slice(1));
const gameId = address().get("game");

function addressOf(step, viewer) {
  const parts = new URLSearchParams(gameId ? { game: gameId } : {});
  parts.set("turn", Math.ceil(step / 2));
  if (step % 2) parts.set("at", "offer");
  if (viewer !== null) parts.set("seat", viewer);
  return `#${parts}`;
}

class Viewer {
  constructor(game) {
    byId("viewer").hidden = false;
    this.game = game;
    this.frames = readFrames(game);
    this.last = this.frames.length - 1;
    this.board = new Board(byId("board"), game, this.frames);
    this.chart = new Chart(byId("chart"), this.frames, (step) => this.seek(step));
    this.panels = new Panels(game, this.frames);
    this.remarks = new Remarks(game);
    this.playing = false;
    this.listen();
    this.followAddress();
  }

  listen() {
    const on = (id, type, act) => byId(id).addEventListener(type, act);
    on("first", "click", () => this.seek(0));
    on("back", "click", () => this.seek(this.step - 1));
    on("play", "click", () => this.toggle());
    on("forward", "click", () => this.seek(this.step + 1, true));
    on("last", "click", () => this.seek(this.last));
    on("next-event", "click", () => this.seekEvent(1));
    on("slider", "input", (event) => this.seek(Number(event.target.value)));
    on("slider", "pointerdown", () => (this.dragging = true));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => this.endDrag());
    on("seen-by", "change", (event) => this.sit(event.target.value ? Number(event.target.value) : null));
    on("open-help", "click", () => (this.setPlaying(false), byId("help").showModal()));
    on("close-help", "click", () => byId("help").close());
    on("viewer", "click", (event) => this.followLink(event));
    on("link", "click", (event) => this.copyLink(event));
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => (address().has("turn") ? this.followAddress() : this.showPanels()));
    new ResizeObserver(() => {
      this.chart.measure();
      this.showChart();
    }).observe(byId("chart").parentElement);
  }

  // A list that has the focus keeps only Up, Down and Enter, so the other keys work after a seat is chosen.
  press(event) {
    const { key, target, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("pre") || byId("help").open) return;
    if (key === " " && target.matches("button, summary")) return;
    const turn = this.step / 2;
    if (key === " ") this.toggle();
    else if (key === "ArrowRight") this.seek(shiftKey ? 2 * Math.floor(turn) + 2 : this.step + 1, !event.repeat);
    else if (key === "ArrowLeft") this.seek(shiftKey ? 2 * Math.ceil(turn) - 2 : this.step - 1);
    else if (key === "Home") this.seek(0);
    else if (key === "End") this.seek(this.last);
    else if (key.toLowerCase() === "n") this.seekEvent(1);
    else if (key.toLowerCase() === "p") this.seekEvent(-1);
    else if (key.toLowerCase() === "a") this.sit(null);
    else if (this.seatNamed(key) !== null) this.sit(this.seatNamed(key));
    else return;
    event.preventDefault();
  }

  seatNamed(text) {
    return /^\d$/.test(text) && Number(text) < this.game.bots.length ? Number(text) : null;
  }

  followAddress() {
    const parts = address();
    this.setViewer(parts.has("turn") || parts.has("seat") ? this.seatNamed(parts.get("seat")) : this.game.seat);
    this.seek(2 * (parseInt(parts.get("turn"), 10) || 0) - (parts.get("at") === "offer"));
  }

  // A link within the game adds nothing to the history, so Back leaves the replay. Any other link first
  // brings the address up to date, so Back returns to this turn.
  followLink(event) {
    const target = event.target.closest("a")?.getAttribute("href");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!target.startsWith("#")) return history.replaceState(null, "", addressOf(this.step, this.viewer));
    event.preventDefault();
    history.replaceState(null, "", target);
    if (event.target.id !== "link") this.followAddress();
  }

  setViewer(viewer) {
    this.viewer = viewer;
    this.names = new Names(this.game, viewer);
    this.panels.showGame(this.names);
  }

  sit(viewer) {
    this.setViewer(viewer);
    this.showPanels();
  }

  // Where the slider and the chart end. A seat does not know how long the game will be, so for it they grow.
  horizon() {
    return this.viewer === null ? this.last : HORIZON_STEPS * (Math.floor(this.step / HORIZON_STEPS) + 1);
  }

  endDrag() {
    if (!this.dragging) return;
    this.dragging = false;
    this.showPanels();
  }

  // To the next or the previous turn on which something was lost or built, or else to that end of the game.
  seekEvent(direction) {
    let step = this.step + direction;
    while (step > 0 && step < this.last && !this.frames[step].eventful) step += direction;
    this.seek(step, direction > 0);
  }

  showChart() {
    this.chart.show(this.step, this.viewer, this.horizon(), this.remarks.knownMistakes(this.names));
  }

  seek(step, animated = false) {
    this.setPlaying(false);
    this.go(step, animated);
  }

  // Returns how many milliseconds the stone needs.
  go(wanted, animated) {
    const before = this.step;
    this.step = Math.max(0, Math.min(this.last, wanted));
    this.showPanels();
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (animated && !still && this.step !== before && this.frames[this.step].revealed) {
      return this.board.animate(this.step, this.speed());
    }
    this.board.show(this.step);
    return 0;
  }

  showPanels() {
    const { step, viewer } = this;
    this.panels.show(step);
    this.remarks.show(this.frames[step], this.names, step === this.last);
    this.board.mark(this.remarks.at(this.frames[step], this.names));
    this.showChart();
    const moment = byId("moment").textContent;
    const { width } = this.game.rules;
    const { stone } = this.frames[step];
    const cell = `[${stone % width}, ${Math.floor(stone / width)}]`;
    byId("board").setAttribute("aria-label", `The board. ${moment}. The stone is at ${cell}.`);
    if (!this.dragging) byId("slider").max = this.horizon();
    byId("slider").value = step;
    byId("slider").setAttribute("aria-valuetext", moment);
    byId("link").href = addressOf(step, viewer);
    byId("link").textContent = "Link to this turn";
    // Browsers limit how often a page may change its address.
    clearTimeout(this.addressTimer);
    const shown = location.hash;
    this.addressTimer = setTimeout(() => {
      if (location.hash === shown) history.replaceState(null, "", addressOf(step, viewer));
    }, 200);
  }

  copyLink(event) {
    const link = event.currentTarget;
    const copied = () => (link.textContent = "Link copied");
    // Where the clipboard is refused, the click still puts the link in the address bar.
    navigator.clipboard?.writeText(link.href).then(copied, () => {});
  }

  speed() {
    return Number(byId("speed").value);
  }

  toggle() {
    this.setPlaying(!this.playing);
    if (!this.playing) return;
    if (this.step === this.last) this.go(0, false);
    this.advance();
  }

  advance() {
    const moving = this.go(this.step + 1, true);
    if (this.step === this.last) return this.setPlaying(false);
    const { revealed, changes } = this.frames[this.step];
    const pause = revealed ? PAUSES.storm : changes.length ? PAUSES.offer : PAUSES.quiet;
    this.timer = setTimeout(() => this.advance(), moving + pause / this.speed());
  }

  setPlaying(playing) {
    clearTimeout(this.timer);
    this.playing = playing;
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    byId("play").querySelector("path").setAttribute("d", playing ? ICONS.pause : ICONS.play);
    byId("sentence").setAttribute("aria-live", playing ? "off" : "polite");
  }
}

// Finds the game: in the page itself, or in a script of its own, since a page opened from a file cannot fetch.

const missing = () => (byId("missing").hidden = false);

if (byId("game")) {
  new Viewer(JSON.parse(byId("game").textContent));
} else {
  addEventListener("hashchange", () => {
    if (address().has("game") && address().get("game") !== gameId) location.reload();
  });
  if (/^[\w-]+$/.test(gameId ?? "")) {
    window.windcityGame = (game) => new Viewer(game);
    const script = html("script", { src: `replays/${gameId}.js`, charset: "utf-8" });
    script.addEventListener("error", missing);
    document.body.append(script);
  } else {
    missing();
  }
}
}
