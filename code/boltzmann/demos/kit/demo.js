// Wiring only: Python has worked out every number. `vega` is defined by the script before this.

// Bring the figure inside `root` to life. Returns { show(frames, i), close() }.
function animate(root, panels) {
  const views = [...root.querySelectorAll(".demo-drawing")].map((element, p) => {
    const { spec, tables, fixed } = panels[p];
    const stage = document.createElement("div");
    const view = new vega.View(vega.parse(spec), { renderer: "svg", container: stage });
    stage.setAttribute("aria-hidden", "true"); // the panel as a whole has its alt text
    const margin = spec.padding.left + spec.padding.right;
    const fit = () => {
      if (!fixed && element.clientWidth > margin) view.width(element.clientWidth - margin);
    };
    return { element, stage, view, tables, fit, drawn: {} };
  });
  const prefix = `demo-${Math.random().toString(36).slice(2)}-`;
  let wanted, busy = false, stale = false;

  async function drawPanel({ element, stage, view, tables, drawn }, frames, i) {
    for (const name of tables) {
      const columns = Object.entries(frames.tables[name]).map(([c, at]) => [c, frames.pool[at[i]]]);
      if (!drawn[name] || columns.some(([, values], c) => values !== drawn[name][c][1])) {
        view.data(name, toRows(columns));
        drawn[name] = columns;
      }
    }
    await view.runAsync();
    // Vega leaves a new image blank until it has polled for it, which would make a film flicker.
    for (const image of stage.querySelectorAll("image")) {
      image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", image.__data__.url);
    }
    prefixIds(stage, prefix);
    if (!stage.parentNode) element.replaceChildren(stage);
  }

  function writeWords(frames, i) {
    root.querySelectorAll(".demo-facts dd").forEach((fact, f) => {
      fact.textContent = fact.dataset.value = frames.pool[frames.facts[f][i]];
    });
    root.querySelector(".demo-readout").textContent = frames.pool[frames.readout[i]];
  }

  // One drawing at a time. Settings that arrive meanwhile are skipped, all but the last.
  async function draw() {
    stale = true;
    if (busy || !wanted) return;
    busy = true;
    root.dataset.state = "drawing";
    try {
      while (stale) {
        stale = false;
        const [frames, i] = wanted;
        views.forEach(({ fit }) => fit()); // all first: measuring between drawings is slow
        for (const view of views) await drawPanel(view, frames, i);
        writeWords(frames, i);
      }
      root.dataset.state = "drawn";
    } finally {
      busy = false;
    }
  }

  const observer = new ResizeObserver(() => requestAnimationFrame(draw));
  observer.observe(root);
  return {
    show(frames, i) {
      wanted = [frames, i];
      draw();
    },
    close() {
      observer.disconnect();
      views.forEach(({ view }) => view.finalize());
    },
  };
}

// Each copy of Vega numbers its clip paths and gradients from the start, and a page may hold many.
// It also writes the page's address before a gradient's id, and JupyterLab changes the address.
function prefixIds(stage, prefix) {
  for (const element of stage.querySelectorAll(`[id]:not([id^="${prefix}"])`)) {
    element.id = prefix + element.id;
  }
  for (const name of ["clip-path", "fill", "stroke"]) {
    for (const element of stage.querySelectorAll(`[${name}^="url("]:not([${name}*="${prefix}"])`)) {
      element.setAttribute(name, element.getAttribute(name).replace(/\(.*#/, `(#${prefix}`));
    }
  }
}

function toRows(columns) {
  const length = columns.find(([, values]) => Array.isArray(values))?.[1].length ?? 1;
  return Array.from({ length }, (_, row) =>
    Object.fromEntries(columns.map(([c, v]) => [c, Array.isArray(v) ? v[row] : v])),
  );
}

// In a notebook, the kernel sends one frame at a time, and its panels are still in Vega-Lite.
function mountWidget({ model, el }) {
  const { name, html, panels } = model.get("parts");
  const root = el.appendChild(document.createElement("div"));
  root.className = "demo";
  root.dataset.demo = name;
  root.innerHTML = html;
  const figure = animate(root, panels.map((p) => ({ ...p, spec: vega.compile(p.spec).spec })));
  const update = () => figure.show(model.get("frame"), 0);
  model.on("change:frame", update);
  update();
  return () => {
    model.off("change:frame", update);
    figure.close();
  };
}
