// A hidden tab's timers fire once a second at best, which would stall the other player.
// A worker's are left alone, so the page's timers, and with them Go's, are set there.

export function keepTimeWhenHidden() {
	const worker = new Worker(new URL("timers-worker.js", import.meta.url));
	/** @type {Map<number, () => void>} */
	const callbacks = new Map();
	let lastID = 0;

	worker.onmessage = ({ data: id }) => {
		const callback = callbacks.get(id);
		callbacks.delete(id);
		callback?.();
	};
	Object.assign(globalThis, {
		/** @type {(callback: () => void, millis?: number) => number} */
		setTimeout(callback, millis = 0) {
			callbacks.set(++lastID, callback);
			worker.postMessage([lastID, millis]);
			return lastID;
		},
		/** @param {number} id */
		clearTimeout(id) {
			if (callbacks.delete(id)) worker.postMessage([id]);
		},
	});
}
