// Builds the package into dist/.
import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const TARGET = 'wasm32-unknown-unknown';

try {
  execFileSync('cargo', ['build', '--locked', '--lib', '--profile', 'web', '--target', TARGET], { stdio: 'inherit' });
} catch {
  console.error(`The module did not build. It needs Rust, and once, \`rustup target add ${TARGET}\`.`);
  process.exit(1);
}
const { target_directory: built } = JSON.parse(execFileSync('cargo', ['metadata', '--no-deps', '--format-version', '1']));
rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')], { stdio: 'inherit' });
copyFileSync('../../LICENSE', 'dist/LICENSE');
execFileSync('cargo', ['run', '--locked', '--bin', 'split-module', join(built, TARGET, 'web', 'rigreel_wasm.wasm'), 'dist'], { stdio: 'inherit' });
