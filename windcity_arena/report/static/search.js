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
