// In the oldest JavaScript, and no module, so that a browser which cannot run the page can still say so.

if (!(window.HTMLDialogElement && "inert" in document.body && CSS.supports("selector(:has(a))") && CSS.supports("height", "1dvh"))) {
  document.body.className = "too-old";
  document.body.textContent = "This browser is too old for Hitbox, which needs Safari (iOS) 15.5, Chrome 108 or Firefox 121.";
}
