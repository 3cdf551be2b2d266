/** Seals the credentials in every fixture, which are those of sandboxes that no longer exist. */
export const FIXTURE_KEY = 'the key of the backups that tests open'
