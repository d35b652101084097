// What Python sends: see ../payload.py and ../../session/reply.py.

type Spot = [number, number];
/** Left, right, bottom, top. */
type Box = [number, number, number, number];
/** The x and y of a trace. null is a gap. */
type Path = [(number | null)[], (number | null)[]];
/** A Plotly scatter trace without its coordinates. */
type Style = Record<string, any>;
/** `fade` is below 1 while a trace comes or goes. */
type Trace = { style: Style; xy: Path; fade?: number };
type Axis = { title: string; range: [number, number]; whole?: boolean };
type Handle = { id: string; name: string; spots: Spot[]; colour: string };
type Grid = { head: string[]; rows: string[][]; colours: string[]; marked: number | null };
type Row = { text: string } | { tex: string; slots: string[] } | Grid;
type Card = { title: string; rows: Row[] };
type Chart = { x: Axis; y: Axis; still: Trace[]; moving: Style[]; handles: Handle[]; surface: Style | null };
type Panel = {
  chart: Chart | null;
  card: Card | null;
  caption: string;
  /** It would give away the end of a run that is being stepped. */
  ofResult: boolean;
  plane: Trace[];
  handles: Handle[];
};
type PointClass = { name: string; colour: string; symbol: string; legend: string | null };
/** `row` is the point's place in the picture's points, or -1 if the server has not seen it yet. */
type Point = { x: number; y: number; label: number; row: number };

type Frame = {
  step: number;
  name: string;
  /** A long path that the frame before has too travels as null, and the screen fills it in. */
  plane: Path[];
  panels: Record<string, Path[]>;
  /** Where a chart's surface differs from its final one. */
  heights: Record<string, number[][]>;
  card: Card;
  marks: Marks;
  /** The way here from the frame before. */
  beats?: Partial<Beat>[];
};

/** Base64: a bit, a byte, and a byte for each colour, for each point. */
type Marks = { rings: string | null; sizes: string | null; shares: string | null };

/** See ../../views/kit/beats.py. */
type Beat = {
  caption: string;
  arrive: string[];
  via: Record<string, Path[]>;
  start: Record<string, Path[]>;
  marks: Marks | null;
  front: string;
  faint: boolean;
  seconds: number;
};

type Picture = {
  fit: string;
  title: string;
  outcome: string;
  used: number;
  hidden: boolean;
  frameCount: number;
  step?: number | null;
  verdict: { text: string; tone: string; offers: { label: string; options: object }[] };
  notes: string[];
  dark: Record<string, string>;
  points: { x: number[]; y: number[] | null; label: number[] };
  classes: PointClass[];
  plane: {
    titles: [string, string];
    home: Box;
    cut: Box;
    /** Changes with what the axes mean. */
    space: string;
    /** Changes with each sample, and not with an edit. */
    anchor: string;
    equal: boolean;
    axis: number | null;
    labelled: boolean;
    rings: string;
    still: Trace[];
    moving: Style[];
    handles: Handle[];
  };
  tabs: { slug: string; title: string }[];
  tab: string;
  panels: Record<string, Panel>;
  frames: Frame[];
};

type Lesson = {
  slug: string;
  heading: string;
  predict: string;
  choices: string[];
  answer: number;
  task: string;
  explanation: string | null;
  /** What to do first, while there is no explanation. */
  reminder: string;
  previous: string | null;
  next: string | null;
};

type Control = {
  key: string;
  label: string;
  help: string;
  kind: "dial" | "switch" | "choice" | "several" | "text";
  value: any;
  folded: boolean;
  choices?: [string, string][];
  /** A dial has stops, or else a range: low, high, step. */
  stops?: number[];
  range?: [number, number, number];
  example?: string;
};

type TypingTable = { data: string; titles: string[]; rows: string[][] | null; blank: string[]; hints: string[] };

type FilePiece = {
  ticket: number;
  index: number;
  name: string;
  mime: string;
  text: string;
  /** 1 in the last piece. */
  share: number;
  warning?: string;
};

/** The tab keeps it and hands it back, but never reads it. */
type Backup = { base: string[]; backup: object };

type Reply = Picture &
  Backup & {
    token: string;
    ack: number;
    /** The server has no scene for this tab yet. */
    blank: boolean;
    /** The entry of the navigation, and the method that is shown there. */
    location: string;
    page: string;
    revision: string;
    notice: string;
    zoom: Box | null;
    keptCount: number;
    canUndo: boolean;
    canRedo: boolean;
    address: string;
    link: string | null;
    progress: number | null;
    qr: string | null;
    lesson: Lesson | null;
    sidebar: { source: Control; caption: string; data: Control[]; method: Control[]; canDraw: boolean };
    table: TypingTable | null;
    complaints: string[];
    /** The name of the last draft that was applied. */
    typed: string;
    file: FilePiece | null;
  };

/** A reply as it travels: the parts that differ from the one before, unless it is `whole`. */
type Changes = Partial<Reply> & {
  number: number;
  whole: boolean;
  refusal?: string;
  patch?: { count: number; rows: number[]; x: number[]; y: number[]; label: number[] };
};

type Edit = { type: string; seq?: number; page?: string; gesture?: number; [field: string]: any };
type Message = { token: string | null; tab: string; has?: number; edits: Edit[] };
type KeptLine = { token: string | null; tab?: string; backup?: Backup; edits: Edit[]; numbered: number };

/** What each rerun of the script says: see ../../shell/channel.py. */
type ScriptState = {
  location: string;
  locations: string[];
  heard: number;
  reply: Changes | null;
  revision: string | null;
  follows: boolean;
};

type Component = {
  data: any;
  parentElement: HTMLElement;
  setStateValue: (name: string, value: unknown) => void;
  setTriggerValue: (name: string, value: unknown) => void;
};

interface Window {
  Plotly: any;
  katex: { renderToString: (tex: string, options: object) => string };
  separatrixStage?: Record<"hear" | "fill", (component: Component) => unknown>;
}
