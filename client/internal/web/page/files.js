// The file system behind Go's package os, which expects the calls of Node's "fs". With it the
// game keeps its settings, replays, mazes and seat keys by the same code as on a desktop.
//
// Each write is stored before it returns. A file that is open cannot be removed. A seat's
// key that one tab has open cannot be opened by another, which so cannot take the seat.

import { endLease, lease, leasedElsewhere, openStore } from "./storage.js";

/**
 * What is stored under "info PATH". A file's content is under "data PATH".
 * @typedef {{ino: number, folder: boolean, size: number, mtimeMs: number}} Info
 * @typedef {{path: string, info: Info, content: Uint8Array, users: number}} OpenFile
 */

const constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };
const folderMode = 0o40700;
const fileMode = 0o100600;
const firstDescriptor = 3; // after the console's

/** @param {string} path */
const isSeatKey = (path) => path.endsWith(".seat");

/** @type {(code: string) => never} */
function fail(code) {
	throw Object.assign(new Error(code), { errno: code });
}

/** @param {boolean} folder */
const newInfo = (folder) => ({ ino: Math.floor(Math.random() * 2 ** 31), folder, size: 0, mtimeMs: Date.now() });

/** @param {Info} info */
function statOf({ ino, folder, size, mtimeMs }) {
	const unused = { dev: 0, nlink: 1, uid: 0, gid: 0, rdev: 0, blksize: 0, blocks: 0, atimeMs: 0, ctimeMs: 0 };
	return { ...unused, ino, size, mtimeMs, mode: folder ? folderMode : fileMode, isDirectory: () => folder };
}

/** @param {import("./storage.js").Store} store */
function callsOn(store) {
	/** @type {Map<string, OpenFile>} */
	const openFiles = new Map();
	/** @type {Map<number, {file: OpenFile, position: number}>} */
	const descriptors = new Map();
	let nextDescriptor = firstDescriptor;

	/** @param {string} path */
	const infoOf = async (path) => (path === "/" ? newInfo(true) : /** @type {Info | undefined} */ (await store.get(`info ${path}`)));
	/** @param {string} path */
	const existing = async (path) => (await infoOf(path)) ?? fail("ENOENT");
	/** @param {string} path */
	const contentOf = async (path) => /** @type {Uint8Array | undefined} */ (await store.get(`data ${path}`)) ?? new Uint8Array();
	/** @param {number} descriptor */
	const opened = (descriptor) => descriptors.get(descriptor) ?? fail("EBADF");

	/**
	 * With only a path, these delete it.
	 * @type {(path: string, info?: Info, content?: Uint8Array) => [string, unknown][]}
	 */
	const entries = (path, info, content) => [
		[`info ${path}`, info],
		[`data ${path}`, content],
	];

	/** @type {(file: OpenFile, content: Uint8Array) => Promise<void>} */
	async function rewrite(file, content) {
		const info = { ...file.info, size: content.length, mtimeMs: Date.now() };
		await store.set(entries(file.path, info, content));
		Object.assign(file, { info, content });
	}

	return {
		/** @type {(path: string, flags: number) => Promise<number>} */
		async open(path, flags) {
			if (leasedElsewhere(path)) fail("EBUSY");
			const info = await infoOf(path);
			if (!info && !(flags & constants.O_CREAT)) fail("ENOENT");
			if (info && flags & constants.O_EXCL) fail("EEXIST");
			const file = openFiles.get(path) ?? { path, info: info ?? newInfo(false), content: await contentOf(path), users: 0 };
			if (!info || flags & constants.O_TRUNC) await rewrite(file, new Uint8Array());
			if (file.users++ === 0 && isSeatKey(path)) lease(path);
			openFiles.set(path, file);
			descriptors.set(nextDescriptor, { file, position: flags & constants.O_APPEND ? file.content.length : 0 });
			return nextDescriptor++;
		},

		/** @param {number} descriptor */
		async close(descriptor) {
			const { file } = opened(descriptor);
			descriptors.delete(descriptor);
			if (--file.users > 0) return;
			openFiles.delete(file.path);
			endLease(file.path);
		},

		/** @type {(descriptor: number, into: Uint8Array, offset: number, length: number, position: number | null) => Promise<number>} */
		async read(descriptor, into, offset, length, position) {
			const open = opened(descriptor);
			const start = position ?? open.position;
			const part = open.file.content.subarray(start, start + length);
			into.set(part, offset);
			if (position === null) open.position += part.length;
			return part.length;
		},

		/** @type {(descriptor: number, from: Uint8Array, offset: number, length: number, position: number | null) => Promise<number>} */
		async write(descriptor, from, offset, length, position) {
			const open = opened(descriptor);
			const start = position ?? open.position;
			const content = new Uint8Array(Math.max(open.file.content.length, start + length));
			content.set(open.file.content);
			content.set(from.subarray(offset, offset + length), start);
			await rewrite(open.file, content);
			if (position === null) open.position += length;
			return length;
		},

		/** @type {(from: string, to: string) => Promise<void>} */
		async rename(from, to) {
			if (openFiles.has(from) || openFiles.has(to)) fail("EBUSY");
			await store.set([...entries(from), ...entries(to, await existing(from), await contentOf(from))]);
		},

		/** @param {string} path */
		async unlink(path) {
			if ((await existing(path)).folder) fail("EISDIR");
			if (openFiles.has(path) || leasedElsewhere(path)) fail("EBUSY");
			await store.set(entries(path));
		},

		/** @param {string} path */
		async mkdir(path) {
			if (await infoOf(path)) fail("EEXIST");
			await store.set(entries(path, newInfo(true)));
		},

		/** @param {string} path */
		async readdir(path) {
			const prefix = `info ${path}/`;
			return (await store.keys(prefix)).map((key) => key.slice(prefix.length)).filter((name) => !name.includes("/"));
		},

		/** @param {string} path */
		stat: async (path) => statOf(await existing(path)),
		/** @param {string} path */
		lstat: async (path) => statOf(await existing(path)),
		/** @param {number} descriptor */
		fstat: async (descriptor) => statOf(opened(descriptor).file.info),
		rmdir: async () => fail("ENOTDIR"), // which Go tries when unlink has failed; no folder is ever removed
		chmod: async () => {},
	};
}

/** @param {unknown} error */
function codeOf(error) {
	if (error instanceof Error && "errno" in error) return error.errno;
	return error instanceof DOMException && error.name === "QuotaExceededError" ? "ENOSPC" : "EIO";
}

/** Gives Go the file system, and reports whether what is put there will last. */
export async function mountFiles() {
	const store = await openStore();
	const writeToConsole = fs.write.bind(fs);
	/** One call is finished before the next begins. @type {Promise<unknown>} */
	let queue = Promise.resolve();

	for (const [name, call] of Object.entries(callsOn(store))) {
		/** @param {unknown[]} args whose last is a callback */
		const inTurn = (...args) => {
			if (name === "write" && Number(args[0]) < firstDescriptor) return writeToConsole(...args);
			const done = /** @type {(error: unknown, result?: unknown) => void} */ (args.pop());
			queue = queue
				.then(() => Reflect.apply(call, undefined, args))
				.then(
					(result) => done(null, result),
					(error) => done({ code: codeOf(error) }),
				);
		};
		Object.assign(fs, { [name]: inTurn });
	}
	Object.assign(fs, { constants });
	return store.lasts;
}
