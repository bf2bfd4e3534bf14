'use strict';
// Makes elements and words. Text only ever enters the page as text nodes.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} classes @param {...Content} content */
function html(tag, classes, ...content) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...content);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {...Content} content */
function svg(tag, attributes, ...content) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...content);
  return element;
}

/** @param {string} classes @param {number} x @param {number} y @param {number} width @param {number} height */
function rectangle(classes, x, y, width, height, tip = '') {
  return svg('rect', { class: classes, x, y, width, height }, ...(tip ? [svg('title', {}, tip)] : []));
}

/** @param {string} text @param {number} x @param {number} y */
function label(text, x, y, classes = '', anchor = 'start') {
  return svg('text', { class: classes, x, y, 'text-anchor': anchor }, text);
}

/** What fits of `text` into `width` pixels.
 * @param {string} text @param {number} width */
function fitted(text, width) {
  const room = Math.floor(width / 6.6);
  if (text.length <= room) return text;
  return room < 5 ? '' : `${text.slice(0, room - 1)}…`;
}

/** Sets what stands between backticks as code.
 * @param {string} text */
function prose(text) {
  return text.split('`').map((part, index) => (index % 2 === 1 ? html('code', '', part) : part));
}

/** @param {[string, string][]} entries A colour's class and its meaning. */
function legend(entries) {
  return html('p', 'legend', ...entries.map(([kind, text]) => html('span', '', html('i', kind), text)));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Exact below 64 KiB, as in the findings.
 * @param {number} bytes */
function sizeText(bytes) {
  if (bytes < 65536) return `${bytes} ${bytes === 1 ? 'byte' : 'bytes'}`;
  const power = Math.min(4, Math.floor(Math.log2(bytes) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${'.KMGT'[power]}iB`;
}

/** @param {number} seconds */
function timeText(seconds, digits = 3) {
  const rounded = (/** @type {number} */ value) => Number(value.toPrecision(digits));
  if (seconds >= 1) return `${rounded(seconds)} s`;
  return seconds >= 1e-3 ? `${rounded(seconds * 1e3)} ms` : `${rounded(seconds * 1e6)} µs`;
}

/** Scrolls `pane`, and not the page, until `element` shows.
 * @param {HTMLElement} pane @param {Element} element */
function reveal(pane, element) {
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 2;
}
