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
