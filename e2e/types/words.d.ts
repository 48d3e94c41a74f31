// The type of a message file as a page sees it. A JSON type cannot say whether a text has arguments, so each may be
// used as a string or called; the Go tests in internal/i18n check which is right.

type Phrase = (values: Record<string, string | number>) => string;
type PluralCategory = 'zero' | 'one' | 'two' | 'few' | 'many' | 'other';

type Words<T> = T extends string ? string & Phrase
  : keyof T extends PluralCategory ? Phrase
  : { [Key in keyof T]: Words<T[Key]> } & { [key: string]: Words<T[keyof T]> };
