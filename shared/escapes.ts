/* eslint-disable no-control-regex -- control characters are this file's subject */

const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?/.source;
const CONTROL = /[\x00-\x07\x0b\x0c\x0e-\x1f\x7f-\x9f]/.source;
const SEQUENCE = new RegExp(`${ESCAPE}|${CONTROL}`, 'g');

/** Colours, erasing a line, and moving within the lines just written: what progress bars need. */
const HARMLESS = /^\x1b\[(?:[\d;:]*m|\d{0,3}[ABCDGK])$/;

/** Drops every escape that could retitle a window, make a link, touch the clipboard or make a terminal answer. */
export const defuse = (text: string): string => text.replace(SEQUENCE, (found) => (HARMLESS.test(found) ? found : ''));

/** Text with no escapes and plain line ends. */
export const plainText = (text: string): string =>
  text
    .replace(SEQUENCE, '')
    .replaceAll('\b', '')
    .replace(/\r+\n?/g, '\n');
