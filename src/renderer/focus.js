// Keeps the keyboard's place, and what is scrolled, while nodes are rendered again.

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";

/**
 * @param {HTMLElement} root
 * @param {() => void} change
 */
export function keepingPlace(root, change) {
  const active = document.activeElement;
  const holder = root.contains(active) ? active?.closest(".au-node") : undefined;
  const index = holder && active ? [...holder.querySelectorAll(CONTROLS)].indexOf(active) : -1;
  const caret = isText(active) ? { start: active.selectionStart, end: active.selectionEnd } : undefined;
  const scrolled = [...root.querySelectorAll(".au-scroller")].map((element) => ({
    node: element.parentElement?.closest(".au-node"),
    left: element.scrollLeft,
  }));

  change();

  for (const { node, left } of scrolled) if (left > 0) node?.querySelector(".au-scroller")?.scrollTo({ left });
  const successor = active?.isConnected ? active : holder?.querySelectorAll(CONTROLS)[index];
  if (!holder || successor === document.activeElement || !(successor instanceof HTMLElement)) return;
  successor.focus({ preventScroll: true });
  if (caret && isText(successor)) successor.setSelectionRange(caret.start, caret.end);
}

/**
 * For an element that is about to go: gives the focus to the next control of its view, or the last, or the view.
 * @param {HTMLElement} element
 */
export function moveFocusPast(element) {
  const view = element.closest(".au-view");
  if (!(view instanceof HTMLElement)) return;
  const usable = [...view.querySelectorAll(CONTROLS)].filter(
    (control) => !element.contains(control) && control.checkVisibility() && !control.matches(":disabled"),
  );
  const next = usable.find((control) => element.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING);
  const successor = next ?? usable.at(-1) ?? Object.assign(view, { tabIndex: -1 });
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
function isText(element) {
  return (
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && element.selectionStart !== null
  );
}
