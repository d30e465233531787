// Finds the game: in the page itself, or in the file of replays that has it.

const missing = () => (byId("missing").hidden = false);

// Packs are in the order of the schedule, and each is named after its first game.
function fileOf(id) {
  const packs = byId("viewer").dataset.packs?.split(" ") ?? [];
  return packs.findLast((first) => first.localeCompare(id, "en", { numeric: true }) <= 0) ?? id;
}

if (byId("game")) {
  new Viewer(JSON.parse(byId("game").textContent));
} else {
  addEventListener("hashchange", () => {
    if (address().has("game") && address().get("game") !== gameId) location.reload();
  });
  if (/^[\w-]+$/.test(gameId ?? "")) {
    loadGame(fileOf(gameId), gameId).then((game) => (game ? new Viewer(game) : missing()), missing);
  } else {
    missing();
  }
}
