'use strict';
// The recording, and the questions that the pictures ask of it.

/** @type {ReportData} */
const data = JSON.parse(byId('data').textContent || '');

/** @type {Choice} */
const chosen = { step: 0, finding: null, zoom: 1, warp: 0, pitch: 0 };

/** @type {Record<string, string>} */
const kindNames = {
  device: 'device memory',
  pinned: 'pinned memory',
  managed: 'managed memory',
  registered: 'registered memory',
  constant: 'constant memory',
  heap: 'device heap',
  pageable: 'pageable memory',
};

/** @param {Place | undefined} place @returns {Line | null} */
function lineOf(place) {
  const entry = place === undefined ? undefined : data.places[place];
  return entry ? { file: data.files[entry[0]].name, line: entry[1] } : null;
}

/** @param {Line} line */
function lineText(line) {
  return data.files.length > 1 ? `${line.file.split('/').pop()}:${line.line}` : `line ${line.line}`;
}

/** Empty for no line of the user's.
 * @param {Place | undefined} place */
function placeText(place) {
  const line = lineOf(place);
  return line ? lineText(line) : '';
}

/** @param {string[]} parts */
function joined(...parts) {
  return parts.filter((part) => part).join(' · ');
}

/** @param {Place | undefined} place @param {Line} line */
function isAt(place, line) {
  const known = lineOf(place);
  return known !== null && known.line === line.line && known.file === line.file;
}

/** @param {Finding | null} finding @param {Place | undefined} place */
function mentions(finding, place) {
  return finding !== null && [finding, ...finding.notes].some((line) => isAt(place, line));
}

/** @param {number | undefined} id */
function bandOf(id) {
  return data.bands.find((band) => band.id === id && band.count === 1);
}

/** A program that stops at an error holds memory through no fault of its own, so a finding must agree.
 * @param {Band} band */
function isLeaked(band) {
  const isReported = data.verdict.findings.some(
    (finding) => ['leak', 'null-pointer'].includes(finding.rule) && mentions(finding, band.place),
  );
  return band.released === undefined && band.needsRelease && isReported;
}

/** The pairs that nothing orders and that a finding reports: a bar, and a later bar or a step of the host. */
const unorderedPairs = [
  ...data.steps.map((step, index) => ({ later: step, step: index })),
  ...data.bars.map((bar) => ({ later: bar, step: bar.step })),
].flatMap(({ later, step }) => {
  if (later.unordered === undefined) return [];
  const earlier = data.bars[later.unordered];
  const finding = data.verdict.findings.find(
    (each) =>
      ['missing-sync', 'stream-race'].includes(each.rule) &&
      (mentions(each, earlier.place) || earlier.kind === 'fold') &&
      (mentions(each, later.place) || lineOf(later.place) === null),
  );
  return finding ? [{ earlier, later, step, finding }] : [];
});

/** The first step that runs a line, or -1.
 * @param {Line} line */
function stepAt(line) {
  const warp = data.warps.find((each) => isAt(each.place, line));
  const place = warp ? lineOf(warp.launchPlace) || line : line;
  const faulty = data.steps.findIndex((step) => step.faults.some((fault) => isAt(fault, line)));
  return faulty >= 0 ? faulty : data.steps.findIndex((step) => isAt(step.place, place));
}

/** Where to start when no line says so: the first launch, or else the first step that holds most memory. */
function fullestStep() {
  const launch = data.steps.findIndex((step) => step.kernel);
  return launch >= 0 ? launch : data.steps.findIndex((step) => step.peak === data.peakBytes);
}

/** The step that shows a finding best.
 * @param {Finding} finding */
function stepOf(finding) {
  const pair = unorderedPairs.find((each) => each.finding === finding);
  if (pair) return pair.step;
  if (finding.rule === 'leak') return data.steps.length - 1;
  const found = [finding, ...finding.notes].map(stepAt).find((step) => step >= 0);
  return found === undefined ? fullestStep() : found;
}

/** @param {Step} step */
function stepName(step) {
  if (step.kind === 'fold') return `${counted(step.count || 0, 'more call')}`;
  if (step.kind === 'end') return `the program ${step.name}`;
  return step.kernel ? `launch ${step.kernel}` : step.name;
}
