// The words of the route screens.

import { messages } from '../shared/i18n.js';

/** @type {Words<typeof import('../../../../locales/en/route.json')>} */
export const words = messages('route');
