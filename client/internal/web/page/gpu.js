// Draws the quads of screen_js.go with WebGL 2, as instances of one rectangle.

import { canvas, emit, memory, readyWhen, resize } from "./tab.js";

const quadBytes = 20;
const textureAt = 16; // in a quad

const vertexShader = `#version 300 es
uniform vec2 size;
layout(location = 0) in vec4 area;
layout(location = 1) in vec2 source;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 textureAndFlags;
out vec2 texel;
flat out vec4 tint;
flat out ivec2 style;
void main() {
	vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * area.zw;
	gl_Position = vec4(((area.xy + corner) / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
	texel = source + corner;
	tint = color;
	style = ivec2(textureAndFlags);
}`;

// It premultiplies, so that light can be added with no change of blending: that is an alpha of 0.
const fragmentShader = `#version 300 es
precision highp float;
precision highp int;
uniform sampler2D picture;
in vec2 texel;
flat in vec4 tint;
flat in ivec2 style;
out vec4 pixel;
void main() {
	vec4 copied = style.x == 0 ? vec4(1) : texelFetch(picture, ivec2(texel), 0).bgra;
	bool additive = (style.y & 1) != 0, opaque = (style.y & 2) != 0;
	float alpha = tint.a * (opaque ? 1.0 : copied.a);
	pixel = vec4(copied.rgb * tint.rgb * alpha, additive ? 0.0 : alpha);
}`;

/**
 * Sets up all but the textures, and returns where the canvas's size goes.
 * @param {WebGL2RenderingContext} gl
 */
function prepare(gl) {
	const program = gl.createProgram();
	for (const [type, source] of /** @type {const} */ ([
		[gl.VERTEX_SHADER, vertexShader],
		[gl.FRAGMENT_SHADER, fragmentShader],
	])) {
		const shader = /** @type {WebGLShader} */ (gl.createShader(type));
		gl.shaderSource(shader, source);
		gl.compileShader(shader);
		gl.attachShader(program, shader);
	}
	gl.linkProgram(program);
	gl.useProgram(program);
	gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
	for (const attribute of [0, 1, 2, 3]) {
		gl.enableVertexAttribArray(attribute);
		gl.vertexAttribDivisor(attribute, 1);
	}
	gl.enable(gl.BLEND);
	gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
	return gl.getUniformLocation(program, "size");
}

/**
 * Draws some of the buffer's quads, which have one texture between them.
 * @param {WebGL2RenderingContext} gl
 * @param {number} first
 * @param {number} end
 */
function drawQuads(gl, first, end) {
	const at = first * quadBytes;
	gl.vertexAttribPointer(0, 4, gl.SHORT, false, quadBytes, at);
	gl.vertexAttribPointer(1, 2, gl.SHORT, false, quadBytes, at + 8);
	gl.vertexAttribPointer(2, 4, gl.UNSIGNED_BYTE, true, quadBytes, at + 12);
	gl.vertexAttribPointer(3, 2, gl.UNSIGNED_SHORT, false, quadBytes, at + textureAt);
	gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, end - first);
}

/** Returns null if there is no WebGL 2, or the browser says that it is slower than painting in software. */
export function openGPU() {
	const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, failIfMajorPerformanceCaveat: true });
	if (!gl) return null;
	let sizeUniform = prepare(gl);
	/** @type {Map<number, WebGLTexture>} */
	const textures = new Map();
	/** @type {WebGLSync | null} */
	let lastFrame = null;

	canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // which asks for it back
	canvas.addEventListener("webglcontextrestored", () => {
		sizeUniform = prepare(gl);
		textures.clear();
		lastFrame = null;
		emit("reset", document.hidden);
	});

	/** @param {number} id */
	const bind = (id) => gl.bindTexture(gl.TEXTURE_2D, textures.get(id) ?? null);

	// Were frames to queue for a slow GPU, a call would at last wait for it, and the match with that.
	const skipFramesUntilItCatchesUp = () => {
		const frameBefore = lastFrame;
		lastFrame = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
		readyWhen(() => {
			if (frameBefore && gl.getSyncParameter(frameBefore, gl.SYNC_STATUS) === gl.UNSIGNALED) return false;
			gl.deleteSync(frameBefore);
			return true;
		});
	};

	return {
		hasGPU: true,

		/** @type {(id: number, width: number, height: number) => void} */
		create(id, width, height) {
			textures.set(id, gl.createTexture());
			bind(id);
			gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, height);
		},

		/** @type {(id: number, x: number, y: number, width: number, height: number, address: number, rowLength: number) => void} */
		update(id, x, y, width, height, address, rowLength) {
			bind(id);
			gl.pixelStorei(gl.UNPACK_ROW_LENGTH, rowLength);
			const pixels = new Uint8Array(memory(), address, 4 * ((height - 1) * rowLength + width));
			gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
		},

		/** @param {number} id */
		drop(id) {
			gl.deleteTexture(textures.get(id) ?? null);
			textures.delete(id);
		},

		/** @type {(width: number, height: number, background: number, address: number, count: number) => void} */
		draw(width, height, background, address, count) {
			resize(width, height);
			gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
			gl.uniform2f(sizeUniform, width, height);
			const [red, green, blue] = [16, 8, 0].map((shift) => ((background >> shift) & 0xff) / 0xff);
			gl.clearColor(red, green, blue, 1);
			gl.clear(gl.COLOR_BUFFER_BIT);

			const quads = new DataView(memory(), address, count * quadBytes);
			gl.bufferData(gl.ARRAY_BUFFER, quads, gl.STREAM_DRAW);
			let first = 0;
			let bound = 0;
			for (let i = 0; i < count; i++) {
				const texture = quads.getUint16(i * quadBytes + textureAt, true);
				if (texture === 0 || texture === bound) continue; // a fill goes with any
				if (bound !== 0) {
					drawQuads(gl, first, i);
					first = i;
				}
				bound = texture;
				bind(bound);
			}
			drawQuads(gl, first, count);
			skipFramesUntilItCatchesUp();
		},
	};
}
