// The words of the warnings.

import { messages } from '../shared/i18n.js';

/** @type {Words<typeof import('../../../../locales/en/warn.json')>} */
export const words = messages('warn');
