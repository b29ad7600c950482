// The clipboard, and files in and out.

import { emit } from "./tab.js";

/** Is as much as the game reads of a replay. */
const maxFileBytes = 64 << 20;
/** Is long enough for a browser to have asked where a download goes. */
const downloadMillis = 60_000;

/**
 * Reports whether the browser allowed it. A page from a LAN has no navigator.clipboard, being plain HTTP.
 * @param {string} text
 */
export function copy(text) {
	if (navigator.clipboard) {
		navigator.clipboard.writeText(text).catch(() => emit("problem", "the browser did not let the game copy that"));
		return true;
	}
	/** @param {ClipboardEvent} event */
	const fill = (event) => {
		event.clipboardData?.setData("text/plain", text);
		event.preventDefault();
	};
	document.addEventListener("copy", fill);
	const copied = document.execCommand("copy");
	document.removeEventListener("copy", fill);
	return copied;
}

export async function paste() {
	try {
		emit("paste", await navigator.clipboard.readText());
	} catch {
		emit("problem", "the browser does not let the game read the clipboard; press Ctrl+V, or hold a finger on the field");
	}
}

/** @type {(name: string, content: Uint8Array<ArrayBuffer>) => void} */
export function saveFile(name, content) {
	const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
	Object.assign(document.createElement("a"), { href, download: name }).click();
	setTimeout(() => URL.revokeObjectURL(href), downloadMillis);
}

/** @param {File | undefined} file */
async function take(file) {
	if (!file) return;
	try {
		if (file.size > maxFileBytes) throw new Error(`it is over ${maxFileBytes >> 20} MiB`);
		emit("file", file.name, new Uint8Array(await file.arrayBuffer()));
	} catch (error) {
		emit("problem", `${file.name} cannot be opened: ${error instanceof Error ? error.message : error}`);
	}
}

const picker = Object.assign(document.createElement("input"), { type: "file" });
picker.addEventListener("change", () => take(picker.files?.[0]));

/** @param {string} extensions with commas between them */
export function pickFile(extensions) {
	// A phone greys out every file whose extension it does not know.
	Object.assign(picker, { value: "", accept: matchMedia("(pointer: coarse)").matches ? "" : extensions }).click();
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
	event.preventDefault(); // which would leave the page, and the match
	take(event.dataTransfer?.files[0]);
});
