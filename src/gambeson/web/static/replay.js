// The <battle-replay> element, which draws battles that have already been fought. Its data comes from replay.py.
// A "man" is what stays the same about a fighter, and a "token" is how he stands at one step.
// This file imports nothing, since `battle --replay` copies it into a page that stands alone.

const ROW = Math.sqrt(3); // the width of a hex whose sides are 1 long
const MARGIN = 2.2; // around the fighters who are in view, in hex-sides
const [SMALLEST, LARGEST] = [15, 34]; // pixels to a hex-side. Below the first, the tokens are hard to read
const [LEAST_MS, MS_A_LETTER] = [500, 22]; // how long a step is shown while playing
const [HEX_BOX, TOKEN_BOX] = ["-1.1 -1.1 2.2 2.2", "-.68 -.68 1.36 1.36"]; // views of one hex, and of a bare token

// Drawing

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children); // which keeps a name as text
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const icon = (shape, viewBox) => svg("svg", { viewBox, "aria-hidden": true }, shape);
const listItems = (lines) => lines.map((line) => html("li", {}, line));
const center = ([q, r]) => [ROW * (q + r / 2), 1.5 * r];

/** Return one shape that is made of these hexes. */
function hexShape(className, hexes) {
  const outline = ([x, y]) => `M${x},${y - 1}l${ROW / 2},.5v1l${-ROW / 2},.5l${-ROW / 2},-.5v-1z`;
  return svg("path", { class: className, d: hexes.map(center).map(outline).join("") });
}

/** Return the grid of hexes that fills a view. */
function gridShape({ left, top, width, height }) {
  const hexes = [];
  for (let r = Math.floor(top / 1.5); r <= (top + height) / 1.5 + 1; r++) {
    for (let q = Math.floor(left / ROW - r / 2); q <= (left + width) / ROW - r / 2 + 1; q++) hexes.push([q, r]);
  }
  return hexShape("map-grid", hexes);
}

/** Return the drawing of a fighter: round for the first side and square for the second, with a point for his facing. */
function tokenShape({ label = "", side, hand, full_name: name = "" }, token, isActing = false) {
  const [x, y] = center(token.at ?? [0, 0]);
  const group = svg("g", { class: `token team-${side}`, transform: `translate(${x} ${y})` }, svg("title", {}, name));
  group.classList.toggle("is-out", Boolean(token.is_out));
  group.classList.toggle("is-down", Boolean(token.is_down));
  if (isActing) group.append(svg("circle", { class: "token-glow", r: 1.08 }));
  const turned = svg("g", { transform: `rotate(${60 * token.facing || 0}) scale(1 ${hand === "left" ? -1 : 1})` });
  if (!token.is_out && "facing" in token) turned.append(svg("path", { class: "token-nose", d: "M.95,0L.5,-.3V.3z" }));
  const shape = side ? svg("rect", { x: -0.55, y: -0.55, width: 1.1, height: 1.1, rx: 0.1 }) : svg("circle", { r: 0.62 });
  turned.append(filled(shape, { class: "token-shape" }, []));
  if (token.has_shield) turned.append(svg("path", { class: "token-shield", d: "M.62,-.5A.8,.8 0 0 0 -.2,-.77" }));
  group.append(turned);
  if (token.is_out) group.append(svg("path", { class: "token-cross", d: "M-.7,-.7L.7,.7M-.7,.7L.7,-.7" }));
  group.append(svg("text", { class: label.length > 2 ? "is-long" : "" }, label));
  if (token.is_dazed && !token.is_out) {
    group.append(svg("g", { class: "token-badge", transform: "translate(-.55 .55)" }, svg("circle", { r: 0.32 }), svg("text", {}, "!")));
  }
  return group;
}

/** Return a drawing that runs from one hex to another. `draw` gives its path along the x axis, for that length. */
function between(from, to, className, draw) {
  const [[x1, y1], [x2, y2]] = [center(from), center(to)];
  const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  return svg("path", { class: className, d: draw(Math.hypot(x2 - x1, y2 - y1)), transform: `translate(${x1} ${y1}) rotate(${degrees})` });
}
const arrow = (length) => `M.6,0H${length - 0.55}m-.3,-.25l.3,.25l-.3,.25`;
const noose = (length) => `M.55,0H${length - 0.8}a.8,.8 0 1 1 1.6,0a.8,.8 0 1 1 -1.6,0`;

