// What every part of the page shares: the canvas, the program's memory, and the way to send it events.

/**
 * The events that web.Tab takes, and their values. Places are in the canvas's pixels.
 * @typedef {object} Events
 * @property {[]} ready for another frame
 * @property {[hidden: boolean]} reset what was drawn or uploaded is gone
 * @property {[code: string, down: boolean, repeat: boolean]} key
 * @property {[code: string, printed: string]} label
 * @property {[x: number, y: number, click: boolean]} pointer
 * @property {[button: number, down: boolean]} mouse
 * @property {[x: number, y: number, finger: number, type: string]} touch
 * @property {[slot: number, plugged: boolean]} plugged
 * @property {[slot: number, buttons: number[], axes: readonly number[]]} pad
 * @property {[text: string]} edit
 * @property {[]} copy
 * @property {[text: string]} paste
 * @property {[name: string, content: Uint8Array]} file
 * @property {[focused: boolean]} focus
 * @property {[visible: boolean]} visible
 * @property {[on: boolean]} fullscreen
 * @property {[message: string]} problem
 */

/** @typedef {(kind: string, ...values: unknown[]) => void} Listener */

/** @type {Listener} */
let listener = () => {};

/**
 * @template {keyof Events} Kind
 * @param {Kind} kind
 * @param {Events[Kind]} values
 */
export function emit(kind, ...values) {
	listener(kind, ...values);
}

/** @type {(value?: unknown) => void} */
let beginListening;

/** Is settled once the program takes events. Any before that are dropped. */
export const listening = new Promise((resolve) => {
	beginListening = resolve;
});

/** @param {Listener} hear */
export function listen(hear) {
	listener = hear;
	beginListening();
}

/** @type {WebAssembly.Memory} */
let programMemory;

/** @param {WebAssembly.Memory} memory */
export function setMemory(memory) {
	programMemory = memory;
}

/** Returns the program's memory, which is good only until the program next runs. */
export const memory = () => programMemory.buffer;

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("canvas"));

// Unlike the element's own properties, this size has fractions, and is from before any rotation.
let box = { width: canvas.clientWidth, height: canvas.clientHeight };
new ResizeObserver(([entry]) => {
	box = entry.contentRect;
	emit("visible", !document.hidden); // which asks for a new frame
}).observe(canvas);

/** Returns the canvas's size in the screen's own pixels. */
export const size = () => [Math.round(box.width * devicePixelRatio), Math.round(box.height * devicePixelRatio)];

/**
 * Gives the canvas a number of pixels, which clears it if that is a change.
 * @param {number} width
 * @param {number} height
 */
export function resize(width, height) {
	if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/**
 * Tells the program at the first refresh of the monitor at which it may draw again.
 * @param {() => boolean} may
 */
export function readyWhen(may) {
	requestAnimationFrame(() => (may() ? emit("ready") : readyWhen(may)));
}
