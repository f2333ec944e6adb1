// The server renders everything. This only sends the choices and puts the answer in place.

import { morph, typed } from "./morph.js";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const address = (form) => form.getAttribute("action"); // `form.action` may be a field of that name
const live = () => $("form[data-live]");
const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
const UNREACHABLE = "Gambeson is not answering. Is it still running?";
const DOUBLE_CLICK_MS = 500;

/** Show a message under the control that it is about, or else in its form, or else at the top. */
function complain(form, name, message, { scroll = false } = {}) {
  clearComplaints();
  const control = form?.isConnected && name && form.elements.namedItem(name);
  const home = form?.isConnected && form.matches(".card, .card *") && form;
  const anchor = control?.closest?.(".row, .field") ?? null;
  $("#problem").textContent = anchor || home ? "" : message;
  if (!message) return;
  const note = anchor || home ? Object.assign(document.createElement("p"), { className: "error complaint", role: "alert", textContent: message }) : $("#problem");
  if (anchor) {
    control.setAttribute("aria-invalid", "true");
    for (let fold = control; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    const row = control.closest(".row") ?? anchor;
    row === form ? form.append(note) : row.after(note);
  } else if (home) home.prepend(note);
  if (scroll) note.scrollIntoView({ block: "nearest" });
}

function clearComplaints() {
  $$(".complaint").forEach((old) => old.remove());
  $$("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
}

function choices(form) {
  const fields = [...new FormData(form)].filter(([name, value]) => value && !["revision", "basis", "action"].includes(name));
  const editing = new URLSearchParams(location.search).get("edit");
  return new URLSearchParams(editing ? [...fields, ["edit", editing]] : fields);
}

let asked = 0;

/** Put a fresh page in place, unless something newer has been asked for since. */
async function show(request, { before, isUnseen = false } = {}) {
  const mine = ++asked;
  const response = await request;
  const page = await parsed(response);
  if (mine !== asked && !before) return null;
  before?.(response);
  clearComplaints();
  const seen = live()?.elements.revision?.value;
  for (const part of ["header", "main"]) morph($(part), $(part, page));
  // Whoever is typing has not seen that another tab moved the fight on, so his next Enter must be refused.
  if (isUnseen && seen && live()) live().elements.revision.value = seen;
  document.title = page.title;
  const problem = $("#problem");
  complain(live(), problem.dataset.control, problem.textContent);
  follow();
  return response;
}

/** Ask again with the choices that are on the screen. */
async function refresh(form, isUnseen = true) {
  const url = `${address(form)}?${choices(form)}`;
  try {
    if (!(await show(fetch(url), { isUnseen }))) return;
  } catch {
    form.classList.add("stale");
    return complain(form, null, UNREACHABLE);
  }
  if ("bookmark" in form.dataset) remember(url);
}

function remember(url) {
  history.replaceState(null, "", url);
  sessionStorage.setItem(location.pathname, url);
}

/** Slower answers that go with the page, fetched once the quick one is in. Until then the old ones are dimmed. */
function follow() {
  $$("[data-follows]").forEach((panel) => {
    panel.ariaBusy = "true";
    fill(panel, asked);
  });
}

async function fill(panel, mine) {
  if (mine !== asked) return;
  const response = await fetch(`${panel.dataset.follows}?${choices(live())}`).catch(() => null);
  const html = await response?.text();
  if (mine !== asked || !response) return;
  panel.innerHTML = html;
  panel.ariaBusy = null;
  if ($("[data-pending]", panel)) setTimeout(fill, 600, panel, mine);
}

/** Only the answer that is awaited is replaced, so that messages elsewhere stay. */
async function poll() {
  const mine = asked;
  try {
    const page = $("[data-poll]") && !sending && (await parsed(await fetch(location.href)));
    if (page && mine === asked) morph($("#job"), $("#job", page));
  } catch {
    $("[data-poll]")?.replaceChildren();
    complain(null, null, UNREACHABLE);
  }
  setTimeout(poll, 300);
}

function focusFirst() {
  const control = $("[autofocus]");
  control?.focus({ preventScroll: matchMedia("(pointer: coarse)").matches });
  control?.select?.();
  control?.closest("[id^=change-], .owed")?.scrollIntoView({ block: "nearest" });
  const row = $(".roster .acting");
  row?.closest(".card").scrollTo({ top: row.offsetTop - row.closest(".card").clientHeight / 2 });
}

/** Go to an answer of the server's. Only the form that was sent forgets what was typed in it. */
async function arrive(request, sent) {
  const from = location.pathname;
  const before = ({ url }) => {
    const keeps = sent?.dataset.keeps?.split(" ") ?? [];
    const forms = new URL(url).pathname === from ? [sent, document.getElementById(sent?.dataset.clears)] : document.forms;
    [...forms].flatMap((form) => [...(form?.elements ?? [])]).forEach((control) => keeps.includes(control.name) || typed.delete(control));
    const clean = new URL(url);
    clean.searchParams.delete("said");
    history[clean.pathname === from ? "replaceState" : "pushState"](null, "", clean);
  };
  await show(request, { before });
  if (location.pathname !== from || $("#receipts > *")) scrollTo(0, 0);
  if (!$("#join[open] :focus")) focusFirst();
  if (live() && [...live().elements].some((control) => typed.has(control))) await refresh(live());
}

let sending = null;
let lastClick = {};

async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  try {
    const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
    const response = await fetch(address(form), { method: "POST", body });
    if (response.ok) return await arrive(response, form);
    const { error, control } = await response.json();
    if (response.status === 409) await arrive(fetch(location.href));
    $("#receipts")?.replaceChildren();
    complain(form, control, error, { scroll: true });
  } catch {
    complain(form, null, UNREACHABLE, { scroll: true });
  } finally {
    $$("input[type=file]", form).forEach((input) => (input.value = ""));
  }
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  event.preventDefault();
  if (form.getAttribute("method") !== "post") return refresh(form);
  if (sending?.form === form && !("repeats" in form.dataset)) return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const earlier = sending?.done;
  const mine = (sending = { form, done: Promise.resolve(earlier).then(() => form.isConnected && send(form, submitter?.form === form ? submitter : null)) });
  await mine.done;
  if (sending === mine) sending = null;
});

