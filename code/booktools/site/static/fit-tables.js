// Shrink a table that is a little wider than its column. Below SMALLEST it would be hard to read:
// it scrolls instead, and the tests ask for fewer columns.
addEventListener("load", async () => {
  const SMALLEST = 0.8;
  await window.MathJax?.startup?.promise;
  const fit = (box) => {
    const table = box.querySelector("table");
    table.style.zoom = "";
    const room = box.clientWidth - 4;
    if (room > 0 && box.scrollWidth > box.clientWidth) {
      table.style.zoom = Math.max(SMALLEST, room / table.offsetWidth);
    }
  };
  const observer = new ResizeObserver((changes) =>
    requestAnimationFrame(() => changes.forEach((change) => fit(change.target))),
  );
  document.querySelectorAll("article table.table").forEach((table) => observer.observe(table.parentElement));
});
