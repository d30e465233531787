"use strict";
{
// Building elements. Text only ever goes in as text nodes, so a bot's name cannot become markup.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const use = (piece, attributes = {}) => svg("use", { href: `#${piece}`, ...attributes });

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

// Sorts a table of class `sortable` by the column whose heading is clicked. A cell's `data-sort` overrides its text.

function sortKey(cell) {
  const text = cell?.dataset.sort ?? cell?.textContent.trim() ?? "";
  const number = Number(text.replace(/[,%≈]/g, ""));
  return text === "" || Number.isNaN(number) ? text : number;
}

function compareKeys(a, b) {
  if (typeof a !== typeof b) return typeof a === "number" ? 1 : -1;
  return typeof a === "number" ? a - b : a.localeCompare(b, "en", { numeric: true });
}

function makeSortable(table, number) {
  const [body] = table.tBodies;
  if (!body || !table.tHead) return;
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...body.rows];
  const keysOf = (column) => new Map(rows.map((row) => [row, sortKey(row.cells[column])]));

  function sort(column, direction) {
    const keys = keysOf(column);
    body.append(...[...rows].sort((a, b) => direction * compareKeys(keys.get(a), keys.get(b))));
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    remember(`sort${number}`, [column, direction]);
  }

  headings.forEach((heading, column) => {
    if (heading.tagName !== "TH" || heading.matches(".plot")) return;
    const button = html("button", { type: "button" }, ...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      // Names and ranks start from the lowest, and other figures from the highest.
      const first = column === 0 || heading.matches(".name") ? 1 : -1;
      sort(column, { ascending: -1, descending: 1 }[heading.getAttribute("aria-sort")] ?? first);
    });
  });
  if (remembered(`sort${number}`)) sort(...remembered(`sort${number}`));
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
// The contest server sends this event from a part of the page that it has just replaced.
document.addEventListener("replaced", ({ target }) => target.querySelectorAll("table.sortable").forEach(makeSortable));

// Finds a bot among all of the site's, whatever the case and the accents. Enter opens the first that is found.

const MOST_FOUND = 12;
const search = byId("search");

if (search) {
  const [input, found] = search.children;
  const plain = (text) => text.normalize("NFKD").replace(/[\p{M}\s_-]/gu, "").toLowerCase();
  let bots = [];

  const show = () => {
    const wanted = plain(input.value);
    const matches = wanted ? bots.filter(([name]) => plain(name).includes(wanted)) : [];
    matches.sort(([a], [b]) => (plain(b) === wanted) - (plain(a) === wanted));
    const links = matches
      .slice(0, MOST_FOUND)
      .map(([name, address]) => html("a", { class: "button", href: search.dataset.root + address }, html("bdi", {}, name)));
    const rest = matches.length - links.length;
    found.replaceChildren(...links, rest ? `and ${rest} more` : wanted && !links.length ? "No bot has such a name." : "");
  };

  window.windcityBots = (all) => {
    bots = all;
    search.hidden = false;
    input.value = remembered("search") ?? "";
    show();
  };
  input.addEventListener("input", show);
  input.addEventListener("keydown", (event) => event.key === "Enter" && found.querySelector("a")?.click());
  found.addEventListener("click", () => remember("search", input.value));
  document.body.append(html("script", { src: `${search.dataset.root}assets/bots.js`, charset: "utf-8" }));
}
}
