// Offers the fields and the values that the scene's JSON Schema allows at the cursor.

import { type Completion, type CompletionContext, type CompletionResult, snippet } from '@codemirror/autocomplete';
import { type JSONPath, findNodeAtLocation, getLocation, parseTree } from 'jsonc-parser';

export interface Schema {
  $ref?: string;
  type?: string;
  description?: string;
  anyOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema | Schema[];
  enum?: unknown[];
  const?: unknown;
  definitions?: Record<string, Schema>;
}

/** The schema, and each that it refers to or is a choice of. */
function forms(schema: Schema, root: Schema): Schema[] {
  const referred = schema.$ref === undefined ? [] : [root.definitions?.[schema.$ref.split('/').at(-1)!] ?? {}];
  return [schema, ...[...referred, ...(schema.anyOf ?? []), ...(schema.allOf ?? [])].flatMap((inner) => forms(inner, root))];
}

function formsAt(path: JSONPath, root: Schema): Schema[] {
  const child = (form: Schema, step: string | number) => {
    if (typeof step === 'number') return Array.isArray(form.items) ? form.items[step] : form.items;
    return form.properties && Object.hasOwn(form.properties, step) ? form.properties[step] : form.additionalProperties;
  };
  const descend = (found: Schema[], step: string | number) =>
    found.map((form) => child(form, step)).flatMap((inner) => (typeof inner === 'object' ? forms(inner, root) : []));
  return path.reduce(descend, [root]);
}

/** A snippet of the brackets or quotes that a value of this schema has, if it can have only one kind. */
function emptyValue(schema: Schema, root: Schema): string {
  const types = new Set(forms(schema, root).flatMap((form) => form.type ?? form.enum?.map((value) => typeof value) ?? []));
  const only = types.size === 1 ? [...types][0] : undefined;
  return only === 'array' ? '[#{}]' : only === 'object' ? '{#{}}' : only === 'string' ? '"#{}"' : '#{}';
}

/** `template` is the snippet that takes the place of what was typed. */
type Option = Completion & { template: string };

function fields(path: JSONPath, root: Schema, text: string, hasValue: boolean): Option[] {
  const tree = parseTree(text);
  const written = (tree && findNodeAtLocation(tree, path)?.children) ?? [];
  const given = new Set(written.filter((member) => member.children?.length === 2).map((member) => member.children![0]!.value as string));
  const all = new Map(formsAt(path, root).flatMap((form) => Object.entries(form.properties ?? {})));
  return [...all].filter(([name]) => !given.has(name)).map(([name, schema]) => {
    const template = hasValue ? `"${name}"` : `"${name}": ${emptyValue(schema, root)}`;
    return { label: `"${name}"`, displayLabel: name, info: schema.description, template };
  });
}

function values(path: JSONPath, root: Schema, names: string[]): Option[] {
  const allowed = (form: Schema) => form.enum ?? (form.type === 'boolean' ? [true, false] : 'const' in form ? [form.const] : []);
  return [...new Set([...formsAt(path, root).flatMap(allowed), ...names])].map((value) => JSON.stringify(value)).map((label) => ({ label, template: label.replace(/[{}]/g, '\\$&') }));
}

/** `namesAt` gives the values that the schema cannot know. */
export function completeFrom(root: Schema, namesAt: (path: JSONPath) => string[]): (context: CompletionContext) => CompletionResult | null {
  return (context) => {
    const typed = context.matchBefore(/"?[\w$]*/)!;
    const text = context.state.doc.toString();
    const { path, isAtPropertyKey, previousNode } = getLocation(text, context.pos);
    const isWithin = previousNode !== undefined && context.pos <= previousNode.offset + previousNode.length;
    // The middle of a line of speech, or the quote that ends a string, starts no word.
    if ((isWithin && previousNode.offset < typed.from) || (typed.text === '' && !context.explicit)) return null;
    const rest = typed.text.startsWith('"') ? (/^[\w$]*"/.exec(text.slice(context.pos, context.pos + 80))?.[0] ?? '') : '';
    const to = context.pos + rest.length;
    const options = isAtPropertyKey ? fields(path.slice(0, -1), root, text, /^\s*:/.test(text.slice(to, to + 80))) : values(path, root, namesAt(path));
    // The rest of the string is replaced too, but takes no part in the matching.
    const withApply = (option: Option): Completion => ({
      ...option,
      apply: (view, completion, from, cursor) => snippet(option.template)(view, completion, from, cursor + rest.length),
    });
    return { from: typed.from, options: options.map(withApply) };
  };
}
