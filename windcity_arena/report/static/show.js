// Shows one slide of show.html at a time. The address has the slide's number, so a reload keeps the place.

const NEXT = ["ArrowRight", "ArrowDown", "PageDown", " ", "Enter"]; // a presenter's remote sends PageDown
const BACK = ["ArrowLeft", "ArrowUp", "PageUp", "Backspace"];
const SMALLEST_TEXT = 15;

const slides = [...document.querySelectorAll(".slide")];
const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
let current = 0;

// Where each bot's row is on the screen.
function rowsOf(slide) {
  const names = [...slide.querySelectorAll(".panel li:not(.secret) .bot")];
  return new Map(names.map((name) => [name.textContent, [name.parentElement, name.parentElement.getBoundingClientRect()]]));
}

// Makes the text smaller until the slide fits the screen. On a phone a long slide scrolls instead.
function fit(slide) {
  slide.style.fontSize = "";
  let size = parseFloat(getComputedStyle(slide).fontSize);
  while (slide.offsetHeight > innerHeight + 1 && size > SMALLEST_TEXT) slide.style.fontSize = `${(size *= 0.95)}px`;
}

function moveRows(before, after) {
  for (const [bot, [row, to]] of after) {
    const from = before.get(bot)?.[1];
    const start = from ? { translate: `${from.x - to.x}px ${from.y - to.y}px` } : { opacity: 0 };
    row.animate([{ ...start, offset: 0 }], { duration: 900, easing: "ease-in-out" });
  }
}

function throwConfetti(slide) {
  for (let count = 0; count < 120; count++) {
    const piece = slide.appendChild(html("i", { class: "confetti" }));
    piece.style.left = `${100 * Math.random()}%`;
    const end = { translate: `${30 * (Math.random() - 0.5)}vw 110vh`, rotate: `1 1 ${Math.random()} ${4 + 4 * Math.random()}turn` };
    piece.animate([end], { duration: 3000 + 3000 * Math.random(), delay: 2500 * Math.random() }).onfinish = () => piece.remove();
  }
}

function show(wanted) {
  const [previous, before] = [current, rowsOf(slides[current])];
  current = Math.max(0, Math.min(slides.length - 1, wanted));
  slides.forEach((slide, number) => (slide.hidden = number !== current));
  fit(slides[current]);
  Object.assign(document.querySelector(".steps progress"), { max: slides.length - 1, value: current });
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === slides.length - 1;
  history.replaceState(null, "", `#${current}`);
  if (current === previous) return;
  scrollTo(0, 0);
  if (isStill()) return;
  moveRows(before, rowsOf(slides[current]));
  if (current === slides.length - 1) throwConfetti(slides[current]);
}

const followAddress = () => show(parseInt(location.hash.slice(1), 10) || 0);

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if ([" ", "Enter"].includes(key) && target.matches("a, button")) return;
  // A key that is held down must not run on to the winner.
  if (NEXT.includes(key)) show(current + !event.repeat);
  else if (BACK.includes(key)) show(current - 1);
  else if (key === "Home") show(0);
  else if (key.toLowerCase() === "f") document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  else return;
  event.preventDefault();
});
addEventListener("click", ({ target }) => target.closest("a, button, form, .steps") || show(current + 1));
byId("previous").addEventListener("click", (event) => {
  if (event.detail) event.currentTarget.blur(); // after a mouse click, Space must not go back too
  show(current - 1);
});
byId("next").addEventListener("click", () => show(current + 1));
addEventListener("hashchange", followAddress);
addEventListener("resize", () => fit(slides[current]));

byId("main").setAttribute("aria-live", "polite");
for (const control of document.querySelectorAll(".hint, .steps")) control.hidden = false;
followAddress();
