/** A report that cannot be read as it stands. Whoever opened the file adds its name. */
export class Malformed extends Error {}
