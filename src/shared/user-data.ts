/** A game's own values, or a file's `extras`. */
// biome-ignore lint/suspicious/noExplicitAny: as in three.js, whoever reads a value knows its type.
export type UserData = Record<string, any>;
