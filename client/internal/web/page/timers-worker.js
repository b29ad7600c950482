// Takes an id with a wait, and sends the id back after it. An id alone cancels that.

/** @type {Map<number, number>} */
const timers = new Map();

addEventListener("message", ({ data: [id, millis] }) => {
	clearTimeout(timers.get(id));
	timers.delete(id);
	if (millis === undefined) return;
	const fire = () => {
		timers.delete(id);
		postMessage(id);
	};
	timers.set(id, setTimeout(fire, millis));
});