/** Return the drawings of a frame's blows: an arrow for each, and the injury over each victim. */
function blowShapes(frame, tokens) {
  const injuries = new Map();
  for (const { target, injury } of frame.blows) injuries.set(target, (injuries.get(target) ?? 0) + injury);
  const struck = new Set(frame.blows.filter((blow) => !blow.is_area).map((blow) => blow.target));
  const arrows = [...struck].map((target) =>
    between(tokens[frame.man].at, tokens[target].at, injuries.get(target) ? "map-blow is-wound" : "map-blow", arrow),
  );
  const figures = [...injuries].filter(([, injury]) => injury).map(([target, injury]) => {
    const [x, y] = center(tokens[target].at);
    return svg("text", { class: "map-injury", x, y: y + 0.58 }, `−${injury}`);
  });
  return [...arrows, ...figures];
}

/** Return a fighter's row in the roster: his token, name, HP and state. */
function rosterRow(man, token, isActing) {
  const share = Math.max(0, token.hp / man.hp);
  const bar = svg("svg", { "aria-hidden": true }, svg("rect", { width: `${100 * share}%`, height: "100%" }));
  const health = html("div", { class: "replay-health" }, bar, `${token.hp}/${man.hp} HP`);
  const tags = token.tags.map((tag) => html("span", { class: "tag bad" }, tag));
  const row = html("li", { title: man.full_name }, icon(tokenShape(man, {}), TOKEN_BOX), html("div", {}, html("b", {}, man.name), health, ...tags));
  row.classList.toggle("is-acting", isActing);
  row.classList.toggle("is-out", token.is_out);
  return row;
}

/** Return the rows of the legend, less those for things that this battle does not have. */
function legendRows({ sides, frames, walls, door }) {
  const token = (state) => tokenShape({ side: 0 }, state);
  const line = (className, d) => svg("path", { class: className, d });
  const hex = (className) => hexShape(className, [[0, 0]]);
  const hasHolds = frames.some((frame) => Object.values(frame.changes).some((each) => each.holders.length));
  const rows = [
    ...sides.map((name, side) => [name, tokenShape({ side }, {})]),
    ["Facing", token({ facing: 0 })],
    ["Shield", token({ has_shield: true })],
    ["Stunned or afflicted", token({ is_dazed: true })],
    ["Down", token({ is_down: true })],
    ["Out", token({ is_out: true })],
    ["Move", line("map-path", "M-1,0H1")],
    ["Wound", line("map-blow is-wound", "M-.8,0H.8m-.3,-.25l.3,.25l-.3,.25")],
    ["No injury", line("map-blow", "M-.8,0H.8m-.3,-.25l.3,.25l-.3,.25")],
    frames.some((frame) => frame.areas.length) && ["Area", hex("map-area")],
    hasHolds && ["Held", line("map-hold", "M-1.1,0h.6a.7,.7 0 1 1 1.4,0a.7,.7 0 1 1 -1.4,0")],
    walls.length && ["Wall", hex("map-wall")],
    door && ["Doorway", hex("map-door")],
  ];
  return rows.filter(Boolean).map(([words, shape]) => html("li", {}, icon(shape, HEX_BOX), words));
}

// What is in view

/** Return the middle of some hexes, and the scale in pixels at which they all fit on a map of that size. */
function fit(hexes, size) {
  const points = hexes.map(center);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const sorted = points.map((point) => point[axis]).sort((a, b) => a - b);
    return [sorted[0] - MARGIN, sorted.at(-1) + MARGIN];
  });
  const scale = Math.min(LARGEST, size.width / (right - left), size.height / (bottom - top));
  return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
}

/** Return the part of the map that a fit shows, in hex-sides. */
function viewOf({ x, y, scale }, size) {
  const [width, height] = [size.width / scale, size.height / scale];
  return { left: x - width / 2, top: y - height / 2, width, height };
}

const isInView = ({ left, top, width, height }, [x, y]) => x > left + 1 && x < left + width - 1 && y > top + 1 && y < top + height - 1;

