// Finds the game: in the page itself, or in the file of replays that has it.

const missing = () => (byId("missing").hidden = false);

// Packs are in the order of the schedule, and each is named after its first game.
function fileOf(id) {
  const packs = byId("viewer").dataset.packs?.split(" ") ?? [];
  return packs.findLast((first) => first.localeCompare(id, "en", { numeric: true }) <= 0) ?? id;
}

// A contest's server has the log of each game of its final, and says where in the menu that it puts in.
function offerLog() {
  const logs = document.querySelector("[data-logs]")?.dataset.logs;
  if (!logs) return;
  const link = html("a", { href: `${logs}${gameId}/log`, download: "" }, "Download this game's log");
  byId("about").after(html("p", { class: "note" }, link));
}

if (byId("game")) {
  new Viewer(JSON.parse(byId("game").textContent));
} else {
  addEventListener("hashchange", () => {
    if (address().has("game") && address().get("game") !== gameId) location.reload();
  });
  if (/^[\w-]+$/.test(gameId ?? "")) {
    offerLog();
    loadGame(fileOf(gameId), gameId).then((game) => (game ? new Viewer(game) : missing()), missing);
  } else {
    missing();
  }
}
