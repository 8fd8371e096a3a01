// The written form of a call. Which calls are legal is for the server to say.

/** @typedef {{quantity: number, face: number, zhai: boolean}} Call */

export const REVERSE = " reverse";

/** A reversal gives its call.
 * @param {string | null} move @returns {Call | null} null for any other move */
export function parseCall(move) {
  const parts = /^(\d+)x(\d)( zhai)?( reverse)?$/.exec(move ?? "");
  return parts && { quantity: Number(parts[1]), face: Number(parts[2]), zhai: Boolean(parts[3]) };
}

/** @param {Call} call */
export const writeCall = ({ quantity, face, zhai }) => `${quantity}x${face}${zhai ? " zhai" : ""}`;

/** Whether people would say fei with this call. @param {string} move @param {string | null} after */
export const saysFei = (move, after) =>
  parseCall(move)?.zhai === false && parseCall(after)?.zhai === true;
