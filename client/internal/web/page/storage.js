// Where files.js keeps things: in IndexedDB, or if the browser refuses that, in memory.

/**
 * @typedef {object} Store
 * @property {boolean} lasts beyond a reload
 * @property {(key: string) => Promise<unknown>} get
 * @property {(prefix: string) => Promise<string[]>} keys
 * @property {(changes: [key: string, value: unknown][]) => Promise<void>} set all or none; undefined deletes
 */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
	new Promise((resolve, reject) => {
		request.onsuccess = () => resolve(request.result);
		request.onerror = () => reject(request.error);
	});

/** @returns {Promise<Store>} */
async function inDatabase() {
	const opening = indexedDB.open("backtrack", 1);
	opening.onupgradeneeded = () => opening.result.createObjectStore("files");
	const database = await resultOf(opening);
	/** @param {IDBTransactionMode} mode */
	const files = (mode) => database.transaction("files", mode).objectStore("files");
	return {
		lasts: true,
		get: (key) => resultOf(files("readonly").get(key)),
		keys: async (prefix) => (await resultOf(files("readonly").getAllKeys(IDBKeyRange.bound(prefix, `${prefix}\uffff`)))).map(String),
		set: (changes) =>
			new Promise((resolve, reject) => {
				const store = files("readwrite");
				for (const [key, value] of changes) {
					if (value === undefined) store.delete(key);
					else store.put(value, key);
				}
				store.transaction.oncomplete = () => resolve();
				store.transaction.onabort = () => reject(store.transaction.error);
			}),
	};
}

/** @returns {Store} */
function inMemory() {
	/** @type {Map<string, unknown>} */
	const values = new Map();
	return {
		lasts: false,
		get: async (key) => values.get(key),
		keys: async (prefix) => [...values.keys()].filter((key) => key.startsWith(prefix)),
		async set(changes) {
			for (const [key, value] of changes) {
				if (value === undefined) values.delete(key);
				else values.set(key, value);
			}
		},
	};
}

export const openStore = () => inDatabase().catch(inMemory);

// A lease tells other tabs that this one has a file open. It is the time of its last renewal,
// so it ends even with a tab that crashes. Web Locks would do, but a page from a LAN has none.

const renewMillis = 1000;
const leaseMillis = 4 * renewMillis;
/** @type {Set<string>} */
const leases = new Set();

/**
 * Where storage is refused there are no leases, and no files that tabs share.
 * @type {<T>(use: (storage: Storage) => T) => T | undefined}
 */
function withLeases(use) {
	try {
		return use(localStorage);
	} catch {
		return undefined;
	}
}

/** @param {string} path */
const keyOf = (path) => `backtrack lease ${path}`;

/** @param {string} path */
export function leasedElsewhere(path) {
	const renewed = Number(withLeases((storage) => storage.getItem(keyOf(path))));
	return !leases.has(path) && Math.abs(Date.now() - renewed) < leaseMillis;
}

/** @param {string} path */
export function lease(path) {
	const renew = () => {
		if (!leases.has(path)) return;
		withLeases((storage) => storage.setItem(keyOf(path), String(Date.now())));
		setTimeout(renew, renewMillis);
	};
	leases.add(path);
	renew();
}

/** @param {string} path */
export function endLease(path) {
	if (leases.delete(path)) withLeases((storage) => storage.removeItem(keyOf(path)));
}

addEventListener("pagehide", () => leases.forEach(endLease));
