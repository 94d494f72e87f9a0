// What `serve` adds to each page: it reloads after a build, and the reader stays where they were.
(async () => {
  const KEY = "refwright-reload";
  const problems = document.getElementById("rw-problems");
  const SCROLLERS = "#rw-sidebar, article :is(pre, .scroll)";

  // A fold or a tab is known by its section, its title and how many like it come before, so an edit elsewhere is harmless.
  function named(selector, titleOf) {
    const counts = new Map();
    const found = new Map();
    let section = "";
    for (const part of document.querySelectorAll(`article :is(h2, h3, .entry)[id], ${selector}`)) {
      if (!part.matches(selector)) section = part.id;
      else {
        const name = `${section} ${titleOf(part)}`;
        counts.set(name, (counts.get(name) ?? 0) + 1);
        found.set(`${name} ${counts.get(name)}`, part);
      }
    }
    return [...found];
  }
  const folds = () => named("main details", (fold) => fold.querySelector("summary")?.textContent);
  const tabs = () => named(".tabs > input", (tab) => tab.nextElementSibling.textContent);
  const branches = () => [...document.querySelectorAll("#rw-tree button[aria-expanded]")];
  const branchName = (button) => button.previousElementSibling.href || button.ariaLabel;
  const isExpanded = (button) => button.ariaExpanded === "true";

  function save() {
    const state = {
      address: location.href,
      folds: Object.fromEntries(folds().map(([name, fold]) => [name, fold.open])),
      tabs: tabs().filter(([, tab]) => tab.checked).map(([name]) => name),
      branches: branches().filter(isExpanded).map(branchName),
      scrollers: [...document.querySelectorAll(SCROLLERS)].map((box) => [box.scrollLeft, box.scrollTop]),
      top: scrollY,
      showsProblems: problems?.open,
    };
    sessionStorage.setItem(KEY, JSON.stringify(state));
    history.scrollRestoration = "manual";
  }

  function restore(state) {
    for (const [name, fold] of folds()) fold.open = state.folds[name] ?? fold.open;
    for (const [name, tab] of tabs()) if (state.tabs.includes(name)) tab.checked = true;
    // Opening a branch makes the buttons below it, so the list is read anew each time.
    for (let at = 0; at < branches().length; at++) {
      const button = branches()[at];
      if (isExpanded(button) !== state.branches.includes(branchName(button))) button.click();
    }
    if (problems) problems.open = state.showsProblems || "isNew" in problems.dataset;
    const scroll = () => {
      document.querySelectorAll(SCROLLERS).forEach((box, at) => box.scrollTo(...(state.scrollers[at] ?? [0, 0])));
      scrollTo(0, state.top);
    };
    scroll();
    addEventListener("load", () => {
      scroll(); // Pictures have made the page longer, and the browser has gone to the address's anchor.
      history.scrollRestoration = "auto";
    });
  }

  // Storage throws when the reader has blocked it. The page then only reloads.
  try {
    const state = JSON.parse(sessionStorage.getItem(KEY));
    sessionStorage.removeItem(KEY);
    // On the window, so that the theme's own listeners on the document have run.
    if (state?.address === location.href) addEventListener("DOMContentLoaded", () => restore(state));
  } catch {}

  // The page asks whether its build is still the newest, and the answer is held back until it is not. Only a visible
  // page asks, as a browser allows few connections to one server.
  for (;;) {
    if (document.hidden) await new Promise((go) => document.addEventListener("visibilitychange", go, { once: true }));
    const stop = new AbortController();
    document.addEventListener("visibilitychange", () => stop.abort(), { once: true });
    const answer = await fetch("WAIT_ADDRESS", { signal: stop.signal }).catch(() => null);
    if (answer?.status === 200) break;
    if (!answer) await new Promise((go) => setTimeout(go, 500));
  }
  try {
    save();
  } finally {
    location.reload();
  }
})();
