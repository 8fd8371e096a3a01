// Arithmetic on what players have won and lost.

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : number ? `+${number}` : "0");

/** @param {import("./protocol.js").Score & {ante?: number}} row */
export const net = ({ won, lost, ante = 0 }) => won - lost - ante;
