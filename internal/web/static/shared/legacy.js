// Looks after old browsers. The pages support Chrome 80 and iOS 14; anything older is told so, in place of a page that
// half works. This file is a classic script in ES5, so that those browsers can run it.

(function () {
  function showUnsupported() {
    var message = document.getElementById('unsupported');
    if (!message) return;
    message.removeAttribute('hidden');
    document.documentElement.className = 'unsupported';
  }

  try {
    new EventTarget(); // Safari 14 is the first to construct one.
    new ResizeObserver(function () {});
  } catch (error) {
    return showUnsupported();
  }
  // Chrome 80 is the first to parse the modules.
  addEventListener('error', function (event) {
    if (event.error instanceof SyntaxError && /\/static\//.test(event.filename)) showUnsupported();
  });

  /**
   * Gives the children of each flex container margins in place of its gap.
   * @param {CSSStyleSheet | CSSGroupingRule} parent
   */
  function replaceFlexGaps(parent) {
    var margins = /** @type {string[]} */ ([]);
    Array.from(parent.cssRules).forEach(function (rule) {
      if (rule instanceof CSSMediaRule) replaceFlexGaps(rule);
      if (!(rule instanceof CSSStyleRule) || !/flex/.test(rule.style.display) || !rule.style.columnGap) return;
      var children = rule.selectorText.replace(/,|$/g, ' > *$&');
      margins.push(children + '{margin: calc(' + rule.style.rowGap + ' / 4) calc(' + rule.style.columnGap + ' / 2)}');
    });
    // They go first, so that a child's own margin wins.
    margins.forEach(function (rule) { parent.insertRule(rule, 0); });
  }

  // Gaps in flex layout cannot be asked about, but they arrived with `inset`, in iOS 14.5.
  if (CSS.supports('inset', '0')) return;
  Array.from(document.styleSheets).forEach(replaceFlexGaps);
  document.addEventListener('load', function (event) {
    if (event.target instanceof HTMLLinkElement && event.target.sheet) replaceFlexGaps(event.target.sheet);
  }, true);
})();
