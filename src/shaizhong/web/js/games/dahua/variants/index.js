// What with-variants.js hands to the screens of a round.
export { Duels } from "./duels.js";
export { MatchStanding } from "./match.js";
export { VariantMoves } from "./moves.js";
export { RoundNotice, VariantSeats } from "./seating.js";
export { ExactAloud, OpenedSoFar, ReversalsAloud, TheCallBefore } from "./spoken.js";
