// Runs the program, and gives it the object that web.Tab calls.

import "./wasm_exec.js";
import { hideField, showField } from "./field.js";
import { mountFiles } from "./files.js";
import { openGPU } from "./gpu.js";
import { confinePointer, setFullscreen } from "./input.js";
import { speaker } from "./sound.js";
import { openSurface } from "./surface.js";
import { emit, listen, listening, setMemory, size } from "./tab.js";
import { keepTimeWhenHidden } from "./timers.js";
import { copy, paste, pickFile, saveFile } from "./transfer.js";

const noStorage =
	"this browser refuses to store anything here, so settings and replays last only until a reload, which also loses your seat";

/**
 * Returns only if the program ends, which it does by a fault alone.
 * @param {WebAssembly.Module} program
 * @param {() => void} started is called once it has taken over the page
 */
export async function run(program, started) {
	const go = new Go();
	go.env = { XDG_CONFIG_HOME: "/config", XDG_DATA_HOME: "/data" };
	keepTimeWhenHidden();
	if (!(await mountFiles())) listening.then(() => emit("problem", noStorage));
	const instance = await WebAssembly.instantiate(program, go.importObject);
	setMemory(/** @type {WebAssembly.Memory} */ (instance.exports.mem));

	const backtrack = {
		screen: openGPU() ?? openSurface(),
		speaker,
		size,
		confinePointer,
		setFullscreen,
		showField,
		hideField,
		copy,
		paste,
		saveFile,
		pickFile,
		/** @param {Parameters<typeof listen>[0]} hear */
		listen(hear) {
			listen(hear);
			started();
		},
	};
	Object.assign(globalThis, { backtrack });
	await go.run(instance);
}
