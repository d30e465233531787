// The words and figures beside the board.

const PAYMENTS = { premium: "Premium", renewal: "Renewal", stations: "Stations", bonus: "Bonus", plan: "Plan" };
const PLACES = ["1st", "2nd", "3rd", "4th", "5th"];

class Panels {
  constructor(game, frames, keepsTitle) {
    Object.assign(this, { game, frames, keepsTitle, siteName: document.title.replace(/^Replay · /, "") });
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
    if (!this.keepsTitle) document.title = [game.title, who, !game.title && names.viewer === null && game.seed, this.siteName].filter(Boolean).join(" · ");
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
    const sentences = this.game.seatEndings[this.names.viewer] ?? this.game.ending;
    const [winner, ...others] = sentences.map((sentence) => this.names.tell(sentence));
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
    if (!turn) return this.tell(`${text} The stone lies at sea and all the houses stand. {0} begins.`.trim());
    if (!revealed) {
      const forfeit = this.forfeit(turn.mover);
      const plans = forfeit?.turn === number && forfeit.decision === "plan" ? "" : " and makes a plan";
      return this.tell(`{${turn.mover}} draws a card${plans}. ${text}`);
    }
    const parts = [html("span", { class: "earlier" }, ...this.tell(`${this.frames[step - 1].text} `)), ...this.tell(text)];
    if (this.over) parts.push(html("b", {}, ` The game is over: ${this.game.end}.`));
    return parts;
  }

  // As `Names.tell`, and {!2} stands for the forfeit of seat 2.
  tell(text) {
    return text.split(/\{!(\d)\} ?/).flatMap((part, index) => {
      if (index % 2 === 0) return this.names.tell(part);
      const forfeit = this.forfeit(Number(part));
      return forfeit ? [html("span", { class: "fault" }, ...this.names.tell(`${forfeit.words} `))] : [];
    });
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
      const autopilot = this.forfeit(seat)?.step <= frame.step;
      const score = html("b", autopilot ? { class: "autopilot", title: "The autopilot's score" } : {}, secret(frame.scores));
      const moving = frame.turn?.mover === seat && !this.over;
      const cells = [secret(frame.money), houses, score].map((cell) => html("td", {}, cell));
      return html("tr", moving ? { "aria-current": true } : {}, who, ...cells);
    });
  }

  // Null if the seat did not forfeit, or if that is a secret from the viewer.
  forfeit(seat) {
    const found = this.names.knows(seat) && this.game.faults.find(([, who]) => who === seat);
    if (!found) return null;
    const [turn, , words, decision] = found;
    return { turn, words, decision, step: stepOf({ turn, decision }) };
  }

  tags(seat) {
    const { game, frame } = this;
    const { viewer } = this.names;
    const forfeit = this.forfeit(seat);
    const tags = [];
    // A seat that forfeited cannot know whether all the others did too.
    const mayBeNoWinner = viewer === null ? game.faults.length === game.bots.length : this.forfeit(viewer);
    if (this.over && !mayBeNoWinner) {
      tags.push(html("span", { class: `tag place${game.places[seat]}` }, PLACES[game.places[seat] - 1]));
    }
    if (game.ruined[seat] && frame.step >= 2 * game.ruined[seat]) {
      tags.push(html("span", { class: "tag bad" }, "bankrupt"));
    }
    if (forfeit && (viewer === null || forfeit.step <= frame.step)) {
      const label = forfeit.turn ? `forfeit in turn ${forfeit.turn}` : "forfeit in set-up";
      tags.push(html("a", { class: "tag bad", href: addressOf(2 * forfeit.turn, viewer) }, label));
    }
    return tags;
  }
}
