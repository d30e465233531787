// The front page's picture: the turn of one game with the most going on.

window.windcityGame = (game) => {
  const frames = readFrames(game);
  const drama = (frame) => (frame.revealed ? frame.changes.length + frame.turn.path.length / 2 : 0);
  const best = frames.reduce((best, frame) => (drama(frame) > drama(best) ? frame : best));
  new Board(byId("board"), game, frames).show(best.step);
};
