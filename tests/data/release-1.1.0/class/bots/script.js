const pick = 3;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, kind, options } = JSON.parse(line);
  if (type === "hello") return console.log('{"ready":true}');
  const answer = kind === "renew" || kind === "insure" ? [] : options[pick % options.length];
  console.log(JSON.stringify({ answer }));
});
