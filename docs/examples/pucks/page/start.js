// Runs pucks.wasm as `pucks join LINK` if the page's address has an invite, and otherwise as `pucks host`.

/** @param {string} line What the program prints. */
console.log = (line) => document.querySelector("pre")?.append(line, "\n");

const go = new Go();
go.argv = /^#\w/.test(location.hash) ? ["pucks", "join", location.href] : ["pucks", "host"];
const { instance } = await WebAssembly.instantiateStreaming(fetch("pucks.wasm"), go.importObject);
await go.run(instance);

export {};
