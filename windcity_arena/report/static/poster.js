// The front page's picture: a turn with much going on, while the town still stands.

loadGame(byId("board").dataset.pack, byId("board").dataset.game).then((game) => {
  const frames = readFrames(game);
  const onLand = (cell) => cell >= game.rules.seaRows * game.rules.width;
  const drama = ({ revealed, changes, turn, bank }) =>
    revealed ? Math.min(changes.length, 6) + new Set(turn.path.filter(onLand)).size - bank / 2 : -Infinity;
  const best = frames.reduce((best, frame) => (drama(frame) > drama(best) ? frame : best));
  new Board(byId("board"), game, frames).show(best.step);
});
