// Puts one question of lab/browser_play/questions.py to the person, and shows what each option would do.

const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

class Asking {
  // `preferred` is a list of actions to start from, and `send` takes the indexes of the chosen options.
  constructor(game, board, names, preferred, send) {
    Object.assign(this, { game, board, names, send, question: game.question, options: game.question.options });
    const { kind, prompt, help, takes_many: takesMany } = this.question;
    this.isMove = kind === "plan" || kind === "order";
    this.chosen = [];
    byId("prompt").textContent = prompt;
    byId("explanation").replaceChildren(...names.tell(help));
    byId("buttons").hidden = false;
    byId("place-rest").hidden = kind !== "place";
    byId("suggest").onclick = () => this.suggest();
    byId("question").onsubmit = (event) => (event.preventDefault(), this.confirm());
    this.rows = this.isMove || takesMany ? this.options.map((_, index) => this.row(index)) : [];
    this.targets = this.isMove ? [] : this.options.map((_, index) => this.target(index));
    this.hand = game.card.map((action, index) => this.action(action, index + 1));
    byId("options").replaceChildren(...this.rows);
    byId("options").scrollTop = 0;
    byId("options").onpointerleave = () => this.foresee(this.chosen.at(-1));
    byId("hand").replaceChildren(...(this.isMove ? this.hand : []));
    board.marks.replaceChildren();
    this.layer = board.element.appendChild(svg("g", {}, ...this.targets));
    this.choose(kind === "order" ? [Math.max(this.indexOf(preferred), 0)] : [], true);
  }

  close() {
    this.layer.remove();
    byId("buttons").hidden = true;
    for (const id of ["explanation", "hand", "effect", "options"]) byId(id).replaceChildren();
  }

  focus() {
    const inputs = this.rows.map((row) => row.querySelector("input"));
    (inputs[this.chosen[0] ?? 0] ?? this.targets[0]).focus({ preventScroll: true });
  }

  row(index) {
    const { label, effect, price, is_ruinous: isRuinous } = this.options[index];
    const input = html("input", { type: this.question.takes_many ? "checkbox" : "radio", name: "option" });
    input.onchange = () => this.pick(index);
    input.onfocus = () => this.foresee(index);
    const words = html("small", { class: isRuinous ? "bad" : "" }, ...this.names.tell(effect));
    const row = html("label", {}, input, html("span", {}, html("b", {}, label), words), `${price ?? 0}`);
    row.onpointerenter = (event) => event.pointerType === "mouse" && this.foresee(index);
    return row;
  }

  // A mouse has shown the effect by hovering, so its click decides. A finger's first tap only shows it.
  target(index) {
    const { cell, label, effect } = this.options[index];
    const [x, y] = this.board.middle(cell).map((middle) => middle - 18);
    const isListed = this.question.takes_many; // and so the keyboard has its checkbox
    const role = isListed ? { "aria-hidden": true } : { role: "button", tabindex: index ? -1 : 0, "aria-label": `${label} ${effect}` };
    const target = svg("rect", { class: "target", x, y, width: 36, height: 36, rx: 7, ...role });
    let decides = false;
    target.onpointerenter = (event) => event.pointerType === "mouse" && this.foresee(index);
    target.onpointerdown = (event) => (decides = event.pointerType === "mouse" || this.chosen.includes(index));
    target.onclick = () => (this.pick(index), decides && !isListed && this.confirm());
    if (!isListed) target.onkeydown = (event) => this.press(event, index);
    return target;
  }

  press(event, index) {
    if (event.key === "Enter" || event.key === " ") {
      this.pick(index);
      this.confirm();
    } else if (event.key in ARROWS) {
      const next = this.neighbour(index, ARROWS[event.key]);
      this.targets[next].focus({ preventScroll: true });
      this.pick(next);
    } else return;
    event.preventDefault();
  }

