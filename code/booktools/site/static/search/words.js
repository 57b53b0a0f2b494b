// Cut text into words, and give each the stem by which a query finds it.
const FORMULA = "\0"; // Stands on both sides of each formula's TeX.
const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
  sigma sigma tau upsilon phi chi psi omega`.split(/\s+/);
const SHORT = { eq: "equation", eqn: "equation", fig: "figure", thm: "theorem", sec: "section", prop: "proposition" };
// A number such as 14.7, a Greek letter, or a run of other letters.
const WORD = /\d+(?:\.\d+)*|\p{sc=Greek}|(?:(?!\p{sc=Greek})[\p{L}\p{M}])+/gu;

const stems = new Map();
const stemmer = new Stemmer();

function spelling(word) {
  const plain = word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (GREEK[plain.codePointAt(0) - "α".codePointAt(0)] ?? plain)
    .replace(/^center(?=ed|ing)/, "centr") // American spellings find the book's, and the reverse.
    .replace(/^center/, "centre")
    .replace(/(?<=..[iy])z(?=[aei])/, "s")
    .replace(/(?<=...)our/, "or");
}

function stem(word) {
  if (!stems.has(word)) {
    const spelt = spelling(word);
    const root = stemmer.stemWord(Object.hasOwn(SHORT, spelt) ? SHORT[spelt] : spelt);
    stems.set(word, root.length > 2 ? root : spelt); // Ising is no form of "is".
  }
  return stems.get(word);
}

// Of TeX's commands only Greek letters and the names of functions are words.
function wordsOfTex(tex) {
  const isWord = (name) => GREEK.includes(name.toLowerCase()) || /^(log|exp|tanh|max|min|nabla)$/.test(name);
  return tex.replace(/\\(?:begin|end)\{.*?\}|\\(?:var)?([a-z]+)/gi, (_, name = "") => (isWord(name) ? ` ${name} ` : " "));
}

function words(text) {
  const plain = text.split(FORMULA).map((piece, n) => (n % 2 ? wordsOfTex(piece) : piece));
  return plain.join(" ").replace(/['’]s\b/g, "").match(WORD) ?? [];
}
