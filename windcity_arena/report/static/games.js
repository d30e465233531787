// Loads a game from replays/FILE.js. That is a script, since a page opened from a file cannot fetch.
// It holds the one game, or else a compressed pack of games, as report/site/packs.py writes it.

function loadGame(file, id) {
  return new Promise((resolve, reject) => {
    window.windcityGame = resolve;
    window.windcityPack = (text) => unpack(text).then((games) => resolve(Object.hasOwn(games, id) && games[id]), reject);
    const script = html("script", { src: `replays/${file}.js`, charset: "utf-8" });
    script.addEventListener("error", reject);
    document.body.append(script);
  });
}

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
