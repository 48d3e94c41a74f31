// Every word of the panel, but for the names that it shares with the map (shared/text.js).

import { count } from '../shared/format.js';

/** @type {(n: number, one: string, many?: string) => string} */
const plural = (n, one, many = `${one}s`) => `${count(n)} ${n === 1 ? one : many}`;

/** @typedef {(value: string) => string} Phrase */
/** @typedef {(n: number) => string} Counted */
/** @typedef {Record<string, string>} Labels */

export const words = {
  name: 'Spotwatch moderation',
  save: 'Save',
  saved: 'Saved.',
  next: 'Continue',
  empty: 'empty',
  showMore: 'Show more',
  showAll: 'Show all',
  note: 'Note for the log',
  email: 'E-mail address',
  password: 'Password',
  passwordHint: 'At least 10 characters.',

  /** @type {Labels} */
  pages: {
    queues: 'Queues',
    pending: 'Pending',
    flagged: 'Flagged',
    disputed: 'Disputed',
    new: 'New',
    stale: 'Stale',
    surges: 'Surges',
    all: 'All spots',
    more: 'More',
    log: 'Log',
    refusals: 'Refusals',
    team: 'Team',
    categories: 'Categories',
    webhooks: 'Webhooks',
    alerts: 'Your alerts',
    settings: 'Settings',
    account: 'Your account',
  },
  /** @type {Labels} */
  summaries: {
    log: 'Who did what, and how to take it back',
    refusals: 'Requests that the rate limits turned away',
    team: 'Moderators and admins',
    categories: 'The kinds of danger that people can report',
    webhooks: 'Send events to a chat room or another system',
    alerts: 'Be notified on this device when something waits',
    settings: 'Approval, and hiding by flags',
    account: 'Password, two-step sign-in, sign out',
  },
  sections: 'Sections',
  publicMap: 'Public map',

  signIn: {
    title: 'Sign in',
    code: 'Code',
    codeHint: 'Only with two-step sign-in: from your app, or a recovery code.',
    ended: 'Your session has ended',
    endedAdvice: 'Sign in to go on where you were. Nothing that you typed is lost.',
    setUp: 'Create the first admin',
    setUpAdvice: 'This link works once. You can add the rest of the team afterwards.',
    create: 'Create account',
  },

  queue: {
    /** @type {Labels} */
    empty: {
      pending: 'No reports are waiting.',
      flagged: 'Nothing is flagged.',
      disputed: 'Nothing is disputed.',
      new: 'Every public report has been looked at.',
      stale: 'No verified or grave spot is about to fade.',
      all: 'No spots found.',
    },
    /** @type {Labels} */
    about: {
      new: 'These reports are on the map, and no moderator has looked at them yet.',
      stale: 'These verified or grave spots will fade soon, unless someone confirms them.',
    },
    allClear: 'All clear',
    search: 'Search, or type #12 for a spot',
    selectAll: 'Select all',
    /** @type {Counted} */
    tooMany: (n) => `The newest ${count(n)} spots are selected, which is the most for one action. The rest stay in the list.`,
    selection: 'Selected spots',
    /** @type {Counted} */
    selected: (n) => `${count(n)} selected`,
    clearSelection: 'Clear the selection',
    /** @type {Record<string, Phrase>} */
    filters: {
      reporter: () => 'Spots from one reporter',
      network: () => 'Spots from one network',
      source: (name) => `Spots imported from “${name}”`,
    },
  },

  spot: {
    /** @type {Phrase} */
    select: (title) => `Select ${title}`,
    /** @type {(id: number, title: string) => string} */
    numbered: (id, title) => `#${id} ${title}`,
    /** @type {Labels} */
    states: { pending: 'Hidden', approved: 'On the map', rejected: 'Rejected' },
    /** @type {Labels} */
    reasons: {
      approval_required: 'New report',
      bot_detected: 'May be a bot',
      source_held: 'From a held source',
      auto_hidden: 'Hidden by flags',
      surge: 'Held in a surge',
      withheld: 'Text withheld',
      confirmed_after_resolve: 'Confirmed after it was over',
      withdrawal_requested: 'Its reporter wants it removed',
    },
    /** @type {(yes: number, no: number) => string} */
    votes: (yes, no) => `${count(yes)} confirmed, ${count(no)} denied`,
    /** @type {Phrase} */
    happened: (day) => `Happened ${day}`,
    imported: 'Imported',
    /** @type {Phrase} */
    importedFrom: (source) => `Imported from ${source}`,
    rough: 'Rough position',
    withheld: 'Flags keep this text from the public, who see only the pin. Any decision but Reject shows it again, so edit it first if it needs that.',
    /** @type {(percent: number, fadesOn: string | null) => string} */
    support: (percent, fadesOn) =>
      (fadesOn ? `Support is ${percent}%. It fades on ${fadesOn} unless it is confirmed.` : `Support is ${percent}%, and does not fade.`),
    /** @type {Counted} */
    flags: (n) => plural(n, 'flag'),
    /** @type {Counted} */
    moreFlags: (n) => `${count(n)} more`,
    duplicates: 'Possible duplicates',
    /** @type {Phrase} */
    duplicateAt: (distance) => `Duplicate? ${distance} away`,
    alsoHidden: 'also waiting',
    /** @type {Counted} */
    mergedInto: (id) => `Merged into #${id}`,
    changed: 'This spot changed while you were looking, so your last action was not applied. This is how it stands now.',
    offRoutes: 'Denials keep this spot off routes and warnings, even if you keep it. To put it back, verify it or clear its denials.',
    gone: 'That spot has been erased or withdrawn.',
    skip: 'Skip it',
    edit: 'Edit',
    more: 'More',
    history: 'History',
    sameReporter: 'Same reporter',
    sameNetwork: 'Same network',
  },

  /** @type {Labels} */
  actions: {
    approve: 'Approve',
    keep: 'Keep',
    restore: 'Restore',
    verify: 'Verify',
    dismiss_flags: 'Dismiss flags',
    reject: 'Reject',
    unverify: 'Unverify',
    clear_denials: 'Clear denials',
    resolve: 'Resolve',
    stillOver: 'Still over',
    stillDangerous: 'Still dangerous',
    reopen: 'Dangerous again',
  },
  /** @type {Labels} */
  done: {
    approve: 'Approved',
    verify: 'Verified',
    dismiss_flags: 'Flags dismissed',
    reject: 'Rejected',
    unverify: 'Unverified',
    clear_denials: 'Denials cleared',
    resolve: 'Marked as over',
    edit: 'Edited',
    erase: 'Erased',
    merge: 'Merged as a duplicate',
    absorb: 'Took in a duplicate',
    reject_source: 'Source rejected',
    reject_surge: 'Surge rejected',
    dismiss_surge: 'Surge dismissed',
    void: 'Votes and flags voided',
    revert: 'Reverted',
    approval_required: 'Held for approval',
    bot_detected: 'Held as a possible bot',
    source_held: 'Held for its source',
    auto_hidden: 'Hidden by flags',
    surge: 'Held in a surge',
    withheld: 'Text withheld by flags',
    withdrawn: 'Withdrawn by its reporter',
    withdrawal_requested: 'Withdrawal requested',
    settings: 'Settings changed',
    categories: 'Categories changed',
    webhook_added: 'Webhook added',
    webhook_changed: 'Webhook turned on or off',
    webhook_removed: 'Webhook removed',
    account_added: 'Account added',
    account_changed: 'Account changed',
    account_removed: 'Account removed',
    password_changed: 'Password changed',
    recovery_codes_renewed: 'Recovery codes renewed',
  },
  /** @type {Counted} */
  spots: (n) => plural(n, 'spot'),
  /** @type {(action: string, what: string) => string} */
  doneTo: (action, what) => `${action}: ${what}`,
  /** @type {(action: string, n: number) => string} */
  doneToMany: (action, n) => `${action}: ${plural(n, 'spot')}`,
  /** @type {Phrase} */
  keptOffRoutes: (title) => `Kept, but denials still hold it off routes: ${title}`,
  /** @type {(kept: number, offRoutes: number) => string} */
  keptSomeOffRoutes: (kept, offRoutes) => `Kept ${plural(kept, 'spot')}, but denials still hold ${count(offRoutes)} off routes.`,
  /** @type {Counted} */
  skipped: (n) => (n === 1 ? 'This spot was left alone:' : `These ${count(n)} spots were left alone:`),
  nothingDone: 'Nothing was done, because every selected spot had changed.',
  unknownOutcome: 'No clear answer came from the server, so this may or may not have been done. It is safe to try again.',
  /** @type {Phrase} */
  maybeDone: (title) => `No clear answer came about “${title}”. Its card is back in the list.`,
  /** @type {(title: string, reason: string) => string} */
  notDone: (title, reason) => `Not done: “${title}”. ${reason}`,
  undo: 'Undo',
  undone: 'Undone.',
  partlyUndone: 'Undone, except for the spots listed at the top of the page.',

  conflict: {
    otherFields: 'This changed while you were editing, so it was not saved. The form now has those changes as well as yours. Check it, and save again.',
    sameField: 'Someone changed the same field while you were editing. Theirs is in the form now, and both are shown under it. Choose, and save again.',
    theirs: 'Theirs',
    mine: 'Yours',
    useTheirs: 'Use theirs',
    useMine: 'Use mine',
  },

  /** @type {Labels} */
  fields: {
    title: 'Title',
    description: 'Description',
    area: 'Area',
    category: 'Danger',
    severity: 'Severity',
    time_of_day: 'Time of day',
    incident_date: 'Incident date',
    source_url: 'Source link',
    lat: 'Latitude',
    lng: 'Longitude',
    moderation: 'State',
    moderator_verified: 'Verified',
    confirmations: 'Confirmations',
    denials: 'Denials',
    flagged: 'Flagged',
    withheld: 'Text withheld',
    resolved_at: 'Danger over',
    merged_into: 'Merged into',
    requireApproval: 'Approve reports first',
    autoHideThreshold: 'Flags that hide a spot',
    role: 'Role',
    totp: 'Two-step sign-in',
  },

  edit: {
    title: 'Edit spot',
    movePin: 'Tap the map to move the pin.',
  },

  merge: {
    open: 'Merge',
    choose: 'Merge into which spot?',
    into: 'Number of the spot that stays',
    intoHint: 'You will see both spots before they are merged.',
    same: 'That is this spot’s own number.',
    title: 'Merge these two spots?',
    /** @type {Phrase} */
    apart: (distance) => `They are ${distance} apart.`,
    /** @type {Phrase} */
    farApart: (distance) => `They are ${distance} apart, which is far for a duplicate. Check that these are the right spots.`,
    goes: 'Leaves the map',
    stays: 'Stays',
    swap: 'Swap them',
    advice: 'The spot that stays gets the votes of both and the higher severity, and is verified if either was. You can undo this.',
    changed: 'One of these spots changed while you were looking, so they were not merged. This is how they stand now.',
  },

  erase: {
    open: 'Erase',
    done: 'The spot is erased.',
    title: 'Erase this spot for good?',
    /** @type {Phrase} */
    advice: (title) => `“${title}” is deleted everywhere, with its text in the log and any spots merged into it. This cannot be undone. To hide it, reject it.`,
  },

  source: {
    open: 'Reject source',
    list: 'Who voted or flagged',
    /** @type {(person: string, network: string) => string} */
    name: (person, network) => `Person ${person}, network ${network}`,
    unknown: 'The source is no longer known.',
    /** @type {Phrase} */
    flagged: (reason) => `Flagged: ${reason}`,
    confirmed: 'Confirmed',
    denied: 'Denied',
    title: 'Reject all from this source?',
    scope: 'Source',
    scopes: { reporter: 'This person', network: 'This whole network' },
    hours: 'Sent in the last',
    hold: 'Hold new ones',
    periods: { 1: '1 hour', 24: '24 hours', 168: '7 days', 720: '30 days' },
    noHold: 'Do not hold',
    networkWarning: 'A network can be a whole mobile carrier, with many honest people on it.',
    /** @type {(sent: {reports: number, verified: number, votes: number, flags: number}) => string} */
    count: ({ reports, verified, votes, flags }) =>
      `${plural(reports, 'report')}${verified ? ` (${count(verified)} verified)` : ''}, ${plural(votes, 'vote')} and ${plural(flags, 'flag')}`,
    /** @type {Phrase} */
    preview: (what) => `This takes back ${what}. You can undo it.`,
  },

  surges: {
    /** @type {Counted} */
    banner: (n) => (n === 1 ? 'There is a surge of activity. Tap to review it.' : `There are ${count(n)} surges of activity. Tap to review them.`),
    empty: 'There is no burst of reports, votes or flags.',
    /** @type {Record<string, Counted>} */
    titles: {
      reports: (n) => `A surge of ${plural(n, 'report')}`,
      votes: (n) => `A surge of ${plural(n, 'vote')}`,
      flags: (n) => `A surge of ${plural(n, 'flag')}`,
    },
    /** @type {(time: string, networks: number) => string} */
    since: (time, networks) => `It began on ${time}, and came from ${plural(networks, 'network')}.`,
    /** @type {Counted} */
    advice: (n) => `${plural(n, 'network is', 'networks are')} ticked for sending far more than one person would. Rejecting takes back only what was sent in this surge, and you can undo it.`,
    noSuspects: 'No network stands out, so this may be many people who saw the same thing. Tick any that you want to reject.',
    /** @type {Counted} */
    others: (n) => `${plural(n, 'network')} not suspected`,
    /** @type {Phrase} */
    network: (label) => `Network ${label}`,
    /** @type {(n: number, held: number) => string} */
    reports: (n, held) => (held ? `${plural(n, 'report')}, ${count(held)} held` : plural(n, 'report')),
    /** @type {Counted} */
    votes: (n) => plural(n, 'vote'),
    allReports: 'See all its reports',
    /** @type {Counted} */
    hold: (hours) => `Also hold their new reports for ${plural(hours, 'hour')}`,
    /** @type {Counted} */
    reject: (n) => `Reject ${plural(n, 'network')}`,
    dismiss: 'Leave it all',
    dismissed: 'The surge is dismissed, and what was sent in it stays.',
    dismissedWithHeld: 'The surge is dismissed. The reports that it held still wait in Pending.',
  },

  categories: {
    add: 'Add a category',
    presets: 'Use presets',
    /** @type {Labels} */
    presetNames: { crime: 'Crime', 'road-safety': 'Road safety', flooding: 'Flooding', harassment: 'Harassment' },
    replace: 'Replace the current categories',
    replaceHint: 'Your own changes to them are lost. Otherwise the presets are added to them.',
    /** @type {Phrase} */
    dropped: (names) => `These will be removed, or retired if they have spots: ${names}.`,
    changed: 'Another admin changed the categories while you were looking, so nothing was saved. Check, and save again.',
    idTaken: 'Another category has that id.',
    retired: 'Retired',
    remove: 'Remove',
    /** @type {Phrase} */
    removeTitle: (name) => `Remove “${name}”?`,
    removeAdvice: 'If it has spots, it is retired instead: they stay on the map, and it takes no new reports.',
    /** @param {number | null} days */
    fades: (days) => (days ? `Half-life of ${plural(days, 'day')}` : 'Never fades'),
    /** @type {Counted} */
    reach: (meters) => `Radius of ${count(meters)} m`,
    /** @type {Phrase} */
    language: (code) => `Language: ${code}`,
    otherLanguage: 'Another language’s code',
    languageExample: 'Such as lg',
    addLanguage: 'Add',
    /** @type {Labels} */
    fields: {
      id: 'Id',
      label: 'Name',
      severities: 'Severities 1 to 5',
      icon: 'Icon',
      half_life_days: 'Half-life in days',
      radius_m: 'Radius in metres',
      modes: 'Who is in danger',
      rough: 'Rough positions only',
      retired: 'Retired',
      position: 'Place in the list',
    },
    /** @type {Labels} */
    hints: {
      id: 'Lower-case letters, digits and _, as in road_crash. Files and the API use it, and it cannot be changed.',
      severities: 'One on each of five lines, the mildest first. With none in any language, neutral words are used.',
      half_life_days: 'A spot’s support halves in this time. Leave it empty if its spots never fade.',
      radius_m: 'A route that passes this near is warned of the spot.',
      rough: 'Each new report is moved to the middle of a 100 m square, to protect its reporter.',
      retired: 'It takes no new reports, and its spots stay.',
    },
    /** @type {Labels} */
    modes: { car: 'By car', motorcycle: 'By motorcycle', bicycle: 'By bicycle', foot: 'On foot' },
    /** @type {Labels} */
    icons: {
      warning: 'Warning',
      skull: 'Skull',
      crowd: 'Crowd',
      motorcycle: 'Motorcycle',
      robbery: 'Robbery',
      knife: 'Knife',
      kidnapping: 'Kidnapping',
      crash: 'Crash',
      pedestrian: 'Pedestrian',
      pothole: 'Pothole',
      flood: 'Flood',
      bridge: 'Bridge',
      landslide: 'Landslide',
      harassment: 'Harassment',
      dark: 'Darkness',
    },
  },

  alerts: {
    advice: 'This device can notify you when a spot is pending, flagged or disputed, or a surge starts. You get at most one notification in five minutes. Signing out turns them off.',
    turnOn: 'Notify me on this device',
    on: 'Alerts are on for this device.',
    off: 'Alerts are off for this device.',
    notSetUp: 'This server does not send notifications. Its operator can turn them on by setting PUSH_CONTACT.',
    unsupported: 'This browser cannot show notifications.',
    homeScreen: 'An iPhone or iPad needs iOS 16.4 or later, and this panel on its Home Screen. Tap Share, then Add to Home Screen, and open the panel from there.',
  },

  webhooks: {
    advice: 'A webhook posts each event to an address of your choice, such as a chat room’s.',
    empty: 'There are no webhooks.',
    add: 'Add a webhook',
    url: 'Address',
    when: 'Events',
    /** @type {Labels} */
    events: {
      'review.needed': 'A spot needs a moderator',
      'surge.started': 'A surge starts',
      'spot.published': 'A spot becomes public',
      'spot.confirmed': 'A spot is confirmed or verified',
      'spot.removed': 'A spot leaves the map or is resolved',
    },
    narrow: 'Only some spots',
    categories: 'Categories (none means all)',
    area: 'Area, in degrees',
    /** @type {Labels} */
    edges: { west: 'West', south: 'South', east: 'East', north: 'North' },
    allEdges: 'Give all four edges of the area, or none.',
    /** @type {Phrase} */
    within: (edges) => `Within ${edges}`,
    secret: 'The webhook’s secret',
    secretAdvice: 'A receiver checks each delivery’s signature with this. A chat room does not need it. It is not shown again.',
    kept: 'Done',
    secretLost: 'The webhook was added, but the reply with its secret was lost. If you need the secret, remove the webhook and add it again.',
    on: 'On',
    off: 'Off',
    test: 'Send a test',
    remove: 'Remove',
    /** @type {Phrase} */
    removeTitle: (name) => `Remove webhook ${name}?`,
    removeAdvice: 'Nothing more is sent to it, and its secret is lost. To pause it, turn it off instead.',
    nothingSent: 'Nothing has been sent yet.',
    /** @type {Phrase} */
    latest: (outcome) => `Latest: ${outcome}`,
    /** @type {Record<string, Counted>} */
    outcomes: {
      delivered: () => 'It was delivered.',
      rejected: (status) => `The receiver refused it with status ${status}.`,
      gone: () => 'The receiver said that it is gone for good, so the webhook was turned off.',
      throttled: () => 'The receiver asked for a pause.',
      unreachable: () => 'The receiver did not answer.',
      blocked: () => 'Its address is private, and WEBHOOK_ALLOW does not list it.',
    },
  },

  log: {
    empty: 'Nothing has been logged here.',
    automatic: 'Automatic',
    /** @type {Counted} */
    erased: (id) => `Erased spot #${id}`,
    revert: 'Revert',
    reverted: 'Reverted',
    filters: { spot_id: () => 'The history of one spot', batch_id: () => 'The spots in one batch', moderator_id: () => 'The work of one moderator' },
    yes: 'yes',
    no: 'no',
  },

  refusals: {
    advice: 'Requests over a rate limit in the last 30 days. A key stands for a visitor, network or account; no address is kept.',
    empty: 'No request has been refused.',
    columns: ['Minute', 'Limit', 'Key', 'Refused'],
    filters: { policy: () => 'The refusals of one limit' },
  },

  team: {
    /** @type {Labels} */
    roles: { moderator: 'Moderator', admin: 'Admin' },
    roleHint: 'Admins also manage the team and the settings.',
    you: 'You',
    add: 'Add someone',
    added: 'Added. Give them their password in private.',
    change: 'Change',
    newPassword: 'New password',
    newPasswordHint: 'Leave it empty to keep theirs. A new one signs them out.',
    removeTOTP: 'Turn their two-step sign-in off',
    remove: 'Remove',
    /** @type {Phrase} */
    removeTitle: (email) => `Remove ${email}?`,
    /** @type {Phrase} */
    changed: (role) => `This account changed while you were looking, so it was not removed. Its role is now: ${role}.`,
    removeAdvice: 'They are signed out at once. What they did stays in the log.',
  },

  settings: {
    approvalHint: 'New reports stay off the map until a moderator approves them. Warnings then reach people later.',
    thresholdHint: 'Flags from this many networks hide a spot until a moderator has looked, if they outnumber those that confirm it. Imported and verified spots are never hidden. The most is 50, and 0 means never.',
  },

  account: {
    signOut: 'Sign out',
    changePassword: 'Change password',
    current: 'Current password',
    next: 'New password',
    passwordAdvice: 'Changing it signs your other devices out.',
    passwordChanged: 'Your password is changed.',
    totpOn: 'On. Signing in needs a code from your authenticator app.',
    totpOff: 'Off. With it on, your password alone is not enough to sign in.',
    turnOn: 'Turn on',
    turnOff: 'Turn off',
    scan: 'Scan this with an authenticator app, or type in the key below it.',
    qr: 'QR code of the key',
    openApp: 'Open an app on this phone',
    appCode: 'Code from the app',
    anyCode: 'Code from the app, or a recovery code',
    recovery: 'Your recovery codes',
    recoveryAdvice: 'Keep these somewhere safe. Each signs you in once without the app. They are not shown again.',
    renew: 'Renew',
    renewTitle: 'Renew your recovery codes',
    renewAdvice: 'Renew them if you have lost them or used most. The old ones stop working.',
    kept: 'I have kept them',
  },

  keys: {
    title: 'Keyboard shortcuts',
    /** @type {Labels} */
    list: {
      j: 'Next spot',
      k: 'Previous spot',
      a: 'Approve or keep',
      r: 'Reject',
      v: 'Verify',
      o: 'Resolve: the danger is over',
      e: 'Edit',
      m: 'More actions',
      x: 'Select; a, r, v and o then act on the selection',
      u: 'Undo',
      '?': 'This list',
    },
  },
};
