// Updating the page in place to match a fresh copy, without losing the cursor or anything that was typed.

/** The controls whose values are the user's, and not the server's. */
export const typed = new WeakSet();

/** Let the server's values replace what was typed in a form, except in the controls named in `keeps`. */
export function forget(form, keeps = []) {
  for (const control of form?.elements ?? []) {
    if (!keeps.includes(control.name)) typed.delete(control);
  }
}

const BROWSERS_OWN = ["open", "data-stacked"]; // attributes that the server knows nothing of
const CONTROLS = "input, select, textarea";
/** Return what a control asks for. `data-of` comes before the name, since it outlasts the renaming of a fighter. */
const meaning = (control) => control?.dataset.of ?? control?.name;

/** Return what identifies a node among its siblings: its id, or the control that it holds, or "". */
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  return node.getAttribute("id") || meaning(node.querySelector(":scope > [name]:not([type=hidden], button)")) || "";
}
const isLike = (old, fresh) => old.nodeName === fresh.nodeName && keyOf(old) === keyOf(fresh);

/** Change a node and its children to match the fresh one. A control keeps any value that the user typed. */
export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const draft = (form) => form.elements?.draft?.value;
  if (draft(old) !== draft(fresh)) forget(old); // it is another fighter's turn
  const source = old.matches(CONTROLS) && (typed.has(old) && meaning(old) === meaning(fresh) ? old : fresh);
  const { value, checked } = source || {};
  const serversValue = fresh.value;
  const isFilledApart = fresh.matches("[data-follows], [data-draws-itself]");
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !BROWSERS_OWN.includes(name)) old.removeAttribute(name);
  }
  for (const attribute of fresh.attributes) {
    if (old.getAttribute(attribute.name) !== attribute.value) old.setAttribute(attribute.name, attribute.value);
  }
  if (!isFilledApart) morphChildren(old, fresh);
  if (!source || old.type === "file") return;
  if (old.type === "checkbox" || old.type === "radio") old.checked = checked;
  else if (old.value !== value) old.value = value;
  if (old.selectedIndex < 0) old.value = serversValue;
}

/** Give a node the fresh one's children in their order, reusing each old child that has a match. */
function morphChildren(old, fresh) {
  const spare = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    const at = spare.findIndex((each) => isLike(each, child));
    return [at < 0 ? null : spare.splice(at, 1)[0], child];
  });
  spare.forEach((node) => node.remove());
  let next = old.firstChild;
  for (const [twin, child] of pairs) {
    // Moving the element that has the cursor would drop it, so the others move around it.
    if (twin?.contains(document.activeElement)) {
      while (next !== twin) {
        const inTheWay = next;
        next = next.nextSibling;
        old.append(inTheWay);
      }
    }
    if (twin && twin === next) next = next.nextSibling;
    else old.insertBefore(twin ?? child, next);
    if (twin) morph(twin, child);
  }
}
