// Keeps a page current without reloading it. Every page also works without this.

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

function inWords(seconds) {
  const index = UNITS.findIndex(([, size]) => seconds >= size);
  if (index < 0) return "none";
  const parts = UNITS.slice(index, index + 2).map(([name, size]) => {
    const number = Math.floor(seconds / size);
    seconds -= number * size;
    return `${number} ${name}${number === 1 ? "" : "s"}`;
  });
  return parts.join(" ");
}

// Counts down from what the server said, since this computer's clock may be wrong.
function countDown() {
  for (const element of document.querySelectorAll("[data-seconds-left]")) {
    element.endsAt ??= Date.now() + 1000 * element.dataset.secondsLeft;
    element.textContent = inWords((element.endsAt - Date.now()) / 1000);
  }
}

function withoutCountdown(element) {
  return element.outerHTML.replace(/data-seconds-left="\d+">[^<]*/g, "");
}

// An element with `data-live="N"` is fetched again every N seconds, and replaced if it has changed.
async function follow(id) {
  let element = document.getElementById(id);
  let shown = null;
  while (element.dataset.live) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * element.dataset.live));
    if (document.hidden || element.querySelector(":focus-visible, details[open]")) continue;
    try {
      const text = await (await fetch(location.href)).text();
      const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(id);
      if (!fresh || withoutCountdown(fresh) === shown) continue;
      shown = withoutCountdown(fresh);
      const scrolled = [...element.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
      element.replaceWith(fresh);
      element = fresh;
      element.querySelectorAll(".scroll").forEach((box, number) => (box.scrollLeft = scrolled[number] ?? 0));
      element.dispatchEvent(new Event("replaced", { bubbles: true }));
      countDown();
    } catch {
      // The server is restarting, or the network is away. The next round tries again.
    }
  }
  // What it waited for is done, which changes the rest of the page too. A reload would lose a chosen file.
  const hasFile = [...document.querySelectorAll("[type=file]")].some((input) => input.files.length);
  if ("thenReload" in element.dataset && !hasFile) location.reload();
}

for (const element of document.querySelectorAll("[data-live]")) follow(element.id);
countDown();
setInterval(countDown, 1000);

// Reloading a page that shows a new token would send its form again, and so end that token.
const elsewhere = document.querySelector("[data-on-reload]");
if (elsewhere) history.replaceState(null, "", elsewhere.href);

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A form that came back with a mistake starts there.
document.querySelector("[aria-invalid=true], [data-focus]")?.focus();

// A time that is typed without a zone gets this computer's, in plain sight.
document.addEventListener("change", ({ target }) => {
  if ("time" in target.dataset && /^\d{4}-\d\d?-\d\d?[ T]\d\d?:\d\d$/.test(target.value.trim())) {
    target.value = `${target.value.trim()} ${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.maxBytes) return;
  const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
  const most = Number(target.dataset.maxBytes);
  target.setCustomValidity(size > most ? `An upload may have ${most / 2 ** 20} MB.` : "");
  target.reportValidity();
});