/** A battle's replay. Step 0 is the start, each frame is a step, and the step after the last frame is the end. */
class BattleReplay extends HTMLElement {
  static observedAttributes = ["data-battles"];
  #parts; // the elements of replay.html, by their data-part
  #battle;
  #tokensByStep;
  #step = 0;
  #timer = null;
  #closeUp = null; // the fit that follows the action, while the whole field is too large to read
  #resizing = new ResizeObserver(() => this.#drawMap());

  connectedCallback() {
    if (!this.#parts) {
      this.#parts = Object.fromEntries([...this.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
      this.#listen();
      this.#load();
    }
    this.#resizing.observe(this.#parts.map);
    document.addEventListener("keydown", this.#onKey);
  }

  disconnectedCallback() {
    this.#pause();
    this.#resizing.disconnect();
    document.removeEventListener("keydown", this.#onKey);
  }

  attributeChangedCallback() {
    if (this.#parts) this.#load();
  }

  #listen() {
    const { back, next, blow, turn, play, slider, whole } = this.#parts;
    back.onclick = () => this.#goTo(this.#step - 1);
    next.onclick = () => this.#goTo(this.#step + 1);
    blow.onclick = () => this.#skipTo((frame) => frame.blows.length || frame.areas.length);
    turn.onclick = () => this.#skipTo((frame) => frame.when !== this.#frame.when);
    play.onclick = () => this.#togglePlay();
    slider.oninput = () => this.#goTo(slider.valueAsNumber);
    whole.oninput = () => this.#drawMap();
    this.addEventListener("input", (event) => event.stopPropagation()); // it is no edit of a form around the replay
  }

  /** Step with the arrow keys, and play with the space bar, unless the key is meant for something else. */
  #onKey = (event) => {
    const { key, target } = event;
    const isOurs = target === document.body || (this.contains(target) && target !== this.#parts.slider);
    if (!this.#battle || !isOurs || event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "ArrowLeft") this.#goTo(this.#step - 1);
    else if (key === "ArrowRight") this.#goTo(this.#step + 1);
    else if (key === " " && target === this.#parts.map) this.#togglePlay();
    else return;
    event.preventDefault();
  };

  /** Read the battles, and show the start of the first. */
  #load() {
    const battles = JSON.parse(this.dataset.battles);
    const buttons = battles.map(({ title }) => html("button", { type: "button" }, title));
    const choose = (number) => {
      buttons.forEach((button, each) => button.setAttribute("aria-pressed", each === number));
      this.#open(battles[number]);
    };
    buttons.forEach((button, number) => (button.onclick = () => choose(number)));
    this.#parts.battles.replaceChildren(...buttons);
    this.#parts.battles.hidden = battles.length < 2;
    if (battles.length) choose(0);
  }

  #open(battle) {
    const { slider, legend, doubts, caveats, about } = this.#parts;
    this.#battle = battle;
    this.#closeUp = null;
    this.#tokensByStep = [battle.start];
    for (const { changes } of [...battle.frames, { changes: {} }]) {
      this.#tokensByStep.push(Object.assign([...this.#tokensByStep.at(-1)], changes));
    }
    slider.max = this.#lastStep;
    legend.replaceChildren(...legendRows(battle));
    doubts.hidden = !battle.caveats.length;
    caveats.replaceChildren(...listItems(battle.caveats));
    about.textContent = battle.left_out ? `${battle.about} Not modeled: ${battle.left_out}.` : battle.about;
    this.#goTo(0);
  }

  get #lastStep() {
    return this.#battle.frames.length + 1;
  }

  /** The frame of the present step. The start and the end have one in which nobody acts. */
  get #frame() {
    const { frames, opening, ending } = this.#battle;
    const [when, words] = this.#step ? ["The end", ending] : ["The start", opening];
    return frames[this.#step - 1] ?? { when, words, working: [], path: [], blows: [], areas: [] };
  }

  /** Go to a step at the user's request, which stops any playing. */
  #goTo(step) {
    this.#pause();
    this.#show(step);
  }

