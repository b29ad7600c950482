// What Go's own wasm_exec.js defines.

declare class Go {
	argv: string[];
	env: Record<string, string>;
	importObject: WebAssembly.Imports;
	run(instance: WebAssembly.Instance): Promise<void>;
}

declare var fs: { write(...args: unknown[]): void };

declare module "*/wasm_exec.js";

// What only some browsers have.

interface Navigator {
	keyboard?: { getLayoutMap?(): Promise<Map<string, string>> };
}
