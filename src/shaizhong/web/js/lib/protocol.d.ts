// What the server sends: the table protocol (docs/protocol.md), then the page's reference data.

export type PlayerId = number;
export type GameName = "dahua" | "zuilu" | "chuhong";
export type Options = Record<string, string>;
export type Kind = "win" | "lose" | "contest" | "void";

export interface Refusal {
  code: string;
  fields?: Record<string, unknown>;
  message?: string;
  /** Asking again would get the same answer. */
  permanent?: boolean;
}

export interface Player {
  id: PlayerId;
  name: string;
  seated: boolean;
  online: boolean;
  bot: string | null;
  stand_in: string | null;
  owner: PlayerId | null;
}

export interface Score {
  player: PlayerId;
  won: number;
  lost: number;
}

export interface TallyRow extends Score {
  rounds: number;
  opens: number;
  good_opens: number;
  caught: number;
  ante: number;
}

export interface SeatChange {
  player: PlayerId;
  round: number;
  in_play: boolean;
  voided: boolean;
}

export interface HostAway {
  until: number;
  successor: PlayerId | null;
  claimed: PlayerId[];
  grants: boolean;
}

export interface Claim {
  claim: number;
  player: PlayerId;
  obstacle: string | null;
  voids: boolean;
}

interface RoundBase {
  number: number;
  step: number;
  rules: string;
  options: Options;
  players: PlayerId[];
  void: boolean;
  unit: string;
  seat_changes: SeatChange[];
  awaited: PlayerId[];
  deadline: number | null;
  scores: Score[];
}

export interface Result {
  loser: PlayerId;
  winner: PlayerId | null;
  challenger: PlayerId | null;
  stake: number;
  count: number | null;
  ending: "open" | "give up" | "straight";
  cups: { player: PlayerId; dice: number[]; matches: boolean[]; count: number }[] | null;
}

export interface DaHuaRound extends RoundBase {
  game: "dahua";
  phase: "shaking" | "calling" | "pi" | "over";
  spoken: boolean;
  starter: PlayerId;
  most: number;
  stake: number;
  moves: { player: PlayerId; move: string; auto: boolean }[];
  last: string | null;
  caller: PlayerId | null;
  wild: boolean;
  straights: { player: PlayerId; dice: number[] }[];
  result: Result | null;
}

export interface Mark {
  player: PlayerId;
  points: number;
}

export interface ThrowName {
  traditional: string;
  simplified: string;
  pinyin: string;
  gloss: string;
  gloss_simplified: string;
  gloss_traditional: string;
  tentative: boolean;
}

export interface Worth {
  kind: Kind;
  points: number | null;
  name: ThrowName | null;
  won: number;
  lost: number;
}

export interface Throw extends Worth {
  step: number;
  player: PlayerId;
  dice: number[];
  auto: boolean;
  again: boolean;
  mark: Mark | null;
  owner_lost: number;
  worth: { won: number; lost: number };
}

export interface BowlRound extends RoundBase {
  game: "zuilu" | "chuhong";
  phase: "order" | "throwing" | "over";
  order: PlayerId[][];
  order_throws: { player: PlayerId; face: number }[];
  lap: number;
  ante: number;
  pot: number | null;
  mark: Mark | null;
  throws: Throw[];
}

export type Round = DaHuaRound | BowlRound;

export interface Settings {
  game: GameName;
  rules: string;
  options: Options;
  spoken: boolean;
  clock: number;
  unit: string;
  locked: boolean;
  hints: boolean;
}

export interface Table {
  code: string;
  host: PlayerId;
  host_away: HostAway | null;
  ended: boolean;
  settings: Settings;
  players: Player[];
  tally: Partial<Record<GameName, TallyRow[]>>;
  tally_by_unit: Partial<Record<GameName, { unit: string; rows: TallyRow[] }[]>>;
  seat_changes: SeatChange[];
  round: Round | null;
  previous: Round | null;
  voidable: number[];
}

export interface You {
  player: PlayerId | null;
  removed: boolean;
  dice: number[] | null;
  actions: string[];
  calls: string[];
  throws_for: PlayerId[];
  claims: Claim[];
  own_claim: number | null;
}

export interface State {
  seq: number;
  now: number;
  table: Table;
  you: You;
}

export interface GameSetup {
  presets: Record<string, Options>;
  choices: Record<string, string[] | { low: number; high: number }>;
}

export interface Setup {
  games: Record<GameName, GameSetup>;
  bots: string[];
  seats: number;
}

export type Fraction = [number, number];

export interface ThrowTable {
  throws: (Worth & { dice: number[][]; chance: Fraction })[];
  kinds: Record<Kind, Fraction>;
}

/** Keyed by the written call, with " fei" after a wild call that leaves zhai. */
export type Sayings = Record<string, Record<"en" | "zh-Hans" | "zh-Hant" | "pinyin", string>>;
