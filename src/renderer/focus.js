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
 * @param {Element | null} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
function isText(element) {
  return (
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && element.selectionStart !== null
  );
}
