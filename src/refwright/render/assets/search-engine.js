// Finds and ranks what a query asks for. It matches substrings, so Chinese needs no splitting into words.
// search.js loads this file with the index, and shows the hits.
"use strict";

window.refwrightEngine = (() => {
  const KIND_BONUS = { class: 6, exception: 4, function: 5, module: 4, page: 5, method: 2, property: 2 };
  const STOP_WORDS = new Set("a an and are can do does for how i in is it my of on the to what with".split(" "));
  const MOST_CORRECTIONS = 3;
  const WORD = /[a-z][a-z0-9_]{2,}/g;

  // `::` is matched as `.`, so that either finds a name in either language.
  const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("::", ".");
  const byScore = (first, second) => second.score - first.score;

  // People paste code: `jax.jit(f)` and `@jit` ask for the name in them.
  function bare(query) {
    const call = query.match(/^[@`]*([\w.:]+)`*(\(.*|\s+\(\))?$/);
    return call ? call[1] : query.replace(/["`]/g, "");
  }

  function wordsOf(query) {
    const words = fold(query).split(/\s+/).map((word) => word.replace(/(.)[?,]$/, "$1")).filter(Boolean);
    const telling = words.filter((word) => !STOP_WORDS.has(word));
    return telling.length && words.length > 2 ? telling : words;
  }

  // How many letters must be added, dropped, changed or swapped to get `known`, or for half a slip more its start.
  function slips(typed, known, most) {
    let before;
    let above = Array.from({ length: typed.length + 1 }, (_, at) => at);
    let toStart = Infinity;
    for (let row = 1; row <= known.length; row++) {
      const costs = [row];
      for (let at = 1; at <= typed.length; at++) {
        const change = typed[at - 1] === known[row - 1] ? 0 : 1;
        costs[at] = Math.min(above[at] + 1, costs[at - 1] + 1, above[at - 1] + change);
        const isSwap = at > 1 && row > 1 && typed[at - 1] === known[row - 2] && typed[at - 2] === known[row - 1];
        if (isSwap) costs[at] = Math.min(costs[at], before[at - 2] + 1);
      }
      if (Math.min(...costs) > most) return toStart;
      if (typed.length > 4) toStart = Math.min(toStart, costs[typed.length] + 0.5);
      [before, above] = [above, costs];
    }
    return Math.min(toStart, above[typed.length]);
  }

  // A bit for each letter. A word that lacks more of the typed letters than there may be slips needs no closer look.
  function letters(word) {
    let bits = 0;
    for (let at = 0; at < word.length; at++) bits |= 1 << word.charCodeAt(at) % 32;
    return bits;
  }

  class Speller {
    constructor(texts) {
      const counts = new Map();
      for (const text of texts) for (const word of text.match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
      this.words = [...counts].map(([word, count]) => ({ word, count, bits: letters(word) }));
      this.all = [...counts.keys()].join(" ");
    }

    nearest(typed) {
      const most = typed.length < 8 ? 1 : 2;
      const bits = letters(typed);
      const near = [];
      for (const known of this.words) {
        let lacking = bits & ~known.bits;
        for (let slip = 0; slip < most; slip++) lacking &= lacking - 1;
        if (lacking || known.word.length < typed.length - most || known.word === typed) continue;
        const distance = slips(typed, known.word, most);
        if (distance < most + 1) near.push({ ...known, distance });
      }
      near.sort((first, second) => first.distance - second.distance || second.count - first.count);
      return near.filter((known) => known.distance === near[0].distance).map((known) => known.word);
    }

    knowsAll(query) {
      return (fold(query).match(WORD) ?? []).every((word) => this.all.includes(word));
    }

    // The query with its unknown words mended. If all are known, the last may still be a slip for another.
    corrections(query) {
      const folded = fold(query);
      const words = [...folded.matchAll(WORD)];
      const unknown = words.filter(([word]) => !this.all.includes(word));
      let queries = [folded];
      for (const { 0: word, index } of (unknown.length ? unknown : words.slice(-1)).slice(0, 4).reverse()) {
        const near = this.nearest(word);
        const mended = (text) => near.map((known) => text.slice(0, index) + known + text.slice(index + word.length));
        queries = queries.flatMap(mended).slice(0, MOST_CORRECTIONS);
      }
      return queries.filter((text) => text !== folded);
    }
  }

  // Objects, pages and headings, with their summaries.
  class Names {
    constructor({ pages, texts, rows, aliases }) {
      const foldedTexts = texts.map(fold);
      this.aliases = new Map([...aliases.map(([alias, name]) => [fold(alias), name]), ...aliases]);
      this.items = rows.map(([name, kind, page, anchor, text, rank, uses]) => {
        const full = fold(name);
        const fragment = anchor ?? name;
        const isTitle = kind === "page" || kind === "section";
        const last = isTitle ? full : full.slice(full.lastIndexOf(".") + 1);
        const described = texts[text] && !isTitle ? 10 : 0;
        const popular = Math.min(2 * Math.log2(1 + uses), 9);
        return {
          name, kind, full, last, isTitle,
          joined: last.replace(/[_ ]/g, ""),
          isCopy: rank > 1,
          url: pages[page] + (fragment && `#${fragment}`),
          summary: texts[text],
          text: foldedTexts[text],
          bonus: (KIND_BONUS[kind] ?? 0) + described + popular - 8 * rank - name.length / 50,
        };
      });
      this.speller = new Speller(this.items.map((item) => item.full));
    }

    // The query with an alias that the project's examples use, such as `jnp`, written out, and without `self`.
    expanded(query) {
      const [first, ...rest] = query.split(".");
      if (first === "self" && rest.length) return rest.join(".");
      const name = this.aliases.get(first) ?? this.aliases.get(fold(first));
      return name ? [name, ...rest].join(".") : query;
    }

    find(query) {
      const best = new Map();
      for (const spelling of new Set([this.expanded(query), query])) {
        const words = wordsOf(spelling);
        const scorers = words.map(wordScorer);
        const whole = words.length > 1 ? fold(spelling).replace(/[_ ]/g, "") : null;
        // Lower case says little, as people type everything so.
        const exactBonus = /[A-Z.:]/.test(spelling) ? 25 : 5;
        // An inherited member is listed under each subclass only for those who name one.
        const showsCopies = words.length > 1 || spelling.includes(".");
        const endings = [`.${spelling}`, `::${spelling}`];
        for (const item of words.length ? this.items : []) {
          if (item.isCopy && !showsCopies) continue;
          if (!scorers.every((scorer) => scorer(item))) continue;
          const scores = scorers.map((scorer) => scorer(item));
          let score = scores.reduce((sum, part) => sum + part, item.bonus);
          if (item.joined === whole) score += 100;
          if (item.name === spelling || endings.some((ending) => item.name.endsWith(ending))) score += exactBonus;
          const isNamed = Math.min(...scores) > IN_SUMMARY;
          if (!(best.get(item)?.score > score)) best.set(item, { item, score, words, isNamed });
        }
      }
      return [...best.values()].sort(byScore);
    }
  }

  const IN_SUMMARY = 25;

  function wordScorer(word) {
    const ending = `.${word}`;
    const owners = word.split(".").slice(0, -1).filter(Boolean);
    const last = word.split(".").at(-1);
    const inTitle = /^[a-z]+$/.test(word) ? new RegExp(`[^a-z]${word}`) : /./; // "out" is no word of "layout".
    return (item) => {
      if (item.full === word || item.full.endsWith(ending)) return 100;
      if (item.last.startsWith(word) || (item.isTitle && item.joined === word)) return 60;
      if (item.isTitle && item.last.includes(word)) return inTitle.test(item.last) ? 50 : IN_SUMMARY;
      if (item.last.includes(word) || (word.length > 4 && item.joined.includes(word))) return 40;
      if (owners.length && item.last.includes(last) && hasInOrder(item.full.slice(0, -item.last.length), owners)) {
        if (item.last === last) return 85;
        return item.last.startsWith(last) ? 50 : 30;
      }
      if (item.text.includes(word)) return IN_SUMMARY;
      return item.full.includes(word) ? 12 : 0;
    };
  }

  function hasInOrder(text, parts) {
    let at = 0;
    for (const part of parts) {
      const found = text.indexOf(part, at);
      if (found < 0) return false;
      at = found + part.length;
    }
    return true;
  }

  // So that "checkpoints" finds "checkpointing".
  const stem = (word) => word.replace(/^([a-z]{4,}?)(ing|ed|es|(?<!s)s)$/, "$1");

  // The text of the pages, cut at headings and entries. `sets` holds each doc set's folder with its pages.
  class Texts {
    constructor(sets) {
      this.parts = sets.flatMap(([folder, pages]) =>
        pages.flatMap(([url, title, rows]) =>
          rows.map(([anchor, heading, text]) => ({
            page: folder + url, title, anchor, heading, text,
            folded: fold(text),
            titles: fold(`${title} ${heading}`),
          })),
        ),
      );
      this.known = new Map();
      this.speller = new Speller(this.parts.map((part) => part.folded));
    }

    // The parts that have a word. While it is typed, only those that had its start need another look.
    having(word) {
      if (!this.known.has(word)) {
        const parts = this.known.get(word.slice(0, -1)) ?? this.parts;
        this.known.set(word, parts.filter((part) => part.folded.includes(word) || part.titles.includes(word)));
      }
      return this.known.get(word);
    }

    // The best part of each page that has all the words.
    find(query) {
      if (/^[ -~]{0,2}$/.test(query)) return [];
      const words = wordsOf(query).map(stem);
      const phrases = new Set([fold(query), fold(query).replaceAll(" ", "-")]);
      phrases.delete(words[0]);
      const best = new Map();
      const [fewest = [], ...others] = words.map((word) => this.having(word)).sort((a, b) => a.length - b.length);
      const required = others.map((parts) => new Set(parts));
      for (const part of fewest) {
        if (!required.every((parts) => parts.has(part))) continue;
        let score = [...phrases].some((phrase) => part.folded.includes(phrase)) ? 30 : 0;
        for (const word of words) score += textScore(part, word);
        if (!(best.get(part.page)?.score >= score)) best.set(part.page, { part, score });
      }
      return [...best.values()].sort(byScore).map(({ part }) => ({ item: textItem(part), words }));
    }
  }

  // How often a word occurs, among its first few places. Inside another word it counts for little.
  function occurrences(text, word) {
    let count = 0;
    let at = text.indexOf(word);
    for (let seen = 0; at >= 0 && seen < 8; seen++, at = text.indexOf(word, at + 1)) {
      const before = text[at - 1];
      count += before >= "a" && before <= "z" ? 0.1 : 1;
    }
    return count;
  }

  // More for a word in a title, for a frequent word, and for a short text.
  function textScore({ folded, titles }, word) {
    const count = occurrences(folded, word);
    return 10 * Math.min(occurrences(titles, word), 1) + (15 * count) / (count + 1 + folded.length / 1000);
  }

  function textItem({ page, title, anchor, heading, text }) {
    const name = heading.endsWith(title) || !heading ? heading || title : `${title} › ${heading}`;
    return { kind: "text", isTitle: true, name, url: page + (anchor && `#${anchor}`), summary: text };
  }

  // The hits, each an item with the words to mark in it, and the spelling that was used if the typed one found nothing.
  function search(typed, names, texts) {
    const query = bare(typed);
    const found = names.find(query);
    const named = found.filter((hit) => hit.isNamed);
    const inText = texts?.find(query) ?? [];
    // Several words that are no name are a question for the text. One word is best explained by a summary.
    const exact = query.includes(" ") ? [...named, ...inText, ...found] : [...found, ...inText];
    if (named.length) return { hits: distinct(exact) };
    const near = (index, text) => index.speller.corrections(text).map((meant) => [meant, index.find(meant)]);
    // A slip is mended to a name, and never to a word that only a summary has.
    const tries = near(names, names.expanded(query));
    const nearNames = tries.flatMap(([, hits]) => hits.filter((hit) => hit.isNamed)).sort(byScore);
    const isMeant = exact.length && (!texts || texts.speller.knowsAll(query));
    if (isMeant) return { hits: distinct([...exact, ...nearNames]) };
    const [meantInText, nearText = []] = (texts && near(texts, query).find(([, hits]) => hits.length)) || [];
    const hits = distinct([...nearNames, ...nearText, ...exact]);
    // `model.fit` may start with a variable of the reader's.
    const last = query.match(/^[\w.]+\.(\w+)$/)?.[1];
    if (!hits.length && last && texts) return { meant: last, ...search(last, names, texts) };
    return { hits, meant: nearNames.length ? nearNames[0].words.join(" ") : meantInText };
  }

  function distinct(hits) {
    const seen = new Set();
    return hits.filter(({ item }) => !seen.has(item.url) && seen.add(item.url));
  }

  return { Names, Texts, search };
})();
