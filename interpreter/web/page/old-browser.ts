// Tells of a browser that lacks what the page needs. It is a script of its own, in ES5's syntax,
// because such a browser may not even parse the others.

function isRecent(): boolean {
  return (
    typeof WebAssembly === "object" &&
    typeof Worker === "function" &&
    typeof DecompressionStream === "function" &&
    typeof HTMLDialogElement === "function" &&
    typeof "".toWellFormed === "function" &&
    CSS.supports("selector(:has(a))") &&
    CSS.supports("height", "1lh")
  );
}

if (!isRecent()) {
  document.body.className = "unsupported";
  document.body.textContent =
    "This browser is too old for this page, or has WebAssembly turned off. " +
    "It needs Chrome or Edge 111, Firefox 121, Safari 16.4, or anything later.";
}
