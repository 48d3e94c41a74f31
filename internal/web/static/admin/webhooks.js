// The webhooks, for admins: where events are sent, and how the last deliveries went.

import { ApiError } from '../shared/api.js';
import { categoryLabel, categoryLabels } from '../shared/categories.js';
import { button, el } from '../shared/dom.js';
import { moment } from '../shared/format.js';
import { actionButton, showNotice } from '../shared/notice.js';
import { checkbox, input, openConfirmation, openForm, showSecret, sideBySide, submit } from './form.js';
import { dotted, emptyState, heading, loading, numbered, reload } from './page.js';
import { call } from './session.js';
import { words } from './words.js';
import { send, write } from './write.js';

/** @typedef {Schemas['Webhook']} Webhook */

const EDGES = ['west', 'south', 'east', 'north'];
const DEFAULT_EVENTS = ['review.needed', 'surge.started'];
const EVENTS = [...DEFAULT_EVENTS, 'spot.published', 'spot.confirmed', 'spot.removed'];

/** @param {Page} page */
export function webhooksPage({ name }) {
  return [
    heading(name, button(words.webhooks.add, openAdd, 'primary')),
    el('p', { class: 'muted' }, words.webhooks.advice),
    loading(async () => {
      /** @type {Reply<'listWebhooks'>} */
      const { webhooks } = await call('/api/admin/webhooks');
      return webhooks.length ? webhooks.map(webhookCard) : emptyState(words.webhooks.empty);
    }),
  ];
}

/** @param {Webhook} webhook */
function webhookCard(webhook) {
  const { id, url, events, categories, bbox, enabled, deliveries } = webhook;
  const test = async () => {
    /** @type {Reply<'testWebhook'>} */
    const { delivery } = await send('POST', `/api/admin/webhooks/${id}/test`);
    showNotice(outcome(delivery), { tone: delivery.outcome === 'delivered' ? 'plain' : 'error' });
  };
  const toggle = () => send('PATCH', `/api/admin/webhooks/${id}`, { enabled: !enabled });

  return el('article', { class: 'card stack' },
    el('div', { class: 'about' },
      el('h2', {}, nameOf(webhook)),
      el('p', { class: 'facts' }, url),
      el('p', { class: 'row' },
        el('span', { class: `tag ${enabled ? 'good' : 'bad'}` }, enabled ? words.webhooks.on : words.webhooks.off),
        events.map((event) => el('span', { class: 'tag' }, event))),
      el('p', { class: 'facts' }, dotted(categories?.map(categoryLabel).join(', '), bbox && words.webhooks.within({ edges: bbox.join(', ') })))),
    deliveries.length > 0
      ? el('details', { class: `callout deliveries ${deliveries[0].outcome === 'delivered' ? '' : 'warn'}` },
        el('summary', {}, words.webhooks.latest({ outcome: outcome(deliveries[0]) })),
        el('ol', {}, deliveries.map((delivery) => el('li', {}, el('b', {}, dotted(moment(delivery.at), delivery.event)), outcome(delivery)))))
      : el('p', { class: 'muted' }, words.webhooks.nothingSent),
    el('div', { class: 'row' },
      actionButton(words.webhooks.test, () => test().then(reload), 'small'),
      actionButton(enabled ? words.account.turnOff : words.account.turnOn, () => toggle().then(reload), 'small'),
      button(words.webhooks.remove, () => openRemove(webhook), 'small reject')));
}

/** @param {Webhook} webhook */
const nameOf = ({ id, url }) => numbered(id, url.split('/')[2]);

/** @param {Schemas['Delivery']} delivery */
const outcome = ({ outcome: kind, status }) => (kind === 'rejected' ? words.webhooks.outcomes.rejected({ status }) : words.webhooks.outcomes[kind]);

function openAdd() {
  const categories = categoryLabels();
  openForm(words.webhooks.add, [
    input(words.webhooks.url, 'url', { type: 'url', required: true, autocomplete: 'off' }),
    el('fieldset', { class: 'stack' }, el('legend', {}, words.webhooks.when),
      EVENTS.map((event) => checkbox(words.webhooks.events[event.replace('.', '_')], `events.${event}`, DEFAULT_EVENTS.includes(event), event))),
    el('details', { class: 'card' }, el('summary', {}, words.webhooks.narrow), el('div', { class: 'stack' },
      el('fieldset', { class: 'stack' }, el('legend', {}, words.webhooks.categories),
        Object.entries(categories).map(([id, label]) => checkbox(label, `categories.${id}`, false))),
      el('fieldset', { class: 'stack' }, el('legend', {}, words.webhooks.area),
        sideBySide(...EDGES.map((edge) => input(words.webhooks.edges[edge], `bbox.${edge}`, { type: 'number', step: 'any' })))))),
  ], submit(words.save), async (values) => {
    const edges = EDGES.map((edge) => values[`bbox.${edge}`]).filter(Boolean).map(Number);
    if (edges.length % EDGES.length) throw new ApiError(400, { error: words.webhooks.allEdges });
    const { webhook } = await write('POST', '/webhooks', {
      url: values.url,
      events: EVENTS.filter((event) => values[`events.${event}`]),
      categories: Object.keys(categories).filter((id) => values[`categories.${id}`]),
      bbox: edges.length ? edges : null,
    }, ({ action }) => action === 'webhook_added');
    reload();
    if (webhook) showSecret(words.webhooks.secret, words.webhooks.secretAdvice, webhook.secret, words.webhooks.kept);
    else showNotice(words.webhooks.secretLost, { tone: 'error', seconds: 0 });
  });
}

/** @param {Webhook} webhook */
function openRemove(webhook) {
  const { id } = webhook;
  openConfirmation(words.webhooks.removeTitle({ name: nameOf(webhook) }), words.webhooks.removeAdvice, words.webhooks.remove, async () => {
    await write('DELETE', `/webhooks/${id}`, undefined, ({ action, after }) => action === 'webhook_removed' && after?.webhook_id === id);
    reload();
  });
}
