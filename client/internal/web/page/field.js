// The browser's own text field, laid over the game's. So the caret, selection, input
// methods, a phone's keyboard and its menu for pasting are all as on any page.

import { emit } from "./tab.js";

/**
 * A device.TextField. Lengths are in the canvas's pixels.
 * @typedef {object} Field
 * @property {string} text
 * @property {string} placeholder
 * @property {boolean} code
 * @property {string} color
 * @property {number} size
 * @property {number} left
 * @property {number} top
 * @property {number} width
 * @property {number} height
 */

const input = /** @type {HTMLInputElement} */ (document.getElementById("field"));
let composing = false;
/** Where a finger last was, unless a key or the mouse has been used since. @type {{x: number, y: number} | null} */
let tap = null;

/** @type {(x: number, y: number) => void} */
export function noteTap(x, y) {
	tap = { x, y };
}

/** @param {Field} field */
export function showField(field) {
	/** @param {number} pixels */
	const css = (pixels) => `${pixels / devicePixelRatio}px`;
	Object.assign(input.style, {
		left: css(field.left),
		top: css(field.top),
		width: css(field.width),
		height: css(field.height),
		fontSize: css(field.size),
		color: field.color,
	});
	Object.assign(input, { hidden: false, placeholder: field.placeholder, spellcheck: false, className: field.code ? "code" : "" });
	input.setAttribute("autocorrect", field.code ? "off" : "on");
	input.setAttribute("autocapitalize", field.code ? "characters" : "off");
	input.setAttribute("aria-label", field.placeholder);
	if (!composing && input.value !== field.text) input.value = field.text;

	// A phone's keyboard covers half of the game, so it comes only when it is asked for.
	const tapped = tap && tap.x >= field.left && tap.x < field.left + field.width && tap.y >= field.top && tap.y < field.top + field.height;
	if (!tap || tapped) input.focus();
}

export function hideField() {
	input.blur();
	input.hidden = true;
}

/** The keys that work the screen around a field. */
const screenKeys = /^(Enter|Escape|Tab|ArrowUp|ArrowDown|F\d+)$/;
/** What a key's old number is when an input method has it. Safari says so in no other way. */
const inputMethodKey = 229;

/**
 * Reports whether a key is the field's to use.
 * @param {KeyboardEvent} event
 */
export function fieldTakes(event) {
	if (event.target !== input) {
		tap = null;
		if (input.hidden) return false;
		input.focus();
	}
	return event.isComposing || event.keyCode === inputMethodKey || !screenKeys.test(event.key);
}

input.addEventListener("input", () => emit("edit", input.value));
input.addEventListener("compositionstart", () => {
	composing = true;
});
input.addEventListener("compositionend", () => {
	composing = false;
	emit("edit", input.value); // the program may now cut it to its limit
});
addEventListener("mousemove", (event) => {
	if (event.target !== input) tap = null;
});

// A code is taken with its line breaks and whatever is around it, which the field would lose.
document.addEventListener("paste", (event) => {
	if (event.target === input && !input.classList.contains("code")) return;
	event.preventDefault();
	emit("paste", event.clipboardData?.getData("text/plain") ?? "");
});
