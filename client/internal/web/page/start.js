// Checks the browser, fetches the program and hands it to main.js. Whatever goes wrong
// is said on the cover. It is no module, and keeps to older syntax, so that an old browser can say so.

(() => {
	/** @param {string} id */
	const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
	const { build, bytes } = document.documentElement.dataset;
	const folder = `./immutable/${build}/`;
	let stopped = false;

	/** @param {string} why */
	function stop(why) {
		if (stopped) return;
		stopped = true;
		element("status").textContent = why;
		element("progress").hidden = true;
		element("cover").hidden = element("reload").hidden = false;
		element("reload").onclick = () => location.reload();
		element("reload").focus();
	}

	/** Fetches the program, and moves the bar as it comes. */
	async function download() {
		const response = await fetch(`${folder}backtrack.wasm`);
		if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
		let received = 0;
		const counter = new TransformStream({
			transform(chunk, stream) {
				received += chunk.length;
				element("progress").setAttribute("value", String(received / Number(bytes)));
				stream.enqueue(chunk);
			},
		});
		// A static host may not know the type, which compiling as it comes insists on.
		const headers = { "Content-Type": "application/wasm" };
		return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
	}

	/** Stops if the server has another build than the one that this copy of the page names. */
	async function checkBuild() {
		const response = await fetch("build.txt", { cache: "no-store" });
		const newest = (await response.text()).trim();
		if (response.ok && newest !== build) stop("This copy of the page is out of date. Reload it to get the new one.");
	}

	async function start() {
		const checked = checkBuild().catch(() => {}); // with no answer, what is cached may still do
		try {
			const [program, main] = await Promise.all([download(), import(`${folder}main.js`), checked]);
			if (!stopped) await main.run(program, () => element("cover").toggleAttribute("hidden", !stopped));
			stop("The game has stopped, by a fault of its own. Reload the page to go back to where you were.");
		} catch (error) {
			await checked;
			stop(`The game could not be loaded (${error instanceof Error ? error.message : error}). Reload the page to try again.`);
		}
	}

	const lacking = ["WebAssembly", "Worker", "TransformStream", "ResizeObserver", "PointerEvent"].filter((name) => !(name in window));
	if (location.protocol === "file:") {
		stop("A browser will not run the game from a file. Put this folder on a web server, and open it from there.");
	} else if (lacking.length > 0) {
		stop(`This browser lacks ${lacking.join(" and ")}, or has that turned off. Open the link in a recent Chrome, Edge or Firefox.`);
	} else {
		start();
	}

	// Another link, opened in this tab, changes only the fragment. A page that is brought back has lost its connections.
	addEventListener("hashchange", () => location.reload());
	addEventListener("pageshow", (event) => event.persisted && location.reload());
})();
