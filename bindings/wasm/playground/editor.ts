// The text editor, with its colours and the marks of diagnostics.

import { type CompletionSource, autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { HighlightStyle, StreamLanguage, bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { json } from '@codemirror/legacy-modes/mode/javascript';
import { type Diagnostic as Mark, lintGutter, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, drawSelection, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { type Edit, createScanner } from 'jsonc-parser';
import type { Diagnostic } from '../js/index.js';
import { SCENE_NAME } from './project.js';

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: '#a9c7ff' },
  { tag: tags.string, color: '#b8dc8e' },
  { tag: [tags.number, tags.atom, tags.bool], color: 'var(--accent)' },
  { tag: tags.comment, color: '#8d869f', fontStyle: 'italic' },
]);

const THEME = EditorView.theme(
  {
    '&': { height: '100%', fontSize: '13px' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6' },
    '.cm-gutters': { background: 'var(--page)', color: '#6f6880', border: 'none' },
    '.cm-activeLine': { background: '#ffffff08' },
    '.cm-tooltip': { background: 'var(--raised)', border: '1px solid var(--line)', borderRadius: '6px' },
  },
  { dark: true },
);

/** The mode for JSON allows comments. It gives a key a style that has no tag. */
const LANGUAGE = StreamLanguage.define({
  ...json,
  token(stream, state) {
    const style = json.token(stream, state);
    return style?.includes('property') ? 'propertyName' : style;
  },
});

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;

  constructor(parent: Element, complete: CompletionSource, onChange: () => void) {
    this.#extensions = [
      lintGutter(),
      lineNumbers(),
      history(),
      drawSelection(),
      highlightActiveLine(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      autocompletion({ override: [complete], icons: false }),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap]),
      LANGUAGE,
      syntaxHighlighting(COLOURS),
      THEME,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Scene' }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
      // The page takes dropped files, which the editor would paste as text.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.#view = new EditorView({ parent, extensions: EditorView.editable.of(false) });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts on another text, with nothing to undo. */
  open(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  apply(edits: Edit[]): void {
    const changes = edits.map(({ offset, length, content }) => ({ from: offset, to: offset + length, insert: content }));
    this.#view.dispatch({ changes, effects: EditorView.scrollIntoView(edits[0]?.offset ?? 0, { y: 'center' }) });
  }

  insert(text: string): void {
    this.#view.dispatch(this.#view.state.replaceSelection(text));
    this.#view.focus();
  }

  /** The diagnostics must be those of the text as it is now. */
  mark(diagnostics: Diagnostic[]): void {
    const marks = diagnostics.flatMap((diagnostic): Mark[] => {
      const token = this.#tokenOf(diagnostic);
      const severity = diagnostic.severity === 'note' ? 'info' : diagnostic.severity;
      return token ? [{ ...token, severity, message: [diagnostic.message, diagnostic.help].filter(Boolean).join('\n') }] : [];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  goTo(diagnostic: Diagnostic): void {
    const token = this.#tokenOf(diagnostic);
    if (!token) return;
    this.#view.dispatch({ selection: { anchor: token.from, head: token.to }, scrollIntoView: true });
    this.#view.focus();
  }

  /** Applies a diagnostic's certain fix, which replaces one key or one string. */
  fix(diagnostic: Diagnostic): void {
    const [token, change] = [this.#tokenOf(diagnostic), diagnostic.patch?.[0]];
    if (!token || !change) return;
    const meant = change.value ?? change.path.split('/').at(-1)!.replaceAll('~1', '/').replaceAll('~0', '~');
    this.#view.dispatch({ changes: { ...token, insert: JSON.stringify(meant) } });
  }

  #tokenOf({ file, line, column = 1 }: Diagnostic): { from: number; to: number } | undefined {
    const { doc } = this.#view.state;
    if (file !== SCENE_NAME || line === undefined || line > doc.lines) return undefined;
    const { from, text } = doc.line(line);
    let start = 0;
    for (let step = 1; step < column && start < text.length; step += 1) start += text.codePointAt(start)! > 0xffff ? 2 : 1;
    const scanner = createScanner(text);
    scanner.setPosition(start);
    scanner.scan();
    return { from: from + start, to: from + scanner.getPosition() };
  }
}
