// Searches every section of every page. The index is loaded when the field is first used.
'use strict';

(() => {
  const mostResults = 20;
  const field = /** @type {HTMLInputElement} */ (document.getElementById('site:search'));
  const results = /** @type {HTMLElement} */ (document.getElementById('site:results'));
  /** @type {Ranking | undefined} */
  let ranking;

  function loadIndex() {
    const script = document.createElement('script');
    script.src = 'search-index.js';
    script.addEventListener('load', () => {
      ranking = new Ranking(Reflect.get(window, 'searchIndex'));
      showResults();
    });
    document.head.append(script);
  }

  /**
   * Matches what to mark, as one group. Beside longer words, "a" and "of" would only distract.
   * @param {string[]} words longest first
   */
  function patternOf(words) {
    const marked = words.filter((word) => word.length > 2 || words[0].length <= 2);
    return new RegExp(`(${marked.map((word) => (word.length > 3 ? word : `\\b${word}`)).join('|')})`, 'i');
  }

  /**
   * @param {string} tag
   * @param {string} text
   * @param {RegExp} [words] to mark, as one group
   */
  function element(tag, text, words) {
    const made = document.createElement(tag);
    const pieces = words ? text.split(words) : [text];
    made.append(...pieces.map((piece, index) => (index % 2 ? element('mark', piece) : piece)));
    return made;
  }

  /**
   * The excerpt shows the longest word that the section has, which tends to say most.
   * @param {Section} section
   * @param {string[]} words longest first
   */
  function resultFor([url, title, place, text], words) {
    const pattern = patternOf(words);
    const hit = words.map((word) => text.search(patternOf([word]))).find((at) => at >= 0) || 0;
    const start = text.lastIndexOf(' ', Math.max(hit - 40, 0)) + 1;
    const end = `${text} `.indexOf(' ', Math.min(start + 140, text.length));
    const excerpt = (start > 0 ? '… ' : '') + text.slice(start, end) + (end < text.length ? ' …' : '');
    const link = document.createElement('a');
    link.href = url;
    link.append(element('small', place), element('b', title, pattern), element('span', excerpt, pattern));
    return link;
  }

  function showResults() {
    const words = queryWords(field.value);
    results.hidden = !field.value.trim() || !ranking;
    if (results.hidden || !ranking) return;
    const longestFirst = [...new Set(words)].sort((one, other) => other.length - one.length);
    const found = ranking.best(words).slice(0, mostResults).map((section) => resultFor(section, longestFirst));
    results.replaceChildren(...(found.length ? found : [element('p', `No page has “${field.value.trim()}”.`)]));
    results.scrollTop = 0;
  }

  /** @param {KeyboardEvent} event */
  function followKey(event) {
    const stops = [field, ...(results.hidden ? [] : Array.from(results.querySelectorAll('a')))];
    const place = stops.findIndex((stop) => stop === document.activeElement);
    if (event.key === '/' && place !== 0 && !event.ctrlKey && !event.metaKey) {
      field.focus();
    } else if (event.key === 'Escape' && !results.hidden) {
      if (place > 0) field.focus();
      results.hidden = true;
    } else if (event.key === 'Enter' && place === 0) {
      stops[1]?.click();
    } else if ((event.key === 'ArrowDown' || event.key === 'ArrowUp') && place >= 0) {
      stops[place + (event.key === 'ArrowDown' ? 1 : -1)]?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  field.addEventListener('focus', loadIndex, {once: true});
  field.addEventListener('focus', showResults);
  field.addEventListener('input', showResults);
  document.addEventListener('keydown', followKey);
  document.addEventListener('click', (event) => {
    if (event.target !== field) results.hidden = true;
  });
})();
