// The words of the insights screen and its monthly report.

import { messages } from '../shared/i18n.js';

/** @type {Words<typeof import('../../../../locales/en/insights.json')>} */
export const words = messages('insights');