  // The nearest option in that direction, where a step aside counts double.
  neighbour(index, [east, south]) {
    const [x, y] = this.board.middle(this.options[index].cell);
    const distances = this.options.map(({ cell }) => {
      const [dx, dy] = this.board.middle(cell).map((middle, axis) => middle - [x, y][axis]);
      const ahead = dx * east + dy * south;
      return ahead > 0 ? ahead + 2 * Math.abs(dx * south + dy * east) : Infinity;
    });
    const least = Math.min(...distances);
    return least < Infinity ? distances.indexOf(least) : index;
  }

  // An action of the card. Pressing actions one after another builds a plan, or an order, in that order.
  action([does, steps, price], number) {
    const picture = steps ? use("arrow", { transform: `rotate(${ANGLES[does]})` }) : use("house", { transform: "scale(.55)" });
    const icon = svg("svg", { viewBox: "-10 -10 20 20", "aria-hidden": true }, picture);
    const button = html("button", { type: "button" }, icon, html("b", {}, steps ? `${does} ${steps}` : does), `${price}`);
    button.onclick = () => {
      const others = this.actions.filter((each) => each !== number);
      const isDropped = this.question.kind === "plan" && others.length < this.actions.length;
      const wanted = isDropped ? others : [...others, number];
      const index = this.indexOf(wanted);
      this.choose(index < 0 ? [] : [index], true, wanted);
    };
    button.disabled = !this.options.some(({ actions }) => actions?.includes(number));
    return button;
  }

  // The option with just these actions: in this order if that is legal, or else in its best one.
  indexOf(wanted) {
    const moves = (actions) => actions.filter((number) => this.game.card[number - 1][1]).join();
    const fits = ({ actions }) => actions.toSorted().join() === wanted.toSorted().join();
    const exact = this.options.findIndex((option) => fits(option) && moves(option.actions) === moves(wanted));
    return exact < 0 ? this.options.findIndex(fits) : exact;
  }

  suggest() {
    this.choose(this.question.suggested, true);
    if (!this.chosen.length) byId("effect").textContent = "The suggestion is to pay for none of them.";
  }

  pick(index) {
    const others = this.chosen.filter((each) => each !== index);
    if (!this.question.takes_many) this.choose([index]);
    else this.choose(others.length < this.chosen.length ? others : [...others, index]);
  }

  choose(chosen, scrolls = false, actions = this.options[chosen[0]]?.actions ?? []) {
    Object.assign(this, { chosen, actions });
    this.rows.forEach((row, index) => (row.querySelector("input").checked = chosen.includes(index)));
    this.targets.forEach((target, index) => target.setAttribute("aria-pressed", chosen.includes(index)));
    this.hand.forEach((button, index) => button.setAttribute("aria-pressed", actions.includes(index + 1)));
    if (scrolls && this.rows[chosen[0]]) byId("options").scrollTop = this.rows[chosen[0]].offsetTop;
    const { takes_many: takesMany, money } = this.question;
    const cost = chosen.reduce((sum, index) => sum + (this.options[index].price ?? 0), 0);
    const payment = cost > money ? `${cost} is more than you have` : `Pay ${cost} for ${chosen.length}`;
    byId("confirm").textContent = !takesMany ? "Confirm" : chosen.length ? payment : "None";
    byId("confirm").disabled = takesMany ? cost > money : !chosen.length;
    this.foresee(chosen.at(-1));
  }

  foresee(index) {
    const option = this.options[index];
    this.board.foresee(option?.path ?? [], option?.lost ?? []);
    this.board.mark(option?.cell === undefined || !this.question.takes_many ? [] : [{ cells: [option.answer], kind: "", seat: this.game.seat }]);
    const price = option?.price ? ` It costs ${option.price}.` : "";
    const advice = this.isMove ? "Press the card's actions, or choose from the list." : "Choose on the board.";
    const idle = this.actions.length ? "Those actions are no legal plan here." : advice;
    byId("effect").replaceChildren(...(option ? [html("b", {}, `${option.label}: `), ...this.names.tell(option.effect + price)] : [idle]));
  }

  confirm() {
    if (!byId("confirm").disabled) this.send(this.chosen);
  }
}
