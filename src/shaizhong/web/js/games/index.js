// The games that the page can show: one line each, under the server's name for the game.
export { dahua } from "./dahua/game.js";
export { zuilu } from "./bowl/game.js";
export { chuhong } from "./bowl/game.js";
export { honghei } from "./honghei/game.js";