  /** Go to the next frame that passes the test, or else to the end. */
  #skipTo(isWanted) {
    const found = this.#battle.frames.findIndex((frame, number) => number >= this.#step && isWanted(frame));
    this.#goTo(found < 0 ? this.#lastStep : found + 1);
  }

  #togglePlay() {
    if (this.#timer) return this.#pause();
    this.#parts.play.textContent = "Pause";
    this.#playFrom(this.#step === this.#lastStep ? 0 : this.#step + 1);
  }

  /** Show a step, and go on to the next once there has been time to read it. */
  #playFrom(step) {
    this.#show(step);
    if (step === this.#lastStep) return this.#pause();
    this.#timer = setTimeout(() => this.#playFrom(step + 1), LEAST_MS + MS_A_LETTER * this.#frame.words.length);
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#parts.play.textContent = "Play";
  }

  #show(step) {
    this.#step = Math.max(0, Math.min(step, this.#lastStep));
    const { slider, when, words, rolls, working } = this.#parts;
    const frame = this.#frame;
    slider.value = this.#step;
    slider.setAttribute("aria-valuetext", `${frame.when}, step ${this.#step} of ${this.#lastStep}`);
    when.textContent = frame.when;
    words.textContent = frame.words;
    rolls.hidden = !frame.working.length;
    working.replaceChildren(...listItems(frame.working));
    this.#drawRoster();
    this.#drawMap();
  }

  #drawRoster() {
    const { men, sides } = this.#battle;
    const { roster } = this.#parts;
    const rows = men.map((man, number) => rosterRow(man, this.#tokensByStep[this.#step][number], number === this.#frame.man));
    const { scrollTop } = roster;
    roster.replaceChildren(
      ...sides.flatMap((name, side) => [
        html("h3", {}, name),
        html("ul", { class: `team-${side}` }, ...rows.filter((_, number) => men[number].side === side)),
      ]),
    );
    // A long roster scrolls just enough to show whoever acts. scrollIntoView would move the page as well.
    const { offsetTop = scrollTop, offsetHeight = 0 } = rows[this.#frame.man] ?? {};
    roster.scrollTop = Math.min(offsetTop, Math.max(scrollTop, offsetTop + offsetHeight - roster.clientHeight));
  }

  #drawMap() {
    const { map } = this.#parts;
    const size = map.getBoundingClientRect();
    if (!this.#battle || !size.width) return; // it is folded away, and will be drawn when it gets a size
    const { men, walls, door } = this.#battle;
    const [frame, tokens] = [this.#frame, this.#tokensByStep[this.#step]];
    const view = this.#chooseView(size);
    const figures = men.map((man, number) => tokenShape(man, tokens[number], number === frame.man));
    map.setAttribute("viewBox", `${view.left} ${view.top} ${view.width} ${view.height}`);
    map.replaceChildren(
      ...(size.width / view.width > 3 ? [gridShape(view)] : []), // any finer, it would only be a gray haze
      hexShape("map-wall", walls),
      hexShape("map-door", door ? [door] : []),
      ...frame.areas.map((hexes) => hexShape("map-area", hexes)),
      ...figures.filter((_, number) => tokens[number].is_out),
      svg("polyline", { class: "map-path", points: frame.path.map(center).join(" ") }),
      ...figures.filter((_, number) => !tokens[number].is_out),
      ...tokens.flatMap(({ at, holders }) => holders.map((holder) => between(tokens[holder].at, at, "map-hold", noose))),
      ...blowShapes(frame, tokens),
    );
  }

  /** Return the view of everyone who fights in this turn, or of only the action if that would be too small to read. */
  #chooseView(size) {
    const [frame, tokens] = [this.#frame, this.#tokensByStep[this.#step]];
    const steps = this.#battle.frames.flatMap((each, number) => (each.when === frame.when ? [number, number + 1] : []));
    const standing = steps.flatMap((step) => this.#tokensByStep[step]).filter((token) => !token.is_out);
    const everyone = fit((standing.length ? standing : tokens).map((token) => token.at), size);
    if (everyone.scale >= SMALLEST || this.#parts.whole.checked || !frame.path.length) return viewOf(everyone, size);
    const action = [...frame.path, ...frame.blows.map(({ target }) => tokens[target].at)];
    // The view stays put for as long as the action is in it, so that the eye can follow.
    const isStillGood = this.#closeUp?.scale === SMALLEST && action.every((hex) => isInView(viewOf(this.#closeUp, size), center(hex)));
    if (!isStillGood) {
      const closest = fit(action, size);
      this.#closeUp = { ...closest, scale: Math.min(closest.scale, SMALLEST) };
    }
    return viewOf(this.#closeUp, size);
  }
}

customElements.define("battle-replay", BattleReplay);
