// The theme, the contents and the figures. This runs before the page is drawn, so that a dark page never flashes white.
'use strict';

(() => {
  const themeKey = 'memlings-theme-1';
  const root = document.documentElement;
  const systemIsDark = window.matchMedia('(prefers-color-scheme: dark)');

  /** @returns {string | null} */
  function chosenTheme() {
    try {
      return window.localStorage.getItem(themeKey);
    } catch (refused) {
      return null;
    }
  }

  function applyTheme() {
    root.dataset.theme = chosenTheme() || (systemIsDark.matches ? 'dark' : 'light');
  }

  function switchTheme() {
    root.dataset.theme = root.dataset.theme === 'dark' ? 'light' : 'dark';
    try {
      window.localStorage.setItem(themeKey, root.dataset.theme);
    } catch (refused) {
      // The choice then lasts for this page only.
    }
  }

  /** @param {HTMLElement} contents */
  function revealCurrentPage(contents) {
    const current = /** @type {HTMLElement | null} */ (contents.querySelector('[aria-current]'));
    if (current && current.offsetTop > contents.clientHeight * 0.7) {
      contents.scrollTop = current.offsetTop - contents.clientHeight / 3;
    }
  }

  /**
   * On a phone a figure grows around the place of the tap. On a wider screen its link opens the image.
   * @param {HTMLElement} frame
   * @param {MouseEvent} tap
   */
  function enlarge(frame, tap) {
    if (!window.matchMedia('(max-width: 40rem)').matches) return;
    tap.preventDefault();
    const share = Math.max(tap.clientX - frame.getBoundingClientRect().left, 0) / frame.clientWidth;
    frame.classList.toggle('enlarged');
    frame.scrollLeft = share * frame.scrollWidth - frame.clientWidth / 2;
  }

  applyTheme();
  systemIsDark.addEventListener('change', applyTheme);
  document.addEventListener('DOMContentLoaded', () => {
    const [theme, menu, contents] = ['theme', 'menu', 'contents'].map(
      (name) => /** @type {HTMLElement} */ (document.getElementById(`site:${name}`)));
    theme.addEventListener('click', switchTheme);
    /** @param {boolean} isOpen */
    const showContents = (isOpen) => {
      menu.setAttribute('aria-expanded', String(contents.classList.toggle('open', isOpen)));
      revealCurrentPage(contents);
    };
    menu.addEventListener('click', () => showContents(!contents.classList.contains('open')));
    document.querySelector('.skip')?.addEventListener('click', () => showContents(false));
    // On the window, so that the search comes first: its results lie over the contents.
    window.addEventListener('keydown', (event) => {
      if (event.key !== 'Escape' || event.defaultPrevented || !contents.classList.contains('open')) return;
      showContents(false);
      menu.focus();
    });
    for (const frame of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.frame'))) {
      frame.addEventListener('click', (tap) => enlarge(frame, tap));
    }
    revealCurrentPage(contents);
  });
})();
