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
