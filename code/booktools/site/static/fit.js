// Shrink a displayed equation or a table that is wider than its column: MathJax 3 cannot break
// lines. Below the smallest size it would be hard to read: it scrolls instead, and the tests ask
// for a line break or fewer columns. The PDF's tables have no such box, and stay as they are.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const fit = (boxes, content, property, unit, smallest) => {
    const shrink = (box) => {
      const inside = box.querySelector(content);
      inside.style[property] = "";
      if (box.clientWidth > 4 && inside.offsetWidth > box.clientWidth) {
        inside.style[property] = Math.max(smallest, (box.clientWidth - 4) / inside.offsetWidth) + unit;
      }
    };
    const observer = new ResizeObserver((changes) =>
      requestAnimationFrame(() => changes.forEach((change) => shrink(change.target))),
    );
    document.querySelectorAll(boxes).forEach((box) => observer.observe(box));
  };
  fit('mjx-container[display="true"]', "mjx-math", "fontSize", "em", 0.7);
  fit(".bd-article :has(> table.table)", "table", "zoom", "", 0.8);
});
