// The version switcher. Each of its links goes through a page of the other version, which knows what that one has.
(() => {
  const switcher = document.getElementById("rw-versions");
  const { top, folder, page } = switcher.dataset;

  // The entry that the reader came for, and the first on the page in case the other version lacks the page.
  function place() {
    const query = new URLSearchParams({ page });
    const first = document.querySelector("article .entry[id]");
    if (first) query.set("object", first.id);
    return `?${query}${location.hash}`;
  }

  function pointLinks() {
    for (const link of document.querySelectorAll("a[data-version]")) {
      link.href = `${top}${link.dataset.version}/_refwright/go.html${place()}`;
    }
  }

  function listItem(version) {
    const link = document.createElement("a");
    link.textContent = version.title;
    link.dataset.version = version.alias || version.folder;
    if (version.folder === folder) link.setAttribute("aria-current", "true");
    const item = document.createElement("li");
    item.append(link);
    return item;
  }

  // The list is a file of its own, so that a new release does not change the pages of the old ones.
  refwright.showVersions = (versions) => {
    switcher.querySelector("ul").replaceChildren(...versions.map(listItem));
    pointLinks();
  };
  document.head.append(Object.assign(document.createElement("script"), { src: `${top}versions.js` }));

  pointLinks();
  addEventListener("hashchange", pointLinks);
  document.addEventListener("click", (event) => {
    if (!switcher.contains(event.target)) switcher.open = false;
  });
  switcher.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    switcher.open = false;
    switcher.querySelector("summary").focus();
  });

  const absent = new URLSearchParams(location.search).get("absent");
  if (absent) {
    const notice = Object.assign(document.createElement("p"), { className: "version-notice", role: "status" });
    notice.textContent = `This version does not have ${absent}.`;
    document.querySelector("main").prepend(notice);
  }
})();
