// Checks a report against the server's bounds before it is sent, because a refused report counts against the hour's limit.

import { serverNow } from '../shared/api.js';
import { day } from '../shared/format.js';
import { text } from '../shared/text.js';
import { region } from './region.js';

const words = text.report.problems;

/** Today's date in the region, as in 2026-03-31. */
export function today() {
  const parts = new Intl.DateTimeFormat('en', { timeZone: region.timezone, year: 'numeric', month: '2-digit', day: '2-digit' }).formatToParts(serverNow());
  return ['year', 'month', 'day'].map((type) => parts.find((part) => part.type === type)?.value).join('-');
}

/**
 * People leave the scheme out of a link, as in www.example.org/story.
 * @param {string} link
 */
export const completeLink = (link) => link.trim().replace(/^(?=[\p{L}\d-]+(\.[\p{L}\d-]+)*\.\p{L}{2,}([/?#]|:\d|$))/u, 'https://');

/** @param {string} link */
function isWebLink(link) {
  try {
    const { username, password } = new URL(link);
    return /^https?:\/\/[^/]/i.test(link) && !username && !password && !/[\s\p{C}]|%(?![\da-f]{2})/iu.test(link);
  } catch {
    return false;
  }
}

/**
 * The server counts code points, where a string's length counts an emoji twice.
 * @type {(value: string, min: number, max: number) => string | false}
 */
function lengthProblem(value, min, max) {
  const { length } = [...value.trim()];
  return (length < min && words.tooShort({ min })) || (length > max && words.tooLong({ max, length }));
}

/**
 * @param {Record<string, string>} fields
 * @returns {Record<string, string | false>} what is wrong with each field, if anything
 */
export function findProblems({ title, description, area, category, severity, time_of_day: time, incident_date: date, source_url: link }) {
  const bounds = region.report_bounds;
  return {
    title: lengthProblem(title.replace(/\s+/g, ' '), bounds.min_title, bounds.max_title),
    description: lengthProblem(description, 0, bounds.max_description),
    area: lengthProblem(area, 0, bounds.max_area),
    category: !category && words.choose,
    severity: !severity && words.choose,
    time_of_day: !time && words.choose,
    incident_date: date && ((date.length > 10 || date > today()) && words.future || date < bounds.earliest_incident && words.tooEarly({ date: day(bounds.earliest_incident) })),
    source_url: link && (lengthProblem(link, 0, bounds.max_source_url) || !isWebLink(link) && words.link),
  };
}

/**
 * The server's objections, by field. In English they start with the API's name for the field, which visitors do not know.
 * @param {import('../shared/api.js').ApiError} error
 * @returns {Record<string, string>}
 */
export function serverProblems({ body }) {
  /** @type {NonNullable<Schemas['Error']['issues']>} */
  const issues = body.issues ?? [];
  return Object.fromEntries(issues.map(({ path: [name], message }) => (['lat', 'lng'].includes(name)
    ? ['place', text.errors.outside({ region: region.name })]
    : [name, words.fromServer({ field: text.report.fields[name] ?? words.report, problem: message.replace(new RegExp(`^${name} |\\.$`, 'g'), '') })])));
}

/** @param {import('../shared/api.js').ApiError} error */
export const describeRefusal = (error) => Object.values(serverProblems(error)).join(' ') || error.message;
