// Small helpers for the page. All text goes in as text.

import { element } from '../js/element.js';
import { isAbort, messageOf } from '../js/error.js';

const NOTICE_MILLISECONDS = 9000;

let noticeTimer: number | undefined;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function notify(text: string): void {
  const notice = byId('notice');
  Object.assign(notice, { textContent: text, hidden: false, onclick: () => (notice.hidden = true) });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_MILLISECONDS);
}

/** Tells the user of a failure, unless they stopped the work themselves. */
export function notifyFailure(cause: unknown): void {
  if (!isAbort(cause)) notify(messageOf(cause));
}

export function download(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  element('a', { href, download: name }).click();
  // The browser reads it after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function sizeText(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
