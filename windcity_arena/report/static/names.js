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
