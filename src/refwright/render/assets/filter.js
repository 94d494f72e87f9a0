// The filter above the operators' index. Rows whose name fits come first, and Back finds the filter as it was left.
"use strict";

(() => {
  const { element } = window.refwright;
  const group = document.querySelector(".filterable");
  const HIDDEN = Infinity;

  const plain = (text) => text.toLowerCase().replaceAll("_", "");
  const tables = [...group.querySelectorAll("table.summary")].map((table) => {
    const block = table.closest(".filterable > *");
    const title = block.previousElementSibling?.matches("h2") ? [block.previousElementSibling] : [];
    const rows = [...table.rows].map((row) => ({ row, name: plain(row.cells[0].textContent), text: plain(row.textContent) }));
    return { body: table.tBodies[0], blocks: [...title, block], rows };
  });

  // The lower the better. A name counts with or without its domain.
  function rank({ name, text }, words) {
    const query = words.join("");
    const names = [name, name.split(/::|\./).at(-1)];
    if (!query || names.includes(query)) return 0;
    if (names.some((form) => form.startsWith(query))) return 1;
    if (words.every((word) => name.includes(word))) return 2;
    return words.every((word) => text.includes(word)) ? 3 : HIDDEN;
  }

  const input = element("input", { type: "search", placeholder: "Filter by name or description" });
  const count = element("output");
  const byRank = (a, b) => Math.sign(a.rank - b.rank) || 0;

  function update() {
    const words = plain(input.value).split(/\s+/);
    for (const table of tables) {
      for (const entry of table.rows) {
        entry.rank = rank(entry, words);
        entry.row.hidden = entry.rank === HIDDEN;
      }
      table.body.append(...table.rows.toSorted(byRank).map(({ row }) => row));
      table.rank = Math.min(...table.rows.map((entry) => entry.rank));
      for (const block of table.blocks) block.hidden = table.rank === HIDDEN;
    }
    group.append(...tables.toSorted(byRank).flatMap(({ blocks }) => blocks));
    const rows = tables.flatMap((table) => table.rows);
    count.value = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
  }

  input.setAttribute("aria-label", input.placeholder);
  input.value = history.state?.filter ?? "";
  input.addEventListener("input", update);
  // Browsers limit how often the history may be rewritten, so not at each key.
  for (const event of ["change", "blur"]) input.addEventListener(event, () => history.replaceState({ filter: input.value }, ""));
  group.prepend(element("p", { className: "filter" }, input, count));
  update();
})();
