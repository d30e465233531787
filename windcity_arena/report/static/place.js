// Remembers how the reader left a page, in its entry of the history, so that Back returns to the same place.

const remembered = (key) => history.state?.[key];

function remember(key, value) {
  history.replaceState({ ...history.state, [key]: value }, "");
}

const folds = [...document.querySelectorAll("details")];
const scrollers = [...document.querySelectorAll(".scroll")];

remembered("open")?.forEach((open, index) => folds[index]?.toggleAttribute("open", open));

// The browser restores the scroll position by itself, but may do so before the folds are open again.
addEventListener("pageshow", () => {
  const left = remembered("left");
  if (!left) return;
  scrollers.forEach((element, index) => (element.scrollLeft = left.across[index] ?? 0));
  scrollTo(0, left.down);
  remember("left", null);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.getAttribute("href").startsWith("#")) return;
  remember("open", folds.map((fold) => fold.open));
  remember("left", { down: scrollY, across: scrollers.map((element) => element.scrollLeft) });
});
