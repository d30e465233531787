// The light and dark switch. Until it is used, the page follows the system.

const KEY = "windcity-theme";
const page = document.documentElement;

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Some browsers refuse storage to files. The choice then lasts for this page only.
  }
}

withStorage((storage) => {
  page.dataset.theme = storage.getItem(KEY) ?? "";
});

addEventListener("DOMContentLoaded", () => {
  const button = document.getElementById("theme");
  if (!button) return;
  button.hidden = false;
  button.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    page.dataset.theme = (page.dataset.theme || system) === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, page.dataset.theme));
  });
});
