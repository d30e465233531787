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
  // An `embedded` viewer is one part of another page. It leaves that page's address, title and keys alone.
  constructor(game, { embedded = false } = {}) {
    this.embedded = embedded;
    this.closing = new AbortController();
    byId("viewer").hidden = false;
    this.game = game;
    this.frames = readFrames(game);
    this.last = this.frames.length - 1;
    this.board = new Board(byId("board"), game, this.frames);
    this.chart = new Chart(byId("chart"), this.frames, (step) => this.seek(step));
    this.panels = new Panels(game, this.frames, embedded);
    this.remarks = new Remarks(game);
    this.playing = false;
    this.listen();
    this.followAddress();
  }

  listen() {
    const on = (id, type, act) => byId(id).addEventListener(type, act);
    const { signal } = this.closing;
    on("first", "click", () => this.seek(0));
    on("back", "click", () => this.seek(this.step - 1));
    on("play", "click", () => this.toggle());
    on("forward", "click", () => this.seek(this.step + 1, true));
    on("last", "click", () => this.seek(this.last));
    on("next-event", "click", () => this.seekEvent(1));
    on("slider", "input", (event) => this.seek(Number(event.target.value)));
    on("slider", "pointerdown", () => (this.dragging = true));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => this.endDrag(), { signal });
    on("seen-by", "change", (event) => this.sit(event.target.value ? Number(event.target.value) : null));
    on("open-help", "click", () => (this.setPlaying(false), byId("help").showModal()));
    on("close-help", "click", () => byId("help").close());
    on("viewer", "click", (event) => this.followLink(event));
    on("link", "click", (event) => this.copyLink(event));
    (this.embedded ? byId("viewer") : window).addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => (address().has("turn") ? this.followAddress() : this.showPanels()), { signal });
    this.resizing = new ResizeObserver(() => {
      this.chart.measure();
      this.showChart();
    });
    this.resizing.observe(byId("chart").parentElement);
  }

  // For a page that goes on to show another game, in a fresh copy of the viewer's elements.
  close() {
    clearTimeout(this.timer);
    this.closing.abort();
    this.resizing.disconnect();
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
    if (!target || this.embedded || event.ctrlKey || event.metaKey || event.shiftKey) return;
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
      if (location.hash === shown && !this.embedded) history.replaceState(null, "", addressOf(step, viewer));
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
