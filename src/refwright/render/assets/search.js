// The search box and the page of results. Nothing more is loaded until the reader searches.
"use strict";

(() => {
  const { address, element, marked } = window.refwright;
  const MOST_NAMES_SHOWN = 12;
  const MOST_SHOWN = 20;
  const RESULTS_AT_A_TIME = 50;
  const RETRY_MILLISECONDS = 400;
  const form = document.getElementById("rw-search");
  const input = form.querySelector("input");
  const panel = form.querySelector(".results");
  const status = panel.querySelector("[role=status]");
  const allResults = panel.querySelector(".all");
  const list = document.getElementById("rw-results");
  const usesPagefind = "fullText" in form.dataset && location.protocol !== "file:";
  // Some hosts drop the `.html` from addresses.
  const pagePath = (url) => new URL(url, location.href).pathname.replace(/(\/index)?(\.html|\/)?$/, "");
  const resultsPage = pagePath(form.action) === pagePath(location.href) ? addResultsPage() : null;
  let texts = null;
  let selected = 0;
  let shownQuery = "";

  // A script's data is taken as soon as it has run, since each doc set's text sets the same variable.
  function script(url, variable) {
    const attempt = () =>
      new Promise((resolve, reject) => {
        const tag = element("script", { src: address(url), onerror: reject });
        tag.onload = () => (window[variable] ? resolve(window[variable]) : reject());
        delete window[variable];
        document.head.append(tag);
      });
    return attempt().catch(() => new Promise((go) => setTimeout(go, RETRY_MILLISECONDS)).then(attempt));
  }

  // Keeps what a loader gives. A failure gives null and is not kept, so that the next key tries again.
  function loader(load) {
    let loading;
    return () => (loading ??= load().catch(() => (loading = null)));
  }

  const loadNames = loader(async () => {
    const [engine, data] = await Promise.all([
      script("_refwright/search-engine.js", "refwrightEngine"),
      script("_refwright/search-index.js", "refwrightSearch"),
    ]);
    return { engine, names: new engine.Names(data), folders: data.sets };
  });

  const loadTexts = loader(async () => {
    const { engine, folders } = await loadNames();
    const sets = [];
    for (const folder of folders) sets.push([folder, await script(`${folder}_refwright/search-text.js`, "refwrightText")]);
    return (texts = new engine.Texts(sets));
  });

  // Pagefind fetches its index in pieces, which a page under file:// may not do.
  async function pagefindHits(query, named) {
    const pagefind = await import(new URL(address("./_pagefind/pagefind.js"), location.href));
    const { results } = await pagefind.search(query);
    const pages = await Promise.all(results.slice(0, MOST_SHOWN).map((result) => result.data()));
    const shown = new Set(named.map(({ item }) => item.url.split("#")[0]));
    const hits = pages.map((page) => {
      const url = page.raw_url.replace(/^\//, "").replace(/(^|\/)$/, "$1index.html");
      const summary = new DOMParser().parseFromString(page.excerpt, "text/html").body.textContent;
      return { item: { kind: "text", isTitle: true, name: page.meta.title, url, summary }, words: query.split(/\s+/) };
    });
    return hits.filter(({ item }) => !shown.has(item.url));
  }

  // The stretch of a long text around its first match.
  function excerpt(text, words, length) {
    const lower = text.toLowerCase();
    const places = [words.join(" "), ...words].map((word) => lower.indexOf(word.toLowerCase()));
    const at = places.find((place) => place >= 0) ?? 0;
    const start = at < length / 2 ? 0 : Math.max(text.lastIndexOf(" ", at - length / 4) + 1, at - length / 3);
    const end = start + 2 * length;
    return (start ? "… " : "") + text.slice(start, end) + (end < text.length ? " …" : "");
  }

  function hitLink({ item, words }) {
    const parts = words.flatMap((word) => word.split(".")).filter(Boolean);
    const split = item.isTitle ? 0 : Math.max(item.name.lastIndexOf("."), item.name.lastIndexOf(":")) + 1;
    const [path, fragment] = item.url.split(/(?=#)/);
    const highlight = item.kind === "text" ? `?${new URLSearchParams({ highlight: words.join(" ") })}` : "";
    const name = element("b", {}, ...marked(item.name.slice(split), parts));
    return element(
      "a",
      { href: address(path + highlight + (fragment ?? "")), className: "hit" },
      element("span", { className: "label" }, item.kind),
      element("span", { className: item.isTitle ? "found title" : "found" }, item.name.slice(0, split), name),
      element("span", { className: "about" }, ...marked(excerpt(item.summary, words, resultsPage ? 120 : 70), words)),
    );
  }

  function option(hit, number) {
    const link = Object.assign(hitLink(hit), { id: `rw-result-${number}`, tabIndex: -1 });
    link.setAttribute("role", "option");
    return link;
  }

  function select(number) {
    const options = [...list.children];
    selected = (number + options.length) % (options.length || 1);
    options.forEach((link, index) => link.setAttribute("aria-selected", index === selected));
    const current = options[selected];
    input.setAttribute("aria-activedescendant", current?.id ?? "");
    // Not `scrollIntoView`, which moves the page too.
    const bottom = current ? current.offsetTop + current.offsetHeight - panel.clientHeight : 0;
    panel.scrollTop = selected ? Math.min(Math.max(panel.scrollTop, bottom), current.offsetTop) : 0;
  }

  function setOpen(isOpen) {
    panel.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
  }

  function addResultsPage() {
    const page = element("section", { id: "rw-found" }, element("p", { role: "status" }), element("ol"));
    document.querySelector("article").append(page);
    return page;
  }

  function showOnPage(hits, message, most = RESULTS_AT_A_TIME) {
    const items = hits.slice(0, most).map((hit) => element("li", {}, hitLink(hit)));
    const showMore = () => {
      showOnPage(hits, message, most + RESULTS_AT_A_TIME);
      resultsPage.querySelectorAll("a")[most].focus({ preventScroll: true });
    };
    if (hits.length > most) items.push(element("li", {}, element("button", { onclick: showMore }, "More results")));
    resultsPage.firstChild.textContent = message;
    resultsPage.lastChild.replaceChildren(...items);
  }

  function show(query, hits, message) {
    if (resultsPage) return showOnPage(hits, message);
    const inText = hits.filter(({ item }) => item.kind === "text");
    const room = Math.max(MOST_NAMES_SHOWN, MOST_SHOWN - inText.length);
    const unseen = new Set(hits.filter(({ item }) => item.kind !== "text").slice(room));
    list.replaceChildren(...hits.filter((hit) => !unseen.has(hit)).slice(0, MOST_SHOWN).map(option));
    status.textContent = message;
    allResults.href = `${form.action}?${new URLSearchParams({ q: query })}`;
    allResults.hidden = !hits.length;
    setOpen(Boolean(query) && form.contains(document.activeElement));
    select(query === shownQuery ? selected : 0);
    shownQuery = query;
  }

  function showFound(query, { hits, meant }, note = "") {
    const count = `${hits.length || "No"} result${hits.length === 1 ? "" : "s"}`;
    show(query, hits, count + (meant ? ` for “${meant}”` : "") + note);
  }

  // Shows the names as soon as they are there, and then the text. Gives whether the search could be made.
  async function update({ stopsAtName = false } = {}) {
    const query = input.value.trim();
    const isOutdated = () => query !== input.value.trim();
    if (resultsPage) history.replaceState(null, "", `?${new URLSearchParams({ q: query })}`);
    if (!query) return show("", [], "");
    const waiting = setTimeout(() => isOutdated() || show(query, [], "Loading the index…"), 200);
    const index = await loadNames();
    clearTimeout(waiting);
    if (isOutdated()) return false;
    if (!index) return show(query, [], "The search index could not be loaded. Press Enter to try again.");
    const find = () => index.engine.search(query, index.names, texts);
    const found = find();
    if (texts || (stopsAtName && found.hits[0]?.isNamed && !found.meant)) {
      showFound(query, found);
      return true;
    }
    if (found.hits.length) showFound(query, found);
    else show(query, [], "Searching the text…");
    const more = await (usesPagefind ? pagefindHits(query, found.hits).catch(() => null) : loadTexts());
    if (isOutdated()) return false;
    if (!more) showFound(query, found, ". The text could not be loaded, so only names were searched.");
    else showFound(query, usesPagefind ? { ...found, hits: [...found.hits, ...more] } : find());
    return true;
  }

  input.addEventListener("focus", () => resultsPage || update());
  input.addEventListener("input", () => update());
  input.addEventListener("pointerdown", loadNames);
  form.addEventListener("keydown", (event) => {
    if (event.isComposing) return; // These keys belong to the input method.
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (resultsPage) resultsPage.querySelector("a")?.focus();
      else select(selected + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter" && event.shiftKey) {
      event.preventDefault();
      form.submit();
    } else if (event.key === "Escape") {
      document.activeElement.blur();
    }
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await update({ stopsAtName: !resultsPage })) list.children[selected]?.click();
  });
  // Pressing on a result must not take the focus, which would close the list before the click.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());
  form.addEventListener("focusout", (event) => form.contains(event.relatedTarget) || setOpen(false));
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input:not([type=radio]), textarea, select, [contenteditable]");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus({ preventScroll: true });
    input.select();
    loadNames();
  });

  input.value = new URLSearchParams(location.search).get("q") ?? input.value;
  if (resultsPage && input.value) update();
  else if (input.value && location.search) input.focus();
})();
