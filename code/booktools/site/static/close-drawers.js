// On a phone the contents are in drawers, which the theme leaves open after a link within the page.
addEventListener("click", ({ target }) => {
  const link = target.closest("dialog a[href]");
  const drawer = link?.closest("dialog");
  if (!drawer) return;
  // As the drawer closes, the theme gives the focus back to its button, which may scroll the page.
  const place = link.pathname === location.pathname && document.getElementById(link.hash.slice(1));
  if (place) drawer.addEventListener("close", () => place.scrollIntoView(), { once: true });
  drawer.close();
});
