// Plays the clips that the program has synthesised, as sound.Mixer does in a window.

import { memory } from "./tab.js";

const maxVoices = 24;
/** How many times full scale the sum of all voices may reach, before the limiter cuts it. */
const headroom = 4;

/** @type {{context: AudioContext, limiter: WaveShaperNode} | undefined} */
let output;
/** @type {Map<number, AudioBuffer>} */
const clips = new Map();
/** The sounds that are playing, oldest first, with their tags. @type {Map<AudioBufferSourceNode, string>} */
const voices = new Map();

/** A browser allows sound only once the player has touched the page, and may stop it again, as for a call. */
function wake() {
	if (!speaker.exists || navigator.userActivation?.hasBeenActive === false) return;
	if (!output) {
		const context = new AudioContext();
		const curve = Float32Array.from({ length: 1025 }, (_, i) => Math.tanh(headroom * (i / 512 - 1)));
		output = { context, limiter: new WaveShaperNode(context, { curve }) };
		output.limiter.connect(context.destination);
	}
	if (output.context.state !== "running") output.context.resume().catch(() => {}); // the next touch tries again
}

for (const type of ["keydown", "mousedown", "pointerup", "gamepadconnected"]) addEventListener(type, wake, { capture: true });

/** @param {AudioBufferSourceNode} voice */
function silence(voice) {
	voice.stop();
	voices.delete(voice);
}

export const speaker = {
	exists: "AudioContext" in globalThis,

	audible: () => output?.context.state === "running",

	/** @type {(clip: number, address: number, length: number, sampleRate: number) => void} */
	load(clip, address, length, sampleRate) {
		const buffer = new AudioBuffer({ length, sampleRate });
		buffer.copyToChannel(new Float32Array(memory(), address, length), 0);
		clips.set(clip, buffer);
	},

	/** @type {(clip: number, gain: number, pan: number, tag: string) => void} */
	play(clip, gain, pan, tag) {
		if (!output) return;
		const { context, limiter } = output;
		const [oldest] = voices.keys();
		if (voices.size >= maxVoices) silence(oldest);
		const voice = new AudioBufferSourceNode(context, { buffer: clips.get(clip) });
		voice
			.connect(new GainNode(context, { gain: gain / headroom }))
			.connect(new StereoPannerNode(context, { pan }))
			.connect(limiter);
		voice.onended = () => voices.delete(voice);
		voices.set(voice, tag);
		voice.start();
	},

	/** @param {string} tag */
	withdraw(tag) {
		for (const [voice, itsTag] of voices) if (itsTag === tag) silence(voice);
	},
};
