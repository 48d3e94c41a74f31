// The words of the map page's first screens and of the shared modules. Screens that load on demand have their own files.

import { messages } from './i18n.js';

/** @type {Words<typeof import('../../../../locales/en/map.json')>} */
export const text = messages('map');
