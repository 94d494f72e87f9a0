// The theme switch, the sidebar, the outline, tabs, folds and copy buttons. Every page reads well without them.
"use strict";

window.refwright = (() => {
  const html = document.documentElement;
  const root = html.dataset.root;
  const byId = (id) => document.getElementById(id);

  // Storage throws when the reader has blocked it.
  function stored(key, value) {
    try {
      if (value !== undefined) localStorage.setItem(key, value);
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  }

  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function address(url) {
    return /^([a-z]+:|\/\/)/i.test(url) ? url : root + url;
  }

  // This much runs before the first paint, so that a dark page does not flash white.
  html.classList.add("js");
  if (stored("refwright-theme")) html.dataset.theme = stored("refwright-theme");

  // From "auto" the switch goes first to the scheme that the reader does not see yet.
  function setUpTheme() {
    const button = byId("rw-theme");
    const showName = () => {
      const name = { light: "Light", dark: "Dark" }[html.dataset.theme] ?? "Auto";
      button.querySelector("span").textContent = name;
      button.setAttribute("aria-label", `${name} theme. Switch between auto, light and dark`);
    };
    button.addEventListener("click", () => {
      const order = matchMedia("(prefers-color-scheme: dark)").matches ? ["", "light", "dark"] : ["", "dark", "light"];
      html.dataset.theme = order[(order.indexOf(html.dataset.theme ?? "") + 1) % order.length];
      stored("refwright-theme", html.dataset.theme);
      showName();
    });
    showName();
  }

  // A long name wraps between its words. Cut short, it could look like its neighbours.
  function breakable(title) {
    const parts = title.length > 24 ? title.split(/(?<=[a-z0-9][._])(?=\w)|(?<=[a-z]{3})(?=[A-Z])/) : [title];
    return parts.flatMap((part) => [element("wbr"), part]).slice(1);
  }

  function leadsHere([, url, children = []]) {
    return url === html.dataset.page || children.some(leadsHere);
  }

  // A closed branch is only built when it is opened, so a site of thousands of pages costs little.
  function branchItem(branch) {
    const [title, url, children] = branch;
    const isTop = window.refwrightNavigation.includes(branch);
    if (!url && isTop) return element("li", {}, element("p", { className: "caption" }, title), branchList(children));
    const link = element("a", url ? { href: address(url) } : { onclick: () => toggle.click() }, ...breakable(title));
    if (url === html.dataset.page) link.setAttribute("aria-current", "page");
    const item = element("li", {}, link);
    if (!children) return item;
    const toggle = element("button", { type: "button" });
    toggle.setAttribute("aria-label", `Pages under ${title}`);
    item.append(toggle);
    const setOpen = (isOpen) => {
      toggle.setAttribute("aria-expanded", isOpen);
      if (isOpen) item.append(branchList(children));
      else item.querySelector("ul")?.remove();
    };
    toggle.addEventListener("click", () => setOpen(toggle.getAttribute("aria-expanded") !== "true"));
    setOpen(leadsHere(branch) || branch === onlyBranch());
    return item;
  }

  function onlyBranch() {
    const last = window.refwrightNavigation.at(-1);
    const branches = last[1] ? window.refwrightNavigation : last[2];
    return branches.length === 1 ? branches[0] : null;
  }

  function branchList(branches) {
    return element("ul", {}, ...branches.map(branchItem));
  }

  function showNavigation() {
    if (!window.refwrightNavigation) return;
    byId("rw-tree").replaceChildren(branchList(window.refwrightNavigation));
    const sidebar = byId("rw-sidebar");
    const current = sidebar.querySelector("[aria-current]");
    const offset = current ? current.getBoundingClientRect().top - sidebar.getBoundingClientRect().top : 0;
    if (offset > innerHeight * 0.7) sidebar.scrollTop = offset - innerHeight / 3;
  }

  function setUpDrawer() {
    const menu = byId("rw-menu");
    const setOpen = (isOpen) => {
      html.classList.toggle("drawer-open", isOpen);
      menu.setAttribute("aria-expanded", isOpen);
    };
    menu.setAttribute("role", "button");
    setOpen(false);
    menu.addEventListener("click", (event) => {
      event.preventDefault();
      setOpen(!html.classList.contains("drawer-open"));
      byId("rw-sidebar").querySelector("[aria-current]")?.focus();
    });
    menu.addEventListener("keydown", (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      menu.click();
    });
    // A tap beside the menu is caught on its way down, before whatever lies under it can act.
    const closeOnly = (event) => {
      if (!html.classList.contains("drawer-open") || event.target.closest("#rw-menu, #rw-sidebar")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "click") setOpen(false);
    };
    document.addEventListener("mousedown", closeOnly, true);
    document.addEventListener("click", closeOnly, true);
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !html.classList.contains("drawer-open")) return;
      setOpen(false);
      menu.focus();
    });
  }

  function followOutline() {
    const links = [...document.querySelectorAll("#rw-outline a")];
    const targets = links.map((link) => byId(link.getAttribute("href").slice(1)));
    let current;
    const update = () => {
      const link = links[targets.findLastIndex((target) => target && target.getBoundingClientRect().top < 110)];
      if (link === current) return;
      current?.removeAttribute("aria-current");
      current = link;
      if (!link) return;
      link.setAttribute("aria-current", "location");
      byId("rw-outline").scrollTop = link.offsetTop - innerHeight / 2;
    };
    addEventListener("scroll", () => requestAnimationFrame(update), { passive: true });
    update();
  }

  // Where there is no room beside the page, the outline folds above it.
  function foldOutline() {
    const list = document.querySelector("#rw-outline ul");
    if (!list) return;
    const summary = element("summary", {}, "On this page");
    const fold = element("details", { className: "folded-outline" }, summary, list.cloneNode(true));
    document.querySelector("article").before(fold);
    byId("rw-to-outline").addEventListener("click", (event) => {
      event.preventDefault();
      fold.open = fold.checkVisibility();
      const outline = fold.open ? fold : byId("rw-outline");
      (outline.querySelector("[aria-current]") ?? outline.querySelector("a")).focus();
    });
  }

  const isCutOff = (box) => box.scrollWidth > box.clientWidth + 1;

  // What scrolls sideways must be reachable by keyboard.
  function watchOverflow() {
    const observer = new ResizeObserver((changes) => {
      for (const { target } of changes) if (isCutOff(target)) target.tabIndex = 0;
    });
    const boxes = document.querySelectorAll("article :is(pre, .scroll, .formula, .long-formula, .rich)");
    boxes.forEach((box) => observer.observe(box));
  }

  // A table that does not fit takes the outline's column, and the margins.
  function makeRoomForTables() {
    if ([...document.querySelectorAll("article .scroll")].some(isCutOff)) html.classList.add("wide");
  }

  // Choosing a tab chooses those of the same name in the other sets, while the chosen one stays under the pointer.
  function syncTabs() {
    const nameOf = (radio) => radio.nextElementSibling.textContent.trim();
    const radios = [...document.querySelectorAll(".tabs > input")];
    for (const chosen of radios) {
      chosen.addEventListener("change", () => {
        const top = chosen.parentElement.getBoundingClientRect().top;
        const others = radios.filter((radio) => radio.name !== chosen.name && nameOf(radio) === nameOf(chosen));
        for (const radio of others) radio.checked = true;
        scrollBy(0, chosen.parentElement.getBoundingClientRect().top - top);
      });
    }
  }

  // Opens the folds and the tabs that hide something.
  function reveal(target) {
    for (let box = target; box; box = box.parentElement) {
      if (box.matches("details")) box.open = true;
      if (box.matches(".tabs > .panel")) box.previousElementSibling.previousElementSibling.checked = true;
    }
  }

  // A text as nodes, with some words marked.
  function marked(text, words) {
    if (!words.length) return [text];
    const longestFirst = words.toSorted((first, second) => second.length - first.length);
    const escaped = longestFirst.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
    const parts = text.split(new RegExp(`(${escaped.join("|")})`, "i"));
    return parts.map((part, at) => (at % 2 ? element("mark", {}, part) : part));
  }

  function markInArticle(words) {
    const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter((node) => !node.parentElement.closest("math, svg, script, style, textarea"))) {
      const parts = marked(text.data, words);
      if (parts.length > 1) text.replaceWith(...parts);
    }
    return [...document.querySelectorAll("article mark")];
  }

  function targetOfAddress() {
    const name = location.hash.slice(1);
    try {
      return byId(name) ?? byId(decodeURIComponent(name));
    } catch {
      return null; // A stray `%`.
    }
  }

  function showTarget() {
    const target = targetOfAddress();
    if (!target || target.checkVisibility()) return;
    reveal(target);
    target.scrollIntoView();
  }

  // A link to a page's first entry shows the title above it too, if both fit on the screen.
  function keepTitleInView() {
    const entry = document.querySelector("article .entry");
    const top = entry?.checkVisibility() ? entry.getBoundingClientRect().top + scrollY : Infinity;
    if (top > innerHeight * 0.6) return;
    entry.style.scrollMarginTop = "100vh";
    const isFresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    if (isFresh && entry === targetOfAddress()) scrollTo(0, 0);
  }

  // A hit in the text names its words in the address, as Sphinx's do. They are marked, and the first is shown.
  function showMatches() {
    const url = new URL(location);
    const words = url.searchParams.get("highlight")?.split(/\s+/).filter(Boolean);
    if (!words) return;
    url.searchParams.delete("highlight");
    history.replaceState(null, "", url);
    const start = targetOfAddress() ?? document.querySelector("article");
    const follows = (mark) => start.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING;
    const first = markInArticle(words).find((mark) => follows(mark) && !mark.closest("h1, .signature, .setup"));
    if (!first) return;
    reveal(first);
    const scroll = () => first.getBoundingClientRect().bottom > innerHeight && first.scrollIntoView({ block: "center" });
    addEventListener("load", () => requestAnimationFrame(scroll)); // Only once the browser has gone to the anchor.
  }

  // What can be pasted: of a session, the input alone, without its prompts.
  function pasteable(code) {
    const copy = code.cloneNode(true);
    if (!copy.querySelector(".prompt")) return copy.textContent;
    const dropped = "\u0000";
    copy.querySelectorAll(".out").forEach((output) => output.replaceWith(dropped));
    copy.querySelectorAll(".prompt").forEach((prompt) => prompt.remove());
    return copy.textContent.split("\n").filter((line) => !line.includes(dropped)).join("\n").trimEnd();
  }

  async function copyText(text) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // Pages served over plain HTTP have no clipboard API.
      const area = element("textarea", { value: text, className: "offscreen" });
      document.body.append(area);
      area.select();
      const isCopied = document.execCommand("copy");
      area.remove();
      return isCopied;
    }
  }

  function addCopyButtons() {
    for (const block of document.querySelectorAll(".code:not(.output)")) {
      const button = element("button", { type: "button", className: "copy" }, "Copy");
      button.setAttribute("aria-live", "polite");
      button.addEventListener("click", async () => {
        button.textContent = (await copyText(pasteable(block.querySelector("pre code")))) ? "Copied" : "Cannot copy";
        button.focus({ preventScroll: true });
        setTimeout(() => (button.textContent = "Copy"), 1500);
      });
      block.append(button);
    }
  }

  // The scripts that few pages need.
  function loadWhatIsNeeded() {
    const load = (name) => document.head.append(element("script", { src: `${root}_refwright/${name}` }));
    const followMangled = () => {
      if (/^#(_CPPv\d|c\.)/.test(location.hash) && !byId(location.hash.slice(1))) load("mangled.js");
    };
    addEventListener("hashchange", followMangled);
    followMangled();
    if (document.querySelector(".filterable")) load("filter.js");
  }

  document.addEventListener("DOMContentLoaded", () => {
    setUpTheme();
    setUpDrawer();
    foldOutline();
    followOutline();
    addCopyButtons();
    loadWhatIsNeeded();
    syncTabs();
    makeRoomForTables();
    watchOverflow();
    showTarget();
    keepTitleInView();
    showMatches();
    addEventListener("hashchange", showTarget);
  });

  return { address, element, marked, showNavigation };
})();
