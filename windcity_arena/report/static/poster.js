// The front page's picture: the turn of one game with the most going on.

window.windcityGame = (game) => {
  const frames = readFrames(game);
  const drama = ({ revealed, changes, turn }) =>
    revealed ? Math.min(changes.length, 6) + new Set(turn.path).size : 0;
  const best = frames.reduce((best, frame) => (drama(frame) > drama(best) ? frame : best));
  new Board(byId("board"), game, frames).show(best.step);
};
