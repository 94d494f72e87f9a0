// Leads an old link to one of Sphinx's anchors for C or C++, such as `_CPPv4N3lib3Box5scaleEv`, to that name's entry.
// It is loaded only for such a link. The names of the page are mangled and compared, which is simpler than the reverse.
"use strict";

(() => {
  // Our spelling of each operator in an anchor, and its code in a mangled name.
  const OPERATORS = {
    "-plus": "pl", "-minus": "mi", "-star": "ml", "-slash": "dv", "-mod": "rm", "-and": "an", "-or": "or", "-xor": "eo",
    "-eq": "aS", "-plus-eq": "pL", "-minus-eq": "mI", "-star-eq": "mL", "-slash-eq": "dV", "-mod-eq": "rM",
    "-and-eq": "aN", "-or-eq": "oR", "-xor-eq": "eO", "-lt-lt": "ls", "-gt-gt": "rs", "-lt-lt-eq": "lS",
    "-gt-gt-eq": "rS", "-eq-eq": "eq", "-not-eq": "ne", "-lt": "lt", "-gt": "gt", "-lt-eq": "le", "-gt-eq": "ge",
    "-lt-eq-gt": "ss", "-not": "nt", "-and-and": "aa", "-or-or": "oo", "-plus-plus": "pp", "-minus-minus": "mm",
    "-comma": "cm", "-minus-gt": "pt", "-call": "cl", "-index": "ix", "~": "co", "-new": "nw", "-delete": "dl",
  };

  function mangled(part) {
    if (part.startsWith("~")) return "D0";
    if (/^operator[-~]/.test(part)) return OPERATORS[part.slice("operator".length)] ?? "cv";
    return part.length + part;
  }

  // Where an id's name starts in the anchor, and how long it is there. A template's parameters come before it.
  function fit(id, anchor) {
    const parts = id.split("::").map(mangled);
    const pattern = `^(_CPPv\\d(?:I.*?E)?(?:N[VKRO]*)?)(${parts.join("(?:I.*?E)?")})`;
    const found = new RegExp(pattern).exec(anchor);
    return found && { id, start: found[1].length, length: found[2].length };
  }

  function newId(anchor) {
    if (anchor.startsWith("c.")) {
      // The C domain counts an enumerator into its enumeration.
      const parts = anchor.split(".").slice(1);
      return [parts.join("::"), parts.at(-1), parts[0]].find((id) => document.getElementById(id));
    }
    const ids = [...document.querySelectorAll("article [id]")].map(({ id }) => id).filter((id) => /^[\w:~-]+$/.test(id));
    const fits = ids.map((id) => fit(id, anchor)).filter(Boolean);
    return fits.sort((a, b) => a.start - b.start || b.length - a.length)[0]?.id;
  }

  const id = newId(location.hash.slice(1));
  if (id) location.replace(`#${id}`);
})();
