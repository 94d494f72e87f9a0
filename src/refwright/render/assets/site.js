// The theme switch, the sidebar, the outline and the copy buttons. Every page reads well without them.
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

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    html.dataset.theme = (html.dataset.theme || system) === "dark" ? "light" : "dark";
    // Choosing the system's own scheme goes back to following it.
    stored("refwright-theme", html.dataset.theme === system ? "" : html.dataset.theme);
  }

  function leadsHere([, url, children = []]) {
    return url === html.dataset.page || children.some(leadsHere);
  }

  // A closed branch is only built when it is opened, so a site of thousands of pages costs little.
  function branchItem(branch) {
    const [title, url, children] = branch;
    const isTop = window.refwrightNavigation.includes(branch);
    if (!url && isTop) return element("li", {}, element("p", { className: "caption" }, title), branchList(children));
    const link = element("a", url ? { href: address(url), title } : { onclick: () => toggle.click() }, title);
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
    document.addEventListener("click", (event) => {
      if (!event.target.closest("#rw-menu, #rw-sidebar")) setOpen(false);
    });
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
    const summary = element("summary", {}, "On this page");
    if (list) document.querySelector("article").before(element("details", { className: "folded-outline" }, summary, list.cloneNode(true)));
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
    byId("rw-theme").addEventListener("click", switchTheme);
    setUpDrawer();
    foldOutline();
    followOutline();
    addCopyButtons();
    loadWhatIsNeeded();
  });

  return { address, element, showNavigation };
})();
