// Keeps the text safe. Each change goes into the browser's storage at once, and to the server a moment later.
// The browser's copy is then removed, so that a shared computer keeps nobody's bot.
//
// Whatever is opened is saved under a new key. So nothing ever replaces a teammate's text, or another tab's.

const SAVE_SECONDS = 1;
const RETRY_SECONDS = 5;
const LOOK_SECONDS = 20;
const UNSAVED = `${setup.storage}-unsaved-`;

// A browser may refuse storage, or have no room. The server's copy is then the only one.
function stored(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

const newKey = () => [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

class Drafts {
  // `show(text, fileName)` puts a text into the editor.
  constructor(show) {
    this.show = show;
    this.sources = setup.sources;
    this.unsaved = new Map(); // by key: { text, fileName }
    for (const item of stored(() => Object.keys(localStorage)) ?? []) {
      if (item.startsWith(UNSAVED)) stored(() => this.unsaved.set(item.slice(UNSAVED.length), JSON.parse(localStorage[item])));
    }
    byId("open").addEventListener("change", (event) => this.open(event.target.value));
    byId("newer").querySelector("button").addEventListener("click", () => this.open(this.newer.name));
    addEventListener("online", () => this.save());
    addEventListener("beforeunload", (event) => this.unsaved.size && !this.isInStorage && event.preventDefault());
    document.addEventListener("visibilitychange", () => (document.hidden ? this.save() : this.look()));
    setInterval(() => document.hidden || this.look(), 1000 * LOOK_SECONDS);
  }

  // What this tab had before a reload comes first, then any text that has not reached the server.
  async start() {
    const before = stored(() => sessionStorage.getItem(setup.storage)) ?? "";
    const isSaved = this.sources.some((source) => source.name === before && source.is_own);
    const key = [before.replace("draft-", ""), ...(isSaved ? [] : this.unsaved.keys())].find((each) => this.unsaved.has(each));
    this.isInStorage = true;
    if (key) {
      const { text, fileName } = this.unsaved.get(key);
      const { time } = this.sources.find((source) => source.name === setup.first);
      this.begin({ name: `draft-${key}`, file_name: fileName, time }, text);
    } else {
      this.begin(this.sources.find((source) => source.name === setup.first), setup.text);
      if (isSaved && before !== setup.first) await this.open(before);
    }
    this.save();
  }

  begin(source, text) {
    this.key = newKey();
    this.fileName = source.file_name;
    this.text = text;
    this.name = source.name;
    // Anything later than this is news. What the team did before it was opened on purpose is not.
    this.since = this.isStarted ? this.sources[0].time : source.time;
    this.isStarted = true;
    stored(() => sessionStorage.setItem(setup.storage, source.name));
    this.show(text, this.fileName);
    this.report(source.title ?? "Your draft");
    this.list(this.sources);
  }

  async open(name) {
    byId("open").value = "";
    try {
      const { text } = await ask(`sources/${name}`);
      this.begin(this.sources.find((source) => source.name === name), text);
    } catch (error) {
      this.report(inWords(error), true);
    }
  }

  changed(text) {
    const draft = { text, fileName: this.fileName };
    this.text = text;
    this.name = `draft-${this.key}`;
    this.unsaved.set(this.key, draft);
    this.isInStorage = stored(() => (localStorage.setItem(UNSAVED + this.key, JSON.stringify(draft)), true));
    stored(() => sessionStorage.setItem(setup.storage, this.name));
    if (!this.hasFailed) this.report("Saving…");
    this.saveAfter(SAVE_SECONDS);
  }

  saveAfter(seconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), 1000 * seconds);
  }

  // One save at a time, so that an older text cannot arrive last.
  async save() {
    if (this.isSaving || !this.unsaved.size) return;
    this.isSaving = true;
    let failure = null;
    for (const [key, draft] of [...this.unsaved]) {
      try {
        const { sources } = await ask("sources", { key, entry: new File([draft.text], draft.fileName) });
        if (this.unsaved.get(key) === draft) this.unsaved.delete(key);
        stored(() => localStorage[UNSAVED + key] === JSON.stringify(draft) && localStorage.removeItem(UNSAVED + key));
        this.list(sources);
      } catch (error) {
        failure = error;
      }
    }
    this.isSaving = false;
    this.hasFailed = Boolean(failure);
    if (this.unsaved.size) this.saveAfter(failure ? RETRY_SECONDS : SAVE_SECONDS);
    if (failure) {
      const why = failure instanceof Refusal ? failure.message : "No connection.";
      this.report(`${why} ${this.isInStorage ? "The draft is kept in this browser." : "The draft is not saved."}`, true);
    } else if (!this.unsaved.size) {
      this.report("Draft saved");
    }
  }

  async look() {
    await ask("sources").then(({ sources }) => this.list(sources), () => {});
  }

  report(text, isBad = false) {
    byId("saved").textContent = text;
    byId("saved").className = isBad ? "bad" : "nil";
  }

  list(sources) {
    this.sources = sources;
    const when = (time) => (time ? `, ${new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" })}` : "");
    if (document.activeElement !== byId("open")) {
      const options = sources.map((source) => html("option", { value: source.name }, source.title + when(source.time)));
      byId("open").replaceChildren(html("option", { value: "" }, "Open…"), ...options);
    }
    const isNews = (source) => source.time && new Date(source.time) > new Date(this.since ?? 0);
    this.newer = sources.find((source) => !source.is_own && !source.is_past && source.name !== this.name && isNews(source));
    this.tellNewer(this.newer, when);
  }

  // It is no news if it has the text that is here, as a version has that was entered from this page.
  async tellNewer(newer, when) {
    const notice = byId("newer");
    const stamp = newer && `${newer.name} ${newer.time}`;
    if (stamp === this.told) return;
    this.told = stamp;
    const answer = newer && (await ask(`sources/${newer.name}`).catch(() => null));
    if (stamp !== this.told) return;
    notice.hidden = !answer || [this.text, this.entered].includes(answer.text);
    if (answer) notice.firstElementChild.textContent = `There is something new: ${newer.title}${when(newer.time)}. What you wrote is kept if you open it.`;
  }
}
