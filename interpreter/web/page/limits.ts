// The page's own limits. docs/playground.md states them for users.

/** Bytes in a listing, from a file or a link. */
export const LISTING_BYTES = 1 << 20;
export const BACKUP_BYTES = 50 << 20;
/** Characters in a link. */
export const LINK_LENGTH = 500_000;
/** Characters in a listing's name, arguments or seed, and in the name of a file. */
export const FIELD_LENGTH = 200;
/** Bytes in all the files of one program, with their names. */
export const FILES_BYTES = 256 << 10;
export const FILES = 100;
/** Lines that the transcript keeps, and characters in each. */
export const TRANSCRIPT_LINES = 1000;
export const TRANSCRIPT_COLUMNS = 255;
/** Keys that have been typed or pasted ahead. */
export const KEYS = 10_000;
/** Seconds for colouring, checking or porting a listing. */
export const TOOL_SECONDS = 30;
