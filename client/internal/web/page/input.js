// Sends the program what keys, the mouse, fingers and gamepads do.

import { fieldTakes, noteTap } from "./field.js";
import { canvas, emit, listening, size } from "./tab.js";

// Keys.

/** @param {KeyboardEvent} event */
function isShortcut(event) {
	const withCommand = (event.ctrlKey || event.metaKey) && !event.altKey; // AltGr is Ctrl with Alt
	const pastes = event.shiftKey && event.key === "Insert";
	return (withCommand && event.key.length === 1) || pastes || ["F5", "F12"].includes(event.key);
}

/** In a layout without Latin letters, the letter's US place serves. @param {KeyboardEvent} event */
const isCopy = (event) => event.key.toLowerCase() === "c" || (event.code === "KeyC" && event.key > "\x7f");

addEventListener("keydown", (event) => {
	if (fieldTakes(event) || event.target instanceof HTMLButtonElement) return;
	if (isShortcut(event)) {
		if (isCopy(event)) emit("copy");
		return;
	}
	event.preventDefault();
	const printed = event.key.length === 1 && event.key !== " " && !event.shiftKey && !event.altKey;
	if (printed && !event.code.startsWith("Numpad")) emit("label", event.code, event.key);
	emit("key", event.code || event.key, true, event.repeat); // a phone's keys have no place
});
addEventListener("keyup", (event) => emit("key", event.code || event.key, false, false));

listening.then(async () => {
	const layout = await navigator.keyboard?.getLayoutMap?.().catch(() => undefined);
	for (const [code, printed] of layout ?? []) emit("label", code, printed);
});

// The mouse. While it is locked the browser tells only how far it moves.

let pointer = [0, 0];
let confining = false;

/** @param {MouseEvent} event */
const placeOf = (event) => [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];

/** @param {MouseEvent} event */
function follow(event) {
	if (document.pointerLockElement) {
		const moved = [event.movementX, event.movementY];
		pointer = size().map((limit, axis) => Math.max(0, Math.min(limit - 1, pointer[axis] + moved[axis] * devicePixelRatio)));
	} else {
		pointer = placeOf(event);
	}
}

/** @param {boolean} on */
export function confinePointer(on) {
	confining = on;
	if (!on && document.pointerLockElement) document.exitPointerLock();
}

canvas.addEventListener("mousemove", (event) => {
	follow(event);
	emit("pointer", pointer[0], pointer[1], false);
});
canvas.addEventListener("mousedown", (event) => {
	event.preventDefault(); // which would take the focus from the field
	follow(event);
	// The button goes first, so that a click which closes a menu does not also fire.
	const wasConfining = confining;
	emit("mouse", event.button, true);
	if (event.button === 0) emit("pointer", pointer[0], pointer[1], true);
	// A lock may be refused, as just after Escape. The mouse then aims without.
	if (wasConfining && confining && !document.pointerLockElement) canvas.requestPointerLock?.()?.catch(() => {});
});
addEventListener("mouseup", (event) => {
	if (event.target === canvas) event.preventDefault(); // the buttons under the thumb would leave the page
	emit("mouse", event.button, false);
});
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
document.addEventListener("pointerlockchange", () => {
	if (document.pointerLockElement && !confining) document.exitPointerLock();
	// The browser keeps the Escape that ends a lock, but the player meant it for the game too.
	if (!document.pointerLockElement && confining && document.hasFocus()) {
		emit("key", "Escape", true, false);
		emit("key", "Escape", false, false);
	}
});

// Fingers, and pens.

for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
	canvas.addEventListener(type, (event) => {
		const hovers = type === "pointermove" && event.buttons === 0;
		if (event.pointerType === "mouse" || hovers) return;
		event.preventDefault(); // which would be followed by a mouse's events
		const [x, y] = placeOf(event);
		noteTap(x, y);
		emit("touch", x, y, event.pointerId, type);
	});
}
canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false }); // a long press would select
listening.then(() => {
	if (!matchMedia("(pointer: coarse)").matches) return;
	noteTap(-1, -1);
	emit("touch", 0, 0, -1, "pointercancel");
});

// Gamepads, which must be asked.

const maxPads = 4;
const pollMillis = 4;
/** The browser's index of the pad in each of the game's slots. @type {(number | undefined)[]} */
const slots = Array(maxPads).fill(undefined);

/** @param {Gamepad} pad */
function plug(pad) {
	const slot = slots.indexOf(undefined);
	if (pad.mapping !== "standard") {
		emit("problem", `this browser does not know the buttons of ${pad.id}`);
	} else if (slot >= 0 && !slots.includes(pad.index)) {
		slots[slot] = pad.index;
		emit("plugged", slot, true);
		poll(slot, pad.index, -1);
	}
}

/** @type {(slot: number, index: number, lastChange: number) => void} */
function poll(slot, index, lastChange) {
	const pad = navigator.getGamepads()[index];
	if (!pad?.connected) {
		slots[slot] = undefined;
		emit("plugged", slot, false);
		return;
	}
	const buttons = pad.buttons.map((button) => button.value);
	if (pad.timestamp !== lastChange) emit("pad", slot, buttons, pad.axes);
	const changed = pad.timestamp;
	setTimeout(() => poll(slot, index, changed), pollMillis);
}

listening.then(() => {
	addEventListener("gamepadconnected", (event) => plug(event.gamepad));
	for (const pad of navigator.getGamepads?.() ?? []) if (pad) plug(pad);
});

// The tab itself.

addEventListener("focus", () => emit("focus", true));
addEventListener("blur", () => emit("focus", false));
document.addEventListener("visibilitychange", () => emit("visible", !document.hidden));
listening.then(() => emit("visible", !document.hidden));

let wantsFullscreen = false;

/** A browser allows it only just after a key, a click or a tap, so each of those tries again. */
function enterFullscreen() {
	const allowed = navigator.userActivation?.isActive ?? true;
	if (wantsFullscreen && allowed && !document.fullscreenElement) document.documentElement.requestFullscreen().catch(() => {});
}

/**
 * Reports whether the browser can.
 * @param {boolean} on
 */
export function setFullscreen(on) {
	if (!document.fullscreenEnabled) return !on;
	wantsFullscreen = on;
	enterFullscreen();
	if (!on && document.fullscreenElement) document.exitFullscreen();
	return true;
}

addEventListener("keydown", enterFullscreen);
addEventListener("pointerup", enterFullscreen);
document.addEventListener("fullscreenchange", () => {
	wantsFullscreen = Boolean(document.fullscreenElement);
	emit("fullscreen", wantsFullscreen);
});
