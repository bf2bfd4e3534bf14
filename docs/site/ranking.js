// Orders the site's sections by how well they match a query. The formula is BM25, with extra points for phrases.
'use strict';

/** @typedef {[url: string, title: string, place: string, text: string]} Section */

/** What people type, and what the pages call it. */
const shortForms = new Map([['segfault', 'segmentation fault'], ['oom', 'out of memory']]);

/**
 * Without case, punctuation or the "s" of a plural.
 * @param {string} text
 */
function wordsOf(text) {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) || []).map((word) => word.replace(/(...[^su])s$/, '$1'));
}

/**
 * The file and line of a pasted message are the reader's own, and would match by accident only.
 * @param {string} query
 */
function queryWords(query) {
  const words = wordsOf(query.replace(/\S+\.\w+(:\d+)+:(?=\s+\S)/g, ''));
  return words.flatMap((word) => wordsOf(shortForms.get(word) || word));
}

/**
 * How often `line` has a word or phrase. Part of a word counts less: "pitch" in `cudaMallocPitch`, or one half typed.
 * @param {string} line words with a space on either side
 * @param {string} term
 */
function countIn(line, term) {
  const part = term.length > 3 ? term : ` ${term}`;
  let count = 0;
  for (let at = line.indexOf(part); at >= 0; at = line.indexOf(part, at + 1)) {
    const end = at + part.length;
    count += line[end] === ' ' && line[end - term.length - 1] === ' ' ? 1 : 0.3;
  }
  return count;
}

class Ranking {
  /** @param {Section[]} sections */
  constructor(sections) {
    this.entries = sections.map((section) => {
      const [title, place, text] = section.slice(1).map((part) => ` ${wordsOf(part).join(' ')} `);
      return {section, title, place, text};
    });
    this.usualLength = this.entries.reduce((sum, {text}) => sum + text.length, 0) / sections.length;
  }

  /**
   * Each section's points for one word or phrase. A rare one is worth most, and repeating it adds less and less.
   * @param {string} term
   */
  pointsFor(term) {
    const counts = this.entries.map(({section: [url], title, place, text}) =>
      4 * countIn(title, term) + (url.includes('#') ? 0.3 : 6) * countIn(place, term) +
      countIn(text, term) / (0.5 + 0.5 * text.length / this.usualLength));
    const holders = counts.filter(Boolean).length;
    const rarity = Math.log(1 + (counts.length - holders + 0.5) / (holders + 0.5));
    return counts.map((count) => rarity * count / (count + 1.2));
  }

  /**
   * The sections that have any of the words, best first.
   * @param {string[]} words
   * @returns {Section[]}
   */
  best(words) {
    const pairs = words.slice(1).map((word, place) => `${words[place]} ${word}`);
    const points = [...new Set([...words, ...pairs])].map((term) => this.pointsFor(term));
    const query = ` ${words.join(' ')} `;
    return this.entries.map(({section, title}, place) => {
      const sum = points.reduce((total, column) => total + column[place], 0);
      // Many pages quote an error. The one that explains it comes first.
      const explains = section[0].startsWith('errors.html') ? (query.includes(title) ? 2 : 1.25) : 1;
      return {section, total: sum * explains * (section[0].includes('#') ? 1 : 1.1)};
    }).filter(({total}) => total > 0).sort((one, other) => other.total - one.total).map(({section}) => section);
  }
}
