// The pane beside the code: how a try or an upload is going, and a try's replays.

const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

class Results {
  // `markLine(problem, text)` points at a fault, in the text that was sent.
  constructor(markLine) {
    this.markLine = markLine;
    this.blankViewer = byId("viewer").cloneNode(true);
    this.run = 0; // each try or upload takes the pane over from the one before
    for (const pane of ["reference", "result"]) byId(`show-${pane}`).addEventListener("click", () => this.turnTo(pane));
  }

  turnTo(shown) {
    for (const pane of ["reference", "result"]) {
      byId(pane).hidden = pane !== shown;
      byId(`show-${pane}`).setAttribute("aria-pressed", pane === shown);
    }
  }

  // Clears the pane, calls `send()`, and gives its answer to `follow`. The button is off in between.
  async start(button, saying, send, follow) {
    const run = ++this.run;
    const isCurrent = () => run === this.run;
    this.closeReplay();
    byId("games").replaceChildren();
    this.say([saying]);
    this.report("");
    this.turnTo("result");
    if (matchMedia("(max-width: 860px)").matches) byId("show-result").scrollIntoView({ behavior: "smooth" });
    button.disabled = true;
    try {
      const answer = await send().finally(() => (button.disabled = false));
      await follow(answer, isCurrent);
    } catch (error) {
      if (isCurrent()) this.say([html("span", { class: "bad" }, inWords(error))]);
    }
  }

  say(verdict, ...detail) {
    if (html("p", {}, ...verdict).textContent !== byId("verdict").textContent) byId("verdict").replaceChildren(...verdict);
    if (html("p", {}, ...detail).textContent !== byId("detail").textContent) byId("detail").replaceChildren(...detail);
  }

  report(text) {
    byId("report").hidden = !text;
    byId("report").firstElementChild.textContent = text;
  }

  try(file, text) {
    const send = async () => {
      await this.stopTry();
      return ask("challenges", { rival: byId("rival").value, entry: file });
    };
    return this.start(byId("try"), "Sending…", send, async (challenge, isCurrent) => {
      this.unfinished = challenge.id;
      this.hasMarked = false;
      while (isCurrent()) {
        this.showChallenge(challenge, text);
        if (challenge.place === null) return (this.unfinished = null);
        // The rest would most likely fail in the same way, and a timeout takes long.
        if (challenge.problem) await this.stopTry();
        challenge = await askAgain(`challenges/${challenge.id}`, Math.min(0.4 + challenge.place / 10, 3));
      }
    });
  }

  async stopTry() {
    const id = this.unfinished;
    this.unfinished = null;
    if (id) await ask(`challenges/${id}/stop`, { id }).catch(() => {});
  }

  showChallenge(challenge, text) {
    const { games, problem, place, rival } = challenge;
    const page = html("a", { href: `${setup.root}challenges/${challenge.id}`, target: "_blank" }, "All games and their logs");
    if (problem) {
      const where = problem.line ? ` See line ${problem.line}.` : "";
      const what = problem.game ? `Your bot forfeited game ${problem.game}.` : "Your bot could not start.";
      const isOwn = problem.game || challenge.status === "refused";
      this.say([html("span", { class: "bad" }, isOwn ? what + where : problem.text)], ...(games ? [page] : []));
      this.report(isOwn ? problem.text : "");
      if (!this.hasMarked) this.markLine(problem, text);
      this.hasMarked = true;
    } else if (games) {
      const [low, high] = challenge.interval.map(percent);
      const progress = place === null ? counted(games, "game") : `${games} of ${challenge.games_asked} games so far`;
      const waiting = place ? `, behind ${counted(place, "challenge")}` : "";
      const verdict = [html("b", {}, percent(challenge.points)), " of the points against ", html("bdi", {}, rival)];
      this.say(verdict, `${progress}${waiting}. The 95% interval is ${low} to ${high}. `, page);
    } else if (place === null) {
      this.say(["The challenge was stopped."]);
    } else {
      this.say([place ? `In the queue, behind ${counted(place, "challenge")}.` : "Playing the first game…"]);
    }
    challenge.results.forEach((result, index) => index >= byId("games").children.length && this.addGame(challenge, result, index + 1));
    const wanted = problem?.game ?? 1;
    if (games && this.shownUnasked !== `${challenge.id} ${wanted}`) {
      this.shownUnasked = `${challenge.id} ${wanted}`;
      this.watch(challenge, wanted);
    }
  }

  addGame(challenge, { seat, faults, points }, number) {
    const outcome = faults[seat] ? "forfeit" : points === 1 ? "won" : points === 0 ? "lost" : percent(points);
    const button = html("button", { type: "button", class: outcome, "aria-label": `Watch game ${number}: ${outcome}` }, outcome);
    button.addEventListener("click", () => this.watch(challenge, number));
    byId("games").append(button);
  }

  async watch(challenge, number) {
    const [run, wanted] = [this.run, (this.wanted = `challenges/${challenge.id}/${number}`)];
    const game = await askAgain(wanted, 0).catch((error) => this.report(inWords(error)));
    if (!game || run !== this.run || wanted !== this.wanted) return;
    [...byId("games").children].forEach((button, index) => button.setAttribute("aria-pressed", index + 1 === number));
    this.closeReplay();
    this.viewer = new Viewer(game, { embedded: true });
    const forfeit = game.faults.find(([, seat]) => seat === challenge.results[number - 1].seat);
    if (forfeit) this.viewer.seek(2 * forfeit[0]);
    else if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.viewer.toggle();
  }

  closeReplay() {
    this.viewer?.close();
    byId("viewer").replaceWith(this.blankViewer.cloneNode(true));
  }

  enter(file, text) {
    const send = () => ask("entries", { entry: file });
    return this.start(byId("enter"), "Uploading…", send, async (entry, isCurrent) => {
      while (entry.status === "queued" && !entry.report && isCurrent()) {
        const waiting = entry.place ? `In the queue, behind ${counted(entry.place, "upload")}.` : "It is being checked…";
        this.say([waiting], "It counts from now, and you may leave this page.");
        entry = await askAgain(`entries/${entry.id}`, Math.min(1 + entry.place / 2, 10));
      }
      if (!isCurrent()) return;
      this.report(entry.report);
      if (entry.status === "accepted") return this.followRating(entry, isCurrent);
      if (entry.status === "queued") return this.say(["It waits in the queue."]);
      this.say([html("span", { class: "bad" }, "It is refused.")], "Any earlier version of yours plays on.");
      const [, line, cause] = entry.report.match(/^Fault: .*, at .*:(\d+) .*\n((?: {2}.*\n)*)/m) ?? [];
      if (line) this.markLine({ line: Number(line), text: cause }, text);
    });
  }

  async followRating({ version }, isCurrent) {
    const ladder = () => html("a", { href: setup.root, target: "_blank" }, "See the ladder");
    this.say([`Accepted, as version ${version}.`]);
    for (let pause = 0; ; pause = 3) {
      const team = await askAgain("team", pause);
      if (!isCurrent()) return;
      if (team.version !== version) return this.say([`Accepted, as version ${version}.`], "It is not your team's current version.");
      if (team.rank) {
        const verdict = [`Version ${version} is rated `, html("b", {}, team.rating), `, with rank ${team.rank}.`];
        return this.say(verdict, `That is from ${counted(team.games, "game")}, and it plays on. `, ladder());
      }
      this.say([`Accepted, as version ${version}.`], "Its rating appears here once it has played on the ladder. ", ladder());
    }
  }
}
