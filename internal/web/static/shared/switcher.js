// The language switcher.

import { el } from './dom.js';
import { language } from './i18n.js';
import { text } from './text.js';

const YEAR_SECONDS = 365 * 86_400;

/**
 * A cookie lets the server answer the next visit in the right language at once.
 * @param {string} code
 */
function remember(code) {
  document.cookie = `language=${code}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

// Safari keeps a cookie that a script has set for only a week, so each visit renews it.
if (document.cookie.split('; ').includes(`language=${language}`)) remember(language);

/** A list of the server's languages. Choosing one loads the page again in it. */
export function languageSwitcher() {
  /** @type {Record<string, string>} */
  const names = JSON.parse(document.documentElement.dataset.languages ?? '{}');
  const select = el('select', { class: 'language', 'aria-label': text.language },
    Object.entries(names).map(([code, name]) => el('option', { value: code, lang: code }, name)));
  select.value = language;
  select.addEventListener('change', () => {
    remember(select.value);
    // The address carries the choice where it had one already, or where cookies are refused.
    const address = new URL(location.href);
    if (address.searchParams.has('lang') || !document.cookie.includes('language=')) address.searchParams.set('lang', select.value);
    history.replaceState(history.state, '', address.href);
    location.reload();
  });
  return select;
}
