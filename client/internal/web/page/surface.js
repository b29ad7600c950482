// Shows frames that the program has painted itself, where there is no GPU.

import { canvas, memory, readyWhen, resize } from "./tab.js";

export function openSurface() {
	const context = canvas.getContext("2d", { alpha: false });
	if (!context) throw new Error("this browser cannot draw on a canvas");
	let image = new ImageData(1, 1);

	return {
		hasGPU: false,

		/** @type {(width: number, height: number, address: number, paintingMillis: number) => void} */
		show(width, height, address, paintingMillis) {
			const began = performance.now() - paintingMillis;
			resize(width, height);
			if (image.width !== width || image.height !== height) image = new ImageData(width, height);
			const painted = new Int32Array(memory(), address, width * height);
			const shown = new Int32Array(image.data.buffer);
			for (let i = 0; i < painted.length; i++) {
				const pixel = painted[i]; // whose red and blue are the other way round
				shown[i] = (pixel & 0xff00ff00) | ((pixel >> 16) & 0xff) | ((pixel & 0xff) << 16);
			}
			context.putImageData(image, 0, 0);

			// The match has the same thread, and gets at least half of its time.
			const rested = began + 2 * (performance.now() - began);
			readyWhen(() => performance.now() >= rested);
		},
	};
}
