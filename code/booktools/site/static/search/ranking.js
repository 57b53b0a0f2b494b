// Order the book's passages for a query: first those that define it, then those that use it.
const STOPWORDS = new Set([...SEARCH_INDEX.stopwords, ..."an do does how what why when which from".split(" ")].map(stem));
const vocabulary = new Map(); // In how many passages each stem occurs.

function keys(text) {
  const all = words(text).map(stem);
  const telling = all.filter((key) => !STOPWORDS.has(key));
  // A letter at the end is a name, as in "Project A".
  return telling.length ? telling.concat(all.at(-1) === "a" ? ["a"] : []) : all;
}

const passages = [];
for (const [page, place, anchor, kind, text, folded, names] of SEARCH_INDEX.passages) {
  const before = passages.at(-1)?.page === page ? passages.at(-1) : undefined;
  const passage = { page, place, anchor, kind, text, folded, keys: keys(text) };
  passage.names = Object.entries(names).map(([name, weight]) => ({ name, weight, keys: keys(name) }));
  passage.title = before?.title ?? passage;
  passage.heading = !before || kind === "heading" || kind === "entry" ? passage : before.heading;
  passage.own = new Set([passage, ...passage.names].flatMap((part) => part.keys));
  if (before) before.next = passage;
  for (const key of passage.own) vocabulary.set(key, (vocabulary.get(key) ?? 0) + 1);
  passages.push(passage);
}

// One letter wrong, missing, extra or out of turn.
function isSlip(a, b) {
  const n = [...a].findIndex((letter, i) => letter !== b[i]);
  const [x, y] = [a, b].map((word) => word.slice(n < 0 ? a.length : n));
  return x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || x === y[1] + y[0] + y.slice(2);
}

// For a word that the book lacks: two words run together, the start of a word, or a slip.
function mended(word) {
  const [key, spelt] = [stem(word), spelling(word)];
  if (vocabulary.has(key) || /\d/.test(key) || spelt.length < 3) return [key];
  const commonest = (test) => [...vocabulary].filter(([known]) => test(known)).sort((a, b) => b[1] - a[1])[0]?.[0];
  const halves = [...spelt].map((_, n) => [spelt.slice(0, n), spelt.slice(n)].map(stem));
  const isWord = (half) => half.length > 1 && vocabulary.has(half);
  const adjacent = (pair) => pair.every(isWord) && passages.some((passage) => hasPhrase(passage.keys, pair));
  const begun = (known) => known.startsWith(spelt) || (known.length > 3 && spelt.startsWith(known) && STOPWORDS.has(spelt.slice(known.length)));
  return halves.find(adjacent) ?? [commonest(begun) ?? commonest((known) => spelt.length > 3 && isSlip(key, known)) ?? key];
}

function hasPhrase(keys, terms) {
  return keys.some((_, start) => terms.every((term, n) => keys[start + n] === term));
}

function termsOf(query) {
  const telling = new Set(keys(query));
  return words(query).filter((word) => telling.has(stem(word))).flatMap(mended);
}

function score(passage, terms, query) {
  const isCode = passage.kind === "code" || passage.kind === "entry";
  const likeCode = /_|\w\(|[a-z][A-Z]|[a-zA-Z]{2}\.[a-zA-Z]/.test(query);
  let defining = 0;
  for (const { name, weight, keys } of passage.names) {
    if (!terms.every((term) => keys.includes(term))) continue;
    const share = new Set(terms).size / new Set(keys).size;
    const verbatim = name.replaceAll(FORMULA, "") === query.replace(/\(\)$/, "");
    const points = share === 1 ? 100 + 8 * verbatim : 20 + 50 * share;
    defining = Math.max(defining, points * weight * (isCode && likeCode ? 2 : 1));
  }
  const uses = passage.keys.filter((key) => terms.includes(key)).length;
  const inHeading = terms.filter((term) => passage.heading.own.has(term)).length / terms.length;
  const inText = terms.filter((term) => passage.own.has(term)).length / terms.length;
  const using = 8 * hasPhrase(passage.keys, terms) + 8 * inText + 3 * inHeading + Math.log(1 + uses);
  // Between two places that define a term equally well, the earlier comes first.
  return Math.max(defining, using * (passage.folded ? 0.6 : 1) * (isCode && !likeCode ? 0.6 : 1));
}

// The best passage under each heading. If none has every word, those with the rarest ones.
function search(query) {
  const terms = termsOf(query);
  const rarity = (term) => Math.log(1 + passages.length / vocabulary.get(term));
  const has = (passage, term) => [passage, passage.heading, passage.title].some((part) => part.own.has(term));
  const some = passages.filter((passage) => terms.some((term) => passage.own.has(term)));
  const all = some.filter((passage) => terms.every((term) => has(passage, term)));
  const closeness = (passage) => terms.filter((term) => has(passage, term)).reduce((sum, term) => sum + rarity(term), 0);
  const scored = all.length ? all.map((p) => [p, score(p, terms, query)]) : some.map((p) => [p, closeness(p)]);
  const best = new Map();
  for (const [passage] of scored.sort((a, b) => b[1] - a[1])) {
    if (!best.has(passage.heading)) best.set(passage.heading, passage);
  }
  return { terms, hits: [...best.values()], whole: all.length > 0 };
}