function setChoice(form, name, value) {
  const control = form.elements.namedItem(name);
  if (!control) return;
  typed.add(control);
  if (control.type === "checkbox") control.checked = Boolean(value);
  else control.value = value ?? "";
  if (control.selectedIndex < 0) control.selectedIndex = 0;
}

const reset = (control) => control.dataset.resets?.split(" ").forEach((name) => setChoice(control.form, name, ""));

document.addEventListener("input", ({ target }) => {
  (target.type === "radio" ? $$(`[name="${target.name}"]`, target.form) : [target]).forEach((each) => typed.add(each));
  lastClick = {};
  if ("submits" in target.dataset) return target.form.requestSubmit();
  reset(target);
  if (target.form === live()) refresh(target.form);
});

const clicks = {
  // The first click on a limb aims at all of it, and a second at that part.
  ".aim .spot"(form, { dataset: { place, whole } }) {
    setChoice(form, "at", form.elements.at.value === whole ? place : whole);
  },
  "[data-roll]"(form) {
    form.elements.seed.value = Math.floor(Math.random() * 1e6);
    $$(".die input", form).forEach((die) => setChoice(form, die.name, ""));
  },
  "[data-swap]"(form) {
    const { attacker, defender } = form.elements;
    for (const [control, value] of [[attacker, defender.value], [defender, attacker.value]]) {
      setChoice(form, control.name, value);
      reset(control);
    }
  },
  "[data-flags]"(form, { dataset }) {
    const flags = JSON.parse(dataset.flags);
    dataset.choices.split(" ").forEach((name) => setChoice(form, name, flags[name]));
  },
  "[data-target]"(form, { dataset }) {
    setChoice(form, "defender", dataset.target);
    $(".die input", form)?.focus();
  },
};

document.addEventListener("click", (event) => {
  const { target, detail, timeStamp, clientX: x, clientY: y } = event;
  const button = detail && target.closest("form[method=post]:not([data-repeats]) button:not([type=button])");
  if (button) {
    // By place and not by button, since the first click may have put another button under the pointer.
    const isSecond = timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS && Math.hypot(x - lastClick.x, y - lastClick.y) < 12;
    if (isSecond && (detail > 1 || button.form.id !== "step-join")) return event.preventDefault();
    lastClick = { timeStamp, x, y };
  }
  const link = target.closest("a[data-soft]");
  if (link) {
    event.preventDefault();
    return arrive(fetch(link.href)).catch(() => complain(null, null, UNREACHABLE, { scroll: true }));
  }
  for (const [selector, act] of Object.entries(live() ? clicks : {})) {
    if (!target.closest(selector)) continue;
    act(live(), target.closest(selector));
    refresh(live());
  }
});

document.addEventListener("keydown", (event) => {
  const button = event.altKey && !event.ctrlKey && $$("[data-key]").find((each) => event.code === `Key${each.dataset.key.toUpperCase()}`);
  if (button) {
    event.preventDefault();
    if (!event.repeat) button.click();
  } else if (event.key === "Enter" && event.target.matches("[data-live] select")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

// A tab that is come back to shows what is true now.
document.addEventListener("visibilitychange", () => {
  if (document.hidden || sending) return;
  if (live()) refresh(live(), false);
  else if ($("#job")) show(fetch(location.href)).catch(() => null);
});

// The tabs lead back to the choices that were left there.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("header nav a, .modes a");
  const left = link && sessionStorage.getItem(link.pathname);
  if (left) link.href = left;
});

window.addEventListener("popstate", () => location.reload());
complain(live(), $("#problem").dataset.control, $("#problem").textContent);
follow();
focusFirst();
poll();
