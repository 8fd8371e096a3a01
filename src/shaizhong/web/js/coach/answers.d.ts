// What the coach's routes answer: see _server/coaching/answers.py.

export interface Reason {
  code: string;
  fields: Record<string, unknown>;
}

export interface Choice {
  /** A written move, or "wait". */
  move: string;
  probability: number;
  win: number;
  value: number;
  cost: number;
  reasons: Reason[];
}

export interface Cup {
  seat: number;
  wild: boolean;
  reason: Reason;
  faces: { face: number; fair: number; at_least: number[] }[];
}

export interface Advice {
  source: "book" | "solve" | "estimate";
  players: number;
  has_pi: boolean;
  seat: number;
  dice: number[];
  last: string | null;
  history: { seat: number; move: string }[];
  moves: Choice[];
  cups: Cup[];
}

export interface SkippedMove {
  round: number;
  number: number;
  player: string;
  move: string;
  why: string;
}

export interface JudgedMove extends Omit<SkippedMove, "why"> {
  cost: number;
  grade: "good" | "slip" | "mistake" | "blunder";
  best: string;
  names: string[];
  advice: Advice;
}

export interface Evening {
  judged: number;
  good: number;
  estimated: number;
  mean_cost: number;
  since: number | null;
  costliest: JudgedMove[];
}

export interface Puzzle {
  choices: string[];
  answer: string;
  advice: Advice;
  /** Those that have a book. */
  presets: string[];
}
