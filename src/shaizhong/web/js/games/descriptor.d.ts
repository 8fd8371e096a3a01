// What a game tells the shared screens about itself. The defaults are in index.js, and the game's
// components in screens.js. A descriptor comes with the first load, and so must the words it uses.
import type { Cue } from "../lib/device.js";
import type { Round, Table, TallyRow } from "../lib/protocol.js";
import type { Wording } from "../table/context.js";

export interface Game<R = Round> {
  /** How a finished round came out, in a line. */
  headline(round: R, wording: Wording): string;
  /** What has happened since `earlier`, for screen readers, and the sound that marks it. */
  commentary(round: R, earlier: R | null, wording: Wording): { lines: string[]; cue?: Cue };
  guide: Guide;

  /** The screen's heading. By default, the round's number. */
  title?(round: R): string;
  /** The phases in which several players act at once. Each is prompted by `turn.PHASE`. */
  simultaneousPhases?: string[];
  /** Whose move it is in any other phase. */
  turnText?(round: R, wording: Wording): string;
  /** What voiding a finished round would undo. By default, "Finished". */
  voidNote?(round: R, wording: Wording): string;
  /** Whether a round in play still counts if the evening ends now. By default it is void. */
  countsIfCutShort?(round: R): boolean;
  /** The button that starts the same game again. By default, "Next round" or "Play on". */
  startLabel?(table: Table): string;
  /** Whether a round's playing order can be kept. Only games that throw for order have this. */
  hasSettledOrder?: ((round: R) => boolean) | null;

  /** By default lost, won and rounds, with the least lost first. */
  tally?: Tally;
  /** The message that names what it is scored in, if that is not the table's unit. */
  ownUnit?: string | null;
  awards?: Award[];

  /** It can be called aloud, with the phones as cups. */
  spoken?: boolean;
  /** It has hints and reviews. */
  coach?: boolean;
  /** Friends without a phone can play on somebody else's. */
  guests?: boolean;
  /** The host picks a preset, and single options are folded away. */
  presets?: boolean;
  /** Presets that people know as games of their own, each with its rule page. Lists of games name
   * them `game.PRESET`. */
  listedPresets?: Record<string, Guide>;

  /** The `GAME_SHEETS` that the house rules link to, titled `sheet.NAME`. */
  referenceSheets?: string[];
}

/** The rule page. */
export interface Guide {
  /** The part of the catalogue that holds it: `page-WORDS.toml`. */
  words: string;
  /** Their words are `guide.GAME.SECTION`, and its `.title`. */
  sections: string[];
  /** Buttons at its foot. The first stands out. */
  links?: [href: string, key: string][];
}

export interface Tally {
  /** Each is headed `tally.COLUMN`. */
  columns: Record<string, (row: TallyRow) => string | number>;
  /** What players are sorted by, lowest first. Later numbers break ties. */
  rank(row: TallyRow): number[];
}

/** It goes to whoever has the most of its measure. Its words are `award.NAME`, and its `.note`. */
export interface Award {
  name: string;
  /** One Chinese character. */
  seal: string;
  measure(row: TallyRow): number;
  /** It is given once for each unit that was played for. */
  inUnits?: boolean;
  /** It is given even if nobody's measure is above 0. */
  always?: boolean;
}
