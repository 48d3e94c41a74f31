// The words of the stats screen.

export const words = {
  title: 'Stats',
  totals: { total: 'Spots', confirmed: 'Confirmed', unverified: 'Unverified', this_week: 'New this week' },
  byCategory: 'By kind of danger',
  byArea: 'Most reported areas',
  key: 'What the figures on the map mean',
  cluster: 'Several spots, coloured by the worst',
  /** @type {(value: string) => string} */
  license: (name) => `Data licence: ${name}`,
  download: 'Download the data',
  api: 'API',
  moderators: 'Moderators',
};
