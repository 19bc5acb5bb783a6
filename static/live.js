// Live updates. A browser keeps only a few connections to a host, so a hidden tab lets its own go.

/** Calls `changed` after each event at `url`, and whenever one may have been missed. @param {string} url @param {() => Promise<void>} changed */
export function follow(url, changed) {
  /** @type {EventSource | undefined} */
  let events;
  function connect() {
    events?.close();
    if (document.hidden) return;
    const source = (events = new EventSource(url));
    source.onopen = source.onmessage = changed;
    // The browser retries a lost connection itself, but not a proxy's error page.
    source.onerror = () => source.readyState === EventSource.CLOSED && setTimeout(connect, 3000);
  }
  document.addEventListener("visibilitychange", connect);
  // For a hidden tab, which may have a slip to open, and for a stream that has gone silent.
  setInterval(changed, 60_000);
  connect();
}

let timer = 0;

/** For what changes with time alone, and so has no event. @param {number} seconds @param {() => Promise<void>} changed */
export function refreshIn(seconds, changed) {
  clearTimeout(timer);
  if (seconds > 0) timer = setTimeout(changed, seconds * 1000);
}
