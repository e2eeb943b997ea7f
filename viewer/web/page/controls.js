// Turns keyboard, mouse and touch into motion.

const TILES_A_SECOND = 4.5;
const HURRY = 3;
const RADIANS_A_SECOND = 2.2;
const RADIANS_A_DRAG = 2.4; // across the whole view
const RADIANS_A_PIXEL = 0.0025; // while the mouse is captured
const TILES_A_WHEEL_PIXEL = 0.008;
const CLICK_PIXELS = 4;

// By place on the keyboard, so that every layout has the same shape under the hand.
const KEYS = new Map([
  ["KeyW", ["forward", 1]],
  ["KeyS", ["forward", -1]],
  ["KeyD", ["right", 1]],
  ["KeyA", ["right", -1]],
  ["ArrowUp", ["forward", 1]],
  ["ArrowDown", ["forward", -1]],
  ["ArrowRight", ["turn", 1]],
  ["ArrowLeft", ["turn", -1]],
]);

const still = () => ({ forward: 0, right: 0, turn: 0 });

function belongsToField({ target, code }) {
  return target.type === "text" || (target.type === "range" && code.startsWith("Arrow"));
}

export class Controls {
  #held = new Set();
  #tapped = new Set(); // since the last frame: a tap between two frames still counts
  #hurrying = false;
  #stick = still();
  #nudge = still();
  #wake;

  /** Calls `wake` when there is motion to take. */
  constructor({ view, stick, wake, toggleMap }) {
    this.#wake = wake;
    this.#listenToKeys(toggleMap);
    this.#listenToView(view);
    this.#listenToStick(stick);
  }

  /** The tiles and radians of a frame that lasts `seconds`, or null at rest. */
  take(seconds) {
    const wish = { ...this.#stick };
    for (const code of new Set([...this.#held, ...this.#tapped])) {
      const [axis, sign] = KEYS.get(code);
      wish[axis] += sign;
    }
    const pace = TILES_A_SECOND * (this.#hurrying ? HURRY : 1);
    const step = (pace * seconds) / Math.max(Math.hypot(wish.forward, wish.right), 1);
    const motion = {
      forward: this.#nudge.forward + wish.forward * step,
      right: wish.right * step,
      turn: this.#nudge.turn + wish.turn * RADIANS_A_SECOND * seconds,
    };
    this.#tapped.clear();
    this.#nudge = still();
    return Object.values(motion).some(Boolean) ? motion : null;
  }

  #push(axis, amount) {
    this.#nudge[axis] += amount;
    this.#wake();
  }

  #listenToKeys(toggleMap) {
    addEventListener("keydown", (event) => {
      this.#hurrying = event.shiftKey;
      // macOS reports no key's release while Command is down.
      if (event.metaKey) this.#held.clear();
      if (event.ctrlKey || event.metaKey || event.altKey || belongsToField(event)) return;
      if (KEYS.has(event.code)) {
        event.preventDefault();
        this.#held.add(event.code);
        this.#tapped.add(event.code);
        this.#wake();
      } else if (event.key.toLowerCase() === "m" && !event.repeat) {
        toggleMap();
      }
    });
    addEventListener("keyup", (event) => {
      this.#hurrying = event.shiftKey;
      this.#held.delete(event.code);
      this.#wake();
    });
    for (const name of ["blur", "contextmenu"]) addEventListener(name, () => this.#held.clear());
  }

  #listenToView(view) {
    const captured = () => document.pointerLockElement === view;
    let lastX;
    let travel;
    const start = (event) => {
      view.focus();
      lastX = event.clientX;
      travel = 0;
    };
    const move = ({ clientX }) => {
      this.#push("turn", ((clientX - lastX) / view.clientWidth) * RADIANS_A_DRAG);
      travel += Math.abs(clientX - lastX);
      lastX = clientX;
    };
    const end = ({ type, pointerType }) => {
      if (type !== "pointerup" || pointerType !== "mouse" || travel >= CLICK_PIXELS) return;
      // A browser may refuse, as just after Escape. Dragging still turns.
      view.requestPointerLock?.()?.catch(() => {});
    };
    trackDrags(view, { start, move, end });
    view.addEventListener("mousemove", ({ movementX }) => {
      if (captured()) this.#push("turn", movementX * RADIANS_A_PIXEL);
    });
    view.addEventListener("wheel", (event) => {
      if (event.ctrlKey) return; // the browser's zoom
      event.preventDefault();
      this.#push("forward", -event.deltaY * TILES_A_WHEEL_PIXEL);
    });
  }

  #listenToStick(stick) {
    const tilt = (right, forward) => {
      this.#stick = { forward, right, turn: 0 };
      stick.firstElementChild.style.translate = `${70 * right}% ${-70 * forward}%`;
      this.#wake();
    };
    const move = ({ clientX, clientY }) => {
      const { left, top, width } = stick.getBoundingClientRect();
      const right = clientX - left - width / 2;
      const forward = top + width / 2 - clientY;
      const reach = Math.max(Math.hypot(right, forward), width / 3);
      tilt(right / reach, forward / reach);
    };
    trackDrags(stick, { start: move, move, end: () => tilt(0, 0) });
  }
}

// Follows one pointer at a time on an element, so that two thumbs can work two elements.
function trackDrags(element, { start, move, end }) {
  let pointer = null;
  element.addEventListener("pointerdown", (event) => {
    if (pointer !== null || event.button !== 0 || document.pointerLockElement) return;
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    start(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId === pointer) move(event);
  });
  for (const name of ["pointerup", "pointercancel", "lostpointercapture"]) {
    element.addEventListener(name, (event) => {
      if (event.pointerId !== pointer) return;
      pointer = null;
      end(event);
    });
  }
}
