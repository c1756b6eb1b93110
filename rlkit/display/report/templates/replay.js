function span(text, children = []) {
  const element = document.createElement("span");
  element.append(text, ...children);
  return element;
}

const players = new Map(); // for each replay, the function that moves it by some steps
let touched = null;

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
    part(".play").textContent = playing ? "Pause" : "Play";
  };

  const advance = () => {
    scrubber.valueAsNumber += 1;
    show();
    if (isAtEnd()) setPlaying(false);
  };

  part(".play").addEventListener("click", () => {
    if (isAtEnd()) scrubber.valueAsNumber = 0;
    show();
    setPlaying(timer === null);
  });
  const stepBy = (steps) => {
    setPlaying(false);
    scrubber.valueAsNumber += steps;
    show();
  };
  scrubber.addEventListener("input", () => stepBy(0));
  part(".back").addEventListener("click", () => stepBy(-1));
  part(".forward").addEventListener("click", () => stepBy(1));
  for (const event of ["pointerdown", "focusin"]) replay.addEventListener(event, () => (touched = replay));
  window.addEventListener("pageshow", () => setTimeout(show)); // after Back, a browser may put the slider where it was
  players.set(replay, stepBy);
  show();
}

function heightInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.min(bottom, window.innerHeight) - Math.max(top, 0);
}

document.addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const inView = [...players.keys()].filter((replay) => heightInView(replay) > 0);
  if (!steps || event.altKey || event.ctrlKey || event.metaKey || inView.length === 0) return;
  const mostInView = inView.reduce((one, other) => (heightInView(other) > heightInView(one) + 100 ? other : one));
  players.get(inView.includes(touched) ? touched : mostInView)(steps);
  event.preventDefault();
});
