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

const isElement = (node) => node?.nodeType === Node.ELEMENT_NODE;

// Nodes with the same key are taken to be the same part of the page.
const keyOf = (node) =>
  isElement(node)
    ? [node.tagName, node.id, node.getAttribute("class"), (node.closest("form") ?? node.querySelector("form"))?.getAttribute("action")].join()
    : node.nodeName;

// Makes `old` like `fresh`, and touches only what differs. So forms, folds and scrolled tables stay as they are.
function patch(old, fresh) {
  if (old.isEqualNode(fresh) || old.name === "csrfmiddlewaretoken") return;
  if (!isElement(old)) return old.replaceWith(fresh);
  if (old.matches(".sortable")) {
    // sort.js has changed it, so it is compared with what the server last sent.
    if (old.served === fresh.outerHTML) return;
    fresh.served = fresh.outerHTML;
    return old.replaceWith(fresh);
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    fresh.hasAttribute(name) ? old.setAttribute(name, fresh.getAttribute(name)) : old.removeAttribute(name);
  }
  old.endsAt = undefined;
  patchChildren(old, [...fresh.childNodes]);
}

function patchChildren(parent, wanted) {
  const [left, keys] = [[...parent.childNodes], wanted.map(keyOf)];
  wanted.forEach((child, number) => {
    const isGone = (node) => (isElement(node) ? !keys.includes(keyOf(node), number) : isElement(child));
    while (left.length && isGone(left[0])) left.shift().remove();
    if (left.length && keyOf(left[0]) === keys[number]) patch(left.shift(), child);
    else parent.insertBefore(child, left[0] ?? null);
  });
  for (const node of left) node.remove();
}

function update(element, fresh) {
  patch(element, fresh);
  element.dispatchEvent(new Event("updated", { bubbles: true }));
}

// Says what a link or a control is, wherever an update has moved it.
const identity = (element) =>
  [element.closest("section")?.id, element.tagName, element.getAttribute("href") ?? element.ariaLabel ?? element.textContent].join();

function keepingFocus(change) {
  const focused = document.activeElement;
  const wanted = focused !== document.body && identity(focused);
  change();
  if (!wanted || identity(document.activeElement) === wanted) return;
  [...document.querySelectorAll(focused.tagName)].find((each) => identity(each) === wanted)?.focus({ preventScroll: true });
}

// An element with `data-live="N"` is fetched again every N seconds, and brought up to date.
async function follow(id) {
  const element = () => document.getElementById(id);
  while (element()?.dataset.live) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * element().dataset.live));
    if (document.hidden) continue;
    try {
      const text = await (await fetch(location.href)).text();
      const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(id);
      if (fresh) keepingFocus(() => update(element(), fresh));
      countDown();
    } catch {
      // The server is restarting, or the network is away. The next round tries again.
    }
  }
  // What it waited for is done, which changes the rest of the page too. A reload would lose a chosen file.
  const hasFile = [...document.querySelectorAll("[type=file]")].some((input) => input.files.length);
  if (element()?.hasAttribute("data-then-reload") && !hasFile) location.reload();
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
