// On the site, the controls pick one of the frames that came with the page. `animate` is in
// the package's demo.js.
function mountPage(root) {
  const { panels, controls, frames, pause } = JSON.parse(root.querySelector("script").textContent);
  const form = root.querySelector("form");
  const figure = animate(root, panels);

  function update() {
    let frame = 0;
    controls.forEach(([name, texts], c) => {
      const input = form.elements.namedItem(name);
      const position = Number(input.value);
      frame = frame * texts.length + position;
      root.querySelectorAll(".demo-settings b")[c].textContent = texts[position];
      if (input.type === "range") {
        input.setAttribute("aria-valuetext", texts[position]);
        input.parentNode.querySelector("b").textContent = texts[position];
      }
    });
    figure.show(frames, frame);
  }

  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const film of form.querySelectorAll(".demo-film")) {
    wireFilm(film, root.querySelector(".demo-words"), pause, update);
  }
  update();
}

function wireFilm(film, words, pause, update) {
  const slider = film.querySelector("input");
  const play = film.querySelector(".demo-play");
  let timer = null;

  function step() {
    if (slider.value === slider.max) slider.value = 0;
    else slider.stepUp();
    update();
    if (slider.value === slider.max) stop();
  }
  function stop() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
    words.removeAttribute("aria-busy");
  }
  play.addEventListener("click", () => {
    if (timer) return stop();
    timer = setInterval(step, pause);
    play.textContent = "Pause";
    words.setAttribute("aria-busy", "true"); // or a screen reader would read out every frame
    step();
  });
  film.querySelector(".demo-step").addEventListener("click", () => {
    stop();
    step();
  });
  slider.addEventListener("input", stop);
}

document.querySelectorAll("[data-demo]").forEach(mountPage);
