// The words of the map page and of the shared modules. The screens for routes, warnings and insights have their own files.

/** @type {(n: number, one: string, many: string) => string} */
const plural = (n, one, many) => `${n.toLocaleString(text.locale)} ${n === 1 ? one : many}`;

/** @typedef {(value: string) => string} Phrase */
/** @typedef {(n: number) => string} Counted */

export const text = {
  locale: 'en-GB',
  name: 'Spotwatch',
  /** @type {Phrase} */
  tagline: (region) => `Dangerous places in ${region}, reported by the people who live there`,
  demo: 'Demo: every spot is made up',
  back: 'Back',
  close: 'Close',
  cancel: 'Cancel',
  dismiss: 'Dismiss',
  loading: 'Loading…',
  retry: 'Try again',
  optional: 'Optional',
  /** @type {Phrase} */
  retryIn: (time) => `Try again in ${time}`,

  withinADay: 'less than a day ago',
  units: {
    /** @type {Phrase} */
    thousands: (n) => `${n}k`,
    /** @type {Phrase} */
    meters: (n) => `${n} m`,
    /** @type {Phrase} */
    kilometers: (n) => `${n} km`,
    /** @type {Counted} */
    minutes: (n) => `${n} min`,
    /** @type {(hours: number, minutes: number) => string} */
    hours: (hours, minutes) => `${hours} hr ${minutes} min`,
  },

  errors: {
    network: 'No connection. Check your signal and try again.',
    server: 'The server could not answer. Please try again shortly.',
    start: 'The page did not load properly. Check your signal and try again.',
    pushDenied: 'This site may not send you notifications. Allow them in the browser’s settings.',
    pushFailed: 'This browser could not set up notifications. Check your signal and try again.',
    locationDenied: 'This page may not use your location. Allow it in the browser’s settings.',
    locationUnknown: 'Your location could not be found. Check that it is switched on.',
    /** @type {Phrase} */
    outside: (region) => `That place is outside ${region}.`,
  },

  /** @type {Record<number, string>} For when no category is chosen. Each has words of its own. */
  severities: { 1: 'Slight', 2: 'Minor', 3: 'Serious', 4: 'Very serious', 5: 'Deadly' },
  /** @type {Counted} */
  severityOf: (severity) => `Severity ${severity} of 5`,
  /** @type {Record<string, string>} */
  times: { day: 'By day', night: 'At night', any: 'Any time' },
  /** @type {Record<string, string>} */
  statuses: { confirmed: 'Confirmed', unverified: 'Unverified', disputed: 'Disputed' },
  verified: 'Verified by a moderator',
  faded: 'Faded',
  resolved: 'Over',
  support: {
    /** @type {Phrase} */
    strong: (age) => `Well supported. The latest evidence is from ${age}.`,
    /** @type {Phrase} */
    some: (age) => `Some support. The latest evidence is from ${age}.`,
    /** @type {Phrase} */
    weak: (age) => `Little support. The latest evidence is from ${age}.`,
    /** @type {Phrase} */
    faded: (age) => `Faded: the latest evidence is from ${age}. Routes and warnings leave it out.`,
    /** @type {Phrase} */
    resolved: (age) => `A moderator marked this danger as over ${age}. Routes and warnings leave it out.`,
    denied: 'Most people say that this place is not dangerous. Routes and warnings leave it out.',
  },
  /** @type {Record<string, string>} */
  flagReasons: {
    inaccurate: 'It is wrong',
    names_person: 'It names a person',
    duplicate: 'It is on the map twice',
    abusive: 'It is abusive',
    resolved: 'The danger is over',
    other: 'Something else',
  },

  tabs: { label: 'Sections', spots: 'Spots', route: 'Route', report: 'Report', warn: 'Warn me', insights: 'Insights' },

  map: {
    /** @type {(title: string, severity: number) => string} */
    spot: (title, severity) => `${title}, severity ${severity}`,
    label: 'Map. Arrow keys move it; plus and minus zoom.',
    zoomIn: 'Zoom in',
    zoomOut: 'Zoom out',
    locate: 'Show where I am',
    /** @type {(n: number, severity: number) => string} */
    cluster: (n, severity) => `${plural(n, 'spot', 'spots')}, the worst of severity ${severity}`,
    noBasemap: 'Streets did not load. Spots still work.',
    noSpots: 'Spots did not load. Some may be missing.',
    offline: 'Offline. Spots may be missing.',
    notLive: 'Live updates have stopped. Reconnecting…',
    fault: 'Something went wrong, and spots may be missing. Tap to reload.',
    locating: 'Finding your location…',
    /** @type {Phrase} */
    poorFix: (distance) => `Your location may be ${distance} out. Check it on the map.`,
  },

  emergency: {
    button: 'SOS',
    title: 'Emergency numbers',
    advice: 'If you are in danger, get to a safe place and call. A report on this map does not reach the police.',
    /** @type {Phrase} */
    call: (number) => `Call ${number}`,
  },

  search: {
    label: 'Search spots and places',
    hint: 'Search the map',
    spots: 'Spots',
    places: 'Places',
    /** @type {Counted} */
    found: (n) => (n ? plural(n, 'result', 'results') : 'Nothing found.'),
    pressEnter: 'Press Enter to look for places too.',
    lookingForPlaces: 'Looking for places…',
    noPlaces: 'Places cannot be looked up just now. You can still search for spots.',
    /** @type {Counted} */
    nearby: (n) => (n >= 5 ? `${n} or more spots nearby` : plural(n, 'spot nearby', 'spots nearby')),
  },

  list: {
    title: 'Spots in view',
    around: 'Spots around here',
    empty: 'No current reports here. That does not mean it is safe.',
    emptyFiltered: 'No spots here match your filters.',
    more: 'Show more',
    history: 'Show faded spots too',
    zoomIn: 'Zoom in or filter to see the rest.',
  },

  filters: {
    title: 'Filters',
    category: 'Danger',
    time: 'Time of day',
    status: 'Status',
    since: 'Reported',
    from: 'Happened from',
    to: 'Happened until',
    datesReversed: 'The first date is after the second, so both are ignored.',
    /** @type {(filter: string, choice: string) => string} */
    described: (filter, choice) => `${filter}: ${choice}`,
    all: 'All',
    history: 'Show history: spots that have faded, are over or were denied',
    historyShown: 'Showing history',
    active: 'Filters hide some spots',
    periods: { 7: 'In the last week', 30: 'In the last month', 365: 'In the last year' },
    clear: 'Clear filters',
    done: 'Done',
  },

  spot: {
    title: 'Spot',
    states: { pending: 'Only you can see this report. It waits for a moderator.', rejected: 'A moderator has rejected this report.' },
    gone: 'This spot is no longer on the map.',
    happened: 'Happened',
    reported: 'Reported',
    imported: 'Imported',
    lastConfirmed: 'Last confirmed',
    source: 'Source',
    votes: 'Still dangerous?',
    /** @type {(yes: number, no: number) => string} */
    voteTotals: (yes, no) => `Yes: ${yes}. No: ${no}.`,
    position: 'Position',
    rough: 'Approximate. The place is somewhere in the circle.',
    withheld: 'The words of this report are hidden until a moderator has read them. The danger still counts.',
    question: 'Still dangerous?',
    confirm: 'Yes',
    deny: 'No',
    voted: 'Thank you. Your answer is recorded.',
    reopened: 'Thank you. This danger was marked as over, so a moderator will look at it again.',
    notCounted: 'Your answer is recorded, but the total stays the same: others on your network have already given that answer.',
    confirmedAlready: 'You confirmed this recently. If it stays dangerous, you can confirm it again later.',
    deniedAlready: 'You have already given that answer.',
    share: 'Share',
    copied: 'Link copied.',
    copyThis: 'Copy this link',
    flag: 'Flag',
  },

  embed: { open: 'Open the full map' },

  watch: {
    area: 'Watch this area',
    route: 'Watch this route',
    radius: 'How far around',
    promise: 'Get a notification when a danger here is confirmed.',
    privacy: 'The server stores the area as squares of about 1 km, with your browser’s address for notifications. That is not tied to your reports or votes, and is deleted after 180 days without a visit.',
    start: 'Notify me',
    restart: 'Start notifications again',
    started: 'You will be notified, at most three times an hour.',
    options: 'Choose which dangers',
    severity: 'How serious',
    anySeverity: 'Any',
    /** @type {Phrase} */
    atLeast: (severity) => `${severity} or worse`,
    loneReports: 'Also reports that nobody else has confirmed yet',
    categories: 'Only these kinds. Tick none for all.',
    save: 'Save and notify me',
    watched: 'What you watch',
    /** @type {Phrase} */
    unnamedArea: (coordinates) => `Around ${coordinates}`,
    unnamedRoute: 'A route',
    stop: 'Stop watching',
    removed: 'You no longer watch that area.',
    /** @type {Counted} */
    tooMany: (max) => `You can watch up to ${max} areas. Stop watching one first.`,
    stopped: 'Notifications have stopped',
    pushOff: 'This map sends no notifications. You can follow the area in a feed reader.',
    noPush: 'This browser cannot show notifications. You can follow the area in a feed reader.',
    homeScreen: 'An iPhone or iPad notifies you only if this map is on its Home Screen, with iOS 16.4 or later. Tap Share, then Add to Home Screen, and open the map from there. You can also follow the area in a feed reader.',
    feed: 'Feed of this area',
  },

  flag: {
    title: 'Flag this spot',
    reason: 'What is wrong with it?',
    note: 'Note for the moderators',
    send: 'Send flag',
    flagged: 'Thank you. A moderator will look at it.',
    repeated: 'You have already flagged this spot, and a moderator will look at it.',
    hidden: 'Thank you. It is hidden until a moderator has looked at it.',
  },

  pin: {
    advice: 'Tap or move the map until the pin is on the place. You can also search for it.',
    useLocation: 'Use my location',
    confirm: 'Use this place',
    tooFar: 'Zoom in closer first, so that the pin is on the right street.',
    stillLocating: 'Your location has not been found yet. Wait a moment, or move the map to the place.',
  },

  report: {
    where: 'Where is the danger?',
    similar: 'Is it one of these?',
    similarAdvice: 'These were reported close by. Confirming one helps more than a second report.',
    different: 'No, report a new one',
    form: 'Report a danger',
    changePlace: 'Change place',
    rough: 'Show only the rough place',
    placeAdvice: {
      exact: 'Everyone will see this exact place and all that you write, but not who sent it. If you live or work here, choose the rough place.',
      rough: 'Everyone will see the place to within about 100 m, and all that you write, but not who sent it. The exact place is not stored.',
      alwaysRough: 'For this kind of danger, the place is always shown only to within about 100 m. Everyone will see all that you write, but not who sent it.',
    },
    advice: 'Describe places, not people: no names or phone numbers.',
    /** @type {Record<string, string>} */
    fields: {
      title: 'Short title',
      category: 'Kind of danger',
      severity: 'How serious it is',
      time_of_day: 'When it is dangerous',
      description: 'What happened',
      area: 'Area or neighbourhood',
      incident_date: 'Date it happened',
      source_url: 'Link to a news report',
    },
    problems: {
      choose: 'Choose one of these.',
      /** @type {Counted} */
      tooShort: (min) => `Write at least ${min} characters.`,
      /** @type {(max: number, n: number) => string} */
      tooLong: (max, n) => `This has ${n} characters. Shorten it to ${max}.`,
      date: 'Give the whole date, or leave it empty.',
      future: 'This date is in the future.',
      /** @type {Phrase} */
      tooEarly: (date) => `The date cannot be before ${date}.`,
      link: 'This is not a link to a web page. One looks like www.example.org/story.',
      report: 'Your report',
      /** @type {(field: string, problem: string) => string} */
      fromServer: (field, problem) => `${field}: ${problem}.`,
    },
    /** @type {Phrase} */
    areaSuggested: (credit) => `Suggested from the map (${credit}). Change it if it is wrong.`,
    titleExample: 'A few words that warn others',
    extra: 'Add details',
    honeypot: 'Leave this empty',
    send: 'Send report',
    discard: 'Discard report',
    resume: 'Finish your report',
    published: 'Thank you. Your report is on the map.',
    held: 'Thank you. Your report will show once a moderator has looked at it.',
    queued: 'Your report is saved on this device. It will be sent as soon as it can be, while this page is open.',
    queuedUnsaved: 'Your report could not be sent or saved yet. Keep this page open until it has gone.',
    /** @type {Phrase} */
    refused: (reason) => `A saved report was not accepted: ${reason}`,
  },

  mine: {
    title: 'Your reports',
    advice: 'This list is kept only on this device.',
    empty: 'You have no reports on this device.',
    stale: 'These could not be checked just now, so they may have changed.',
    states: {
      waiting: 'Waiting to be sent',
      refused: 'Not accepted',
      held: 'Waiting for a moderator',
      sent: 'On the map',
      rejected: 'Rejected by a moderator',
      withdrawing: 'Withdrawal waits for a moderator',
      merged: 'Merged into another spot',
      erased: 'Deleted',
    },
    /** @type {Counted} */
    waiting: (n) => `${plural(n, 'report', 'reports')} waiting to be sent`,
    /** @type {Counted} */
    refused: (n) => `${plural(n, 'report was', 'reports were')} not accepted`,
    view: 'View',
    edit: 'Edit',
    withdraw: 'Withdraw',
    withdrawTitle: 'Withdraw this report?',
    withdrawAdvice: 'It will be deleted. This cannot be undone.',
    withdrawn: 'Your report is withdrawn.',
    /** @type {Phrase} */
    notWithdrawn: (reason) => `Your report has been sent, and could not be withdrawn. ${reason}`,
    request: 'Ask a moderator',
    requestTitle: 'Ask to withdraw this report?',
    requestAdvice: 'Others have backed this spot, so it stays until a moderator has decided.',
    requested: 'Others have backed this spot, so a moderator will decide whether it stays.',
    discard: 'Discard',
    discardTitle: 'Discard this report?',
    discardAdvice: 'It will not be sent.',
    discardUnsure: 'An earlier try may have got through. If it did, you will no longer be able to withdraw it.',
    forget: 'Forget',
    forgetTitle: 'Forget this report?',
    forgetAdvice: 'It leaves this list, and nothing else changes. You will no longer be able to withdraw it.',
  },
};
