// Small helpers for the document. Text only ever enters it as text, never as HTML.

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(className: string, label: string, action: () => void): HTMLButtonElement {
  const element = make("button", className, label);
  element.type = "button";
  element.onclick = action;
  return element;
}

export function byId<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

export function onClick(id: string, action: () => void | Promise<void>): HTMLButtonElement {
  const element = byId(id, HTMLButtonElement);
  element.onclick = (): void => {
    if (element.ariaDisabled !== "true") void action();
  };
  return element;
}

export function download(name: string, content: BlobPart): void {
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
