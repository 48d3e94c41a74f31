// The page's language, which the server has chosen, and its messages. docs/languages.md describes the files.

const page = document.documentElement;

/** The language's code, as in "sw". */
export const language = page.lang;

/** For dates and numbers. A browser that does not know the language would otherwise use its own. */
export const locale = Intl.NumberFormat.supportedLocalesOf(page.dataset.locale ?? language)[0] ?? 'en-GB';

/**
 * Returns the messages of one file in locales/. A message with arguments is a function of them, and any other is a string.
 * @param {string} _file a literal, by which the server finds the call
 * @param {object} [contents] the server writes these in, in the page's language
 * @returns {any}
 */
export function messages(_file, contents = {}) {
  return compile(contents);
}

/**
 * @param {any} entry a text, a pair of plural forms and their language, or a group
 * @returns {any}
 */
function compile(entry) {
  if (typeof entry === 'string') return entry.includes('{{') ? (/** @type {any} */ values) => format(entry, values) : entry;
  if (!Array.isArray(entry)) return Object.fromEntries(Object.entries(entry).map(([key, inner]) => [key, compile(inner)]));
  const [forms, code] = entry;
  return (/** @type {any} */ values) => format(forms[new Intl.PluralRules([code, 'en']).select(values.count)] ?? forms.other, values);
}

/**
 * @param {string} text
 * @param {Record<string, any>} values
 */
function format(text, values) {
  return text.replace(/\{\{\.(\w+)\}\}/g, (_, name) => (name === 'count' ? values.count.toLocaleString(locale) : values[name]));
}
