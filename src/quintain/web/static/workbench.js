// What every page does by itself in the browser, whether or not the server can be reached.
(() => {
  const DOUBLE_TAP = 400; // milliseconds
  const here = (url = location) => `${url.pathname} ${new URLSearchParams(url.search).get("game")}`;
  const isTouch = matchMedia("(pointer: coarse)").matches;

  // A browser may refuse to store anything, and the page must work all the same.
  const store = (area) => ({
    get(key) {
      try {
        return JSON.parse(window[area].getItem(`quintain ${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        if (value) window[area].setItem(`quintain ${key}`, JSON.stringify(value));
        else window[area].removeItem(`quintain ${key}`);
      } catch {}
    },
  });
  const [browser, tab] = [store("localStorage"), store("sessionStorage")];

  // Each page remembers its question, and the menus lead back to it.
  const remember = () => browser.set(`asked ${here()}`, location.search);
  const asLastAsked = (address) => {
    const url = new URL(address, location);
    return url.pathname + (browser.get(`asked ${here(url)}`) ?? url.search);
  };
  for (const kind of ["pointerdown", "keydown"]) {
    addEventListener(
      kind,
      (event) => {
        const link = event.target.closest?.("nav a");
        if (!link) return;
        remember();
        link.href = asLastAsked(link.href);
      },
      true,
    );
  }

  // The second half of a double tap must not land on whatever the first has brought up.
  let waits = 0;
  const settle = (milliseconds) => {
    document.body.classList.toggle("settling", ++waits > 0);
    setTimeout(() => document.body.classList.toggle("settling", --waits > 0), milliseconds);
  };
  addEventListener("click", (event) => event.detail && event.target.closest(".once") && settle(DOUBLE_TAP), true);

  // A page that has lost its server is loaded again, with what was typed meanwhile. Text too long for an address is
  // marked data-keep, and is always put back.
  const fields = () => [...document.querySelectorAll(":is(.q-input, .q-textarea) .q-field__native[aria-label]")];
  const typedIn = new WeakSet();
  addEventListener("input", (event) => typedIn.add(event.target), true);
  addEventListener("pagehide", () => {
    remember();
    const isCutOff = !window.socket?.connected;
    const kept = fields().filter((field) => "keep" in field.dataset || (isCutOff && typedIn.has(field)));
    tab.set(`typed ${here()}`, Object.fromEntries(kept.map((field) => [field.ariaLabel, field.value])));
  });
  const restore = () => {
    if (!window.did_handshake) return setTimeout(restore, 20);
    const typed = tab.get(`typed ${here()}`) ?? {};
    for (const field of fields()) {
      if (!Object.hasOwn(typed, field.ariaLabel) || field.value === typed[field.ariaLabel]) continue;
      field.value = typed[field.ariaLabel];
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
  };
  restore();

  let lastFocused = "";
  addEventListener("focusin", (event) => (lastFocused = event.target.ariaLabel ?? ""));

  window.quintain = {
    tab,
    isTouch,
    settle,
    open: (address) => location.assign(asLastAsked(address)),
    // After a redraw, the keyboard goes on from the control of the same name, or else from the given one.
    async refocus(selector) {
      await Vue.nextTick();
      if (isTouch || document.activeElement !== document.body) return;
      const same = lastFocused && document.querySelector(`[aria-label="${CSS.escape(lastFocused)}"]:not([disabled])`);
      (same || document.querySelector(selector))?.focus({ preventScroll: true });
    },
    // Calls back before a tap elsewhere can act, and before the page goes. Gives the function that ends this.
    beforeLeaving(element, callback) {
      const listening = new AbortController();
      const options = { capture: true, signal: listening.signal };
      addEventListener("pointerdown", (event) => element.contains(event.target) || callback(), options);
      addEventListener("pagehide", callback, options);
      return () => listening.abort();
    },
  };
})();
