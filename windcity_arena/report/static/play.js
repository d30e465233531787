// A person's game. The server sends all that the seat knows after each answer, so a reload loses nothing.

const POLL = 150;
const RETRY = 2000;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

class Table {
  constructor() {
    this.told = null; // how many whole turns have been shown
    this.planned = [];
    byId("open-help").onclick = () => byId("help").showModal();
    byId("close-help").onclick = () => byId("help").close();
    byId("place-rest").onclick = () => ((this.placesRest = true), this.send(this.game.question.suggested));
    this.follow();
  }

  send(chosen) {
    if (!this.asking) return;
    const { kind, options } = this.game.question;
    if (kind === "plan") this.planned = options[chosen[0]].actions;
    this.asking.close();
    this.asking = null;
    byId("prompt").textContent = "Waiting for the others…";
    this.follow([this.game.number, chosen]);
  }

  async follow(answer) {
    let game = await this.fetch(answer);
    while (game && !game.ending && (!game.question || (this.placesRest && game.question.kind === "place"))) {
      if (!game.question) await pause(POLL);
      game = await this.fetch(game.question && [game.number, game.question.suggested]);
    }
    if (game) await this.show(game);
  }

  // An answer carries its question's number, so sending it again does no harm. Null if the game is gone.
  async fetch(answer) {
    const token = document.querySelector("meta[name=csrf-token]")?.content ?? "";
    const headers = { Accept: "application/json", "X-CSRFToken": token };
    const request = answer ? { method: "POST", headers, body: JSON.stringify(answer) } : { headers };
    for (;;) {
      const response = await fetch(byId("your-game").dataset.state, request).catch(() => null);
      const body = await response?.json().catch(() => null);
      byId("trouble").hidden = Boolean(response?.ok && body);
      if (response?.ok && body) return body;
      byId("trouble").textContent = body?.error ?? "The server does not answer. Trying again…";
      if (body?.error && response.status < 429) return null;
      await pause(RETRY);
    }
  }

  async show(game) {
    const frames = readFrames(game);
    const now = { ...readHalfTurn(game.now), stone: game.stoneNow, turn: game.turn > 0, revealed: false };
    const names = new Names({ ...game, pages: [] }, null);
    const board = new Board(byId("board"), game, [...frames, now]);
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (let turn = (this.told ?? game.turns.length) + 1; turn <= game.turns.length && !still; turn++) {
      byId("prompt").textContent = `Turn ${turn}`;
      byId("effect").replaceChildren(...names.tell(frames[2 * turn].text));
      await pause(board.animate(2 * turn, 1) + 700);
    }
    Object.assign(this, { game, told: game.turns.length });
    board.show(game.ending ? frames.length - 1 : frames.length);
    board.stone.toggleAttribute("hidden", !game.hasStone);
    this.showSeats(names, now, squaresAt(game, board.frames, frames.length));
    this.showStory(names, frames, now);
    byId("question").hidden = Boolean(game.ending);
    byId("ending").hidden = !game.ending;
    if (game.ending) {
      const [winner, ...others] = game.ending.map((sentence) => names.tell(sentence));
      byId("result").replaceChildren(html("p", { class: "winner" }, ...winner), ...others.map((words) => html("p", {}, ...words)));
      byId("ending").focus();
    } else {
      this.asking = new Asking(game, board, names, this.planned, (chosen) => this.send(chosen));
      this.asking.focus();
    }
  }

  showSeats(names, { money, scores }, squares) {
    const rows = this.game.bots.map((_, seat) => {
      const houses = [...squares.values()].filter((square) => square & HOUSE && (square & OWNER) === seat).length;
      const isYours = seat === this.game.seat;
      const who = html("th", { scope: "row", class: "name" }, names.element(seat), isYours ? html("span", { class: "tag" }, "you") : "");
      const cells = [money[seat], houses, html("b", {}, scores[seat])].map((cell) => html("td", {}, cell));
      return html("tr", isYours ? { "aria-current": true } : {}, who, ...cells);
    });
    byId("seats").replaceChildren(...rows);
  }

  showStory(names, frames, now) {
    const texts = this.game.turns.map((_, index) => `${frames[2 * index + 1].text} ${frames[2 * index + 2].text}`);
    if (now.text) texts.push(now.text);
    const items = texts.map((text, index) => html("li", {}, html("b", {}, `Turn ${index + 1}. `), ...names.tell(text)));
    byId("story").replaceChildren(...items.reverse());
    byId("story").hidden = !items.length;
  }
}

new Table();
