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
