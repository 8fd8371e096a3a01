// Generated from the shipped books by `python -m scripts.strategy`.

export const FIGURES = {
  first_is_four: "55%",
  bluffs: "26%",
  zhai_first: "19%",
  zhai_late: "2%",
  bad_opens: "32%",
  kills_first: "49%",
  kill_wins: "61%",
  first_best_win: "54%",
};

export const BARS = {
  first: [55, 26, 19],
  bluff: [37, 29, 18, 12, 6],
  zhai: [62, 10],
  open: [6, 25, 84, 25, 70],
  kill: [23, 70, 51, 67],
  ones: [54, 53, 39, 12],
};
