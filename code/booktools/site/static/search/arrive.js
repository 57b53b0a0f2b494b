// A search result names a passage and words in it: unfold the passage, mark them, and go there.
{
  const { passages, skipped } = document.currentScript.dataset;
  const address = new URLSearchParams(location.search);

  const wrap = (node) => {
    const mark = document.createElement("mark");
    node.replaceWith(mark);
    mark.append(node);
  };

  const markWords = (passage, words) => {
    const any = words.map((word) => word.replace(/[^\p{L}\p{N}]/gu, "[.]")).join("|");
    const pattern = new RegExp(`(?<![a-z])(?<!\\d(?=\\d)|\\d\\.(?=\\d))(${any})(?![a-z])(?!(?<=\\d)\\.?\\d)`, "iu");
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter((text) => !text.parentElement.closest("mjx-container"))) {
      const parts = text.data.split(pattern).map((part) => new Text(part));
      text.replaceWith(...parts);
      parts.filter((_, n) => n % 2).forEach(wrap);
    }
    // A formula's text is in its copy for screen readers, one symbol or name to an element.
    for (const formula of passage.querySelectorAll("mjx-container")) {
      const symbols = [...formula.querySelectorAll("math :is(mi, mo, mtext)")];
      if (symbols.some((symbol) => pattern.test(symbol.textContent))) wrap(formula.querySelector("mjx-math"));
    }
  };

  const arrive = async () => {
    await window.MathJax?.startup?.promise;
    const all = [...document.querySelector("article").querySelectorAll(passages)];
    const passage = all.filter((element) => !element.matches(skipped) && element.textContent.trim())[address.get("at")];
    if (!(passage instanceof Element)) return;
    for (let box = passage; box; box = box.parentElement) {
      if (box.matches("details")) box.open = true;
      if (box.matches(".admonition.toggle-hidden")) box.querySelector(".admonition-title").click();
    }
    const words = address.get("mark")?.split(" ").filter(Boolean) ?? [];
    if (words.length) markWords(passage, words);
    passage.classList.add("found");
    if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") return;
    if (!passage.hasAttribute("tabindex")) passage.tabIndex = -1;
    passage.focus({ preventScroll: true });
    const target = passage.querySelector("mark") ?? passage;
    const go = () => target.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    // Fonts, demos and folds still change the page's length. Keep up until the reader takes over.
    const settling = new ResizeObserver(go);
    settling.observe(document.querySelector("article"));
    for (const event of ["wheel", "pointerdown", "keydown"]) addEventListener(event, () => settling.disconnect());
    await document.fonts.ready;
    requestAnimationFrame(go);
    setTimeout(() => settling.disconnect(), 3000);
  };
  if (address.has("at")) addEventListener("load", arrive);
}
