// Asking the server, and waiting for it.

const setup = JSON.parse(byId("setup").textContent);

// An answer that says no. Any other error means that the server could not be reached.
class Refusal extends Error {}

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

// A GET, or with `fields` a POST. A text goes as a `File`, since a form would change its line ends.
async function ask(route, fields) {
  const options = { signal: AbortSignal.timeout(30_000), headers: { Accept: "application/json" } };
  if (fields) {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, value);
    Object.assign(options, { method: "POST", body });
    options.headers["X-CSRFToken"] = byId("setup").dataset.csrf;
  }
  const response = await fetch(`${setup.root}editor/${route}`, options);
  const answer = await response.json(); // which fails for the error page of a proxy
  if (response.status === 401) throw new Refusal("You are signed out. Reload the page, and sign in again.");
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

// Asks after a pause, and keeps trying while the server is away.
async function askAgain(route, seconds) {
  for (let pause = seconds; ; pause = 3) {
    await sleep(pause);
    try {
      return await ask(route);
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
  }
}

const inWords = (error) => (error instanceof Refusal ? error.message : "The server cannot be reached. Try again.");
