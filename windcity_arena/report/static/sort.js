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
  if (!body || !table.tHead || table.tHead.querySelector("button")) return;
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

const makeAllSortable = () => document.querySelectorAll("table.sortable").forEach(makeSortable);
makeAllSortable();
// The contest server sends this event when it has brought a part of the page up to date.
document.addEventListener("updated", makeAllSortable);
