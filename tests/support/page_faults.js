// Run in a loaded page: unfolds everything, then lists what a reader would find wrong.
async () => {
  await window.MathJax?.startup?.promise;
  const all = (selector) => [...document.querySelectorAll(selector)];
  // Half-faded text has no contrast, so folds must open at once.
  document.head.insertAdjacentHTML("beforeend", "<style>* { animation: none !important; transition: none !important }</style>");
  all("article details").forEach((details) => (details.open = true));
  all("article .toggle-hidden > .admonition-title").forEach((title) => title.click());
  const shown = all("article img").filter((image) => image.checkVisibility());
  shown.forEach((image) => (image.loading = "eager")); // As if the reader had scrolled to each.
  await Promise.allSettled(shown.map((image) => image.decode()));
  await document.fonts.ready;
  for (let frame = 0; frame < 600 && all(".demo:not([data-state=drawn])").length; frame++) await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);

  const faults = [];
  const report = (fault, element) => faults.push(`${fault}: ${element.textContent.trim().slice(0, 80)}`);
  const article = document.querySelector("article");

  for (const math of all(".math")) {
    if (!math.querySelector("mjx-math") || math.querySelector("mjx-merror")) report("maths not rendered", math);
  }
  for (const box of all('article mjx-container[display="true"]')) {
    if (box.querySelector("mjx-math").offsetWidth > box.clientWidth + 1) {
      report("equation cut off, break it into lines", box.parentElement);
    }
  }
  for (const math of all("article :is(p, li) > span.math")) {
    if (math.offsetWidth > math.parentElement.clientWidth + 1) report("inline maths too wide", math);
  }
  for (const box of [document.documentElement, article, article.parentElement]) {
    if (box.scrollWidth > box.clientWidth + 1) faults.push(`sideways scroll: ${box.tagName}`);
  }
  for (const image of all("article img")) {
    if (!image.alt.trim() || image.alt === image.getAttribute("src")) faults.push(`no alt text: ${image.src.slice(0, 120)}`);
    if (image.checkVisibility() && !image.naturalWidth) faults.push(`image missing: ${image.src.slice(0, 120)}`);
    const { width, height } = image.getBoundingClientRect();
    if (image.closest(".panels") && Math.abs(width * image.naturalHeight - height * image.naturalWidth) > 0.02 * width * image.naturalHeight) faults.push(`figure stretched: ${image.alt}`);
    if (image.checkVisibility() && width < 0.75 * image.naturalWidth) faults.push(`figure shrunk, draw it smaller: ${image.alt}`);
  }
  for (const table of all("article table")) {
    if (table.parentElement.scrollWidth > table.parentElement.clientWidth + 1) report("table cut off", table);
    const words = (cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return (cell.querySelector("p") ?? range).getBoundingClientRect();
    };
    for (const cell of table.querySelectorAll("tr > * + *")) {
      const [left, right] = [words(cell.previousElementSibling), words(cell)];
      if (left.width && right.width && right.left - left.right < 9) report("columns touch", cell);
    }
  }
  // A warning, a progress bar, or the description of an object that a cell left as its last value.
  for (const output of all("article .cell_output .output")) {
    if (/Warning:|\d%\||it\/s|<Figure|<Axes|Text\(\d| at 0x/.test(output.textContent)) report("debris", output);
  }
  const prose = article.cloneNode(true);
  prose.querySelectorAll(".math, code, pre, dt.sig, script, style").forEach((element) => element.remove());
  for (const [markup] of prose.textContent.matchAll(/(\$(?!\d+\.)|\*\*|:::|\{[a-z:]+\}`).{0,60}/g)) faults.push(`raw markup: ${markup}`);
  return faults;
}
