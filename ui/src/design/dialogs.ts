// The modal dialogs that are open. A confirmation can lie on top of the form that led to it.

/** In the order that they opened, which the document's order is not. */
let stack: HTMLDialogElement[] = [];

export const anyDialogOpen = () => stack.length > 0;

/** The label of the dialog on top, if any is open. */
export const topmostLabel = () => stack.at(-1)?.getAttribute('aria-label');

/** Whether no dialog covers the element. */
export const isTopmost = (element: Element) => stack.at(-1)?.contains(element) ?? true;

/** Opens a dialog, and answers with what to call once it has gone. */
export function showModal(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  stack = [...stack, dialog];
  return () => (stack = stack.filter((other) => other !== dialog));
}
