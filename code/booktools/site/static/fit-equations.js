// MathJax 3 cannot break lines, so shrink a displayed equation that is wider than its column.
// Below SMALLEST it would be hard to read: it scrolls instead, and the tests ask for a line break.
addEventListener("load", async () => {
  const SMALLEST = 0.7;
  await window.MathJax?.startup?.promise;
  const fit = (box) => {
    const formula = box.querySelector("mjx-math");
    formula.style.fontSize = "";
    const room = box.clientWidth - 4;
    if (room > 0 && formula.offsetWidth > room) {
      formula.style.fontSize = `${Math.max(SMALLEST, room / formula.offsetWidth)}em`;
    }
  };
  const observer = new ResizeObserver((changes) =>
    requestAnimationFrame(() => changes.forEach((change) => fit(change.target))),
  );
  document.querySelectorAll('mjx-container[display="true"]').forEach((box) => observer.observe(box));
});
