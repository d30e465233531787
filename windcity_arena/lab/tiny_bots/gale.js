// Answers each decision with its first option, and insures nothing.
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, kind, options } = JSON.parse(line);
  const reply = type === "hello" ? { ready: true } : { answer: ["insure", "renew"].includes(kind) ? [] : options[0] };
  console.log(JSON.stringify(reply));
});
