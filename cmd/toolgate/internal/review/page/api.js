// URLs are relative, so that each request carries the token in the page's own path.

function failure(message, recovery) {
  return Object.assign(new Error(message), { recovery });
}

async function send(url, options) {
  const response = await fetch(`api/${url}`, options).catch(() => {
    throw failure("the server does not answer", "check that toolgate review is still running");
  });
  if (response.headers.get("Content-Type") !== "application/json") {
    throw failure("the server refuses this page", "open the URL that toolgate review printed last");
  }
  const body = await response.json();
  if (!response.ok) throw Object.assign(failure(body.error.subject, body.error.recovery), { code: body.error.code });
  return body;
}

export function get(path, query = {}) {
  return send(`${path}?${new URLSearchParams(query)}`);
}

export function post(path, body = {}) {
  return send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

/** Wraps a task so that it never runs twice at once: calls made meanwhile become one more run. */
export function serial(task) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
