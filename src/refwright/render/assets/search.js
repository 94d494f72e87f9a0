// Search over names and summaries. It matches substrings, so Chinese needs no splitting into words.
"use strict";

(() => {
  const { address, element } = window.refwright;
  const MOST_SHOWN = 40;
  const KIND_BONUS = { class: 6, exception: 4, function: 5, module: 4, page: 5, method: 2, property: 2 };
  const form = document.getElementById("rw-search");
  const input = form.querySelector("input");
  const panel = form.querySelector(".results");
  const status = panel.querySelector("[role=status]");
  const list = document.getElementById("rw-results");
  // `::` is matched as `.`, so that either finds a name in either language.
  const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("::", ".");
  let loading;
  let selected = 0;

  // The index is only loaded by those who search.
  function load() {
    loading ??= new Promise((resolve, reject) => {
      const source = address("_refwright/search-index.js");
      document.head.append(element("script", { src: source, onload: resolve, onerror: reject }));
    }).then(() => {
      const { pages, texts, rows } = window.refwrightSearch;
      const foldedTexts = texts.map(fold);
      return rows.map(([name, kind, page, anchor, text, rank]) => {
        const full = fold(name);
        const fragment = anchor ?? name;
        return {
          name, kind, full,
          isCopy: rank > 1,
          last: kind === "page" || kind === "section" ? full : full.slice(full.lastIndexOf(".") + 1),
          url: pages[page] + (fragment && `#${fragment}`),
          summary: texts[text],
          text: foldedTexts[text],
          bonus: (KIND_BONUS[kind] ?? 0) - 8 * rank - name.length / 50,
        };
      });
    });
    return loading;
  }

  function wordScore(item, word) {
    if (item.last === word || item.full === word || item.full.endsWith(`.${word}`)) return 100;
    if (item.last.startsWith(word)) return 60;
    if (item.last.includes(word) || item.last.replaceAll("_", "").includes(word)) return 40;
    if (word.includes(".") && word.split(".").every((part) => item.full.includes(part))) {
      return item.last.startsWith(word.slice(word.lastIndexOf(".") + 1)) ? 55 : 20;
    }
    if (item.text.includes(word)) return 25;
    return item.full.includes(word) ? 12 : 0;
  }

  function find(items, query) {
    const words = fold(query).replace(/\(\)$/, "").split(/\s+/).filter(Boolean);
    const found = [];
    for (const item of items) {
      // An inherited member is listed under each subclass only for those who name one.
      if (item.isCopy && words.length === 1 && !words[0].includes(".")) continue;
      const scores = words.map((word) => wordScore(item, word));
      if (scores.includes(0)) continue;
      const isWhole = words.length > 1 && item.last.replace(/[_ ]/g, "") === words.join("");
      found.push([scores.reduce((sum, score) => sum + score, item.bonus + 100 * isWhole), item]);
    }
    return found.sort((first, second) => second[0] - first[0]).map(([, item]) => item);
  }

  function option(item, number) {
    const split = item.last === item.full ? 0 : Math.max(item.name.lastIndexOf("."), item.name.lastIndexOf(":")) + 1;
    const link = element(
      "a",
      { href: address(item.url), id: `rw-result-${number}`, tabIndex: -1 },
      element("span", { className: "label" }, item.kind),
      element("span", { className: "found" }, item.name.slice(0, split), element("b", {}, item.name.slice(split))),
      element("span", { className: "about" }, item.summary),
    );
    link.setAttribute("role", "option");
    return link;
  }

  function select(number) {
    const options = [...list.children];
    selected = (number + options.length) % (options.length || 1);
    options.forEach((each, index) => each.setAttribute("aria-selected", index === selected));
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    options[selected]?.scrollIntoView({ block: "nearest" });
  }

  function setOpen(isOpen) {
    panel.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
  }

  async function update() {
    const items = await load().catch(() => null);
    const query = input.value.trim();
    const found = query && items ? find(items, query) : [];
    list.replaceChildren(...found.slice(0, MOST_SHOWN).map(option));
    const count = `${found.length || "No"} result${found.length === 1 ? "" : "s"}`;
    status.textContent = items ? count : "The search index could not be loaded";
    setOpen(Boolean(query));
    select(0);
    if (query && "fullText" in form.dataset && location.protocol !== "file:") addFullText(query, found);
  }

  // Pagefind fetches its index in pieces, which a page under file:// may not do.
  async function addFullText(query, named) {
    const base = new URL(address("./"), location.href);
    const pagefind = await import(new URL("_pagefind/pagefind.js", base));
    const { results } = await pagefind.search(query);
    const pages = await Promise.all(results.slice(0, MOST_SHOWN / 2).map((result) => result.data()));
    if (query !== input.value.trim()) return;
    const shown = new Set([...list.children].map((link) => link.pathname));
    for (const page of pages) {
      const url = page.raw_url.replace(/^\//, "").replace(/(^|\/)$/, "$1index.html");
      if (shown.has(new URL(url, base).pathname)) continue;
      const summary = new DOMParser().parseFromString(page.excerpt, "text/html").body.textContent;
      list.append(option({ name: page.meta.title, kind: "text", url, summary }, list.children.length));
    }
    if (!named.length && pages.length) status.textContent = "In the text";
    select(selected);
  }

  input.addEventListener("focus", update);
  input.addEventListener("input", update);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return; // These keys belong to the input method.
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      select(selected + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Escape") {
      setOpen(false);
      input.blur();
    }
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await load();
    list.children[selected]?.click();
  });
  // Pressing on a result must not take the focus, which would close the list before the click.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());
  input.addEventListener("blur", () => setOpen(false));
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input:not([type=radio]), textarea, select, [contenteditable]");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
    input.select();
  });

  input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (input.value) input.focus();
})();
