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

// Reads the script that report/storyboard.py writes. No rule is applied here: changes are only added up.
// Step 0 is the set-up. Turn t has step 2t - 1, just before its card is revealed, and step 2t, its end.

const OWNER = 7;
const HOUSE = 8;
const DUPLEX = 16;
const INSURED = 32;
const STATION = 64;

function readBeat([text, changes, payments, money, scores, bank]) {
  return { text, changes, payments, money, scores, bank };
}

function readFrames(game) {
  let stone = game.stone;
  const frames = [{ ...readBeat(game.setup), step: 0, number: 0, stone, turn: null, revealed: false }];
  game.turns.forEach(([mover, card, plan, order, path, legs, offer, storm], index) => {
    const actions = game.rules.cards[card].map(([does, steps, price]) => ({ does, steps, price }));
    const turn = { mover, card, actions, plan, order, path, legs, from: stone };
    const number = index + 1;
    frames.push({ ...readBeat(offer), step: 2 * number - 1, number, stone, turn, revealed: false });
    stone = path.at(-1) ?? stone;
    frames.push({ ...readBeat(storm), step: 2 * number, number, stone, turn, revealed: true });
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
    [this.reach, this.trail, this.pieces] = [svg("g"), svg("g"), svg("g")];
    this.stone = svg("g", { class: "stone" }, use("stone"));
    const layers = [...this.ground(width), this.reach, this.trail, this.pieces, this.stone];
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
    if (frame.revealed && frame.turn.path.length) {
      const [cx, cy] = this.middle(frame.turn.from);
      this.trail.append(svg("circle", { class: "origin", cx, cy, r: 6 }));
      for (const hop of hopsOf(frame.turn)) this.trail.append(...this.track(hop));
    }
    this.put(this.middle(frame.stone), 0);
  }

  // A hop is drawn as two halves, which lie at opposite edges when the stone wraps around.
  track({ from, to, does, slide, ends }) {
    const [east, south] = HEADINGS[does].map((unit) => (unit * CELL) / 2);
    const [x, y] = this.middle(to);
    const d = `M${this.middle(from)}l${east} ${south}M${x - east} ${y - south}L${x} ${y}`;
    const line = svg("path", { class: slide ? "trail slide" : "trail", d });
    const transform = `translate(${x - east} ${y - south}) rotate(${ANGLES[does]})`;
    return ends ? [line, svg("path", { class: "tip", d: "M0-8 7 4H-7z", transform })] : [line];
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
        this.trail.append(...this.track(hops[passed]));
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
      seek(2 * Math.round(((x / this.span) * (frames.length - 1)) / 2));
    };
    element.addEventListener("click", pick);
    element.addEventListener("pointermove", (event) => event.buttons === 1 && pick(event));
  }

  measure() {
    this.width = this.element.clientWidth || 400;
  }

  // A seat knows only its own score, and only so far. Even the scale must not tell it more.
  show(step, viewer) {
    const { width } = this;
    const last = this.frames.length - 1;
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

    const parts = [svg("text", { class: "axis", x: 8, y: 14 }, "Score by turn")];
    for (let score = low; score <= high; score += unit) {
      const label = score.toLocaleString("en", { notation: score < 10000 ? "standard" : "compact" });
      parts.push(svg("path", { class: "rule", d: `M${x(0)} ${y(score)}H${x(last)}` }));
      parts.push(svg("text", { class: "axis", x: x(0) - 9, y: y(score) + 4, "text-anchor": "end" }, label));
    }
    for (let turn = 0; 2 * turn <= last; turn += niceStep(last / 2, 8)) {
      parts.push(svg("text", { class: "axis", x: x(2 * turn), y: floor + 16, "text-anchor": "middle" }, turn));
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

// The words and figures beside the board. `viewer` is the seat whose knowledge is shown, or null for all of it.

const BANK = -1;
const PAYMENTS = { premium: "Premium", renewal: "Renewal", stations: "Stations", bonus: "Bonus", plan: "Plan" };
const PLACES = ["1st", "2nd", "3rd", "4th", "5th"];

class Panels {
  constructor(game, frames) {
    Object.assign(this, { game, frames });
  }

  show(step, viewer) {
    this.viewer = viewer;
    this.frame = this.frames[step];
    this.over = step === this.frames.length - 1;
    byId("moment").replaceChildren(...this.moment());
    byId("sentence").replaceChildren(...this.sentence());
    byId("card").replaceChildren(...this.card());
    byId("payments").replaceChildren(...this.payments());
    byId("seats").replaceChildren(...this.seats());
  }

  // What does not change from step to step.
  showGame(viewer) {
    this.viewer = viewer;
    const { game } = this;
    const title = game.title ?? (game.id || "A game of Wind City");
    byId("title").replaceChildren(game.listing ? html("a", { href: game.listing }, title) : title);
    const choices = game.bots.map((bot, seat) => [seat, `Seat ${seat}${this.knows(seat) ? `: ${bot}` : ""}`]);
    byId("seen-by").replaceChildren(
      ...[["", "the referee"], ...choices].map(([value, label]) => html("option", { value }, label)),
    );
    byId("seen-by").value = viewer ?? "";
    const seed = game.seed && viewer === null ? [" Seed: ", html("code", {}, game.seed)] : [];
    byId("about").replaceChildren("Ruleset: ", html("bdi", {}, game.rules.name), ".", ...seed);
    const outputs = (game.output ?? []).flatMap((text, seat) => {
      if (!text || !this.knows(seat)) return [];
      const summary = html("summary", {}, "What ", this.name(seat), " printed");
      return [html("details", { class: "card fold" }, summary, html("pre", { tabindex: 0 }, text))];
    });
    byId("output").replaceChildren(...outputs);
  }

  knows(seat) {
    return this.viewer === null || this.viewer === seat;
  }

  name(seat, linked = false) {
    if (seat === BANK) return html("span", { class: "who" }, "bank");
    const emblem = svg("svg", { viewBox: "-7 -7 14 14", "aria-hidden": true }, use(`emblem${seat}`));
    const page = linked && this.knows(seat) && this.game.pages?.[seat];
    const text = this.knows(seat) ? this.game.bots[seat] : `Seat ${seat}`;
    const label = page ? html("a", { class: "bot", href: page }, text) : html("span", { class: "bot" }, text);
    return html("span", { class: `who seat${seat}` }, emblem, label);
  }

  tell(text) {
    return text.split(/\{(\d)\}/).map((part, index) => (index % 2 ? this.name(Number(part)) : part));
  }

  moment() {
    const { turn, number, revealed } = this.frame;
    if (!turn) return ["Set-up"];
    const details = [this.viewer === null && `of ${this.game.turns.length}`, !revealed && "before the reveal"];
    return [`Turn ${number} `, html("small", {}, details.filter(Boolean).join(", "))];
  }

  sentence() {
    const { turn, number, revealed, step, text } = this.frame;
    const faults = this.game.faults.filter(([when, seat]) => when === number && this.knows(seat));
    const parts = faults.map(([, , words]) => html("span", { class: "fault" }, ...this.tell(`${words} `)));
    if (!turn) return [...parts, "The stone lies at sea and all the houses stand. ", ...this.tell("{0} begins.")];
    if (!revealed) return [...parts, ...this.tell(`{${turn.mover}} draws a card and makes a plan. ${text}`)];
    parts.push(html("span", { class: "earlier" }, ...this.tell(`${this.frames[step - 1].text} `)), ...this.tell(text));
    if (this.over) parts.push(html("b", {}, ` The game is over: ${this.game.end}.`));
    return parts;
  }

  card() {
    const { turn, revealed } = this.frame;
    if (!turn) return [];
    if (!revealed && !this.knows(turn.mover)) {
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
      const parties = html("span", { class: "parties" }, this.name(from), " → ", this.name(to));
      return html("li", { title: PAYMENTS[what] }, html("em", {}, PAYMENTS[what]), parties, html("b", {}, amount));
    });
    const heading = html("h3", {}, "Payments", html("span", { id: "bank" }, `Houses in the bank: ${bank}`));
    return [heading, rows.length ? html("ul", {}, ...rows) : html("p", { class: "nil" }, "None so far")];
  }

  seats() {
    const { game, frame } = this;
    const squares = [...squaresAt(game, this.frames, frame.step).values()];
    return game.bots.map((_, seat) => {
      const houses = squares.filter((square) => square & HOUSE && (square & OWNER) === seat).length;
      const secret = (values) => (this.knows(seat) ? values[seat] : html("abbr", { title: "Secret" }, "?"));
      const who = html("th", { scope: "row", class: "name" }, html("span", { class: "nil" }, seat), " ");
      who.append(this.name(seat, true), ...this.tags(seat));
      const cells = [secret(frame.money), houses, html("b", {}, secret(frame.scores))];
      const moving = frame.turn?.mover === seat && !this.over;
      return html("tr", moving ? { "aria-current": true } : {}, who, ...cells.map((cell) => html("td", {}, cell)));
    });
  }

  tags(seat) {
    const { game, frame, viewer } = this;
    const tags = [];
    if (this.over && viewer === null) {
      tags.push(html("span", { class: `tag place${game.places[seat]}` }, PLACES[game.places[seat] - 1]));
    }
    if (game.ruined[seat] && frame.step >= 2 * game.ruined[seat]) {
      tags.push(html("span", { class: "tag bad" }, "bankrupt"));
    }
    const [when] = game.faults.find(([, who]) => who === seat) ?? [];
    if (when !== undefined && (viewer === null || (viewer === seat && when <= frame.number))) {
      const label = when ? `forfeit in turn ${when}` : "forfeit in set-up";
      tags.push(html("a", { class: "tag bad", href: addressOf(2 * when, viewer) }, label));
    }
    return tags;
  }
}

// The controls: buttons, slider, keys, and the address that names the step being shown.

const PAUSES = { quiet: 500, offer: 1300, storm: 1500 };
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
    this.playing = false;
    byId("slider").max = this.last;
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
    on("slider", "input", (event) => this.seek(Number(event.target.value)));
    on("seen-by", "change", (event) => this.sit(event.target.value ? Number(event.target.value) : null));
    on("link", "click", (event) => this.copyLink(event));
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => (address().has("turn") ? this.followAddress() : this.showPanels()));
    new ResizeObserver(() => {
      this.chart.measure();
      this.chart.show(this.step, this.viewer);
    }).observe(byId("chart").parentElement);
  }

  press(event) {
    const { key, target, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select, pre")) return;
    if (key === " " && target.matches("button, summary")) return;
    const turn = this.step / 2;
    if (key === " ") this.toggle();
    else if (key === "ArrowRight") this.seek(shiftKey ? 2 * Math.floor(turn) + 2 : this.step + 1, !event.repeat);
    else if (key === "ArrowLeft") this.seek(shiftKey ? 2 * Math.ceil(turn) - 2 : this.step - 1);
    else if (key === "Home") this.seek(0);
    else if (key === "End") this.seek(this.last);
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
    this.viewer = this.seatNamed(parts.get("seat"));
    this.panels.showGame(this.viewer);
    this.seek(2 * (parseInt(parts.get("turn"), 10) || 0) - (parts.get("at") === "offer"));
  }

  sit(viewer) {
    this.viewer = viewer;
    this.panels.showGame(viewer);
    this.showPanels();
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
    this.panels.show(step, viewer);
    this.chart.show(step, viewer);
    const moment = byId("moment").textContent;
    const { width } = this.game.rules;
    const { stone } = this.frames[step];
    const cell = `[${stone % width}, ${Math.floor(stone / width)}]`;
    byId("board").setAttribute("aria-label", `The board. ${moment}. The stone is at ${cell}.`);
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
  if (/^r\d+-t\d+-d\d+-g\d$/.test(gameId)) {
    window.windcityGame = (game) => new Viewer(game);
    const script = html("script", { src: `replays/${gameId}.js`, charset: "utf-8" });
    script.addEventListener("error", missing);
    document.body.append(script);
  } else {
    missing();
  }
}
}
