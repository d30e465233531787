// Finds the game: in the page itself, or in a script of its own, since a page opened from a file cannot fetch.

const missing = () => (byId("missing").hidden = false);

if (byId("game")) {
  new Viewer(JSON.parse(byId("game").textContent));
} else {
  addEventListener("hashchange", () => {
    if (address().has("game") && address().get("game") !== gameId) location.reload();
  });
  if (/^[\w-]+$/.test(gameId ?? "")) {
    window.windcityGame = (game) => new Viewer(game);
    const script = html("script", { src: `replays/${gameId}.js`, charset: "utf-8" });
    script.addEventListener("error", missing);
    document.body.append(script);
  } else {
    missing();
  }
}
