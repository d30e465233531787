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
    this.step = step;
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

  // Draws, over the step that is shown, a path that the stone may take and the houses that it would destroy.
  foresee(path, lost) {
    this.show(this.step);
    const { width } = this.rules;
    path.forEach((to, index) => {
      const from = path[index - 1] ?? this.frames[this.step].stone;
      const sideways = (from + 1) % width === to % width ? "east" : "west";
      const does = to - from === width ? "north" : from - to === width ? "south" : sideways;
      this.track({ from, to, does, ends: index === path.length - 1 });
    });
    for (const cell of lost) this.set(cell, this.drawn.get(cell).square, true);
    if (path.length) this.slides.append(use("stone", { class: "foreseen", transform: `translate(${this.middle(path.at(-1))})` }));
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
