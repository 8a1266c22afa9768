import type { Diagnostic } from './types.js';

/** `scene` is for mistakes in the scene, `usage` for a wrong argument, and `failed` for work that could not be done. */
export type ErrorKind = 'scene' | 'usage' | 'failed';

export interface ErrorFields {
  kind: ErrorKind;
  message: string;
  diagnostics: Diagnostic[];
}

export class RigreelError extends Error implements ErrorFields {
  override readonly name = 'RigreelError';
  readonly kind: ErrorKind;
  /** Every problem in the scene's files, with its place. */
  readonly diagnostics: Diagnostic[];

  constructor({ kind, message, diagnostics }: ErrorFields) {
    super(message);
    this.kind = kind;
    this.diagnostics = diagnostics;
  }
}

export function usage(message: string): RigreelError {
  return new RigreelError({ kind: 'usage', message, diagnostics: [] });
}

export function failed(message: string): RigreelError {
  return new RigreelError({ kind: 'failed', message, diagnostics: [] });
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

export function isAbort(cause: unknown): boolean {
  return cause instanceof DOMException && cause.name === 'AbortError';
}
