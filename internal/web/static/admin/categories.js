// The categories of danger, which admins edit one at a time or load from presets.

import { ApiError } from '../shared/api.js';
import { categoryIcon, categoryLabel, setCategories, translated } from '../shared/categories.js';
import { button, closeButton, el, fill } from '../shared/dom.js';
import { icon } from '../shared/icons.js';
import { showNotice } from '../shared/notice.js';
import { categoryFields, categoryFrom, NEW_CATEGORY, showLanguages, valuesFrom } from './category-form.js';
import { mergeIntoForm } from './conflict.js';
import { checkbox, openConfirmation, openForm, submit, valuesOf } from './form.js';
import { dotted, heading, loading, reload } from './page.js';
import { call } from './session.js';
import { words } from './words.js';
import { write } from './write.js';

/** @typedef {Schemas['CategoryDetails']} Category */
/** @typedef {Reply<'getCategories'>} Saved */

/** @type {() => Promise<Saved>} */
const readCategories = () => call('/api/admin/categories');

/**
 * @param {Schemas['NewCategory'][]} categories
 * @param {string} version
 */
async function save(categories, version) {
  await write('PUT', '/categories', { categories, version }, ({ action }) => action === 'categories');
  showNotice(words.saved);
  reload();
}

/** @param {Page} page */
export function categoriesPage({ name }) {
  return [heading(name), loading(async () => {
    const saved = await readCategories();
    setCategories(saved.categories);
    return [
      el('div', { class: 'row' },
        button(words.categories.add, () => openCategory(saved), 'primary'),
        button(words.categories.presets, () => openPresets(saved))),
      el('ul', { class: 'card rows' }, saved.categories.map((category) => el('li', {},
        icon(categoryIcon(category.id)),
        el('div', { class: 'about' },
          el('h2', { dir: 'auto' }, categoryLabel(category.id)),
          el('p', { class: 'facts' }, dotted(
            category.id,
            category.half_life_days ? words.categories.fades({ count: category.half_life_days }) : words.categories.neverFades,
            words.categories.reach({ count: Number(category.radius_m) }))),
          el('p', { class: 'row' },
            category.retired && el('span', { class: 'tag warn' }, words.categories.retired),
            category.rough && el('span', { class: 'tag' }, words.spot.rough))),
        button(words.spot.edit, () => openCategory(saved, category), 'small')))),
    ];
  })];
}

/**
 * Each save reads the list again and changes only this category, so it keeps what other admins did to the rest.
 * @param {Saved} saved
 * @param {Category} [category] left out to add one
 */
function openCategory({ categories, icons }, category) {
  const position = category ? categories.indexOf(category) + 1 : categories.length + 1;
  const form = openForm(category ? categoryLabel(category.id) : words.categories.add, [
    ...categoryFields(category ?? NEW_CATEGORY, icons, position),
    category && closeButton(words.categories.remove, 'reject', () => openRemove(/** @type {Category} */ (category))),
  ], submit(words.save), async (values) => {
    const [latest, edited] = [await readCategories(), categoryFrom(values)];
    const index = latest.categories.findIndex(({ id }) => id === edited.id);
    const [base, theirs] = [category, latest.categories[index]];
    if (theirs && !base) throw new ApiError(409, { error: words.categories.idTaken, issues: [{ path: ['id'] }] });
    if (theirs && base && JSON.stringify(theirs) !== JSON.stringify(base)) {
      category = theirs;
      showLanguages(form, theirs);
      const names = Object.keys(valuesOf(form)).filter((name) => name !== 'position');
      throw new ApiError(409, { error: mergeIntoForm(form, valuesFrom(base, names), valuesFrom(theirs, names)) });
    }
    /** @type {Schemas['NewCategory'][]} */
    const list = latest.categories.filter((other) => other !== theirs);
    const place = theirs && Number(values.position) === position ? index : Number(values.position) - 1;
    list.splice(place, 0, edited);
    await save(list, latest.version);
  });
}

/** @param {Category} category */
function openRemove({ id }) {
  openConfirmation(words.categories.removeTitle({ name: categoryLabel(id) }), words.categories.removeAdvice, words.categories.remove, async () => {
    const { categories, version } = await readCategories();
    await save(categories.filter((other) => other.id !== id), version);
  });
}

/** @param {Saved} saved */
function openPresets(saved) {
  /** @param {Category[]} categories */
  const names = (categories) => categories.map(({ label }) => translated(label)).join(', ');

  /** @param {Values} values */
  function outcome(values) {
    const chosen = Object.keys(saved.presets).filter((name) => values[name]).flatMap((name) => saved.presets[name]);
    // An admin's own version of a category is kept, but comes out of retirement if a chosen preset has it.
    const kept = values.replace ? [] : saved.categories.map((own) => (chosen.some(({ id }) => id === own.id) ? { ...own, retired: false } : own));
    const list = [...kept, ...chosen].filter((category, index, all) => all.findIndex(({ id }) => id === category.id) === index);
    return { list, chosen, dropped: saved.categories.filter(({ id, retired }) => !retired && !list.some((other) => other.id === id)) };
  }

  const [preview, saveButton] = [el('p', { class: 'callout warn', 'aria-live': 'polite' }), submit(words.save)];
  const form = openForm(words.categories.presets, [
    ...Object.entries(saved.presets).map(([name, categories]) => checkbox(words.categories.presetNames[name] ?? name, name, false, names(categories))),
    el('hr'),
    checkbox(words.categories.replace, 'replace', false, words.categories.replaceHint),
    preview,
  ], saveButton, async (values) => {
    const latest = await readCategories();
    if (latest.version === saved.version) return save(outcome(values).list, saved.version);
    saved = latest;
    showOutcome();
    reload();
    throw new ApiError(409, { error: words.categories.changed });
  });

  function showOutcome() {
    const { chosen, dropped } = outcome(valuesOf(form));
    saveButton.disabled = !chosen.length;
    fill(preview, chosen.length > 0 && dropped.length > 0 && words.categories.dropped({ names: names(dropped) }));
  }
  form.addEventListener('change', showOutcome);
  showOutcome();
}
