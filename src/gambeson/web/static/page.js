// The server renders everything. This only sends the choices and puts the answer in place.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const address = (form) => form.getAttribute("action"); // `form.action` may be a field of that name
const UNREACHABLE = "Gambeson is not answering. Is it still running?";

/** Show a message beside the field that it is about, or at the top if there is none. */
function complain(form, field, message) {
  $$("label > .error").forEach((old) => old.remove());
  $$("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
  const control = field && form && (form.elements[`roll-${field}`]?.value ? form.elements[`roll-${field}`] : form.elements[field]);
  const label = control?.closest?.(".field, .check");
  $("#problem").textContent = label ? "" : message;
  if (!label || !message) return;
  control.setAttribute("aria-invalid", "true");
  control.closest("details")?.setAttribute("open", "");
  label.append(Object.assign(document.createElement("small"), { className: "error", role: "alert", textContent: message }));
}

function showProblem(form) {
  const problem = $("#problem");
  complain(form, problem.dataset.field, problem.textContent);
}

/** The choices as a query, without those that are at their default. */
function choices(form) {
  const isDefault = (name, value) => {
    const control = form.elements[name];
    const isFirst = control.tagName === "SELECT" ? control.selectedIndex === 0 : control[0]?.value === value;
    return isFirst && !["attacker", "defender", "fighter", "rework"].includes(name);
  };
  return new URLSearchParams([...new FormData(form)].filter(([name, value]) => value && !isDefault(name, value)));
}

let asked = 0;

async function refresh(form) {
  const mine = ++asked;
  const url = `${address(form)}?${choices(form)}`;
  let page;
  try {
    page = parse(await (await fetch(url)).text());
  } catch {
    return complain(form, null, UNREACHABLE);
  }
  if (mine !== asked || !form.isConnected) return;
  for (const fresh of $$("[data-region]", page)) {
    const old = document.getElementById(fresh.id);
    if (old && old !== document.activeElement) old.replaceWith(fresh);
  }
  $$("[data-hinted]", page).forEach((fresh) => (document.getElementById(fresh.id).placeholder = fresh.placeholder));
  if ("bookmark" in form.dataset) history.replaceState(null, "", url);
  showProblem(form);
  follow(form, mine);
}

/** Slower answers that go with a form, fetched once the quick one is in. */
async function follow(form, mine) {
  for (const panel of $$("[data-follows]", form)) {
    const html = await (await fetch(`${panel.dataset.follows}?${choices(form)}`)).text();
    if (mine === asked) panel.innerHTML = html;
  }
}

function settle() {
  const form = $("form[data-live]");
  showProblem(form);
  if (form) follow(form, asked);
  $("[autofocus]")?.focus();
}

/** Move a running job's bar along, and show its answer when it comes. */
async function poll() {
  const running = $("[data-poll]");
  const response = running && (await fetch(location.href).catch(() => null));
  if (response && running.isConnected) {
    const fresh = parse(await response.text()).getElementById(running.id);
    if ("poll" in fresh.dataset) $("progress", running).value = $("progress", fresh).value;
    else running.replaceWith(fresh);
  }
  setTimeout(poll, 300);
}

async function load(request) {
  const response = await request;
  const page = parse(await response.text());
  const open = $$("details[id][open]").map((each) => each.id);
  asked++;
  $("main").replaceWith($("main", page));
  $("header").replaceWith($("header", page));
  open.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  document.title = page.title;
  if (response.url !== location.href) history.pushState(null, "", response.url);
  settle();
}

let busy = false;

async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  busy = true;
  try {
    const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
    const response = await fetch(address(form), { method: "POST", body });
    if (response.ok) return await load(response);
    const { error, field } = await response.json();
    if (response.status === 409) await load(fetch(location.pathname));
    complain(form.isConnected ? form : null, field, error);
  } catch {
    complain(form, null, UNREACHABLE);
  } finally {
    busy = false;
    $$("input[type=file]", form).forEach((input) => (input.value = ""));
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.getAttribute("method") !== "post") return refresh(form);
  if (!busy && (!form.dataset.confirm || confirm(form.dataset.confirm))) send(form, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if ("submits" in target.dataset) return target.form.requestSubmit();
  if (target.dataset.resets) target.form.elements[target.dataset.resets].value = "";
  if (target.form?.matches("[data-live]")) refresh(target.form);
});

function setChoice(form, name, value) {
  const control = form.elements[name];
  if (control.type === "checkbox") control.checked = Boolean(value);
  else control.value = value ?? "";
  if (control.selectedIndex < 0) control.selectedIndex = 0;
}

const clicks = {
  // The first click on a limb aims at all of it, and a second at that part.
  ".aim .spot"(form, { dataset: { place, whole } }) {
    setChoice(form, "at", form.elements.at.value === whole ? place : whole);
  },
  "[data-roll]"(form) {
    form.elements.seed.value = Math.floor(Math.random() * 1e6);
    $$("[data-hinted]", form).forEach((die) => (die.value = ""));
  },
  "[data-swap]"({ elements: { attacker, defender, weapon, at } }) {
    [attacker.value, defender.value, weapon.value, at.value] = [defender.value, attacker.value, "", ""];
  },
  "[data-flags]"(form, { dataset }) {
    const flags = JSON.parse(dataset.flags);
    dataset.choices.split(" ").forEach((name) => setChoice(form, name, flags[name]));
  },
  "[data-target]"(form, { dataset }) {
    form.elements.defender.value = dataset.target;
    form.elements["roll-attack"].focus();
  },
};

document.addEventListener("click", ({ target }) => {
  const form = $("form[data-live]");
  for (const [selector, act] of Object.entries(form ? clicks : {})) {
    if (!target.closest(selector)) continue;
    act(form, target.closest(selector));
    refresh(form);
  }
});

document.addEventListener("keydown", (event) => {
  const button = event.altKey && !event.ctrlKey && $$("[data-key]").find((each) => event.code === `Key${each.dataset.key.toUpperCase()}`);
  if (button) {
    event.preventDefault();
    button.click();
  } else if (event.key === "Enter" && event.target.matches("[data-live] select")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

window.addEventListener("popstate", () => location.reload());
settle();
poll();
