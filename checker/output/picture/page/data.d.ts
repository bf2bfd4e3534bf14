// What checker/output/picture writes into the page. Times are simulated seconds, sizes are bytes, addresses are hexadecimal.

/** A key of `ReportData.places`; one that is missing there is no line of the user's. */
type Place = number;

interface Line { file: string; line: number }
interface Note extends Line { message: string }
interface Finding extends Note { rule: string; severity: string; detail: string; help: string; notes: Note[]; case: string }
interface Criterion { name: string; passed: boolean; judged: boolean; message: string }

interface Verdict {
  status: string; reason: string; exit_code: number; stdout: string; stderr: string;
  findings: Finding[]; requirements?: Criterion[];
}

interface Step {
  kind: 'call' | 'access' | 'fold' | 'end';
  name: string; place: Place; start: number; end: number; faults: Place[]; peak: number;
  kernel?: string; error?: string; hasWaited?: boolean; isCheckers?: boolean;
  /** An index into `scenes`. */
  scene?: number;
  /** An index into `bars`: work on the same bytes that nothing orders before this. */
  unordered?: number;
  /** Of a fold. */
  count?: number; places?: Place[];
}

interface Bar {
  kind: string; name: string; place: Place; stream: number; start: number; end: number; bytes: number;
  step: number; count: number; unordered?: number;
}

/** `made`, `lastUsed` and `released` are steps. */
interface Band {
  id: number; kind: string; call: string; name: string; place: Place; size: number; count: number;
  made: number; lastUsed: number; released?: number; needsRelease: boolean;
}

/** `to` is a box's id, or "null", "unassigned", "nowhere" or "hidden". */
interface Slot { name: string; address: string; value: string; to: string; offset: number }

interface Box {
  /** "a" and a band's id for an allocation. */
  id: string;
  kind: string; title: string; size: number; slots: Slot[];
  place?: Place; call?: string; shape?: string; isFreed?: boolean; element?: string; elementSize?: number;
  /** Each character of `cells` stands for an equal part: 0 not written, 1 in part, 2 wholly. */
  written?: number; cells?: string;
  /** Set by the page on a function that has returned. */
  isGhost?: boolean;
}

interface Scene { boxes: Box[]; hidden: number; bytes: number; source?: string; destination?: string; fault?: string }

interface Warp {
  kernel: string; place: Place; launchPlace: Place; verb: string; space: string; variable: string; block?: number;
  /** The allocation's size, and its address modulo 128. */
  extent: number; phase: number;
  size: number; threadBlock: number; warp: number; offsets: (number | null)[]; badLanes: number;
  /** Sectors, or for shared memory the extra passes. */
  cost: number;
}

interface PitchedUse {
  name: string; place: Place; readPlace: Place; writePlace: Place; block: number;
  width: number; height: number; pitch: number; firstInPadding?: number;
  rows: { row: number; data: string; padding: string }[];
}

interface ReportData {
  format: 1; title: string; caseName: string; verdict: Verdict;
  files: { name: string; lines: [number, string][] }[];
  /** The index of a file, and a line. */
  places: Record<Place, [number, number] | undefined>;
  steps: Step[]; scenes: Scene[]; bars: Bar[]; bands: Band[]; peakBytes: number; warps: Warp[]; pitches: PitchedUse[];
}

/** What the reader has chosen. */
interface Choice { step: number; finding: Finding | null; zoom: number; warp: number; pitch: number }

type Attributes = Record<string, string | number>;
type Content = Node | string;
