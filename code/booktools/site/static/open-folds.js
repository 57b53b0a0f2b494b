// A link to a solution, or to something inside a fold, opens the fold and goes there.
{
  const reveal = async () => {
    const target = document.querySelector(":target");
    if (!target?.closest("details.fold")) return;
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
      fold.open = true;
    }
    target.scrollIntoView({ behavior: "instant" });
    await window.MathJax?.startup?.promise; // The formulae above it change the page's length.
    await document.fonts.ready;
    target.scrollIntoView({ behavior: "instant" });
  };
  addEventListener("load", reveal);
  addEventListener("hashchange", reveal);
}
