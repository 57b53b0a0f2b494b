// Save the page's notebook. A plain link shows it as JSON, and from file:// a browser neither heeds
// `download` nor allows a fetch. It does load a script, so the notebook comes inside one.
function saveNotebook(name, text) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.click();
}

{
  const folder = new URL("notebooks/", document.currentScript.src);
  const button = document.querySelector(".btn-download-notebook-button");
  button.addEventListener("click", (event) => {
    event.preventDefault();
    const script = document.createElement("script");
    script.src = new URL(`${button.pathname.split("/").pop()}.js`, folder);
    document.head.append(script);
  });
}
