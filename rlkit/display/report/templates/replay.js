function span(text, children = []) {
  const element = document.createElement("span");
  element.append(text, ...children);
  return element;
}

for (const replay of document.querySelectorAll(".replay")) {
  const part = (selector) => replay.querySelector(selector);
  const { shapes, frames, pace } = JSON.parse(part("script").textContent);
  const scrubber = part("input");
  let timer = null;

  const show = () => {
    const frame = frames[scrubber.valueAsNumber];
    part("svg").setAttribute("viewBox", frame.box);
    part("svg").innerHTML = frame.shapes.map((number) => shapes[number]).join(""); // escaped when it was written
    part("figcaption").textContent = frame.note;
    const options = frame.options.map(([name, value, truth, className]) =>
      Object.assign(span("", [span(name), span(value), span(truth)]), { className }),
    );
    part(".options").replaceChildren(...options);
    // The page must not jump when a position has fewer moves than the one before.
    part(".options").style.minHeight = `${part(".options").offsetHeight}px`;
  };

  const isAtEnd = () => scrubber.valueAsNumber === frames.length - 1;

  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, 1000 / pace) : null;
    part("button").textContent = playing ? "Pause" : "Play";
  };

  const advance = () => {
    scrubber.valueAsNumber += 1;
    show();
    if (isAtEnd()) setPlaying(false);
  };

  part("button").addEventListener("click", () => {
    if (isAtEnd()) scrubber.valueAsNumber = 0;
    show();
    setPlaying(timer === null);
  });
  scrubber.addEventListener("input", () => {
    setPlaying(false);
    show();
  });
  show();
}
