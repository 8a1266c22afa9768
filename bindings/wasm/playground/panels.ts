// The lists of problems, unmatched bones, actors and files.

import { element } from '../js/element.js';
import type { CheckReport, Diagnostic } from '../js/index.js';
import { byId, sizeText } from './page.js';
import { SCENE_NAME } from './project.js';

/** A list shows no more, since thousands of rows would make typing slow. */
const MAX_ROWS = 200;

export interface ReportActions {
  show(diagnostic: Diagnostic): void;
  fix(diagnostic: Diagnostic): void;
}

function fill<T>(id: string, items: T[], row: (item: T) => HTMLLIElement): void {
  const rows = items.slice(0, MAX_ROWS).map(row);
  if (items.length > MAX_ROWS) rows.push(element('li', {}, element('small', {}, `There are ${items.length - MAX_ROWS} more.`)));
  byId(id).replaceChildren(...rows);
}

function placeOf({ file, line, from }: Diagnostic): string {
  const place = file === SCENE_NAME ? line && `Line ${line}` : file && (line ? `${file}, line ${line}` : file);
  return [place, from !== undefined && `at ${from.toFixed(2)} s`].filter(Boolean).join(', ');
}

export function showReport({ diagnostics, unmatchedBones, summary }: CheckReport, actions: ReportActions): void {
  const order = ['error', 'warning', 'note'];
  fill('problem-list', diagnostics.toSorted((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity)), (diagnostic) => {
    const detail = element('small', {}, [placeOf(diagnostic), diagnostic.help].filter(Boolean).join(': '));
    const row = element('li', { className: diagnostic.severity });
    row.append(element('button', { onclick: () => actions.show(diagnostic) }, diagnostic.message, detail));
    if (diagnostic.patch && diagnostic.file === SCENE_NAME) {
      row.append(element('button', { className: 'fix', onclick: () => actions.fix(diagnostic) }, 'Fix'));
    }
    return row;
  });
  byId('problem-list').dataset.empty = 'There are no problems.';
  byId('problem-count').textContent = String(diagnostics.length || '');
  byId('bone-list').dataset.empty = summary ? 'Every track moves a bone.' : 'They are found once the scene loads.';
  fill('bone-list', unmatchedBones, ({ actor, name, suggestion }) => {
    const detail = element('small', {}, `${actor} has no such bone${suggestion ? `. Did you mean ${suggestion}?` : '.'}`);
    return element('li', { className: 'warning' }, element('div', {}, name, detail));
  });
  byId('bone-count').textContent = String(unmatchedBones.length || '');
  // A scene that does not load keeps the list of the last that did, which helps to mend it.
  if (!summary) return;
  fill('actor-list', summary.actors, ({ name, ...parts }) => {
    const kinds = (['clips', 'bones', 'meshes', 'morphs'] as const).filter((kind) => parts[kind].length > 0);
    const lists = kinds.map((kind) => element('small', {}, element('b', {}, `${kind}: `), parts[kind].join(', ')));
    return element('li', {}, element('details', {}, element('summary', {}, name), ...lists));
  });
}

/** It stays until the next report, so that a short list is not taken for a whole one. */
export function showCheckFailure(message: string): void {
  const row = element('li', { className: 'error' }, element('div', {}, 'The check did not finish.', element('small', {}, message)));
  byId('problem-list').querySelector('.unfinished')?.remove();
  row.classList.add('unfinished');
  byId('problem-list').prepend(row);
}

/** A fix holds only for the text that was checked. */
export function withdrawFixes(): void {
  byId('problem-list').querySelectorAll<HTMLButtonElement>('.fix').forEach((button) => (button.disabled = true));
}

export function showFiles(files: Map<string, Uint8Array>, insert: (name: string) => void, remove: (name: string) => void): void {
  fill('file-list', [...files], ([name, bytes]) =>
    element(
      'li',
      {},
      element('button', { title: 'Put its name at the cursor', onclick: () => insert(name) }, name, element('small', {}, sizeText(bytes.length))),
      element('button', { ariaLabel: `Remove ${name}`, onclick: () => remove(name) }, '×'),
    ),
  );
}
