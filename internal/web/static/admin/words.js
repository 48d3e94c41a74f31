// The panel's messages, in the page's language.

import { messages } from '../shared/i18n.js';

/** @type {Words<typeof import('../../../../locales/en/panel.json')>} */
export const words = messages('panel');
