// The pages' own types that many modules use, so that each need not import them.

type Child = import('../../internal/web/static/shared/dom.js').Child;
type View = import('../../internal/web/static/map/sheet.js').View;
type Page = import('../../internal/web/static/admin/page.js').Page;
type Values = import('../../internal/web/static/admin/form.js').Values;
type CardList = import('../../internal/web/static/admin/card-list.js').CardList;
