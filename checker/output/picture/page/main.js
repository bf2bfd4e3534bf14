'use strict';
// Turns clicks and keys into choices, and draws the page for them.

const mostZoom = 4096;
const slider = /** @type {HTMLInputElement} */ (byId('slider'));
const warpChoice = /** @type {HTMLSelectElement} */ (byId('warp-choice'));
const pitchChoice = /** @type {HTMLSelectElement} */ (byId('pitch-choice'));

function drawPictures() {
  if (data.steps.length <= 1) return;
  slider.value = String(chosen.step);
  byId('position').textContent = `${chosen.step + 1} of ${data.steps.length}`;
  warpChoice.selectedIndex = chosen.warp;
  pitchChoice.selectedIndex = chosen.pitch;
  drawScene();
  drawTimeline();
  if (data.bands.length > 0) drawBands();
  if (data.pitches.length > 0) drawPitch();
  if (data.warps.length > 0) drawWarp();
}

/** The best of the items that `rank` gives more than 0, or else `current`.
 * @template Item @param {Item[]} items @param {(item: Item) => number} rank @param {number} current */
function bestOf(items, rank, current) {
  const ranks = items.map(rank);
  const best = Math.max(0, ...ranks);
  return best > 0 ? ranks.indexOf(best) : current;
}

/** Faulty accesses first, then those that waste most.
 * @param {Warp} warp */
function warpInterest(warp) {
  if (warp.badLanes) return 1000;
  return warp.space === 'shared' ? 1 + warp.cost : warp.cost / warp.size;
}

/** @param {number} step */
function chooseStep(step) {
  chosen.step = Math.max(0, Math.min(data.steps.length - 1, step));
  const place = data.steps.length > 0 ? data.steps[chosen.step].place : -1;
  chosen.warp = bestOf(data.warps, (warp) => (warp.launchPlace === place ? warpInterest(warp) : 0), chosen.warp);
  chosen.pitch = bestOf(data.pitches, (use) => Number(use.place === place), chosen.pitch);
  drawPictures();
  markSource(false);
}

/** @param {Line} line */
function chooseWarpAt(line) {
  chosen.warp = bestOf(data.warps, (warp) => (isAt(warp.place, line) ? warpInterest(warp) : 0), chosen.warp);
}

/** @param {Finding} finding */
function chooseFinding(finding) {
  chosen.finding = finding;
  chooseStep(stepOf(finding));
  chooseWarpAt(finding);
  const rank = (/** @type {PitchedUse} */ use) =>
    concerns(finding, use) ? 1 + Number(use.firstInPadding !== undefined) : 0;
  chosen.pitch = bestOf(data.pitches, rank, chosen.pitch);
  drawPictures();
  markSource(true);
}

/** @param {Line} line */
function chooseLine(line) {
  const finding = data.verdict.findings.find((each) => each.line === line.line && each.file === line.file);
  if (finding) {
    chooseFinding(finding);
  } else if (stepAt(line) >= 0 && String(window.getSelection()) === '') {
    const scrolled = byId('source').scrollTop;
    chooseStep(stepAt(line));
    chooseWarpAt(line);
    drawPictures();
    byId('source').scrollTop = scrolled;
  }
}

function listen() {
  /** @param {string} id @param {string} event @param {() => void} change */
  const redrawOn = (id, event, change) =>
    byId(id).addEventListener(event, () => {
      change();
      drawPictures();
    });
  redrawOn('zoom-in', 'click', () => (chosen.zoom = Math.min(mostZoom, chosen.zoom * 2)));
  redrawOn('zoom-out', 'click', () => (chosen.zoom = Math.max(1, chosen.zoom / 2)));
  redrawOn('warp-choice', 'change', () => (chosen.warp = warpChoice.selectedIndex));
  redrawOn('pitch-choice', 'change', () => (chosen.pitch = pitchChoice.selectedIndex));
  byId('previous').addEventListener('click', () => chooseStep(chosen.step - 1));
  byId('next').addEventListener('click', () => chooseStep(chosen.step + 1));
  slider.addEventListener('input', () => chooseStep(Number(slider.value)));
  window.addEventListener('resize', drawPictures);
  document.addEventListener('keydown', (event) => {
    const direction = ['ArrowLeft', '', 'ArrowRight'].indexOf(event.key) - 1;
    const isTaken =
      event.altKey || event.metaKey || [slider, warpChoice, pitchChoice].some((each) => each === event.target);
    if (Math.abs(direction) !== 1 || isTaken) return;
    event.preventDefault();
    chooseStep(chosen.step + direction);
  });
}

function start() {
  const { status, findings } = data.verdict;
  document.title = `${data.title} · memlings`;
  byId('title').textContent = data.title;
  byId('status').textContent = status.replace('-', ' ');
  byId('status').className = status;
  byId('case').textContent = data.caseName ? `case: ${data.caseName}` : '';
  const contents = {
    steps: data.steps.slice(1),
    'timeline-section': data.steps.slice(1),
    'bands-section': data.bands,
    'pitches-section': data.pitches,
    'warps-section': data.warps,
  };
  for (const [id, items] of Object.entries(contents)) byId(id).hidden = items.length === 0;
  if (data.steps.length <= 1) {
    const why = data.steps.length === 0 ? 'did not run' : 'made no CUDA call';
    byId('pictures').prepend(html('p', 'remark', `The program ${why}, so there is no picture.`));
  }
  slider.max = String(data.steps.length - 1);
  warpChoice.append(...data.warps.map((warp) => html('option', '', warpTitle(warp))));
  pitchChoice.append(...data.pitches.map((use) => html('option', '', pitchTitle(use))));
  drawFindings();
  drawSource();
  drawOutput();
  listen();
  chosen.warp = bestOf(data.warps, warpInterest, 0);
  if (findings.length > 0) chooseFinding(findings[0]);
  else chooseStep(fullestStep());
}

start();
