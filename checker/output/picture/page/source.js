'use strict';
// The findings, the source beside them, and what the program printed.

const tokenPattern = new RegExp(
  [
    /(\/\/.*|\/\*.*?\*\/)/,
    /("(?:\\.|[^"\\])*")/,
    /(\bcuda[A-Z]\w*|\b__\w+__\b|<<<|>>>)/,
    /(^\s*#\s*\w+|\b(?:auto|bool|char|const|constexpr|double|else|float|for|if|int|long|nullptr|return|size_t|sizeof|static|struct|unsigned|void|while)\b)/,
  ]
    .map((part) => part.source)
    .join('|'),
  'g',
);
const tokenClasses = ['comment', 'string', 'cuda', 'keyword'];

/** @type {{line: Line, row: HTMLElement}[]} */
const sourceRows = [];

/** @param {string} text */
function highlighted(text) {
  /** @type {Content[]} */
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(tokenPattern)) {
    const kind = tokenClasses[match.slice(1).findIndex((group) => group !== undefined)];
    parts.push(text.slice(done, match.index), html('span', kind, match[0]));
    done = (match.index || 0) + match[0].length;
  }
  return [...parts, text.slice(done)];
}

function drawSource() {
  for (const file of data.files) {
    const listing = html('div', 'listing');
    let previous = 0;
    for (const [number, text] of file.lines) {
      if (number !== previous + 1) listing.append(html('div', 'row', html('span', 'number', '⋮')));
      previous = number;
      const line = { file: file.name, line: number };
      const row = html(
        'div',
        'row',
        html('span', 'number', String(number)),
        html('span', 'text', ...highlighted(text)),
      );
      row.addEventListener('click', () => chooseLine(line));
      sourceRows.push({ line, row });
      listing.append(row);
    }
    byId('source').append(html('h3', '', file.name), listing);
  }
}

/** @param {Finding} finding */
function findingCard(finding) {
  const title = html('span', 'rule', `${finding.severity}[${finding.rule}]`);
  const more = html('span', 'more');
  if (finding.detail) more.append(html('span', '', ...prose(finding.detail)));
  for (const note of finding.notes) {
    more.append(html('span', '', html('b', '', `${note.file ? lineText(note) : 'note'}: `), ...prose(note.message)));
  }
  if (finding.help) more.append(html('span', '', html('b', 'help', 'help: '), ...prose(finding.help)));
  if (finding.case && data.caseName && finding.case !== data.caseName) {
    more.append(html('span', '', html('b', '', 'The pictures show another case.')));
  }
  const where = html('span', 'where', finding.line > 0 ? lineText(finding) : '');
  const message = html('span', 'message', ...prose(finding.message));
  const card = html('button', `finding ${finding.severity}`, title, where, message, more);
  card.addEventListener('click', () => chooseFinding(finding));
  return card;
}

function drawFindings() {
  const { findings, reason, requirements = [] } = data.verdict;
  const pane = byId('findings');
  if (reason) pane.append(html('p', 'remark', ...prose(reason)));
  pane.append(...findings.map(findingCard));
  for (const { name, message } of requirements.filter((each) => each.judged && !each.passed)) {
    pane.append(html('p', 'remark', html('b', '', 'Not met: '), ...prose(message ? `${name}: ${message}` : name)));
  }
  if (!pane.firstChild) pane.append(html('p', 'remark', 'The simulated card found no memory mistake.'));
}

function drawOutput() {
  const { stdout, stderr } = data.verdict;
  if (stdout) byId('output').append(html('h2', '', 'Output'), html('pre', '', stdout));
  if (stderr) byId('output').append(html('h2', '', 'Standard error'), html('pre', '', stderr));
  byId('output').hidden = !stdout && !stderr;
}

/** Marks the chosen finding and the current step's line.
 * @param {boolean} prefersFinding Which to scroll to. */
function markSource(prefersFinding) {
  const { finding } = chosen;
  const step = data.steps[chosen.step];
  document.querySelectorAll('.finding').forEach((card, index) => {
    card.setAttribute('aria-pressed', String(data.verdict.findings[index] === finding));
  });
  for (const { line, row } of sourceRows) {
    const isHere = (/** @type {Line} */ other) => other.line === line.line && other.file === line.file;
    row.classList.toggle('current', step !== undefined && isAt(step.place, line));
    row.classList.toggle('blamed', finding !== null && isHere(finding));
    row.classList.toggle('noted', finding !== null && finding.notes.some(isHere));
    row.classList.toggle('flagged', data.verdict.findings.some(isHere));
  }
  const row = byId('source').querySelector(prefersFinding ? '.blamed' : '.current');
  if (row) reveal(byId('source'), row);
}

/**
 * The debug information has no names for a kernel's parameters, so its definition lends them, if it is plain enough.
 * @param {string} kernel
 */
function parameterNames(kernel) {
  const text = data.files.map((file) => file.lines.map(([, line]) => line.replace(/\/\/.*/, '')).join(' ')).join(' ');
  const lists = [...text.matchAll(/__global__\s+void\s+(\w+)\s*\(([^()<]*)\)\s*\{/g)].filter(
    (match) => match[1] === kernel.replace(/<.*/, '').split('::').pop(),
  );
  if (lists.length !== 1) return [];
  return lists[0][2].split(',').map((parameter) => (/[\s*](\w+)\s*(\[\w*\]\s*)?$/.exec(parameter) || [])[1]);
}
