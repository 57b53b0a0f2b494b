// The page of results. The query and the book's words enter it only as text.
{
  const BATCH = 15, BEFORE = 70, LENGTH = 240;
  const [status, list, more] = ["status", "results", "more"].map((name) => document.getElementById(`search-${name}`));
  const input = document.querySelector("article input[name=q]");

  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };

  // Words, formulae and what lies between, each with its share of an excerpt's length.
  const bits = (text, terms) =>
    text.split(FORMULA).flatMap((piece, n) => {
      const isHit = (part) => words(part).some((word) => terms.includes(stem(word)));
      if (n % 2) return [{ tex: piece, size: piece.length / 2, hit: isHit(FORMULA + piece) }];
      return piece.split(new RegExp(`(${WORD.source})`, "u")).map((part) => ({ part, size: part.length, hit: isHit(part) }));
    });

  const show = (some) =>
    some.map(({ tex, part, hit }) => {
      const shown = tex ? element("span", MathJax.tex2chtml(tex, { display: false })) : part;
      if (tex) shown.className = "formula";
      return hit ? element("mark", shown) : shown;
    });

  // The stretch of a passage that holds most of the terms.
  const excerpt = (passage, terms) => {
    let offset = 0;
    const all = bits(passage.text, terms).map((bit) => ({ ...bit, start: (offset += bit.size) - bit.size }));
    const from = (start) => all.filter((bit) => bit.start >= start && bit.start < start + LENGTH);
    const lineStart = (hit) => all.findLast((bit) => bit.start < hit.start && bit.part?.includes("\n"))?.start ?? 0;
    const lead = (hit) => (passage.kind === "code" ? lineStart(hit) : Math.min(hit.start - BEFORE, offset - LENGTH));
    const worth = (some) => new Set(some.filter((bit) => bit.hit).map((bit) => bit.tex ?? stem(bit.part))).size;
    const stretches = all.filter((bit) => bit.hit).map((hit) => from(lead(hit)));
    const best = stretches.reduce((a, b) => (worth(b) > worth(a) ? b : a), from(0));
    if (passage.kind === "code") return element("pre", ...show(best));
    while (best[0] !== all[0] && /^[\s\p{P}]*$/u.test(best[0].part ?? "formula")) best.shift();
    return element("p", best[0] === all[0] ? "" : "… ", ...show(best), best.at(-1) === all.at(-1) ? "" : " …");
  };

  const address = (passage, terms) => {
    const found = new Set(words(passage.text).filter((word) => terms.includes(stem(word))));
    // TeX spells out a Greek letter, and the page shows the letter.
    const letters = terms.filter((term) => GREEK.includes(term)).map((term) => String.fromCodePoint("α".codePointAt(0) + GREEK.lastIndexOf(term)));
    const place = new URLSearchParams({ at: passage.place, mark: [...found, ...letters].join(" ") });
    return `${passage.page.split("/").map(encodeURIComponent).join("/")}?${place}#${encodeURIComponent(passage.anchor)}`;
  };

  const result = (passage, terms) => {
    const { title, heading, kind, next, folded } = passage;
    const name = heading.kind === "entry" ? heading.anchor : heading.text;
    const link = element("a", ...show(bits(name, terms)));
    link.href = address(passage, terms);
    const trail = [...(heading === title ? [] : [title.text]), ...(folded ? [folded] : [])];
    const where = element("small", ...show(bits(trail.join(" › "), [])));
    const lead = kind === "heading" ? [next] : kind === "entry" || kind === "label" ? [passage, next] : [passage];
    const texts = lead.filter((part) => part === passage || (part && part.heading !== part));
    return element("li", where, link, ...texts.map((part) => excerpt(part, terms)));
  };

  let showMore;
  const run = async () => {
    await MathJax.startup.promise;
    const query = input.value.trim().slice(0, 200);
    const { terms, hits, whole } = search(query);
    const count = `${hits.length} ${hits.length === 1 ? "place" : "places"}`;
    status.textContent = !query ? "Search for a term, a name in the package, a Greek letter, or a number such as that of an equation."
      : !hits.length ? `Nothing in the book matches “${query}”.`
      : whole ? `${count} for “${query}”.` : `No passage has all of “${query}”. These come closest.`;
    list.replaceChildren();
    showMore = () => {
      const items = hits.splice(0, BATCH).map((passage) => result(passage, terms));
      list.append(...items);
      more.hidden = !hits.length;
      MathJax.startup.document.clear().updateDocument(); // Adds the styles of the new symbols.
      return items;
    };
    showMore();
  };

  let waiting;
  const searchAfter = (delay) => {
    clearTimeout(waiting);
    waiting = setTimeout(() => {
      history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
      run();
    }, delay);
  };
  input.addEventListener("input", () => searchAfter(200));
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    searchAfter(0);
  });
  more.addEventListener("click", () => showMore()[0].querySelector("a").focus());
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (!input.value) input.focus();
  run();
}
